//! Go's types and expressions.
//!
//! Arithmetic is always a call into the runtime, so Go never sees a constant expression that it
//! would fold exactly or refuse.

use howlframe_hfir::{Constant, InstructionKind, Representation, Type};
use howlframe_shims::GO;
use howlframe_structure::{
    Body, Code, Computation, Dialect, Expression, Module, Precedence, quoted,
};
use std::collections::BTreeMap;
use std::sync::Arc;

const RESERVED: &str = "_ init break case chan const continue default defer else fallthrough for func go \
    goto if import interface map package range return select struct switch type var any bool byte \
    comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string uint \
    uint8 uint16 uint32 uint64 uintptr true false iota nil append cap clear close complex copy delete \
    imag len make max min new panic print println real recover";

#[derive(Default)]
pub(crate) struct GoDialect {
    /// The number of each string literal that is not ASCII. Those are built once, at the start.
    pub literals: BTreeMap<Arc<str>, usize>,
}

pub(crate) fn literal(text: &str) -> String {
    quoted(text, |code| format!("\\U{code:08x}"))
}

pub(crate) fn type_name(module: &mut Module, ty: Type) -> String {
    match ty.representation() {
        Representation::Bool => "bool".into(),
        Representation::Int => "int64".into(),
        Representation::Float => "float64".into(),
        Representation::String => module.shim("howlString").into(),
        Representation::Bytes => module.shim("howlBytes").into(),
        Representation::List => module.shim("howlList").into(),
        Representation::Array => format!("*{}", module.shim("howlArray")),
        Representation::Dict => format!("*{}", module.shim("howlDict")),
        Representation::Function(_) => format!("*{}", module.shim("howlFunction")),
        Representation::Record(structure) => format!("*{}", module.structs[structure]),
        Representation::Cell(cell) => format!("*{}", type_name(module, module.program.cells[cell])),
        Representation::Dynamic => "howlValue".into(),
    }
}

pub(crate) fn hidden_type(name: &str) -> &'static str {
    if name == "depth" { "int" } else { "howlSite" }
}

/// Where nothing else gives it a type, a bare int constant would become an `int`.
pub(crate) fn typed(operand: &Expression, code: Code) -> Code {
    match operand {
        Expression::Constant(Constant::Int(_), Type::INT) => Code::call("int64", [code]),
        _ => code,
    }
}

/// `go vet` takes an assignment of a place to itself for a slip, unless parentheses say otherwise.
fn assignment(target: String, value: &Code) -> Code {
    Code::primary(match value.to_string() {
        value if value == target => format!("{target} = ({value})"),
        value => format!("{target} = {value}"),
    })
}

impl Dialect for GoDialect {
    const EQUALITY: [&str; 2] = ["==", "!="];
    const TRY_HAS_ELSE: bool = true;

    fn reserved() -> impl Iterator<Item = &'static str> {
        RESERVED.split(' ').chain(GO.packages().iter().copied())
    }

    fn constant(&mut self, module: &mut Module, constant: &Constant, ty: Type) -> Code {
        Code::primary(match constant {
            Constant::Int(value) if ty != Type::INT => format!("int64({value})"),
            Constant::String(text) if text.is_ascii() => {
                format!("{}{{text: {}}}", module.shim("howlString"), literal(text))
            }
            Constant::String(text) => {
                let next = self.literals.len();
                format!("howlLiteral{}", self.literals.entry(text.clone()).or_insert(next))
            }
            Constant::Nil | Constant::Bool(_) | Constant::Int(_) | Constant::Float(_) => {
                constant.to_string()
            }
        })
    }

    fn compute(
        &mut self,
        module: &mut Module,
        body: &Body,
        computation: &Computation,
        mut operands: Vec<Code>,
    ) -> Code {
        let Computation { kind, ty, site, .. } = *computation;
        let mut first = |needed| operands.remove(0).within(needed);
        match kind {
            InstructionKind::Primitive(operation) => {
                module
                    .primitive(operation, operands, site, |items| format!("[]howlValue{{{items}}}"))
            }
            InstructionKind::Cast => {
                let operand = &computation.operands[0];
                typed(operand, convert(module, body, operand, operands.remove(0), ty))
            }
            InstructionKind::Call(callee) => {
                let arguments = module.arguments(module.hidden(callee), site, operands);
                Code::call(&module.functions[callee], arguments)
            }
            InstructionKind::CallClosure => {
                let callee = first(Precedence::Primary);
                let hidden = module.hidden_of_values(operands.len());
                let signature = body.type_of(&computation.operands[0]).signature();
                let mut types: Vec<_> =
                    hidden.names().map(|name| hidden_type(name).into()).collect();
                let passed = computation.operands[1..].iter().zip(operands).enumerate().map(
                    |(index, (operand, code))| {
                        types.push(type_name(module, signature.argument(index)));
                        convert(module, body, operand, code, signature.argument(index))
                    },
                );
                let (passed, result): (Vec<_>, _) =
                    (passed.collect(), type_name(module, signature.result()));
                let code = format!("{callee}.code.(func({}) {result})", types.join(", "));
                Code::call(code, module.arguments(hidden, site, passed))
            }
            InstructionKind::MakeClosure(function) => module.make(function, ty, operands),
            InstructionKind::NewCell(cell) => {
                let content = type_name(module, module.program.cells[cell]);
                Code::call(format!("{}[{content}]", module.shim("howlNewCell")), operands)
            }
            InstructionKind::ReadCell(_) => {
                Code::new(Precedence::Unary, format!("*{}", first(Precedence::Unary)))
            }
            InstructionKind::WriteCell(_) => {
                assignment(format!("*{}", first(Precedence::Unary)), &operands[0])
            }
            InstructionKind::ReadGlobal(global) => Code::primary(&module.globals[global]),
            InstructionKind::WriteGlobal(global) => {
                assignment(module.globals[global].clone(), &operands[0])
            }
            InstructionKind::NewRecord(structure) => {
                let fields = module.fields[structure].iter().zip(operands);
                let fields = Code::list(
                    fields.map(|(name, value)| Code::primary(format!("{name}: {value}"))),
                );
                Code::new(Precedence::Unary, format!("&{}{{{fields}}}", module.structs[structure]))
            }
            InstructionKind::IsRecord(structure) => Code::call(
                format!("{}[*{}]", module.shim("howlHolds"), module.structs[structure]),
                operands,
            ),
            InstructionKind::ReadField(structure, index) => Code::primary(format!(
                "{}.{}",
                first(Precedence::Primary),
                module.fields[structure][index as usize]
            )),
            InstructionKind::WriteField(structure, index) => {
                let field = format!(
                    "{}.{}",
                    first(Precedence::Primary),
                    module.fields[structure][index as usize]
                );
                assignment(field, &operands[0])
            }
            InstructionKind::CaughtError => Code::primary("howlMessage"),
            InstructionKind::CheckDepth => {
                let arguments = [Code::primary("depth"), module.site(site)];
                Code::call(module.shim("howlCheckDepth"), arguments)
            }
        }
    }
}

/// How Go holds the value of the expression. It boxes without a word, so that can be narrower than
/// the expression's type. `None` for `nil`, which has no type.
pub(crate) fn holder(body: &Body, expression: &Expression) -> Option<Representation> {
    let declared = body.type_of(expression).representation();
    match expression {
        Expression::Constant(Constant::Nil, _) => None,
        Expression::Constant(constant, _) => Some(constant.ty().representation()),
        Expression::Compute(computation) => {
            match (computation.kind, computation.operands.first()) {
                (InstructionKind::Cast, Some(operand)) if declared == Representation::Dynamic => {
                    holder(body, operand)
                }
                (InstructionKind::CallClosure, Some(callee)) => {
                    Some(body.type_of(callee).signature().result().representation())
                }
                _ => Some(declared),
            }
        }
        _ => Some(declared),
    }
}

/// The expression's code where a `wanted`, which it is known to be, is expected.
pub(crate) fn convert(
    module: &mut Module,
    body: &Body,
    expression: &Expression,
    code: Code,
    wanted: Type,
) -> Code {
    let interface = match (holder(body, expression), wanted.representation()) {
        (_, Representation::Dynamic)
        | (Some(Representation::Function(_)), Representation::Function(_)) => return code,
        (held, wanted) if held == Some(wanted) => return code,
        (Some(Representation::Dynamic), _) => code,
        _ => Code::call("howlValue", [code]),
    };
    Code::primary(format!(
        "{}.({})",
        interface.within(Precedence::Primary),
        type_name(module, wanted)
    ))
}

//! JavaScript's expressions. An int is a number while it is safe and a BigInt beyond, so only a
//! float needs a box, and only where its type is dynamic.

use cranelift_entity::PrimaryMap;
use howlframe_backend::Options;
use howlframe_hfir::{Constant, FunctionId, InstructionKind, Type};
use howlframe_operations::Operation;
use howlframe_structure::{Body, Code, Computation, Dialect, Module, Precedence, quoted};
use std::collections::BTreeMap;
use std::sync::Arc;

const RESERVED: &str = "arguments async await break case catch class const continue debugger default \
    delete do else enum eval export extends false finally for function if implements import in \
    instanceof interface let new null package private protected public return static super switch this \
    throw true try typeof undefined var void while with yield Error";

const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

pub(crate) struct JavaScriptDialect {
    /// Whether each function can reach a wait. An `async` call is many times slower than a plain one.
    pub is_async: PrimaryMap<FunctionId, bool>,
    /// The number of each string literal with a code point above U+FFFF. Those are built once.
    pub literals: BTreeMap<Arc<str>, usize>,
    /// Nothing could run during a `sleep`, so it need not make its callers `async`.
    sleep_blocks: bool,
}

pub(crate) fn literal(text: &str) -> String {
    quoted(text, |code| format!("\\u{{{code:x}}}"))
}

impl JavaScriptDialect {
    pub fn new(module: &Module, options: &Options) -> Self {
        let sleep_blocks = !module.has_tasks && !options.is_page;
        let waits = |kind| match kind {
            InstructionKind::Primitive(Operation::Sleep) => !sleep_blocks,
            InstructionKind::Primitive(operation) => operation.describe().waits,
            _ => false,
        };
        let is_async = module.calls.reaching(|id| {
            module.program.functions[id].instructions().any(|each| waits(each.kind))
        });
        Self { is_async, literals: BTreeMap::new(), sleep_blocks }
    }
}

/// The operations that are JavaScript's own operators: the symbol, its precedence and the next. V8
/// learns types for each place in the source, so these are quicker in place than in a function. A
/// float result is then checked.
pub(crate) const fn arithmetic(
    operation: Operation,
) -> Option<(&'static str, Precedence, Precedence)> {
    match operation {
        Operation::SmallAdd | Operation::FloatAdd => {
            Some(("+", Precedence::Sum, Precedence::Product))
        }
        Operation::SmallSubtract | Operation::FloatSubtract => {
            Some(("-", Precedence::Sum, Precedence::Product))
        }
        Operation::SmallMultiply | Operation::FloatMultiply => {
            Some(("*", Precedence::Product, Precedence::Unary))
        }
        Operation::ShortRemainder => Some(("%", Precedence::Product, Precedence::Unary)),
        _ => None,
    }
}

fn awaited(call: Code, waits: bool) -> Code {
    if waits { Code::new(Precedence::Unary, format!("await {call}")) } else { call }
}

fn boxed_float(module: &mut Module, float: Code) -> Code {
    Code::call(format!("new {}", module.shim("HowlFloat")), [float])
}

impl Dialect for JavaScriptDialect {
    const EQUALITY: [&str; 2] = ["===", "!=="];
    const TRY_HAS_ELSE: bool = false;

    fn reserved() -> impl Iterator<Item = &'static str> {
        RESERVED.split(' ')
    }

    fn constant(&mut self, module: &mut Module, constant: &Constant, ty: Type) -> Code {
        // A number cannot stand before a dot as it is.
        let number = |text| Code::new(Precedence::Unary, text);
        match constant {
            Constant::Nil => Code::primary("null"),
            Constant::Bool(value) => Code::primary(value.to_string()),
            Constant::Int(value) if value.unsigned_abs() > MAX_SAFE_INTEGER => {
                number(format!("{value}n"))
            }
            Constant::Float(_) if ty != Type::FLOAT => {
                boxed_float(module, number(constant.to_string()))
            }
            Constant::Int(_) | Constant::Float(_) => number(constant.to_string()),
            Constant::String(text) if text.chars().all(|each| each.len_utf16() == 1) => {
                Code::primary(literal(text))
            }
            Constant::String(text) => {
                let next = self.literals.len();
                Code::primary(format!(
                    "howlLiteral{}",
                    self.literals.entry(text.clone()).or_insert(next)
                ))
            }
        }
    }

    fn compute(
        &mut self,
        module: &mut Module,
        body: &Body,
        computation: &Computation,
        mut operands: Vec<Code>,
    ) -> Code {
        let Computation { kind, ty, site, .. } = *computation;
        let mut property =
            |name: &str| format!("{}.{name}", operands.remove(0).within(Precedence::Primary));
        let assignment =
            |target: String, value: &Code| Code::primary(format!("{target} = {value}"));
        match kind {
            InstructionKind::Primitive(operation)
                if let Some((symbol, precedence, tighter)) = arithmetic(operation) =>
            {
                let (left, right) =
                    (operands.remove(0).within(precedence), operands.remove(0).within(tighter));
                let result = Code::new(precedence, format!("{left} {symbol} {right}"));
                if !operation.can_fail() {
                    return result;
                }
                Code::call(module.shim("howlFinite"), [result, module.site(site)])
            }
            InstructionKind::Primitive(Operation::Sleep) if self.sleep_blocks => {
                operands.push(module.site(site));
                Code::call(module.shim("howlBlockingSleep"), operands)
            }
            InstructionKind::Primitive(operation) => awaited(
                module.primitive(operation, operands, site, |items| format!("[{items}]")),
                operation.describe().waits,
            ),
            InstructionKind::Cast => {
                match (body.type_of(&computation.operands[0]) == Type::FLOAT, ty == Type::FLOAT) {
                    (true, false) => boxed_float(module, operands.remove(0)),
                    (false, true) => Code::primary(property("value")),
                    _ => operands.remove(0),
                }
            }
            InstructionKind::Call(callee) => {
                let arguments = module.arguments(module.hidden(callee), site, operands);
                awaited(Code::call(&module.functions[callee], arguments), self.is_async[callee])
            }
            InstructionKind::CallClosure => {
                let (code, arity) = (property("code"), operands.len());
                let call = Code::call(
                    code,
                    module.arguments(module.hidden_of_values(arity), site, operands),
                );
                awaited(
                    call,
                    self.is_async[module.current]
                        && module.calls.values_of_arity(arity).any(|id| self.is_async[id]),
                )
            }
            InstructionKind::MakeClosure(function) => module.make(function, ty, operands),
            // In parentheses wherever it could open a statement.
            InstructionKind::NewCell(_) => {
                Code::new(Precedence::Unary, format!("{{ value: {} }}", operands[0]))
            }
            InstructionKind::ReadCell(_) => Code::primary(property("value")),
            InstructionKind::WriteCell(_) => assignment(property("value"), &operands[0]),
            InstructionKind::ReadGlobal(global) => Code::primary(&module.globals[global]),
            InstructionKind::WriteGlobal(global) => {
                assignment(module.globals[global].clone(), &operands[0])
            }
            InstructionKind::NewRecord(structure) => {
                Code::call(format!("new {}", module.structs[structure]), operands)
            }
            InstructionKind::IsRecord(structure) => {
                let value = operands.remove(0).within(Precedence::Unary);
                Code::new(
                    Precedence::Comparison,
                    format!("{value} instanceof {}", module.structs[structure]),
                )
            }
            InstructionKind::ReadField(structure, index) => {
                Code::primary(property(&module.fields[structure][index as usize]))
            }
            InstructionKind::WriteField(structure, index) => {
                assignment(property(&module.fields[structure][index as usize]), &operands[0])
            }
            InstructionKind::CaughtError => Code::primary("howlMessage"),
            InstructionKind::CheckDepth => {
                let arguments = [Code::primary("++depth"), module.site(site)];
                Code::call(module.shim("howlCheckDepth"), arguments)
            }
        }
    }
}

//! One program on its way to source: its names, its calling conventions, and what its code has
//! asked of the runtime so far.

use crate::code::operator;
use crate::names::Names;
use crate::{
    Body, Code, Computation, Expression, Precedence, conditions, fold, layout, scopes, tidy,
};
use cranelift_entity::PrimaryMap;
use foldhash::HashMap;
use howlframe_hfir::analysis::CallGraph;
use howlframe_hfir::{
    Constant, FunctionId, GlobalId, InstructionKind, Place, PlaceId, Program, Site,
};
use howlframe_hfir::{Signature, StructId, Type, Verified};
use howlframe_operations::Operation;
use std::collections::BTreeSet;

/// What differs between the languages.
pub trait Dialect {
    /// `==` and `!=`.
    const EQUALITY: [&str; 2];
    /// Whether a `try` can have a part that runs only if nothing failed.
    const TRY_HAS_ELSE: bool;

    /// The words that a name of the program must not be.
    fn reserved() -> impl Iterator<Item = &'static str>;
    fn constant(&mut self, module: &mut Module, constant: &Constant, ty: Type) -> Code;
    /// `operands` are the code of the computation's operands.
    fn compute(
        &mut self,
        module: &mut Module,
        body: &Body,
        computation: &Computation,
        operands: Vec<Code>,
    ) -> Code;
}

/// The parameters that a function takes before the program's own.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Hidden {
    /// `depth`: how many calls are active. A parameter costs far less than a counter in memory.
    pub depth: bool,
    /// `at`: the site that library code reports its errors at.
    pub site: bool,
}

impl Hidden {
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.depth.then_some("depth").into_iter().chain(self.site.then_some("at"))
    }
}

/// The runtime's function for an operation: `howlStrSplit`, `howlNewList`, or for an effect
/// `howlFrameReadFile`.
pub struct ShimName {
    bytes: [u8; 40],
    length: usize,
}

impl ShimName {
    pub const fn of(operation: Operation) -> Self {
        let prefix = match operation {
            Operation::List | Operation::Array | Operation::Dict => "howlNew",
            _ if operation.describe().family.is_some() => "howlFrame",
            _ => "howl",
        };
        let (mut bytes, mut length) = ([0; 40], prefix.len());
        bytes.split_at_mut(length).0.copy_from_slice(prefix.as_bytes());
        let (mut rest, mut starts_word) = (operation.name().as_bytes(), true);
        while let [byte, tail @ ..] = rest {
            if *byte != b'_' {
                bytes[length] = if starts_word { byte.to_ascii_uppercase() } else { *byte };
                length += 1;
            }
            (rest, starts_word) = (tail, *byte == b'_');
        }
        Self { bytes, length }
    }

    pub const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.length).0) {
            Ok(name) => name,
            Err(_) => panic!("the names in the table are ASCII"),
        }
    }
}

/// A generated function that makes another into a value. Its parameters give each value its own
/// captures.
#[derive(Clone)]
pub struct Maker {
    pub name: String,
    pub captures: usize,
    pub signature: Signature,
}

pub struct Module<'a> {
    pub program: &'a Program,
    pub calls: CallGraph,
    pub functions: PrimaryMap<FunctionId, String>,
    pub globals: PrimaryMap<GlobalId, String>,
    pub structs: PrimaryMap<StructId, String>,
    pub fields: PrimaryMap<StructId, Vec<String>>,
    makers: HashMap<FunctionId, Vec<Maker>>,
    /// The places that errors can be reported at, in the order of their numbers in the code.
    pub sites: Vec<&'a Place>,
    /// The parts of the runtime that the code names.
    pub shims: BTreeSet<String>,
    /// The function whose code is being written.
    pub current: FunctionId,
    /// Whether the program, or its page, can start a task.
    pub has_tasks: bool,
    value_conventions: HashMap<usize, Hidden>,
    site_numbers: HashMap<PlaceId, usize>,
    names: Names,
}

impl<'a> Module<'a> {
    pub fn new<D: Dialect>(program: &'a Verified) -> Self {
        let mut names = Names::new(D::reserved().chain(["depth", "at", "main"]));
        let structs =
            program.structs.values().map(|structure| names.claim(&structure.name)).collect();
        let globals = program.globals.values().map(|global| names.claim(&global.name)).collect();
        let functions = program.functions.iter().map(|(id, function)| match id == program.main {
            true => "howlMain".into(),
            false => names.claim(&function.name),
        });
        let functions: PrimaryMap<_, String> = functions.collect();
        let fields = program.structs.values().map(|structure| {
            let mut names =
                Names::new(D::reserved().chain(["shape", "values", "constructor", "__proto__"]));
            structure.fields.iter().map(|field| names.claim(&field.name)).collect()
        });
        let (mut makers, mut value_conventions) =
            (HashMap::<_, Vec<Maker>>::default(), HashMap::<_, Hidden>::default());
        let (mut has_tasks, mut page_calls) = (false, false);
        for (holder, instruction) in program
            .functions
            .values()
            .flat_map(|holder| holder.instructions().map(move |each| (holder, each)))
        {
            if let InstructionKind::Primitive(operation) = instruction.kind {
                has_tasks |= operation.describe().starts;
                page_calls |= operation.offers_to_page();
            }
            if let InstructionKind::MakeClosure(id) = instruction.kind {
                let (function, captures) = (&program.functions[id], instruction.operands.len());
                let (known, signature) =
                    (makers.entry(id).or_default(), holder.ty(instruction.result).signature());
                if known.iter().all(|maker| maker.signature != signature) {
                    known.push(Maker {
                        name: names.claim(&format!("make_{}", functions[id])),
                        captures,
                        signature,
                    });
                }
                let shared =
                    value_conventions.entry(function.parameters().len() - captures).or_default();
                shared.depth |= function.checks_depth();
                shared.site |= function.is_library();
            }
        }
        // The runtime calls a task's body, or any function for a page, and knows just one way to.
        let from_runtime = Hidden { depth: true, site: true };
        if has_tasks {
            value_conventions.insert(0, from_runtime);
        }
        if page_calls {
            value_conventions.values_mut().for_each(|hidden| *hidden = from_runtime);
        }
        Self {
            program,
            has_tasks: has_tasks || page_calls,
            calls: CallGraph::new(program),
            functions,
            globals,
            structs,
            fields: fields.collect(),
            makers,
            sites: Vec::new(),
            shims: BTreeSet::new(),
            current: program.main,
            value_conventions,
            site_numbers: HashMap::default(),
            names,
        }
    }

    /// The function as statements. It becomes the current one.
    pub fn body<D: Dialect>(&mut self, id: FunctionId) -> Body {
        self.current = id;
        let (mut nodes, locals, parameters) = fold::fold(&self.program.functions[id]);
        conditions::merge_conditions(&mut nodes);
        let statements = tidy::tidy(layout::lay_out(nodes), D::TRY_HAS_ELSE);
        let mut body = Body { parameters, locals, statements };
        scopes::declare(&mut body, &mut self.names);
        body
    }

    pub fn makers(&self, id: FunctionId) -> &[Maker] {
        self.makers.get(&id).map_or(&[], Vec::as_slice)
    }

    /// A call of the maker that gives the function as a value of type `ty`.
    pub fn make(&self, id: FunctionId, ty: Type, captures: Vec<Code>) -> Code {
        let maker = self.makers(id).iter().find(|maker| maker.signature == ty.signature());
        Code::call(&maker.expect("each closure has had its maker named").name, captures)
    }

    pub fn hidden(&self, id: FunctionId) -> Hidden {
        let function = &self.program.functions[id];
        Hidden { depth: function.checks_depth(), site: function.is_library() }
    }

    /// What every function value of this arity takes, so that one call fits them all.
    pub fn hidden_of_values(&self, arity: usize) -> Hidden {
        self.value_conventions.get(&arity).copied().unwrap_or_default()
    }

    /// The hidden arguments of a call from the current function, and then the given ones.
    pub fn arguments(
        &mut self,
        hidden: Hidden,
        site: Site,
        given: impl IntoIterator<Item = Code>,
    ) -> Vec<Code> {
        let depth = hidden
            .depth
            .then(|| Code::primary(if self.hidden(self.current).depth { "depth" } else { "0" }));
        depth.into_iter().chain(hidden.site.then(|| self.site(site))).chain(given).collect()
    }

    pub fn site(&mut self, site: Site) -> Code {
        let Some(place) = site else { return Code::primary("at") };
        let number = self.site_numbers.entry(place).or_insert_with(|| {
            self.sites.push(&self.program.places[place]);
            self.sites.len() - 1
        });
        Code::primary(number.to_string())
    }

    /// Notes that the code uses this part of the runtime, and gives its name back.
    pub fn shim<'n>(&mut self, name: &'n str) -> &'n str {
        if !self.shims.contains(name) {
            self.shims.insert(name.into());
        }
        name
    }

    /// A call of the operation's function in the runtime. `pack` makes one value of a variadic tail.
    pub fn primitive(
        &mut self,
        operation: Operation,
        mut operands: Vec<Code>,
        site: Site,
        pack: impl FnOnce(String) -> String,
    ) -> Code {
        if operation.describe().variadic {
            let tail = operands.split_off(operation.fixed_operands());
            operands.push(Code::primary(pack(Code::list(tail))));
        }
        operands.extend(operation.can_fail().then(|| self.site(site)));
        Code::call(self.shim(ShimName::of(operation).as_str()), operands)
    }

    pub fn expression<D: Dialect>(
        &mut self,
        dialect: &mut D,
        body: &Body,
        expression: &Expression,
    ) -> Code {
        let mut infix = |[left, right]: [&Expression; 2], symbol: &str, precedence, needed| {
            let [left, right] =
                [left, right].map(|operand| self.expression(dialect, body, operand).within(needed));
            Code::new(precedence, format!("{left} {symbol} {right}"))
        };
        match (expression, comparison::<D>(expression)) {
            (_, Some((operands, symbol))) => {
                infix(operands, symbol, Precedence::Comparison, Precedence::Sum)
            }
            (Expression::Logical { all, operands }, _) => {
                let (symbol, precedence) =
                    if *all { ("&&", Precedence::And) } else { ("||", Precedence::Or) };
                infix(operands.each_ref(), symbol, precedence, precedence)
            }
            (Expression::Not(inner), _) => Code::new(
                Precedence::Unary,
                format!("!{}", self.expression(dialect, body, inner).within(Precedence::Unary)),
            ),
            (Expression::Constant(constant, ty), _) => dialect.constant(self, constant, *ty),
            (Expression::Variable(variable), _) => Code::primary(&body.locals[*variable].name),
            (Expression::Compute(computation), _) => {
                let operands = computation
                    .operands
                    .iter()
                    .map(|operand| self.expression(dialect, body, operand))
                    .collect();
                dialect.compute(self, body, computation, operands)
            }
        }
    }
}

/// The operands and the symbol, if the expression compares two scalars.
fn comparison<D: Dialect>(expression: &Expression) -> Option<([&Expression; 2], &'static str)> {
    match expression {
        Expression::Not(inner) => comparison::<D>(inner)
            .filter(|found| found.1 == D::EQUALITY[0])
            .map(|found| (found.0, D::EQUALITY[1])),
        Expression::Compute(computation) => match (computation.kind, &computation.operands[..]) {
            (InstructionKind::Primitive(operation), [left, right]) => {
                operator(operation).map(|symbol| {
                    ([left, right], if symbol == "==" { D::EQUALITY[0] } else { symbol })
                })
            }
            _ => None,
        },
        _ => None,
    }
}

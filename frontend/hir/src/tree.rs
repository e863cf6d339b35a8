//! HIR: every node has a span, every name is an id, every expression has a type, and no sugar is left.

use cranelift_entity::{PrimaryMap, entity_impl};
use howlframe_operations::{Kinds, Operation};
use howlframe_syntax::Span;
use std::sync::Arc;

pub use howlframe_syntax::Literal;

macro_rules! ids {
    ($($name:ident $prefix:literal),*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);
        entity_impl!($name, $prefix);
    )*};
}

ids!(FunctionId "function", VariableId "variable", StructId "struct", ConstantId "constant");

/// A checked program with its modules and the library functions that it reaches.
#[derive(Debug)]
pub struct Program {
    pub root: Root,
    /// The root's forms, as a function without parameters.
    pub main: FunctionId,
    pub functions: PrimaryMap<FunctionId, FunctionDefinition>,
    pub variables: PrimaryMap<VariableId, Variable>,
    pub structs: PrimaryMap<StructId, StructDefinition>,
    /// In an order in which each needs only earlier ones.
    pub constants: PrimaryMap<ConstantId, ConstantDefinition>,
    /// The root file's `test` blocks.
    pub tests: Vec<Test>,
    /// The globals that a `web_app` gives its page. Of two with one name, the later counts.
    pub exports: Vec<Export>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    CliApp,
    WebApp,
    HttpServer,
    Module,
}

#[derive(Debug)]
pub struct FunctionDefinition {
    pub name: String,
    pub span: Span,
    pub kind: FunctionKind,
    /// Written in the library, so its errors are reported at the program's call.
    pub library: bool,
    /// For a lambda, the outer variables that it or a lambda inside it uses.
    pub captures: Vec<VariableId>,
    pub parameters: Vec<VariableId>,
    /// Its value is the result. A `void` function's body, and each `return` in it, gives nil.
    pub body: Expression,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    Main,
    Test,
    Defun,
    Lambda,
}

#[derive(Debug)]
pub struct Variable {
    /// Empty for a variable that desugaring made.
    pub name: String,
    pub span: Span,
    /// Some [`ExpressionKind::Assign`] targets it.
    pub reassigned: bool,
    /// Some lambda lists it among its captures.
    pub captured: bool,
}

#[derive(Debug)]
pub struct StructDefinition {
    pub name: String,
    pub span: Span,
    pub fields: Vec<Field>,
}

#[derive(Debug)]
pub struct Field {
    pub name: String,
    /// One kind, one kind or nil, or any.
    pub ty: Type,
}

#[derive(Debug)]
pub struct ConstantDefinition {
    pub name: String,
    pub value: Expression,
}

#[derive(Debug)]
pub struct Test {
    pub title: String,
    pub function: FunctionId,
}

#[derive(Debug)]
pub struct Export {
    pub name: Arc<str>,
    pub function: FunctionId,
}

/// The values that an expression may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub kinds: Kinds,
    /// Which struct, where `kinds` holds [`Kinds::STRUCT`] and that is known.
    pub structure: Option<StructId>,
}

#[derive(Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    /// The form that an error in this node is reported at.
    pub span: Span,
    /// What local facts prove without trusting a hint. Casts rest on this alone.
    pub proven: Type,
    /// What local facts claim when hints are trusted. Diagnostics rest on this.
    pub hinted: Type,
}

/// Every node evaluates all its operands, left to right, before it checks any of them.
#[derive(Debug)]
pub enum ExpressionKind {
    Literal(Literal),
    Variable(VariableId),
    Constant(ConstantId),
    /// A `defun` as a value.
    Function(FunctionId),
    Lambda(FunctionId),
    /// Makes a fresh variable, in scope to the end of the innermost `Block`. Gives nil.
    Bind(VariableId, Box<Expression>),
    /// Gives nil.
    Assign(VariableId, Box<Expression>),
    /// Gives its last value, or nil.
    Block(Vec<Expression>),
    /// The body of the first arm whose condition holds, or `otherwise`.
    If {
        arms: Vec<Arm>,
        otherwise: Box<Expression>,
    },
    /// The body of the first case with a pattern equal to the subject, or `otherwise`.
    Match {
        subject: Box<Expression>,
        cases: Vec<Case>,
        otherwise: Box<Expression>,
    },
    /// Short-circuit `and` or `or` of one or more bools.
    Logical {
        all: bool,
        operands: Vec<Expression>,
    },
    While {
        id: LoopId,
        condition: Box<Expression>,
        body: Box<Expression>,
    },
    For {
        id: LoopId,
        variable: VariableId,
        source: Iteration,
        body: Box<Expression>,
    },
    /// Names its loop, which may lie outside loops that desugaring made.
    Break(LoopId),
    Continue(LoopId),
    Return(Box<Expression>),
    Try(Box<Try>),
    /// An operation of the table, with optional operands filled in. Lowering checks and converts
    /// each operand of a single kind.
    Primitive {
        operation: Operation,
        arguments: Vec<Expression>,
    },
    /// A binary operation folded from the left over three or more operands.
    Fold {
        operation: Operation,
        operands: Vec<Expression>,
    },
    Call {
        callee: Callee,
        arguments: Vec<Expression>,
    },
    Cast(Cast, Box<Expression>),
    /// Lowering enforces the fields' types here and in `SetField`.
    New {
        structure: StructId,
        fields: Vec<Expression>,
    },
    /// A struct's field or a dict's entry.
    GetField {
        receiver: Box<Expression>,
        name: Arc<str>,
    },
    SetField {
        receiver: Box<Expression>,
        name: Arc<str>,
        value: Box<Expression>,
    },
    /// Converts parsed JSON to a struct, for `parse_json`.
    Decode {
        structure: StructId,
        value: Box<Expression>,
    },
}

#[derive(Debug)]
pub struct Arm {
    pub condition: Expression,
    /// The form that a condition of the wrong type is reported at.
    pub span: Span,
    pub body: Expression,
}

#[derive(Debug)]
pub struct Case {
    /// `None` is a wildcard.
    pub patterns: Vec<Option<Expression>>,
    pub body: Expression,
}

/// Tells apart the loops of one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoopId(pub u32);

#[derive(Debug)]
pub enum Iteration {
    /// A sequence, bytes or a function.
    Value(Box<Expression>),
    /// `from`, `to` and `step` of a `(range …)` form, with the defaults filled in, and its span.
    Range(Box<[Expression; 3]>, Span),
}

#[derive(Debug)]
pub struct Try {
    pub guarded: Expression,
    pub variable: VariableId,
    pub body: Expression,
    pub error: VariableId,
    pub handler: Expression,
}

#[derive(Debug)]
pub enum Callee {
    /// A `defun` or a library function, given exactly its parameters.
    Item(FunctionId),
    /// The same, written `(.name receiver …)`.
    Method(FunctionId),
    Value(Box<Expression>),
}

#[derive(Debug)]
pub enum Cast {
    /// A proven int becomes a float.
    Widen,
    /// Raises `TYPE_ERROR: WHAT, got TYPE` unless the value has one of the kinds. Just `int` also
    /// takes a whole float, and just `float` an int; each converts it.
    Check { kinds: Kinds, what: Arc<str> },
    /// A dict's key: a string, or the text form of nil, a bool or a number.
    Key { what: Arc<str> },
}

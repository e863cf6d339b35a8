//! A function as statements and expressions.

use cranelift_entity::PrimaryMap;
use howlframe_hfir::analysis::VariableId;
use howlframe_hfir::{BlockId, Constant, InstructionKind, Site, Type};
use howlframe_operations::Operation;
use std::fmt;

pub struct Body {
    pub parameters: Vec<VariableId>,
    pub locals: PrimaryMap<VariableId, Local>,
    pub statements: Vec<Statement>,
}

pub struct Local {
    /// Unique wherever it is visible, and safe in the target language.
    pub name: String,
    pub ty: Type,
    pub assignments: u32,
}

pub struct Statement {
    pub kind: StatementKind,
    pub site: Site,
}

pub enum StatementKind {
    Declare(VariableId, Option<Expression>),
    Assign(VariableId, Expression),
    Evaluate(Expression),
    If {
        condition: Expression,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    Loop {
        label: Option<Label>,
        condition: Option<Expression>,
        body: Vec<Statement>,
    },
    /// Something for a `break` to leave.
    Block {
        label: Label,
        body: Vec<Statement>,
    },
    /// No jump leaves `body`. `otherwise` runs if it did not fail, and is not protected.
    Try {
        body: Vec<Statement>,
        handler: Vec<Statement>,
        otherwise: Vec<Statement>,
        reads_error: bool,
    },
    Jump(Jump),
    Return(Expression),
    Unreachable,
}

/// Without a label, a jump means the innermost loop, and no block lies between a `break` and it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Jump {
    Break(Option<Label>),
    Continue(Option<Label>),
    /// Leaves a function that has no result.
    Return,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Label {
    Loop(BlockId),
    /// The block that ends just before this one.
    Before(BlockId),
}

pub enum Expression {
    /// With a dynamic type, it is boxed.
    Constant(Constant, Type),
    Variable(VariableId),
    Compute(Box<Computation>),
    Not(Box<Expression>),
    /// `&&` if `all`, else `||`.
    Logical {
        all: bool,
        operands: Box<[Expression; 2]>,
    },
}

/// Its operands can be evaluated in any order that keeps their calls in order.
pub struct Computation {
    pub kind: InstructionKind,
    pub operands: Vec<Expression>,
    pub ty: Type,
    pub site: Site,
}

impl Body {
    pub fn type_of(&self, expression: &Expression) -> Type {
        match expression {
            Expression::Constant(_, ty) => *ty,
            Expression::Variable(variable) => self.locals[*variable].ty,
            Expression::Compute(computation) => computation.ty,
            Expression::Not(_) | Expression::Logical { .. } => Type::BOOL,
        }
    }
}

impl StatementKind {
    pub(crate) fn at(self, site: Site) -> Statement {
        Statement { kind: self, site }
    }

    /// The statement's own expression, and the sequences inside it.
    pub(crate) fn parts(&mut self) -> (Option<&Expression>, [Option<&mut Vec<Statement>>; 3]) {
        match self {
            Self::Declare(_, value) => (value.as_ref(), [None, None, None]),
            Self::Assign(_, value) | Self::Evaluate(value) | Self::Return(value) => {
                (Some(value), [None, None, None])
            }
            Self::If { condition, then, otherwise } => {
                (Some(condition), [Some(then), Some(otherwise), None])
            }
            Self::Loop { condition, body, .. } => (condition.as_ref(), [Some(body), None, None]),
            Self::Block { body, .. } => (None, [Some(body), None, None]),
            Self::Try { body, handler, otherwise, .. } => {
                (None, [Some(body), Some(handler), Some(otherwise)])
            }
            Self::Jump(_) | Self::Unreachable => (None, [None, None, None]),
        }
    }
}

impl Expression {
    pub(crate) fn negated(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            Self::Logical { all, operands } => {
                Self::Logical { all: !all, operands: Box::new(operands.map(Self::negated)) }
            }
            Self::Compute(mut computation) => match computation.kind {
                InstructionKind::Primitive(operation)
                    if let Some(opposite) = opposite(operation) =>
                {
                    computation.kind = InstructionKind::Primitive(opposite);
                    Self::Compute(computation)
                }
                _ => Self::Not(Box::new(Self::Compute(computation))),
            },
            other => Self::Not(Box::new(other)),
        }
    }

    pub(crate) fn for_each_variable(&self, visit: &mut impl FnMut(VariableId)) {
        match self {
            Self::Constant(..) => {}
            Self::Variable(variable) => visit(*variable),
            Self::Compute(computation) => {
                computation.operands.iter().for_each(|each| each.for_each_variable(visit))
            }
            Self::Not(inner) => inner.for_each_variable(visit),
            Self::Logical { operands, .. } => {
                operands.iter().for_each(|each| each.for_each_variable(visit))
            }
        }
    }
}

/// Floats are never NaN, so their comparisons have opposites too.
pub(crate) fn opposite(operation: Operation) -> Option<Operation> {
    use Operation::*;
    let pairs = [
        (IntLess, IntGreaterEqual),
        (IntGreater, IntLessEqual),
        (FloatLess, FloatGreaterEqual),
        (FloatGreater, FloatLessEqual),
    ];
    let mut both_ways = pairs.into_iter().flat_map(|(left, right)| [(left, right), (right, left)]);
    both_ways.find(|pair| pair.0 == operation).map(|pair| pair.1)
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Loop(block) => write!(f, "loop{}", block.as_u32()),
            Self::Before(block) => write!(f, "{block}"),
        }
    }
}

/// The same in Go and in JavaScript, but for the semicolon.
impl fmt::Display for Jump {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Break(None) => f.write_str("break"),
            Self::Break(Some(label)) => write!(f, "break {label}"),
            Self::Continue(None) => f.write_str("continue"),
            Self::Continue(Some(label)) => write!(f, "continue {label}"),
            Self::Return => f.write_str("return"),
        }
    }
}

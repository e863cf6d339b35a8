//! Short ways to make nodes. All but literals have the type `any` until they are checked.

use crate::{
    Arm, Cast, Expression, ExpressionKind, FunctionDefinition, FunctionKind, Literal, Type,
    VariableId,
};
use howlframe_operations::{ErrorClass, Kinds, Operation};
use howlframe_syntax::Span;

/// Makes nodes that all have one span.
#[derive(Clone, Copy)]
pub struct At(pub Span);

impl At {
    pub fn node(self, kind: ExpressionKind) -> Expression {
        Expression { kind, span: self.0, proven: Type::ANY, hinted: Type::ANY }
    }

    pub fn literal(self, literal: Literal) -> Expression {
        let ty = Type::from(&literal);
        self.node(ExpressionKind::Literal(literal)).typed(ty)
    }

    pub fn nil(self) -> Expression {
        self.literal(Literal::Nil)
    }

    pub fn bool(self, value: bool) -> Expression {
        self.literal(Literal::Bool(value))
    }

    pub fn int(self, value: i64) -> Expression {
        self.literal(Literal::Int(value))
    }

    pub fn string(self, text: &str) -> Expression {
        self.literal(Literal::String(text.into()))
    }

    pub fn variable(self, variable: VariableId) -> Expression {
        self.node(ExpressionKind::Variable(variable))
    }

    pub fn bind(self, variable: VariableId, value: Expression) -> Expression {
        self.node(ExpressionKind::Bind(variable, Box::new(value)))
    }

    pub fn block(self, statements: impl Into<Vec<Expression>>) -> Expression {
        self.node(ExpressionKind::Block(statements.into()))
    }

    pub fn primitive(
        self,
        operation: Operation,
        arguments: impl Into<Vec<Expression>>,
    ) -> Expression {
        self.node(ExpressionKind::Primitive { operation, arguments: arguments.into() })
    }

    /// A binary operation over two or more operands.
    pub fn fold(self, operation: Operation, operands: Vec<Expression>) -> Expression {
        match operands.len() {
            2 => self.primitive(operation, operands),
            _ => self.node(ExpressionKind::Fold { operation, operands }),
        }
    }

    /// The text form of the value.
    pub fn text(self, value: Expression) -> Expression {
        match value.kind {
            ExpressionKind::Literal(Literal::String(_)) => value,
            _ => self.primitive(Operation::ToString, [value]),
        }
    }

    pub fn cast(self, cast: Cast, value: Expression) -> Expression {
        self.node(ExpressionKind::Cast(cast, Box::new(value)))
    }

    /// Checks the value on behalf of the form or function called `name`.
    pub fn expect(self, name: &str, kinds: Kinds, value: Expression) -> Expression {
        self.cast(Cast::Check { kinds, what: format!("{name} expected {kinds}").into() }, value)
    }

    /// Turns the value into a dict's key on behalf of the form or function called `name`.
    pub fn key(self, name: &str, value: Expression) -> Expression {
        self.cast(Cast::Key { what: format!("{name} expected string key").into() }, value)
    }

    pub fn arm(self, condition: Expression, body: Expression) -> Arm {
        Arm { condition, span: self.0, body }
    }

    pub fn branches(self, arms: Vec<Arm>, otherwise: Expression) -> Expression {
        self.node(ExpressionKind::If { arms, otherwise: Box::new(otherwise) })
    }

    pub fn branch(
        self,
        condition: Expression,
        then: Expression,
        otherwise: Expression,
    ) -> Expression {
        self.branches(vec![self.arm(condition, then)], otherwise)
    }

    pub fn fail(self, class: ErrorClass, message: Expression) -> Expression {
        self.primitive(Operation::Fail, [self.string(class.name()), message])
    }

    /// Stands for something that has been reported. It gives no value, so it fits everywhere and
    /// causes no further errors; `parts` are still checked.
    pub fn invalid(self, parts: impl Into<Vec<Expression>>) -> Expression {
        let mut parts = parts.into();
        parts.push(self.fail(ErrorClass::RuntimeError, self.string("invalid form")));
        self.block(parts)
    }

    /// A function that has yet to be given its parameters and body.
    pub fn function(self, name: &str, kind: FunctionKind, library: bool) -> FunctionDefinition {
        FunctionDefinition {
            name: name.to_owned(),
            span: self.0,
            kind,
            library,
            captures: Vec::new(),
            parameters: Vec::new(),
            body: self.nil(),
        }
    }
}

impl Expression {
    pub(crate) fn typed(self, ty: Type) -> Self {
        Self { proven: ty, hinted: ty, ..self }
    }

    /// Moves the expression out, and leaves nil.
    pub(crate) fn take(&mut self) -> Self {
        std::mem::replace(self, At(self.span).nil())
    }
}

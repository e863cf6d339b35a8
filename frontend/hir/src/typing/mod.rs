//! Gives each expression the types that local facts show, and rejects what they prove wrong.
//!
//! Every node gets two types. Errors rest on the hinted one; the proven one holds whether or not
//! the hints are true. Neither passes through a conditional, a collection or an unhinted function.

mod calls;
mod fields;
mod library;
mod operations;

pub use fields::FieldTypes;
pub use operations::arithmetic;

use crate::notes::Notes;
use crate::report::Report;
use crate::{
    Cast, ConstantId, Expression, ExpressionKind, FunctionId, FunctionKind, Iteration, Program,
    Type, VariableId,
};
use cranelift_entity::SecondaryMap;
use howlframe_operations::{ErrorClass, Kinds};
use howlframe_syntax::Span;

pub fn check(program: &mut Program, notes: &Notes, report: &mut Report) -> VariableTypes {
    let (function, fields) = (program.main, FieldTypes::of(program));
    let (variables, constants) = Default::default();
    let mut checker = Checker { program, notes, report, fields, variables, constants, function };
    for constant in checker.program.constants.keys() {
        let mut value = checker.program.constants[constant].value.take();
        checker.constants[constant] = checker.expression(&mut value);
        checker.program.constants[constant].value = value;
    }
    for function in checker.program.functions.keys() {
        // A lambda is checked where it stands, when the variables around it are known.
        if checker.program.functions[function].kind != FunctionKind::Lambda {
            checker.function(function);
        }
    }
    checker.contested_calls();
    VariableTypes(checker.variables)
}

pub struct VariableTypes(SecondaryMap<VariableId, Facts>);

impl VariableTypes {
    pub fn hinted(&self, variable: VariableId) -> Type {
        self.0[variable].hinted
    }
}

struct Checker<'a> {
    program: &'a mut Program,
    notes: &'a Notes,
    report: &'a mut Report,
    fields: FieldTypes,
    variables: SecondaryMap<VariableId, Facts>,
    constants: SecondaryMap<ConstantId, Facts>,
    /// The function that `return` leaves.
    function: FunctionId,
}

/// What is known about a value.
#[derive(Clone, Copy)]
struct Facts {
    proven: Type,
    hinted: Type,
    /// Which function it is.
    function: Option<FunctionId>,
}

impl Facts {
    fn of(ty: impl Into<Type>) -> Self {
        let ty = ty.into();
        Self { proven: ty, hinted: ty, function: None }
    }

    /// Applies one rule to the proven and to the hinted types of some operands.
    fn derive(rule: impl Fn(fn(&Expression) -> Type) -> Type) -> Self {
        Self { proven: rule(|node| node.proven), hinted: rule(|node| node.hinted), function: None }
    }
}

impl Default for Facts {
    fn default() -> Self {
        Self::of(Type::ANY)
    }
}

impl Checker<'_> {
    fn function(&mut self, id: FunctionId) {
        for &parameter in &self.program.functions[id].parameters {
            self.variables[parameter] = self.variable_facts(parameter, Facts::default());
        }
        let outer = std::mem::replace(&mut self.function, id);
        let mut body = self.program.functions[id].body.take();
        self.expression(&mut body);
        self.result(&body, last_form(&body).span);
        self.program.functions[id].body = body;
        self.function = outer;
    }

    fn expression(&mut self, expression: &mut Expression) -> Facts {
        let span = expression.span;
        let facts = match &mut expression.kind {
            ExpressionKind::Bind(variable, value) => {
                let facts = self.expression(value);
                self.bind(*variable, facts, value.span);
                Facts::of(Kinds::NIL)
            }
            ExpressionKind::Block(statements) => {
                let facts = statements.iter_mut().map(|statement| self.expression(statement));
                facts.fold(Facts::of(Kinds::NIL), |_, last| last)
            }
            ExpressionKind::For { variable, source, body, .. } => {
                self.iteration(source, span);
                self.bind(*variable, Facts::default(), span);
                self.expression(body);
                Facts::of(Kinds::NIL)
            }
            ExpressionKind::Try(parts) => {
                let facts = self.expression(&mut parts.guarded);
                self.bind(parts.variable, facts, parts.guarded.span);
                self.bind(parts.error, Facts::of(Kinds::STRING), span);
                self.expression(&mut parts.handler);
                self.expression(&mut parts.body);
                Facts::default()
            }
            ExpressionKind::Call { callee, arguments } => self.call(callee, arguments, span),
            _ => {
                expression.for_each_child_mut(|child| _ = self.expression(child));
                self.operation(expression)
            }
        };
        (expression.proven, expression.hinted) = (facts.proven, facts.hinted);
        facts
    }

    /// Checks a node that needs no more of its children than their types.
    fn operation(&mut self, expression: &Expression) -> Facts {
        let span = expression.span;
        let function = |id| Facts { function: Some(id), ..Facts::of(Kinds::FUNCTION) };
        match &expression.kind {
            ExpressionKind::Literal(literal) => Facts::of(literal),
            ExpressionKind::Variable(variable) => self.variables[*variable],
            ExpressionKind::Constant(constant) => self.constants[*constant],
            ExpressionKind::Function(id) => function(*id),
            ExpressionKind::Lambda(id) => {
                self.function(*id);
                function(*id)
            }
            ExpressionKind::If { arms, .. } => {
                arms.iter().for_each(|arm| self.condition(&arm.condition, arm.span));
                Facts::default()
            }
            ExpressionKind::Logical { operands, .. } => {
                operands.iter().for_each(|operand| self.condition(operand, span));
                Facts::of(Kinds::BOOL)
            }
            ExpressionKind::While { condition, .. } => {
                self.condition(condition, span);
                Facts::of(Kinds::NIL)
            }
            ExpressionKind::Assign(..) => Facts::of(Kinds::NIL),
            ExpressionKind::Break(_) | ExpressionKind::Continue(_) => Facts::of(Kinds::NEVER),
            ExpressionKind::Return(value) => {
                self.result(value, span);
                Facts::of(Kinds::NEVER)
            }
            ExpressionKind::Primitive { operation, arguments: operands }
            | ExpressionKind::Fold { operation, operands } => {
                self.primitive(*operation, operands, span)
            }
            ExpressionKind::Cast(cast, value) => self.cast(cast, value, span),
            ExpressionKind::New { structure, fields } => self.new_struct(*structure, fields, span),
            ExpressionKind::GetField { receiver, name } => self.get_field(receiver, name, span),
            ExpressionKind::SetField { receiver, name, value } => {
                self.set_field(receiver, name, value, span)
            }
            ExpressionKind::Decode { structure, .. } => Facts::of(*structure),
            ExpressionKind::Match { .. } => Facts::default(),
            ExpressionKind::Bind(..)
            | ExpressionKind::Block(_)
            | ExpressionKind::For { .. }
            | ExpressionKind::Try(_)
            | ExpressionKind::Call { .. } => {
                unreachable!("`expression` checks it with its children")
            }
        }
    }

    fn bind(&mut self, variable: VariableId, value: Facts, span: Span) {
        if let Some(hint) = self.notes.hints[variable]
            && !value.hinted.may_fit(hint.or_nil())
        {
            let name = &self.program.variables[variable].name;
            let what = format!("`{name}` is hinted {}", self.describe(hint));
            self.mismatch(span, &what, value.hinted, "change the value or the hint");
        }
        self.variables[variable] = self.variable_facts(variable, value);
    }

    fn variable_facts(&self, variable: VariableId, value: Facts) -> Facts {
        match self.notes.hints[variable] {
            _ if self.notes.retyped.contains(variable) => Facts::default(),
            Some(hinted) if hinted != Type::ANY => Facts { hinted, ..value },
            _ => value,
        }
    }

    /// Checks a value that the current function gives. A `void` function drops whatever it is.
    fn result(&mut self, value: &Expression, span: Span) {
        if let Some(hint) = self.notes.results[self.function]
            && !self.notes.is_void(self.function)
            && !value.hinted.may_fit(hint.or_nil())
        {
            let name = &self.program.functions[self.function].name;
            let what = format!("{name} is hinted to return {}", self.describe(hint));
            self.mismatch(span, &what, value.hinted, "change the value or the hint");
        }
    }

    fn condition(&mut self, condition: &Expression, span: Span) {
        if !condition.hinted.may_fit(Kinds::BOOL.into()) {
            let hint =
                "only a bool is true or false; test the value, as in `(!= x 0)` or `(is_nil x)`";
            self.mismatch(span, "condition expected bool", condition.hinted, hint);
        }
    }

    fn iteration(&mut self, source: &mut Iteration, span: Span) {
        match source {
            Iteration::Value(value) => {
                let ty = self.expression(value).hinted;
                if !ty.may_fit(Kinds::ITERABLE.into()) {
                    let hint = "walk `(range n)` to count, `(map_keys d)` for a dict, \
                                or `(str_split s \"\")` for a string";
                    self.mismatch(span, &format!("for expected {}", Kinds::ITERABLE), ty, hint);
                }
            }
            Iteration::Range(bounds, span) => {
                for bound in bounds.iter_mut() {
                    self.expression(bound);
                    self.require(bound, Kinds::INT, *span, || "range expected int".to_owned());
                }
            }
        }
    }

    fn cast(&mut self, cast: &Cast, value: &Expression, span: Span) -> Facts {
        match cast {
            Cast::Widen => Facts::of(Kinds::FLOAT),
            Cast::Key { what } => {
                self.require(value, Kinds::KEY, span, || what.to_string());
                Facts::of(Kinds::STRING)
            }
            Cast::Check { kinds, what } => {
                self.require(value, *kinds, span, || what.to_string());
                Facts::derive(|ty| match ty(value).kinds & *kinds {
                    Kinds::NEVER => Type::from(*kinds),
                    common => Type::from(common),
                })
            }
        }
    }

    /// Reports an operand that cannot be `wanted`, and tells whether it may be.
    fn require(
        &mut self,
        operand: &Expression,
        wanted: impl Into<Type>,
        span: Span,
        what: impl FnOnce() -> String,
    ) -> bool {
        let wanted = wanted.into();
        let fits = operand.hinted.may_fit(wanted);
        if !fits {
            let hint = self.advice(operand, wanted);
            self.mismatch(span, &what(), operand.hinted, hint);
        }
        fits
    }

    fn advice(&self, operand: &Expression, wanted: Type) -> String {
        let (given, wanted_text) = (operand.hinted.kinds, self.describe(wanted));
        let subject = match operand.kind {
            ExpressionKind::Variable(variable) => self.program.variables[variable].name.as_str(),
            ExpressionKind::Constant(constant) => &self.program.constants[constant].name,
            _ => "",
        };
        let remedy = if given == Kinds::BYTES && wanted.kinds == Kinds::STRING {
            "decode the bytes with `bytes_to_string`".to_owned()
        } else if wanted.kinds == Kinds::STRING {
            "`to_string` gives the text form of any value".to_owned()
        } else if given == Kinds::STRING && wanted.kinds.intersects(Kinds::NUMBER) {
            "`to_int` and `to_float` read a number from a string".to_owned()
        } else {
            format!("give it a value of type {wanted_text}")
        };
        match subject {
            "" => remedy,
            name => format!("`{name}` is of type {}; {remedy}", self.describe(operand.hinted)),
        }
    }

    fn mismatch(&mut self, span: Span, what: &str, given: Type, hint: impl Into<String>) {
        let message = format!("{what}, got {}", self.describe(given));
        self.report.error(ErrorClass::TypeError, span, message, hint);
    }

    fn describe(&self, ty: Type) -> String {
        self.program.type_name(ty)
    }
}

/// The node that gives a block its value.
fn last_form(mut expression: &Expression) -> &Expression {
    while let ExpressionKind::Block(statements) = &expression.kind
        && let Some(last) = statements.last()
    {
        expression = last;
    }
    expression
}

//! Expressions that compute a value without choosing a path.

use crate::builder::Builder;
use crate::exits::Exit;
use crate::{Global, Source};
use howlframe_hfir::{Constant, InstructionKind, Operands, Type, ValueId};
use howlframe_hir::{Callee, Expression, ExpressionKind, FunctionId, Literal};
use howlframe_operations::{Kinds, Operation};

impl Builder<'_, '_> {
    pub fn expression(&mut self, expression: &Expression) -> ValueId {
        if !self.is_live() {
            return self.nil();
        }
        let outer = self.span.replace(expression.span);
        let value = self.value_of(expression).unwrap_or_else(|| self.nil());
        self.span = outer;
        value
    }

    pub fn expressions(&mut self, expressions: &[Expression]) -> Operands {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }

    /// `None` stands for nil.
    fn value_of(&mut self, expression: &Expression) -> Option<ValueId> {
        match &expression.kind {
            ExpressionKind::Literal(literal) => return Some(self.literal(literal)),
            ExpressionKind::Variable(variable) => return Some(self.read(*variable)),
            ExpressionKind::Constant(id) => {
                return Some(match &self.lowering.program.constants[*id].value.kind {
                    ExpressionKind::Literal(literal) => self.literal(literal),
                    _ => self.read_global(Global::Constant(*id)),
                });
            }
            ExpressionKind::Function(id) => return Some(self.read_global(Global::Function(*id))),
            ExpressionKind::Lambda(id) => return Some(self.lambda(*id)),
            ExpressionKind::Block(forms) => {
                return forms.iter().fold(None, |_, form| Some(self.expression(form)));
            }
            ExpressionKind::If { arms, otherwise } => {
                return Some(self.choose(expression, arms, otherwise));
            }
            ExpressionKind::Match { subject, cases, otherwise } => {
                return Some(self.select(expression, subject, cases, otherwise));
            }
            ExpressionKind::Logical { .. } => return Some(self.truth_of(expression)),
            ExpressionKind::Try(form) => return Some(self.attempt(expression, form)),
            ExpressionKind::Primitive { operation, arguments } => {
                return Some(self.primitive(*operation, arguments));
            }
            ExpressionKind::Fold { operation, operands } => {
                let operands = self.expressions(operands).into_iter();
                return operands
                    .reduce(|left, right| self.checked_operation(*operation, &[left, right]));
            }
            ExpressionKind::Call { callee, arguments } => {
                return Some(self.apply(expression, callee, arguments));
            }
            ExpressionKind::Cast(cast, value) => {
                let value = self.expression(value);
                return Some(self.cast(cast, value));
            }
            ExpressionKind::New { structure, fields } => {
                let fields = self.expressions(fields);
                return Some(self.new_record(*structure, &fields));
            }
            ExpressionKind::GetField { receiver, name } => {
                let receiver = self.expression(receiver);
                return Some(self.call(Source::Getter(name.clone()), &[receiver]));
            }
            ExpressionKind::Decode { structure, value } => {
                let value = self.expression(value);
                return Some(self.call(Source::Decoder(*structure), &[value]));
            }

            ExpressionKind::SetField { receiver, name, value } => {
                let operands = [self.expression(receiver), self.expression(value)];
                self.call(Source::Setter(name.clone()), &operands);
            }
            ExpressionKind::Bind(variable, value) => {
                let value = self.expression(value);
                self.bind(*variable, value);
            }
            ExpressionKind::Assign(variable, value) => {
                let value = self.expression(value);
                self.assign(*variable, value);
            }
            ExpressionKind::While { id, condition, body } => {
                self.repeat(expression, *id, condition, body)
            }
            ExpressionKind::For { id, variable, source, body } => {
                self.walk(expression, *id, *variable, source, body)
            }
            ExpressionKind::Break(id) => self.exit(Exit::Break(*id), None),
            ExpressionKind::Continue(id) => self.exit(Exit::Continue(*id), None),
            ExpressionKind::Return(value) => {
                let value = self.expression(value);
                self.give_back(value);
            }
        }
        None
    }

    fn literal(&mut self, literal: &Literal) -> ValueId {
        self.constant(match literal {
            Literal::Nil => Constant::Nil,
            Literal::Bool(value) => Constant::Bool(*value),
            Literal::Int(value) => Constant::Int(*value),
            Literal::Float(value) => Constant::Float(*value),
            Literal::String(value) => Constant::String(value.clone()),
        })
    }

    fn read_global(&mut self, global: Global) -> ValueId {
        let global = self.lowering.global(global);
        self.emit(InstructionKind::ReadGlobal(global), &[], Type::ANY)
    }

    fn lambda(&mut self, id: FunctionId) -> ValueId {
        let captures = &self.lowering.program.functions[id].captures;
        let captures: Operands = captures.iter().map(|variable| self.variables[variable]).collect();
        let function = self.lowering.function(Source::Written(id));
        self.emit(InstructionKind::MakeClosure(function), &captures, Type::FUNCTION)
    }

    pub fn call(&mut self, source: Source, arguments: &[ValueId]) -> ValueId {
        let function = self.lowering.function(source);
        self.emit(InstructionKind::Call(function), arguments, Type::ANY)
    }

    pub fn call_value(&mut self, callee: ValueId, arguments: &[ValueId]) -> ValueId {
        let arity = self.int(arguments.len() as i64);
        let function = self.operation(Operation::ExpectFunction, &[callee, arity]);
        self.emit(InstructionKind::CallClosure, &[&[function], arguments].concat(), Type::ANY)
    }

    fn apply(&mut self, call: &Expression, callee: &Callee, arguments: &[Expression]) -> ValueId {
        match callee {
            &Callee::Item(id) | &Callee::Method(id) => {
                let arguments = self.expressions(arguments);
                let result = self.call(Source::Written(id), &arguments);
                let collects = call.proven.kinds.intersects(Kinds::SEQUENCE | Kinds::DICT);
                if collects && self.lowering.program.functions[id].library {
                    self.admit(result);
                }
                result
            }
            Callee::Value(callee) => {
                let (callee, arguments) = (self.expression(callee), self.expressions(arguments));
                self.call_value(callee, &arguments)
            }
        }
    }

    /// `--no-collections` judges what the program gets, not what the library uses on the way.
    fn admit(&mut self, value: ValueId) {
        if !self.function.is_library() {
            self.operation(Operation::AdmitCollection, &[value]);
        }
    }

    fn primitive(&mut self, operation: Operation, arguments: &[Expression]) -> ValueId {
        let result = match operation {
            Operation::List | Operation::Array | Operation::Dict => {
                self.collection(operation, arguments)
            }
            _ => {
                let arguments = self.expressions(arguments);
                self.checked_operation(operation, &arguments)
            }
        };
        if operation.describe().collects {
            self.admit(result);
        }
        result
    }
}

//! The arguments and results of functions and methods.

use super::{Checker, Facts};
use crate::methods::{Method, Role, UNSUPPORTED_TAG};
use crate::report::usage;
use crate::{Callee, Expression, FunctionId, Type};
use howlframe_operations::{ErrorClass, Kinds};
use howlframe_syntax::Span;

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        callee: &mut Callee,
        arguments: &mut [Expression],
        span: Span,
    ) -> Facts {
        let known = match callee {
            Callee::Item(id) | Callee::Method(id) => Some(*id),
            Callee::Value(value) => {
                let facts = self.expression(value);
                let what = || "call expected function".to_owned();
                self.require(value, Kinds::FUNCTION, span, what);
                facts.function
            }
        };
        arguments.iter_mut().for_each(|argument| _ = self.expression(argument));
        let Some(id) = known else { return Facts::default() };
        self.arguments(id, arguments, span);
        match self.notes.results[id] {
            Some(result) if self.program.functions[id].library || self.notes.is_void(id) => {
                Facts::of(result)
            }
            result => Facts { hinted: result.unwrap_or(Type::ANY), ..Facts::default() },
        }
    }

    fn arguments(&mut self, id: FunctionId, arguments: &[Expression], span: Span) {
        let function = &self.program.functions[id];
        let (count, library) = (function.parameters.len(), function.library);
        let names =
            function.parameters.iter().map(|&variable| &self.program.variables[variable].name);
        let usage =
            || format!("one argument for each parameter of {}", usage(&function.name, names));
        if !self.report.check_arity(span, &function.name, count..=count, arguments.len(), usage) {
            return;
        }
        if let Some(method) = Method::of_library_defun(&function.name).filter(|_| library) {
            return self.method(method, arguments, span);
        }
        if library {
            self.undeclared_types(&function.name.clone(), arguments, span);
        }
        for (index, argument) in arguments.iter().enumerate() {
            let function = &self.program.functions[id];
            let parameter = function.parameters[index];
            let Some(hint) = self.notes.hints[parameter] else { continue };
            // The library enforces its types, where a program's hints let nil through.
            if !argument.hinted.may_fit(if library { hint } else { hint.or_nil() }) {
                let (name, wanted) = (&function.name, self.describe(hint));
                let what = match hint.kinds {
                    Kinds::KEY => format!("{name} expected string key"),
                    Kinds::HANDLE => {
                        format!("{name} expected {}", self.program.variables[parameter].name)
                    }
                    _ if library => format!("{name} expected {wanted}"),
                    _ => {
                        let parameter = &self.program.variables[parameter].name;
                        format!("{name} expected {wanted} for `{parameter}`")
                    }
                };
                self.require(argument, hint, span, || what);
            }
        }
    }

    pub(super) fn method(&mut self, method: &Method, arguments: &[Expression], span: Span) {
        let ([receiver, operands @ ..], name) = (arguments, method.names[0]) else { return };
        if !receiver.hinted.may_fit(method.receivers.into()) {
            let given = self.describe(receiver.hinted);
            let message = format!("{UNSUPPORTED_TAG} {given} has no method .{name}");
            let hint = format!("its receiver is of type {}", method.receivers);
            return self.report.error(ErrorClass::TypeError, span, message, hint);
        }
        let receivers = receiver.hinted.kinds & method.receivers;
        for (role, operand) in method.operands.iter().zip(operands) {
            let (wanted, what) = match role {
                Role::Key if receivers == Kinds::DICT => {
                    (Kinds::STRING, Some("[core/map/key_type] expected string key"))
                }
                Role::Key if !receivers.contains(Kinds::DICT) && receivers != Kinds::NEVER => {
                    (Kinds::INT, Some("[core/array/index_type] expected int index"))
                }
                Role::Position => (Kinds::INT, None),
                Role::Text => (Kinds::STRING, None),
                Role::Key | Role::Value => continue,
            };
            let what = || what.map_or_else(|| format!(".{name} expected {wanted}"), str::to_owned);
            self.require(operand, wanted, span, what);
        }
    }

    /// Reports each `(call f …)` where `f` is a `defun`, and a variable that may be called.
    pub(super) fn contested_calls(&mut self) {
        for &(variable, span) in &self.notes.contested_calls {
            if self.variables[variable].hinted.kinds.contains(Kinds::FUNCTION) {
                let name = &self.program.variables[variable].name;
                let message = format!("`{name}` is both a defun and a variable");
                let hint = format!("rename the variable, or write `({name} …)` to call the defun");
                self.report.error(ErrorClass::NameError, span, message, hint);
            }
        }
    }
}

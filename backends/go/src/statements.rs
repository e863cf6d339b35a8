//! Go's statements.

use crate::Printer;
use crate::expressions::{convert, holder, type_name, typed};
use genco::lang::go::Tokens;
use genco::quote_in;
use howlframe_structure::{Body, Expression, Label, Statement, StatementKind, mark};

impl Printer<'_> {
    /// `{`, the statements indented, and `}` on a line of its own.
    pub(crate) fn block(&mut self, out: &mut Tokens, body: &Body, statements: &[Statement]) {
        out.append("{");
        self.indented(out, body, statements);
        out.push();
        out.append("}");
    }

    pub(crate) fn indented(&mut self, out: &mut Tokens, body: &Body, statements: &[Statement]) {
        out.indent();
        for statement in statements {
            out.push();
            if let StatementKind::Loop { label: Some(label), .. }
            | StatementKind::Block { label, .. } = statement.kind
            {
                outdented_label(out, label);
            }
            out.append(mark(statement.site));
            self.statement(out, body, &statement.kind);
        }
        out.unindent();
    }

    fn code(&mut self, body: &Body, expression: &Expression) -> String {
        self.module.expression(&mut self.dialect, body, expression).to_string()
    }

    fn statement(&mut self, out: &mut Tokens, body: &Body, statement: &StatementKind) {
        match statement {
            StatementKind::Declare(variable, value) => {
                let (name, ty) = (&body.locals[*variable].name, body.locals[*variable].ty);
                match value {
                    None => quote_in!(*out => var $name $(type_name(&mut self.module, ty))),
                    Some(value) if holder(body, value) == Some(ty.representation()) => {
                        let code = self.module.expression(&mut self.dialect, body, value);
                        quote_in!(*out => $name := $(typed(value, code).to_string()));
                    }
                    Some(value) => {
                        quote_in!(*out => var $name $(type_name(&mut self.module, ty)) = $(self.code(body, value)));
                    }
                }
            }
            StatementKind::Assign(variable, value) => {
                quote_in!(*out => $(&body.locals[*variable].name) = $(self.code(body, value)));
            }
            StatementKind::Evaluate(value) => out.append(self.code(body, value)),
            StatementKind::If { condition, then, otherwise } => {
                quote_in!(*out => if $(self.code(body, condition)) $(ref out => self.block(out, body, then)));
                self.otherwise(out, body, otherwise);
            }
            StatementKind::Loop { condition, body: inner, .. } => {
                let condition = condition.as_ref().map(|condition| self.code(body, condition));
                quote_in!(*out => for $condition $(ref out => self.block(out, body, inner)));
            }
            // Go has no labelled block, but `break` leaves a `switch`.
            StatementKind::Block { body: inner, .. } => {
                quote_in!(*out => switch $("{")$['\r']default:$(ref out => self.indented(out, body, inner))$("}"));
            }
            StatementKind::Try { body: guarded, handler, otherwise, reads_error } => {
                let (message, shim) =
                    (if *reads_error { "howlMessage" } else { "_" }, self.module.shim("howlTry"));
                quote_in!(*out => if $message, howlFailed := $shim(func() $(ref out => self.block(out, body, guarded))););
                quote_in!(*out => $[' ']howlFailed $(ref out => self.block(out, body, handler)));
                self.otherwise(out, body, otherwise);
            }
            StatementKind::Jump(jump) => out.append(jump.to_string()),
            StatementKind::Return(value) => {
                let (code, result) =
                    (self.module.expression(&mut self.dialect, body, value), self.result());
                quote_in!(*out => return $(convert(&mut self.module, body, value, code, result).to_string()));
            }
            StatementKind::Unreachable => out.append(r#"panic("unreachable")"#),
        }
    }

    fn otherwise(&mut self, out: &mut Tokens, body: &Body, statements: &[Statement]) {
        match statements {
            [] => {}
            [Statement { kind: chained @ StatementKind::If { .. }, .. }] => {
                quote_in!(*out => $[' ']else $(ref out => self.statement(out, body, chained)));
            }
            _ => quote_in!(*out => $[' ']else $(ref out => self.block(out, body, statements))),
        }
    }
}

fn outdented_label(out: &mut Tokens, label: Label) {
    out.unindent();
    // At the start of a block the two changes of indentation cancel, and would not break the line.
    out.push();
    out.append(format!("{label}:"));
    out.indent();
}

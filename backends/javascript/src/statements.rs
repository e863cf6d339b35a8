//! JavaScript's statements.

use crate::Printer;
use genco::lang::js::Tokens;
use genco::quote_in;
use howlframe_structure::{Body, Expression, Statement, StatementKind, mark};

impl Printer<'_> {
    pub(crate) fn block(&mut self, out: &mut Tokens, body: &Body, statements: &[Statement]) {
        self.block_after(out, None, body, statements);
    }

    /// `{`, an opening line and the statements indented, and `}` on a line of its own.
    fn block_after(
        &mut self,
        out: &mut Tokens,
        opening: Option<String>,
        body: &Body,
        statements: &[Statement],
    ) {
        out.append("{");
        out.indent();
        out.append(opening);
        for statement in statements {
            out.push();
            out.append(mark(statement.site));
            self.statement(out, body, &statement.kind);
        }
        out.unindent();
        out.append("}");
    }

    fn code(&mut self, body: &Body, expression: &Expression) -> String {
        self.module.expression(&mut self.dialect, body, expression).to_string()
    }

    fn statement(&mut self, out: &mut Tokens, body: &Body, statement: &StatementKind) {
        match statement {
            StatementKind::Declare(variable, None) => {
                quote_in!(*out => let $(&body.locals[*variable].name);)
            }
            StatementKind::Declare(variable, Some(value)) => {
                let local = &body.locals[*variable];
                let keyword = if local.assignments == 1 { "const" } else { "let" };
                quote_in!(*out => $keyword $(&local.name) = $(self.code(body, value)););
            }
            StatementKind::Assign(variable, value) => {
                quote_in!(*out => $(&body.locals[*variable].name) = $(self.code(body, value)););
            }
            StatementKind::Evaluate(value) => quote_in!(*out => $(self.code(body, value));),
            StatementKind::If { condition, then, otherwise } => {
                quote_in!(*out => if ($(self.code(body, condition))) $(ref out => self.block(out, body, then)));
                match &otherwise[..] {
                    [] => {}
                    [Statement { kind: chained @ StatementKind::If { .. }, .. }] => {
                        quote_in!(*out => $[' ']else $(ref out => self.statement(out, body, chained)));
                    }
                    _ => {
                        quote_in!(*out => $[' ']else $(ref out => self.block(out, body, otherwise)))
                    }
                }
            }
            StatementKind::Loop { label, condition, body: inner } => {
                let condition = condition
                    .as_ref()
                    .map_or("true".into(), |condition| self.code(body, condition));
                out.append(label.map(|label| format!("{label}: ")));
                quote_in!(*out => while ($condition) $(ref out => self.block(out, body, inner)));
            }
            StatementKind::Block { label, body: inner } => {
                quote_in!(*out => $(label.to_string()): $(ref out => self.block(out, body, inner)));
            }
            StatementKind::Try { body: guarded, handler, reads_error, .. } => {
                let binding = if *reads_error { "const howlMessage = " } else { "" };
                let opening = format!("{binding}{}(howlThrown);", self.module.shim("howlCatch"));
                quote_in!(*out => try $(ref out => self.block(out, body, guarded)) catch (howlThrown)$[' ']);
                self.block_after(out, Some(opening), body, handler);
            }
            StatementKind::Jump(jump) => quote_in!(*out => $(jump.to_string());),
            StatementKind::Return(value) => quote_in!(*out => return $(self.code(body, value));),
            StatementKind::Unreachable => out.append(r#"throw new Error("unreachable");"#),
        }
    }
}

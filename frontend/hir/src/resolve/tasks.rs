//! `spawn`, `spawn_agent`, and the `(grants …)` that narrows either.

use super::Resolver;
use crate::build::At;
use crate::header::{Header, Name};
use crate::{Callee, Expression, ExpressionKind, FunctionKind};
use howlframe_operations::{ErrorClass, Kinds, Operation};
use howlframe_syntax::{Form, Node};

impl Resolver<'_> {
    pub(super) fn spawn(&mut self, form: Form) -> Option<Expression> {
        let (at, (body, options)) = (At(form.span), form.operands.split_last()?);
        match body.form() {
            Some(Form { name: "grants", .. }) => return None,
            Some(Form { name: "lambda", operands: [parameters, ..], span }) => {
                if let Some(count @ 1..) = parameters.list().map(<[Node]>::len) {
                    let message = format!("a task takes no parameters, but this has {count}");
                    let hint = "write `(lambda () body…)`, which sees the variables around it";
                    self.report.error(ErrorClass::ArityError, span, message, hint);
                }
            }
            _ => {}
        }
        let mut statements = Vec::new();
        let grants = self.optional_grants(at, options)?;
        let grants = self.evaluated(grants, &mut statements);
        let body = self.expression(body);
        statements.push(at.primitive(Operation::Spawn, [body, grants]));
        Some(at.block(statements))
    }

    /// The task is a `lambda`, so that nothing leaves it without passing the library's `run_agent`.
    pub(super) fn spawn_agent(&mut self, form: Form) -> Option<Expression> {
        let (at, [name, options @ .., task]) = (At(form.span), form.operands) else { return None };
        let Form { name: "task", operands: [text, body @ ..], span } = task.form()? else {
            return None;
        };
        text.string()?;
        let name = at.text(self.expression(name));
        let grants = self.optional_grants(at, options)?;
        let task = self.nested(span, |this| {
            let definition = At(span).function("task", FunctionKind::Lambda, false);
            let id = this.program.functions.push(definition);
            this.function(id, &Header::plain(Name { text: "task".into(), span }, body));
            Some(At(span).node(ExpressionKind::Lambda(id)))
        })?;
        Some(self.helper_call(form, "run_agent", Callee::Item, [name, grants, task]))
    }

    fn optional_grants(&mut self, at: At, options: &[Node]) -> Option<Expression> {
        match options {
            [] => Some(at.primitive(Operation::CurrentGrants, [])),
            [grants] => self.grants(grants),
            _ => None,
        }
    }

    /// `None` unless the node is `(grants "entry"…)`.
    pub(super) fn grants(&mut self, node: &Node) -> Option<Expression> {
        Some(self.narrowed_grants(node.form().filter(|form| form.name == "grants")?))
    }

    pub(super) fn narrowed_grants(&mut self, Form { name, operands, span }: Form) -> Expression {
        let entries = self.expressions(operands).into_iter();
        let entries = entries.map(|entry| At(entry.span).expect(name, Kinds::STRING, entry));
        At(span).primitive(Operation::NarrowedGrants, entries.collect::<Vec<_>>())
    }
}

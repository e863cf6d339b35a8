//! Branches, loops, and the ways out of them.

use super::Resolver;
use crate::build::At;
use crate::header::Name;
use crate::{Case, Expression, ExpressionKind, Iteration, LoopId, Try};
use howlframe_operations::{ErrorClass, Operation};
use howlframe_syntax::{Form, Node, Span};

impl Resolver<'_> {
    pub(super) fn if_form(&mut self, form: Form) -> Option<Expression> {
        let at = At(form.span);
        let (pairs @ [_, ..], rest) = form.operands.as_chunks() else { return None };
        let mut arm = |[condition, body]: &[Node; 2]| {
            at.arm(self.expression(condition), self.expression(body))
        };
        let arms = pairs.iter().map(&mut arm).collect();
        Some(at.branches(arms, self.optional(rest, at)?))
    }

    /// The one expression, or nil for none.
    fn optional(&mut self, nodes: &[Node], at: At) -> Option<Expression> {
        match nodes {
            [] => Some(at.nil()),
            [node] => Some(self.expression(node)),
            _ => None,
        }
    }

    pub(super) fn when(&mut self, form: Form, runs_on: bool) -> Option<Expression> {
        let (at, (condition, body)) = (At(form.span), form.operands.split_first()?);
        let (condition, body) = (self.expression(condition), self.body(body, form.span));
        let (then, otherwise) = if runs_on { (body, at.nil()) } else { (at.nil(), body) };
        Some(at.branch(condition, then, otherwise))
    }

    pub(super) fn cond(&mut self, form: Form) -> Option<Expression> {
        let at = At(form.span);
        let clauses = clauses(form.operands)?;
        let (clauses, last) = split_last_if(&clauses, |test| test.is_name("else"));
        if clauses.iter().any(|clause| clause.test.is_name("else")) {
            return None;
        }
        let mut arms = Vec::with_capacity(clauses.len());
        for clause in clauses {
            arms.push(at.arm(self.expression(clause.test), self.body(clause.body, clause.span)));
        }
        let otherwise = last.map_or_else(|| at.nil(), |last| self.body(last.body, last.span));
        Some(match arms.is_empty() {
            true => at.branch(at.bool(true), otherwise, at.nil()),
            false => at.branches(arms, otherwise),
        })
    }

    pub(super) fn match_form(&mut self, form: Form) -> Option<Expression> {
        let (at, (subject, rest)) = (At(form.span), form.operands.split_first()?);
        let clauses = clauses(rest)?;
        let (clauses, last) = split_last_if(&clauses, is_wildcard);
        let subject = Box::new(self.expression(subject));
        let mut cases = Vec::with_capacity(clauses.len());
        for clause in clauses {
            let mut patterns = Vec::new();
            self.patterns(clause.test, &mut patterns)?;
            cases.push(Case { patterns, body: self.body(clause.body, clause.span) });
        }
        let otherwise = last.map_or_else(|| at.nil(), |last| self.body(last.body, last.span));
        Some(at.node(ExpressionKind::Match { subject, cases, otherwise: Box::new(otherwise) }))
    }

    fn patterns(&mut self, node: &Node, patterns: &mut Vec<Option<Expression>>) -> Option<()> {
        match node.form() {
            Some(Form { name: "or", operands: [], .. }) => return None,
            Some(Form { name: "or", operands, .. }) => {
                operands.iter().try_for_each(|operand| self.patterns(operand, patterns))?;
            }
            _ => patterns.push((!is_wildcard(node)).then(|| self.expression(node))),
        }
        Some(())
    }

    pub(super) fn while_form(&mut self, form: Form) -> Option<Expression> {
        let (condition, body) = form.operands.split_first()?;
        let condition = Box::new(self.expression(condition));
        let (id, body) = self.loop_body(body, form.span);
        Some(At(form.span).node(ExpressionKind::While { id, condition, body }))
    }

    pub(super) fn for_form(&mut self, form: Form) -> Option<Expression> {
        let [name, source, body @ ..] = form.operands else { return None };
        let (name, source) = (Name::of(name)?, self.iteration(source));
        Some(self.scoped(|this| {
            let variable = this.declare(&name);
            let (id, body) = this.loop_body(body, form.span);
            At(form.span).node(ExpressionKind::For { id, variable, source, body })
        }))
    }

    pub(super) fn iteration(&mut self, node: &Node) -> Iteration {
        match node.form() {
            Some(form @ Form { name: "range", .. })
                if matches!(form.operands.len(), 1..=3) && !self.is_hidden(form) =>
            {
                Iteration::Range(Box::new(self.range_bounds(form)), form.span)
            }
            _ => Iteration::Value(Box::new(self.expression(node))),
        }
    }

    fn loop_body(&mut self, nodes: &[Node], span: Span) -> (LoopId, Box<Expression>) {
        let id = self.new_loop();
        let outer = self.scope.frame().innermost_loop.replace(id);
        let body = self.body(nodes, span);
        self.scope.frame().innermost_loop = outer;
        (id, Box::new(body))
    }

    pub(super) fn jump(&mut self, form: Form) -> Option<Expression> {
        let [] = form.operands else { return None };
        Some(match self.scope.frame().innermost_loop {
            Some(id) if form.name == "break" => At(form.span).node(ExpressionKind::Break(id)),
            Some(id) => At(form.span).node(ExpressionKind::Continue(id)),
            None => self.error(
                ErrorClass::ParseError,
                form.span,
                format!("`{}` is outside any loop", form.name),
                "it belongs in the body of a `while` or `for` of the same function",
            ),
        })
    }

    pub(super) fn logical(&mut self, form: Form, all: bool) -> Option<Expression> {
        let [_, ..] = form.operands else { return None };
        let operands = self.expressions(form.operands);
        Some(At(form.span).node(ExpressionKind::Logical { all, operands }))
    }

    pub(super) fn not(&mut self, form: Form) -> Option<Expression> {
        let [operand] = form.operands else { return None };
        Some(At(form.span).primitive(Operation::Not, [self.expression(operand)]))
    }

    pub(super) fn return_form(&mut self, form: Form) -> Option<Expression> {
        let at = At(form.span);
        Some(at.node(ExpressionKind::Return(Box::new(self.optional(form.operands, at)?))))
    }

    pub(super) fn try_let(&mut self, form: Form) -> Option<Expression> {
        let [binding, catch, body @ ..] = form.operands else { return None };
        let [name, guarded] = binding.list()? else { return None };
        let Form { name: "catch", operands: [error, handler @ ..], .. } = catch.form()? else {
            return None;
        };
        let (name, error) = (Name::of(name)?, Name::of(error)?);
        let guarded = self.expression(guarded);
        let (error, handler) =
            self.scoped(|this| (this.declare(&error), this.body(handler, catch.span)));
        let (variable, body) =
            self.scoped(|this| (this.declare(&name), this.body(body, form.span)));
        let parts = Try { guarded, variable, body, error, handler };
        Some(At(form.span).node(ExpressionKind::Try(Box::new(parts))))
    }

    pub(super) fn raise(&mut self, form: Form) -> Option<Expression> {
        let [message] = form.operands else { return None };
        Some(runtime_error(At(form.span), self.expression(message)))
    }

    /// The message is an operand like any other, so it is evaluated even if the condition holds.
    pub(super) fn assert(&mut self, form: Form) -> Option<Expression> {
        let at = At(form.span);
        let mut statements = Vec::new();
        let (condition, message) = match form.operands {
            [condition] => (self.expression(condition), at.string("assertion failed")),
            [condition, message] => {
                let (condition, message) = (self.expression(condition), self.expression(message));
                (
                    self.evaluated(condition, &mut statements),
                    self.evaluated(message, &mut statements),
                )
            }
            _ => return None,
        };
        statements.extend([at.branch(condition, at.nil(), runtime_error(at, message)), at.nil()]);
        Some(at.block(statements))
    }
}

fn runtime_error(at: At, message: Expression) -> Expression {
    at.fail(ErrorClass::RuntimeError, at.text(message))
}

/// `(test body…)`, in `cond` or `match`.
struct Clause<'a> {
    test: &'a Node,
    body: &'a [Node],
    span: Span,
}

fn clauses(nodes: &[Node]) -> Option<Vec<Clause<'_>>> {
    let clause = |node| {
        let (test, body) = Node::list(node)?.split_first()?;
        Some(Clause { test, body, span: node.span })
    };
    nodes.iter().map(clause).collect()
}

fn split_last_if<'c, 'a>(
    clauses: &'c [Clause<'a>],
    wanted: impl Fn(&Node) -> bool,
) -> (&'c [Clause<'a>], Option<&'c Clause<'a>>) {
    match clauses {
        [others @ .., last] if wanted(last.test) => (others, Some(last)),
        _ => (clauses, None),
    }
}

fn is_wildcard(node: &Node) -> bool {
    node.name().is_some_and(|name| matches!(&**name, "default" | "else" | "_"))
}

//! The table of the language's forms, which nothing hides.

use super::Resolver;
use crate::Expression;
use crate::build::At;
use crate::operators::Operator;
use howlframe_operations::Operation;
use howlframe_syntax::Form;

/// Resolves one kind of form, and gives `None` if it is malformed.
pub type Rule = fn(&mut Resolver, Form) -> Option<Expression>;

pub struct Special {
    pub name: &'static str,
    usage: &'static str,
    /// It counts towards the limit on nesting.
    nests: bool,
    rule: Rule,
}

const fn flat(name: &'static str, usage: &'static str, rule: Rule) -> Special {
    Special { name, usage, nests: false, rule }
}

const fn nesting(name: &'static str, usage: &'static str, rule: Rule) -> Special {
    Special { name, usage, nests: true, rule }
}

const LET: &str = "(let (name value name value…) body…), where `(x y)` may stand for a name";
const LAMBDA: &str = "(lambda (param…) body…), where a param is `name` or `(name type)`";
const TRY_LET: &str = "(try_let (name value) (catch error body…) body…)";

pub const FORMS: &[Special] = &[
    flat("do", "(do body…)", |this, form| Some(this.body(form.operands, form.span))),
    flat("let", LET, |this, form| this.let_form(form)),
    flat("set", "(set name value) or (set name.field value)", |this, form| this.set(form)),
    flat("inc", "(inc name)", |this, form| this.step(form, Operation::Add)),
    flat("dec", "(dec name)", |this, form| this.step(form, Operation::Subtract)),
    nesting("if", "(if condition then [else])", |this, form| this.if_form(form)),
    nesting("when", "(when condition body…)", |this, form| this.when(form, true)),
    nesting("unless", "(unless condition body…)", |this, form| this.when(form, false)),
    nesting("cond", "(cond (condition body…)… [(else body…)])", |this, form| this.cond(form)),
    nesting("match", "(match value (pattern body…)…)", |this, form| this.match_form(form)),
    nesting("switch", "(switch value (pattern body…)…)", |this, form| this.match_form(form)),
    nesting("while", "(while condition body…)", |this, form| this.while_form(form)),
    nesting("for", "(for name iterable body…)", |this, form| this.for_form(form)),
    flat("break", "(break)", |this, form| this.jump(form)),
    flat("continue", "(continue)", |this, form| this.jump(form)),
    flat("and", "(and a b…)", |this, form| this.logical(form, true)),
    flat("or", "(or a b…)", |this, form| this.logical(form, false)),
    flat("not", "(not a)", |this, form| this.not(form)),
    nesting("lambda", LAMBDA, |this, form| this.lambda(form)),
    flat("call", "(call function argument…)", |this, form| this.call(form)),
    flat("return", "(return [value])", |this, form| this.return_form(form)),
    nesting("try_let", TRY_LET, |this, form| this.try_let(form)),
    flat("raise", "(raise value)", |this, form| this.raise(form)),
    flat("assert", "(assert condition [message])", |this, form| this.assert(form)),
    flat("new", "(new Name value…)", |this, form| this.new_form(form)),
];

impl Resolver<'_> {
    /// `None` if there is no form or operator of that name.
    pub(super) fn special_form(&mut self, form: Form) -> Option<Expression> {
        let Some(special) = FORMS.iter().find(|special| special.name == form.name) else {
            return Operator::named(form.name).map(|operator| self.operator(operator, form));
        };
        let resolved = match special.nests {
            true => self.nested(form.span, |this| (special.rule)(this, form)),
            false => (special.rule)(self, form),
        };
        Some(resolved.unwrap_or_else(|| self.malformed(form, special.usage)))
    }

    pub(super) fn malformed(&mut self, form: Form, usage: &str) -> Expression {
        self.report.malformed(form.span, form.name, usage);
        At(form.span).invalid([])
    }

    pub(super) fn operator(&mut self, operator: &Operator, form: Form) -> Expression {
        let (at, symbol, operation) = (At(form.span), operator.symbol, operator.operation);
        let mut operands = self.expressions(form.operands);
        let usage = || format!("({symbol} a b{})", if operator.folds { "…" } else { "" });
        if !self.report.check_arity(form.span, symbol, operator.arity(), operands.len(), usage) {
            return at.invalid(operands);
        }
        match (symbol, operands.len()) {
            ("-", 1) => at.primitive(Operation::Negate, operands),
            (_, 1) => at.expect(symbol, operation.operand(0).kinds, operands.remove(0)),
            ("!=", _) => at.primitive(Operation::Not, [at.primitive(operation, operands)]),
            _ => at.fold(operation, operands),
        }
    }
}

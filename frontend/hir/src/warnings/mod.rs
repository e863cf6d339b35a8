//! The rule engine for warnings. A rule reads a program that has no errors, and never the library.

mod comparison;
mod lost_append;
mod unreachable;
mod unused;

use crate::notes::Notes;
use crate::report::Report;
use crate::{Expression, FunctionDefinition, FunctionId, Program};
use howlframe_syntax::{Diagnostic, Span};

type Rule = fn(&mut Context);

const RULES: [(&str, Rule); 4] = [
    ("unused-name", unused::check),
    ("unreachable-code", unreachable::check),
    ("constant-comparison", comparison::check),
    ("lost-append", lost_append::check),
];

pub fn names() -> [&'static str; RULES.len()] {
    RULES.map(|(name, _)| name)
}

pub fn run(program: &Program, notes: &Notes, report: &mut Report) {
    for (name, rule) in RULES {
        rule(&mut Context { program, notes, report, rule: name });
    }
}

struct Context<'a> {
    program: &'a Program,
    notes: &'a Notes,
    report: &'a mut Report,
    rule: &'static str,
}

impl<'a> Context<'a> {
    fn functions(&self) -> impl Iterator<Item = (FunctionId, &'a FunctionDefinition)> + use<'a> {
        self.program.functions.iter().filter(|(_, function)| !function.library)
    }

    /// The value of each constant, and the body of each function with its id.
    fn trees(&self) -> impl Iterator<Item = (Option<FunctionId>, &'a Expression)> + use<'a> {
        let constants = self.program.constants.values().map(|constant| (None, &constant.value));
        constants.chain(self.functions().map(|(id, function)| (Some(id), &function.body)))
    }

    fn warn(&mut self, span: Span, message: impl Into<String>, hint: impl Into<String>) {
        self.report.add(Diagnostic::warning(self.rule, message, span, hint));
    }
}

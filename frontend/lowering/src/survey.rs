//! What lowering has to know about the whole program before it starts.

use cranelift_entity::{EntityRef, SecondaryMap};
use foldhash::HashMap;
use howlframe_hfir::CellId;
use howlframe_hir::{Expression, ExpressionKind, FunctionId, Program, VariableId};
use std::collections::BTreeSet;

#[derive(Default)]
pub(crate) struct Survey {
    /// The variables that SSA values cannot carry: those assigned and shared with a closure, and
    /// those assigned under a guard whose handler can see them.
    pub cells: HashMap<VariableId, CellId>,
    /// The `defun`s that are used as values.
    pub function_values: BTreeSet<FunctionId>,
    /// Without any, no `for` can meet a function.
    pub has_function_values: bool,
    /// How many guards were open where each variable was bound.
    guards_at_binding: SecondaryMap<VariableId, u32>,
}

impl Survey {
    pub fn new(program: &Program) -> Self {
        let mut survey = Self::default();
        for function in program.functions.values() {
            survey.visit(program, &function.body, 0);
        }
        survey
    }

    fn visit(&mut self, program: &Program, expression: &Expression, guards: u32) {
        match &expression.kind {
            &ExpressionKind::Bind(variable, _) | &ExpressionKind::For { variable, .. } => {
                self.guards_at_binding[variable] = guards;
            }
            &ExpressionKind::Assign(variable, _)
                if program.variables[variable].captured
                    || self.guards_at_binding[variable] < guards =>
            {
                let next = CellId::new(self.cells.len());
                self.cells.entry(variable).or_insert(next);
            }
            &ExpressionKind::Function(function) => {
                self.has_function_values = true;
                self.function_values.insert(function);
            }
            ExpressionKind::Lambda(_) => self.has_function_values = true,
            ExpressionKind::Try(form) => {
                self.guards_at_binding[form.variable] = guards;
                self.guards_at_binding[form.error] = guards;
                self.visit(program, &form.guarded, guards + 1);
                self.visit(program, &form.handler, guards);
                return self.visit(program, &form.body, guards);
            }
            _ => {}
        }
        expression.for_each_child(|child| self.visit(program, child, guards));
    }
}

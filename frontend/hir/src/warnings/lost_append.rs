//! An `append` to a parameter that is never read afterwards: the caller's list does not change.

use super::Context;
use crate::{Expression, ExpressionKind, VariableId};
use foldhash::HashMap;
use howlframe_operations::{Kinds, Operation};
use howlframe_syntax::Span;

pub fn check(context: &mut Context) {
    for (_, function) in context.functions().filter(|(_, function)| !function.parameters.is_empty())
    {
        let may_be_lost = |&&parameter: &&VariableId| {
            context.notes.retyped.contains(parameter)
                && !context.program.variables[parameter].captured
                && context.notes.hints[parameter]
                    .is_none_or(|hint| hint.kinds.contains(Kinds::LIST))
        };
        let parameters = function.parameters.iter().filter(may_be_lost);
        let last_reads = parameters.map(|&parameter| (parameter, 0)).collect();
        let mut trace = Trace { last_reads, appends: Vec::new(), time: 0 };
        if !trace.last_reads.is_empty() {
            trace.follow(&function.body, None);
        }
        for (parameter, time, span) in trace.appends {
            if trace.last_reads.get(&parameter).is_some_and(|&read| read < time) {
                let name = &context.program.variables[parameter].name;
                context.warn(
                    span,
                    format!("this appends to the parameter `{name}`, which is then never read"),
                    "the caller's list does not change: return the new one, or use an array",
                );
            }
        }
    }
}

/// Reads and appends, timed by their order in the source.
struct Trace {
    last_reads: HashMap<VariableId, usize>,
    /// Each with the time from which a read can see it: inside a loop, that loop's start.
    appends: Vec<(VariableId, usize, Span)>,
    time: usize,
}

impl Trace {
    fn follow(&mut self, node: &Expression, mut loop_start: Option<usize>) {
        self.time += 1;
        match &node.kind {
            ExpressionKind::Variable(variable) => {
                self.last_reads.entry(*variable).and_modify(|read| *read = self.time);
            }
            ExpressionKind::Primitive { operation: Operation::Append, arguments } => {
                if let ExpressionKind::Variable(target) = arguments[0].kind {
                    return self.appends.push((target, loop_start.unwrap_or(self.time), node.span));
                }
            }
            ExpressionKind::While { .. } | ExpressionKind::For { .. } => {
                loop_start.get_or_insert(self.time);
            }
            _ => {}
        }
        node.for_each_child(|child| self.follow(child, loop_start));
    }
}

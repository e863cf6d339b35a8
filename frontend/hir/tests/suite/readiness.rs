//! What lowering relies on. Every program that a test checks is held to it.

use howlframe_hir::{
    Callee, Cast, Expression, ExpressionKind, FunctionId, FunctionKind, Iteration, LoopId, Program,
    VariableId,
};
use howlframe_operations::Kinds;
use howlframe_syntax::SourceMap;
use std::collections::HashSet;

pub fn assert_ready(program: &Program, sources: &SourceMap) {
    let inspector = |visible| Inspector { program, sources, visible, bound: vec![], loops: vec![] };
    for constant in program.constants.values() {
        inspector(HashSet::new()).inspect(&constant.value);
    }
    for function in program.functions.values() {
        assert!(function.kind == FunctionKind::Lambda || function.captures.is_empty());
        assert!(function.captures.iter().all(|&variable| program.variables[variable].captured));
        let visible = function.parameters.iter().chain(&function.captures).copied().collect();
        inspector(visible).inspect(&function.body);
    }
}

struct Inspector<'a> {
    program: &'a Program,
    sources: &'a SourceMap,
    visible: HashSet<VariableId>,
    bound: Vec<VariableId>,
    loops: Vec<LoopId>,
}

impl Inspector<'_> {
    fn inspect(&mut self, node: &Expression) {
        let bytes = node.span.start as usize..node.span.end as usize;
        assert!(self.sources.text(node.span.file).get(bytes).is_some_and(|text| !text.is_empty()));
        match &node.kind {
            ExpressionKind::Block(statements) => self.block(statements),
            ExpressionKind::Bind(..) => panic!("a binding stands outside a block"),
            ExpressionKind::While { id, condition, body } => {
                self.inspect(condition);
                self.inside(None, Some(*id), body);
            }
            ExpressionKind::For { id, variable, source, body } => {
                match source {
                    Iteration::Value(value) => self.inspect(value),
                    Iteration::Range(bounds, _) => {
                        bounds.iter().for_each(|bound| self.inspect(bound))
                    }
                }
                self.inside(Some(*variable), Some(*id), body);
            }
            ExpressionKind::Try(parts) => {
                self.inspect(&parts.guarded);
                self.inside(Some(parts.error), None, &parts.handler);
                self.inside(Some(parts.variable), None, &parts.body);
            }
            kind => {
                assert!(self.is_sound(kind), "{kind:?}");
                node.for_each_child(|child| self.inspect(child));
            }
        }
    }

    fn block(&mut self, statements: &[Expression]) {
        let outer = self.bound.len();
        for statement in statements {
            if let ExpressionKind::Bind(variable, value) = &statement.kind {
                self.inspect(value);
                assert!(self.visible.insert(*variable));
                self.bound.push(*variable);
            } else {
                self.inspect(statement);
            }
        }
        self.bound.drain(outer..).for_each(|variable| _ = self.visible.remove(&variable));
    }

    fn inside(&mut self, variable: Option<VariableId>, id: Option<LoopId>, body: &Expression) {
        let outer = self.loops.len();
        self.visible.extend(variable);
        self.loops.extend(id);
        self.inspect(body);
        self.loops.truncate(outer);
        variable.inspect(|variable| _ = self.visible.remove(variable));
    }

    fn is_sound(&self, kind: &ExpressionKind) -> bool {
        let function = |id: &FunctionId| &self.program.functions[*id];
        match kind {
            ExpressionKind::Variable(variable) => self.visible.contains(variable),
            ExpressionKind::Assign(variable, _) => {
                self.visible.contains(variable) && self.program.variables[*variable].reassigned
            }
            ExpressionKind::Lambda(id) => {
                function(id).captures.iter().all(|variable| self.visible.contains(variable))
            }
            ExpressionKind::Break(id) | ExpressionKind::Continue(id) => self.loops.contains(id),
            ExpressionKind::If { arms, .. } => !arms.is_empty(),
            ExpressionKind::Logical { operands, .. } => !operands.is_empty(),
            ExpressionKind::Primitive { operation, arguments } => operation.takes(arguments.len()),
            ExpressionKind::Fold { operation, operands } => {
                operation.takes(2) && operands.len() > 2
            }
            ExpressionKind::Call { callee: Callee::Item(id) | Callee::Method(id), arguments } => {
                function(id).parameters.len() == arguments.len()
            }
            ExpressionKind::Cast(Cast::Widen, value) => value.proven.kinds == Kinds::INT,
            ExpressionKind::New { structure, fields } => {
                self.program.structs[*structure].fields.len() == fields.len()
            }
            _ => true,
        }
    }
}

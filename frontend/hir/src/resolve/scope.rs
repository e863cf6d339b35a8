//! The variables that are visible at a point, and the functions around it.

use super::Resolver;
use crate::header::Name;
use crate::{FunctionId, LoopId, VariableId};
use foldhash::{HashMap, HashSet};
use howlframe_syntax::Span;
use std::sync::Arc;

#[derive(Default)]
pub struct Scope {
    visible: HashMap<Arc<str>, Binding>,
    /// Each name in the order it was bound, with the binding that it hid.
    history: Vec<(Arc<str>, Option<Binding>)>,
    /// A `defun` or a root, and then the lambdas open inside it.
    pub frames: Vec<Frame>,
}

#[derive(Clone, Copy)]
struct Binding {
    variable: VariableId,
    /// The number of frames that were open when it was bound.
    depth: usize,
}

pub struct Frame {
    pub function: FunctionId,
    pub captures: HashSet<VariableId>,
    /// What `break` and `continue` act on.
    pub innermost_loop: Option<LoopId>,
    pub type_parameters: HashSet<Arc<str>>,
}

impl Frame {
    pub fn new(function: FunctionId) -> Self {
        let (captures, type_parameters) = Default::default();
        Self { function, captures, innermost_loop: None, type_parameters }
    }
}

impl Scope {
    /// The variable of that name, without counting as a use of it.
    pub fn peek(&self, name: &str) -> Option<VariableId> {
        self.visible.get(name).map(|binding| binding.variable)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.visible.keys().map(|name| &**name)
    }

    pub fn variables(&self) -> impl Iterator<Item = VariableId> {
        self.visible.values().map(|binding| binding.variable)
    }

    pub fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("expressions are resolved inside a function")
    }
}

impl Resolver<'_> {
    /// Ends the names that `resolve` declares when it returns.
    pub(super) fn scoped<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.scope.history.len();
        let result = resolve(self);
        for (name, hidden) in self.scope.history.drain(mark..).rev() {
            match hidden {
                Some(binding) => self.scope.visible.insert(name, binding),
                None => self.scope.visible.remove(&name),
            };
        }
        result
    }

    pub(super) fn declare(&mut self, name: &Name) -> VariableId {
        let variable = self.new_variable(&name.text, name.span);
        self.mention(name.span, variable);
        let binding = Binding { variable, depth: self.scope.frames.len() };
        let hidden = self.scope.visible.insert(name.text.clone(), binding);
        self.scope.history.push((name.text.clone(), hidden));
        variable
    }

    /// The variable of that name, which every lambda between here and its owner then captures.
    pub(super) fn variable(&mut self, name: &str, span: Span) -> Option<VariableId> {
        let Binding { variable, depth } = *self.scope.visible.get(name)?;
        self.mention(span, variable);
        for frame in self.scope.frames[depth..].iter_mut().rev() {
            self.program.variables[variable].captured = true;
            if !frame.captures.insert(variable) {
                break;
            }
        }
        Some(variable)
    }
}

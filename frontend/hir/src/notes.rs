//! What name resolution learns for later passes, and lowering does not need.

use crate::index::Trail;
use crate::{ConstantId, FunctionId, Type, VariableId};
use cranelift_entity::{EntitySet, SecondaryMap};
use howlframe_operations::Kinds;
use howlframe_syntax::Span;

#[derive(Default)]
pub struct Notes {
    pub hints: SecondaryMap<VariableId, Option<Type>>,
    pub results: SecondaryMap<FunctionId, Option<Type>>,
    /// Variables that `set` or `append` reassigns, of which nothing is known. Any other assignment
    /// keeps its variable's type.
    pub retyped: EntitySet<VariableId>,
    /// Each `(call f …)` that went to a `defun` although this variable is called `f` too.
    pub contested_calls: Vec<(VariableId, Span)>,
    /// What serves no purpose unless the program itself uses it, and where it is named.
    pub private: Vec<(Named, Span)>,
    pub trail: Trail,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Named {
    Variable(VariableId),
    Function(FunctionId),
    Constant(ConstantId),
}

impl Notes {
    pub fn is_void(&self, function: FunctionId) -> bool {
        self.results[function].is_some_and(|result| result.kinds == Kinds::NIL)
    }
}

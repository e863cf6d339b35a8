//! What name resolution leaves behind for an index. An ordinary check leaves nothing.

use crate::modules::ModuleId;
use crate::{ConstantId, FunctionId, StructId, VariableId};
use howlframe_syntax::Span;

#[derive(Default)]
pub struct Trail {
    /// `None` when no index is wanted. The first mention of each meaning declares it.
    pub(super) mentions: Option<Vec<Mention>>,
    pub(super) cursor: Option<Span>,
    /// The variables in scope at the innermost expression around the cursor.
    pub(super) visible: Vec<VariableId>,
}

pub(super) struct Mention {
    pub module: ModuleId,
    /// The whole token, with any alias, dot, quotes or `?`.
    pub span: Span,
    pub meaning: Meaning,
}

macro_rules! meanings {
    ($($variant:ident $id:ty),*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Meaning {
            $($variant($id)),*
        }

        $(impl From<$id> for Meaning {
            fn from(id: $id) -> Self {
                Self::$variant(id)
            }
        })*
    };
}

meanings!(Variable VariableId, Function FunctionId, Constant ConstantId, Struct StructId);

impl Trail {
    pub fn mention(&mut self, module: ModuleId, span: Span, meaning: impl Into<Meaning>) {
        if let Some(mentions) = &mut self.mentions {
            mentions.push(Mention { module, span, meaning: meaning.into() });
        }
    }

    /// Called for each expression, outer ones first.
    pub fn visit(&mut self, span: Span, visible: impl FnOnce() -> Vec<VariableId>) {
        if self.has_cursor(span) {
            self.visible = visible();
        }
    }

    pub(super) fn has_cursor(&self, span: Span) -> bool {
        self.cursor.is_some_and(|cursor| {
            cursor.file == span.file && (span.start..span.end).contains(&cursor.start)
        })
    }
}

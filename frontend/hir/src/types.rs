//! Types, and when a value of one may stand where another is wanted.

use crate::{Literal, Program, StructId, Type};
use howlframe_operations::Kinds;

impl From<Kinds> for Type {
    fn from(kinds: Kinds) -> Self {
        Self { kinds, structure: None }
    }
}

impl From<StructId> for Type {
    fn from(structure: StructId) -> Self {
        Self { kinds: Kinds::STRUCT, structure: Some(structure) }
    }
}

impl From<&Literal> for Type {
    fn from(literal: &Literal) -> Self {
        Self::from(match literal {
            Literal::Nil => Kinds::NIL,
            Literal::Bool(_) => Kinds::BOOL,
            Literal::Int(_) => Kinds::INT,
            Literal::Float(_) => Kinds::FLOAT,
            Literal::String(_) => Kinds::STRING,
        })
    }
}

impl Type {
    pub const ANY: Self = Self { kinds: Kinds::ANY, structure: None };

    /// The type that a program spells with a word of the language.
    pub(crate) fn built_in(name: &str) -> Option<Self> {
        Some(Self::from(match name {
            "float64" => Kinds::FLOAT,
            "Any" => Kinds::ANY,
            "void" => Kinds::NIL,
            _ if BUILT_IN_TYPES.contains(&name) => Kinds::from_name(name)?,
            _ => return None,
        }))
    }

    pub(crate) fn or_nil(self) -> Self {
        Self { kinds: self.kinds | Kinds::NIL, ..self }
    }

    /// False only if no value of this type can serve as a `wanted`. An int can be widened and a
    /// float can be whole, so either may serve as the other; what gives no value always does.
    pub(crate) fn may_fit(self, wanted: Self) -> bool {
        let mut accepted = wanted.kinds;
        if accepted.intersects(Kinds::NUMBER) {
            accepted = accepted | Kinds::NUMBER;
        }
        if self.structure.zip(wanted.structure).is_some_and(|(own, other)| own != other) {
            accepted = accepted - Kinds::STRUCT;
        }
        self.kinds == Kinds::NEVER || self.kinds.intersects(accepted)
    }
}

impl Program {
    /// A type in the words of a message.
    pub(crate) fn type_name(&self, ty: Type) -> String {
        match ty.structure {
            Some(structure) => self.structs[structure].name.clone(),
            None => ty.kinds.to_string(),
        }
    }
}

/// The usual spelling of each built-in type.
pub const BUILT_IN_TYPES: [&str; 10] =
    ["int", "float", "string", "bool", "bytes", "list", "array", "dict", "function", "any"];

//! The types of HFIR values, and how a host holds each.

use crate::{CellId, StructId};
use howlframe_operations::Kinds;

/// A set of values. One type is a subtype of another if its set is a subset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    kinds: Kinds,
    detail: Detail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Detail {
    None,
    /// Which bool. Only inference uses it, to decide branches.
    Truth(bool),
    /// Which struct the `struct` among the kinds is.
    Struct(StructId),
    /// What is known of the calls of a function.
    Function(Signature),
    /// A cell is no value of the language, so it has no kinds.
    Cell(CellId),
}

/// The arguments and the result that are always one kind of scalar in the calls of a function value.
/// They cross the call boxed all the same, but a host may pass them bare: every function and every
/// call that can meet has the same signature in its type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature(u32);

impl Signature {
    const TYPES: [Type; 4] = [Type::ANY, Type::BOOL, Type::INT, Type::FLOAT];

    /// Takes the result's type and then the arguments'. It has room for the first sixteen.
    pub(crate) fn new(types: impl Iterator<Item = Type>) -> Self {
        let code = |ty| Self::TYPES.iter().position(|&known| known == ty).unwrap_or(0) as u32;
        Self(types.zip((0..u32::BITS).step_by(2)).map(|(ty, shift)| code(ty) << shift).sum())
    }

    pub fn result(self) -> Type {
        Self::TYPES[self.0 as usize & 3]
    }

    pub fn argument(self, index: usize) -> Type {
        Self(self.0.unbounded_shr(2 * (index as u32 + 1))).result()
    }
}

/// How a host holds the values of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Representation {
    Bool,
    Int,
    Float,
    String,
    Bytes,
    List,
    Array,
    Dict,
    Function(Signature),
    Record(StructId),
    Cell(CellId),
    /// A value that carries its kind.
    Dynamic,
}

impl Type {
    pub const NEVER: Self = Self::of(Kinds::NEVER);
    pub const NIL: Self = Self::of(Kinds::NIL);
    pub const BOOL: Self = Self::of(Kinds::BOOL);
    pub const INT: Self = Self::of(Kinds::INT);
    pub const FLOAT: Self = Self::of(Kinds::FLOAT);
    pub const STRING: Self = Self::of(Kinds::STRING);
    pub const FUNCTION: Self = Self::of(Kinds::FUNCTION);
    pub const ANY: Self = Self::of(Kinds::ANY);
    pub const UNCOUNTED: Self = Self::of(Kinds::NIL.union(Kinds::BOOL).union(Kinds::NUMBER));

    pub const fn of(kinds: Kinds) -> Self {
        Self { kinds, detail: Detail::None }
    }

    pub const fn record(structure: StructId) -> Self {
        Self { kinds: Kinds::STRUCT, detail: Detail::Struct(structure) }
    }

    pub const fn cell(cell: CellId) -> Self {
        Self { kinds: Kinds::NEVER, detail: Detail::Cell(cell) }
    }

    pub(crate) const fn exactly(truth: bool) -> Self {
        Self { kinds: Kinds::BOOL, detail: Detail::Truth(truth) }
    }

    pub(crate) fn function(signature: Signature) -> Self {
        let is_known = signature != Signature::default();
        Self {
            kinds: Kinds::FUNCTION,
            detail: if is_known { Detail::Function(signature) } else { Detail::None },
        }
    }

    pub fn signature(self) -> Signature {
        if let Detail::Function(signature) = self.detail { signature } else { Signature::default() }
    }

    pub const fn kinds(self) -> Kinds {
        self.kinds
    }

    pub fn structure(self) -> Option<StructId> {
        if let Detail::Struct(structure) = self.detail { Some(structure) } else { None }
    }

    pub fn as_cell(self) -> Option<CellId> {
        if let Detail::Cell(cell) = self.detail { Some(cell) } else { None }
    }

    pub(crate) fn truth(self) -> Option<bool> {
        if let Detail::Truth(truth) = self.detail { Some(truth) } else { None }
    }

    pub(crate) fn without_truth(self) -> Self {
        if self.truth().is_some() { Self::BOOL } else { self }
    }

    /// The least type that holds both.
    pub fn join(self, other: Self) -> Self {
        if self == other || other == Self::NEVER {
            return self;
        } else if self == Self::NEVER {
            return other;
        }
        let mut structs = [self, other].into_iter().filter(|ty| ty.kinds.contains(Kinds::STRUCT));
        let first = structs.next().and_then(Self::structure);
        let shared = first.filter(|_| structs.all(|ty| ty.structure() == first));
        Self {
            kinds: self.kinds | other.kinds,
            detail: shared.map_or(Detail::None, Detail::Struct),
        }
    }

    /// The values that are in both.
    pub fn meet(self, other: Self) -> Self {
        if other.contains(self) {
            return self;
        } else if self.contains(other) {
            return other;
        }
        let kinds = self.kinds & other.kinds;
        match (self.structure(), other.structure()) {
            (Some(left), Some(right)) if left != right => Self::of(kinds - Kinds::STRUCT),
            (Some(id), _) | (_, Some(id)) if kinds.contains(Kinds::STRUCT) => {
                Self { kinds, detail: Detail::Struct(id) }
            }
            _ => Self::of(kinds),
        }
    }

    pub fn contains(self, other: Self) -> bool {
        other == Self::NEVER || self.as_cell() == other.as_cell() && self.join(other) == self
    }

    pub fn representation(self) -> Representation {
        match (self.kinds, self.detail) {
            (_, Detail::Cell(cell)) => Representation::Cell(cell),
            (Kinds::STRUCT, Detail::Struct(structure)) => Representation::Record(structure),
            (Kinds::BOOL, _) => Representation::Bool,
            (Kinds::INT, _) => Representation::Int,
            (Kinds::FLOAT, _) => Representation::Float,
            (Kinds::STRING, _) => Representation::String,
            (Kinds::BYTES, _) => Representation::Bytes,
            (Kinds::LIST, _) => Representation::List,
            (Kinds::ARRAY, _) => Representation::Array,
            (Kinds::DICT, _) => Representation::Dict,
            (Kinds::FUNCTION, _) => Representation::Function(self.signature()),
            _ => Representation::Dynamic,
        }
    }

    /// Held unboxed, so that it takes a `cast` to stand where a wider type is expected.
    pub const fn is_scalar(self) -> bool {
        matches!(self.kinds, Kinds::BOOL | Kinds::INT | Kinds::FLOAT)
    }

    /// There is nothing to hold: the value is nil, or is never made.
    pub fn is_void(self) -> bool {
        self == Self::NIL || self == Self::NEVER
    }

    /// It can refer to memory that a counting host has to release.
    pub fn is_counted(self) -> bool {
        self.as_cell().is_some() || !Self::UNCOUNTED.kinds.contains(self.kinds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cranelift_entity::EntityRef;

    #[test]
    fn a_struct_stays_known_until_it_meets_another() {
        let (point, node) = (Type::record(StructId::new(0)), Type::record(StructId::new(1)));
        let optional = point.join(Type::NIL);
        assert_eq!(optional.structure(), point.structure());
        assert_eq!(optional.meet(point), point);
        assert_eq!(optional.meet(node), Type::NEVER);
        assert_eq!(point.join(node), Type::of(Kinds::STRUCT));
        assert!(Type::ANY.contains(optional) && !point.contains(optional));
    }

    #[test]
    fn a_cell_is_no_value() {
        let cell = Type::cell(CellId::new(0));
        assert!(cell.contains(cell) && !Type::ANY.contains(cell) && !cell.contains(Type::INT));
    }
}

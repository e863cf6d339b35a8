//! Sets of the kinds of value.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

/// A set of kinds. The bits are those that `has_kind` and `expect_kinds` take on every host.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kinds(u16);

const NAMES: [&str; 12] = [
    "nil", "bool", "int", "float", "string", "bytes", "list", "array", "dict", "struct",
    "function", "handle",
];

impl Kinds {
    pub const NEVER: Self = Self(0);
    pub const NIL: Self = Self(1);
    pub const BOOL: Self = Self(1 << 1);
    pub const INT: Self = Self(1 << 2);
    pub const FLOAT: Self = Self(1 << 3);
    pub const STRING: Self = Self(1 << 4);
    pub const BYTES: Self = Self(1 << 5);
    pub const LIST: Self = Self(1 << 6);
    pub const ARRAY: Self = Self(1 << 7);
    pub const DICT: Self = Self(1 << 8);
    pub const STRUCT: Self = Self(1 << 9);
    pub const FUNCTION: Self = Self(1 << 10);
    /// A store, a request, an element or an event. Only the value itself tells which.
    pub const HANDLE: Self = Self(1 << 11);
    pub const ANY: Self = Self((1 << NAMES.len()) - 1);
    pub const NUMBER: Self = Self::INT.union(Self::FLOAT);
    pub const SEQUENCE: Self = Self::LIST.union(Self::ARRAY);
    /// What may stand for a dict's key.
    pub const KEY: Self = Self::NIL.union(Self::BOOL).union(Self::NUMBER).union(Self::STRING);
    /// What `for` walks.
    pub const ITERABLE: Self = Self::SEQUENCE.union(Self::BYTES).union(Self::FUNCTION);

    /// The set that the operation table and the Howl library call `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        match name {
            "never" => Some(Self::NEVER),
            "any" => Some(Self::ANY),
            "number" => Some(Self::NUMBER),
            "sequence" => Some(Self::SEQUENCE),
            _ => NAMES.iter().position(|&known| known == name).map(|bit| Self(1 << bit)),
        }
    }

    pub const fn bits(self) -> i64 {
        self.0 as i64
    }

    pub const fn from_bits(bits: i64) -> Self {
        Self(bits as u16 & Self::ANY.0)
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn is_single(self) -> bool {
        self.0.is_power_of_two()
    }

    /// The name of each kind in the set.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        (0..NAMES.len()).filter(move |bit| self.0 >> bit & 1 == 1).map(|bit| NAMES[bit])
    }
}

impl BitOr for Kinds {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

impl BitAnd for Kinds {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Kinds {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// The wording of messages: `number or string`. Nil and struct go unsaid beside other kinds.
impl fmt::Display for Kinds {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::NEVER => return f.write_str("never"),
            Self::ANY => return f.write_str("any"),
            _ => {}
        }
        let said = [*self - Self::NIL - Self::STRUCT, *self - Self::NIL, *self];
        let said = said.into_iter().find(|&kinds| kinds != Self::NEVER).unwrap_or(*self);
        let mut names: Vec<_> = said.names().collect();
        if said.contains(Self::NUMBER) {
            names.retain(|&name| name != "float");
            names.iter_mut().filter(|name| **name == "int").for_each(|name| *name = "number");
        }
        match names.split_last() {
            Some((last, rest)) if !rest.is_empty() => write!(f, "{} or {last}", rest.join(", ")),
            _ => f.write_str(&names.concat()),
        }
    }
}

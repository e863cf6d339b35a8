//! Strings: short ones inline, longer ones as the start of a shared buffer.

use std::cmp::Ordering;
use std::ops::Range;

use super::text_buffer::{count_code_points, skip_code_points};
use super::{TextBuffer, Value, View};
use crate::{Fault, heap, limits};

/// Valid UTF-8, padded with zeros.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Short {
    length: u8,
    bytes: [u8; Self::CAPACITY],
}

impl Short {
    pub const CAPACITY: usize = 14;

    /// Holds valid UTF-8 that fits. It is gathered in registers, by loads that overlap, because a
    /// copy of variable length is a call and stalls the load that follows it.
    #[inline]
    fn new(utf8: &[u8]) -> Self {
        let length = utf8.len();
        let bits = if let (Some(head), Some(tail)) = (utf8.first_chunk(), utf8.last_chunk()) {
            u128::from(u64::from_le_bytes(*head))
                | u128::from(u64::from_le_bytes(*tail)) << (8 * (length - 8))
        } else if let (Some(head), Some(tail)) = (utf8.first_chunk(), utf8.last_chunk()) {
            u128::from(
                u64::from(u32::from_le_bytes(*head))
                    | u64::from(u32::from_le_bytes(*tail)) << (8 * (length - 4)),
            )
        } else {
            utf8.iter().rfold(0, |bits, &byte| bits << 8 | u32::from(byte)).into()
        };
        Self::from_bits(bits, length)
    }

    /// Joins two strings that fit together.
    #[inline]
    fn join(self, other: Self) -> Self {
        let bits = self.bits() | other.bits() << (8 * self.length);
        Self::from_bits(bits, usize::from(self.length + other.length))
    }

    #[inline]
    fn from_bits(bits: u128, length: usize) -> Self {
        let [bytes @ .., _, _] = bits.to_le_bytes();
        Self { length: length as u8, bytes }
    }

    /// The bytes, with the first in the lowest place.
    #[inline]
    fn bits(&self) -> u128 {
        let mut digits = [0; 16];
        digits[..Self::CAPACITY].copy_from_slice(&self.bytes);
        u128::from_le_bytes(digits)
    }

    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.length)]
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        str::from_utf8(self.as_bytes()).unwrap_or_default()
    }

    /// A number that orders and tells apart short strings as their bytes do.
    #[inline]
    pub(crate) fn rank(&self) -> u128 {
        self.bits().swap_bytes() | u128::from(self.length)
    }

    #[inline]
    fn is_ascii(&self) -> bool {
        self.bits() & u128::from_be_bytes([0x80; 16]) == 0
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        if text.len() <= Short::CAPACITY {
            return Self::Short(Short::new(text.as_bytes()));
        }
        Self::Text(text.len() as u32, TextBuffer::new(text))
    }
}

impl Value {
    #[inline]
    pub fn string(text: &str) -> Self {
        if text.len() <= Short::CAPACITY {
            Self::Short(Short::new(text.as_bytes()))
        } else {
            text.to_owned().into()
        }
    }

    /// The text of a string.
    #[inline]
    pub fn text(&self) -> View<'_, str> {
        match self {
            Self::Short(short) => View::Plain(short.as_str()),
            Self::Text(length, buffer) => View::Shared(buffer.text(*length)),
            _ => View::Plain(""),
        }
    }

    /// The UTF-8 of a string, which is quicker to get than its text.
    #[inline]
    pub fn utf8(&self) -> View<'_, [u8]> {
        match self {
            Self::Short(short) => View::Plain(short.as_bytes()),
            Self::Text(length, buffer) => View::Shared(buffer.utf8(*length)),
            _ => View::Plain(&[]),
        }
    }

    /// The length of a string in bytes.
    #[inline]
    pub fn utf8_len(&self) -> usize {
        match self {
            Self::Short(short) => usize::from(short.length),
            Self::Text(length, _) => *length as usize,
            _ => 0,
        }
    }

    /// The length of a string in code points.
    #[inline]
    pub fn code_points(&self) -> usize {
        self.code_points_before(self.utf8_len())
    }

    /// The number of code points before the byte at `offset`, which is at most the length.
    #[inline]
    pub fn code_points_before(&self, offset: usize) -> usize {
        match self {
            Self::Short(short) if short.is_ascii() => offset,
            Self::Short(short) => count_code_points(&short.bytes[..offset]),
            Self::Text(_, buffer) => buffer.code_points_before(offset),
            _ => 0,
        }
    }

    /// The code point at `position`, if the text is ASCII that far.
    #[inline]
    pub(crate) fn ascii_at(&self, position: usize) -> Option<u8> {
        match self {
            Self::Short(short) if short.is_ascii() => short.bytes.get(position).copied(),
            Self::Text(_, buffer) => buffer.ascii_at(position),
            _ => None,
        }
    }

    /// The byte offset of the code point at `position`, or the length if there is none.
    #[inline]
    pub fn offset_of(&self, position: usize) -> usize {
        let offset = match self {
            Self::Short(short) if short.is_ascii() => position,
            Self::Short(short) => skip_code_points(short.as_bytes(), 0, position),
            Self::Text(_, buffer) => buffer.offset_of(position),
            _ => 0,
        };
        offset.min(self.utf8_len())
    }

    /// The part of a string between two offsets, each of which starts a code point or is the end.
    #[inline]
    pub(crate) fn substring(&self, range: Range<usize>) -> Value {
        match self {
            Self::Text(length, _) if range.len() == *length as usize => self.clone(),
            Self::Text(_, buffer) if range.len() > Short::CAPACITY => {
                Self::Text(range.len() as u32, buffer.slice(range))
            }
            _ => Self::Short(Short::new(&self.utf8()[range])),
        }
    }

    /// Whether two strings are equal.
    #[inline(always)]
    pub fn same_text(&self, other: &Value) -> bool {
        match (self, other) {
            (Self::Short(left), Self::Short(right)) => left == right,
            _ => self.utf8_len() == other.utf8_len() && *self.utf8() == *other.utf8(),
        }
    }

    /// The UTF-8 byte order of two strings.
    #[inline]
    pub fn compare_text(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Self::Short(left), Self::Short(right)) => left.rank().cmp(&right.rank()),
            _ => self.utf8().cmp(&other.utf8()),
        }
    }

    /// This string and then `other`, written in place if this one ends where its buffer does.
    pub fn append_text(self, other: &Value) -> Result<Value, Fault> {
        let length = self.utf8_len() + other.utf8_len();
        match (&self, other) {
            (Self::Short(left), Self::Short(right)) if length <= Short::CAPACITY => {
                return Ok(Self::Short(left.join(*right)));
            }
            _ if other.utf8_len() == 0 => return Ok(self),
            _ if self.utf8_len() == 0 => return Ok(other.clone()),
            _ => {}
        }
        if length > limits::MAX_BYTES {
            return Err(limits::too_many_bytes());
        }
        let more = other.text();
        if let Self::Text(end, buffer) = &self
            && buffer.extend(*end, &more)?
        {
            return Ok(Self::Text(length as u32, buffer.clone()));
        }
        heap::reserve(length)?;
        Ok([&*self.text(), &*more].concat().into())
    }
}

//! Strings: short ones inline, longer ones as the start of a shared buffer that grows in place.

use std::cell::{Ref, RefCell, RefMut};
use std::cmp::Ordering;
use std::ops::Range;
use std::rc::Rc;

use super::{Value, View};
use crate::{Fault, heap, limits};

/// The index of a buffer holds the offset of one code point in this many.
const STRIDE: usize = 32;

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

/// Every string that shares a buffer is a prefix of it, so one index serves them all.
pub struct TextBuffer(RefCell<Contents>);

struct Contents {
    text: String,
    code_points: u32,
    /// The text is ASCII at least this far.
    ascii: u32,
    index: RefCell<Option<Box<Index>>>,
}

/// Where code points start, as far as has been asked.
struct Index {
    /// The offsets of code points 0, `STRIDE`, 2 × `STRIDE` and so on.
    marks: Vec<u32>,
    /// The last position asked for and its offset, from which a walk takes its next step.
    cursor: (usize, usize),
}

impl Index {
    /// Makes the marks reach the code point at `position`, which is at most the length.
    fn extend(&mut self, utf8: &[u8], position: usize) {
        while self.marks.len() <= position / STRIDE {
            let last = self.marks[self.marks.len() - 1] as usize;
            self.marks.push(skip_code_points(utf8, last, STRIDE) as u32);
        }
    }
}

impl Contents {
    #[inline]
    fn code_points_before(&self, offset: usize) -> usize {
        if offset <= self.ascii as usize {
            offset
        } else if offset == self.text.len() {
            self.code_points as usize
        } else {
            self.look_up_position(offset)
        }
    }

    #[inline]
    fn offset_of(&self, position: usize) -> usize {
        if position <= self.ascii as usize {
            position
        } else if position >= self.code_points as usize {
            self.text.len()
        } else {
            self.look_up_offset(position)
        }
    }

    fn look_up_position(&self, offset: usize) -> usize {
        let utf8 = self.text.as_bytes();
        if offset < STRIDE {
            return count_code_points(&utf8[..offset]);
        }
        let mut index = self.index();
        index.extend(utf8, offset.min(self.code_points as usize));
        let mark = index.marks.partition_point(|&mark| mark as usize <= offset) - 1;
        mark * STRIDE + count_code_points(&utf8[index.marks[mark] as usize..offset])
    }

    fn look_up_offset(&self, position: usize) -> usize {
        let utf8 = self.text.as_bytes();
        if position < STRIDE {
            return skip_code_points(utf8, 0, position);
        }
        let mut index = self.index();
        let (mut known, mut offset) = index.cursor;
        if position.wrapping_sub(known) > position % STRIDE + 1 {
            index.extend(utf8, position);
            (known, offset) =
                (position - position % STRIDE, index.marks[position / STRIDE] as usize);
        }
        index.cursor = (position, skip_code_points(utf8, offset, position - known));
        index.cursor.1
    }

    fn index(&self) -> RefMut<'_, Index> {
        RefMut::map(self.index.borrow_mut(), |index| {
            &mut **index.get_or_insert_with(|| Box::new(Index { marks: vec![0], cursor: (0, 0) }))
        })
    }

    fn push(&mut self, more: &str) -> Result<(), Fault> {
        let (length, capacity) = (self.text.len(), self.text.capacity());
        if length + more.len() > capacity {
            let grown = heap::grown_capacity(capacity, length + more.len(), limits::MAX_BYTES, 1)?;
            self.text.reserve_exact(grown - length);
            heap::charge(self.text.capacity() - capacity);
        }
        self.text.push_str(more);
        self.count_from(length);
        Ok(())
    }

    /// Takes account of the text from `start` on, which is new.
    #[inline]
    fn count_from(&mut self, start: usize) {
        let added = &self.text[start..];
        if !added.is_ascii() {
            self.code_points += added.chars().count() as u32;
            return;
        }
        self.code_points += added.len() as u32;
        if self.ascii as usize == start {
            self.ascii = self.text.len() as u32;
        }
    }
}

impl Drop for TextBuffer {
    fn drop(&mut self) {
        heap::refund(heap::shared_size::<Self>() + self.0.get_mut().text.capacity());
    }
}

#[inline]
fn starts_code_point(byte: u8) -> bool {
    byte & 0xC0 != 0x80
}

fn count_code_points(utf8: &[u8]) -> usize {
    utf8.iter().filter(|&&byte| starts_code_point(byte)).count()
}

/// The offset `count` code points after `start`, or the end.
fn skip_code_points(utf8: &[u8], start: usize, count: usize) -> usize {
    (start..utf8.len())
        .filter(|&offset| starts_code_point(utf8[offset]))
        .nth(count)
        .unwrap_or(utf8.len())
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        if text.len() <= Short::CAPACITY {
            return Self::Short(Short::new(text.as_bytes()));
        }
        heap::charge(heap::shared_size::<TextBuffer>() + text.capacity());
        let mut contents = Contents { text, code_points: 0, ascii: 0, index: RefCell::default() };
        contents.count_from(0);
        Self::Text(contents.text.len() as u32, Rc::new(TextBuffer(RefCell::new(contents))))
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
            Self::Text(length, buffer) => View::Shared(Ref::map(buffer.0.borrow(), |contents| {
                &contents.text[..*length as usize]
            })),
            _ => View::Plain(""),
        }
    }

    /// The UTF-8 of a string, which is quicker to get than its text.
    #[inline]
    pub fn utf8(&self) -> View<'_, [u8]> {
        match self {
            Self::Short(short) => View::Plain(short.as_bytes()),
            Self::Text(length, buffer) => View::Shared(Ref::map(buffer.0.borrow(), |contents| {
                &contents.text.as_bytes()[..*length as usize]
            })),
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
            Self::Text(_, buffer) => buffer.0.borrow().code_points_before(offset),
            _ => 0,
        }
    }

    /// The byte offset of the code point at `position`, or the length if there is none.
    #[inline]
    pub fn offset_of(&self, position: usize) -> usize {
        let offset = match self {
            Self::Short(short) if short.is_ascii() => position,
            Self::Short(short) => skip_code_points(short.as_bytes(), 0, position),
            Self::Text(_, buffer) => buffer.0.borrow().offset_of(position),
            _ => 0,
        };
        offset.min(self.utf8_len())
    }

    /// The part of a string between two offsets, each of which starts a code point or is the end.
    #[inline]
    pub(crate) fn substring(&self, range: Range<usize>) -> Value {
        if range.len() <= Short::CAPACITY {
            Self::Short(Short::new(&self.utf8()[range]))
        } else if range.len() == self.utf8_len() {
            self.clone()
        } else {
            self.text()[range].to_owned().into()
        }
    }

    /// Whether two strings are equal.
    #[inline]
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
        // An open view of the same buffer, as when a string is added to itself, forces a copy.
        let more = other.text();
        if let Self::Text(end, buffer) = &self
            && let Ok(mut contents) = buffer.0.try_borrow_mut()
            && contents.text.len() == *end as usize
        {
            contents.push(&more)?;
            return Ok(Self::Text(length as u32, buffer.clone()));
        }
        heap::reserve(length)?;
        Ok([&*self.text(), &*more].concat().into())
    }
}

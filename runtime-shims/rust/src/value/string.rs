//! Strings: short ones inline, longer ones as the start of a shared buffer that grows in place.

use std::cell::{Ref, RefCell};
use std::cmp::Ordering;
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

    /// Joins two pieces of valid UTF-8 that fit together.
    #[inline]
    fn join(left: &[u8], right: &[u8]) -> Self {
        let length = left.len() + right.len();
        let mut bytes = [0; Self::CAPACITY];
        bytes[..left.len()].copy_from_slice(left);
        bytes[left.len()..length].copy_from_slice(right);
        Self { length: length as u8, bytes }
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
        let mut digits = [0; 16];
        digits[..Self::CAPACITY].copy_from_slice(&self.bytes);
        digits[Self::CAPACITY] = self.length;
        u128::from_be_bytes(digits)
    }

    #[inline]
    fn is_ascii(&self) -> bool {
        self.rank() & u128::from_be_bytes([0x80; 16]) == 0
    }
}

/// Every string that shares a buffer is a prefix of it, so one index serves them all.
pub struct TextBuffer(RefCell<Contents>);

struct Contents {
    text: String,
    code_points: usize,
    /// The text is ASCII at least this far.
    ascii: usize,
    /// The offsets of code points 0, `STRIDE`, 2 × `STRIDE` and so on, as far as has been asked.
    marks: RefCell<Vec<u32>>,
}

impl Contents {
    fn code_points_before(&self, offset: usize) -> usize {
        if offset <= self.ascii {
            return offset;
        }
        if offset == self.text.len() {
            return self.code_points;
        }
        let marks = self.marks_until(|marks| marks[marks.len() - 1] as usize >= offset);
        let mark = marks.partition_point(|&mark| mark as usize <= offset) - 1;
        mark * STRIDE + count_code_points(&self.text.as_bytes()[marks[mark] as usize..offset])
    }

    fn offset_of(&self, position: usize) -> usize {
        if position <= self.ascii {
            return position;
        }
        if position >= self.code_points {
            return self.text.len();
        }
        let marks = self.marks_until(|marks| marks.len() > position / STRIDE);
        skip_code_points(self.text.as_bytes(), marks[position / STRIDE] as usize, position % STRIDE)
    }

    /// The index, extended until it is `enough` or covers the text.
    fn marks_until(&self, enough: impl Fn(&[u32]) -> bool) -> Ref<'_, Vec<u32>> {
        let mut marks = self.marks.borrow_mut();
        if marks.is_empty() {
            marks.push(0);
        }
        while !enough(&marks) && marks.len() * STRIDE <= self.code_points {
            let next =
                skip_code_points(self.text.as_bytes(), marks[marks.len() - 1] as usize, STRIDE);
            marks.push(next as u32);
        }
        drop(marks);
        self.marks.borrow()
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
            self.code_points += added.chars().count();
            return;
        }
        self.code_points += added.len();
        if self.ascii == start {
            self.ascii = self.text.len();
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
            return Self::Short(Short::join(text.as_bytes(), &[]));
        }
        heap::charge(heap::shared_size::<TextBuffer>() + text.capacity());
        let mut contents = Contents { text, code_points: 0, ascii: 0, marks: RefCell::default() };
        contents.count_from(0);
        Self::Text(contents.text.len() as u32, Rc::new(TextBuffer(RefCell::new(contents))))
    }
}

impl Value {
    #[inline]
    pub fn string(text: &str) -> Self {
        if text.len() <= Short::CAPACITY {
            Self::Short(Short::join(text.as_bytes(), &[]))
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
        if length <= Short::CAPACITY {
            return Ok(Self::Short(Short::join(&self.utf8(), &other.utf8())));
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

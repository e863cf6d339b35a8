//! The buffer behind longer strings: it grows in place, and is indexed by code point on demand.

use std::cell::{Ref, RefCell, RefMut};
use std::ops::Range;
use std::rc::Rc;

use crate::{Fault, heap, limits};

/// The index of a buffer holds the offset of one code point in this many.
const STRIDE: usize = 32;

/// A slice shorter than this is copied, which costs less than sharing it.
const SHARED_SLICE: usize = 256;

/// Text of which every string that shares it is a prefix, so that one index serves them all.
pub struct TextBuffer(Storage);

enum Storage {
    Own(RefCell<Contents>),
    /// The end of another buffer, which is never a tail itself.
    Tail {
        whole: Rc<TextBuffer>,
        start: Start,
    },
}

/// Where a buffer starts in its contents, in bytes and in code points.
#[derive(Clone, Copy, Default)]
struct Start {
    offset: usize,
    position: usize,
}

impl TextBuffer {
    pub(super) fn new(text: String) -> Rc<Self> {
        heap::charge(heap::shared_size::<Self>() + text.capacity());
        let mut contents = Contents { text, code_points: 0, ascii: 0, index: RefCell::default() };
        contents.count_from(0);
        Rc::new(Self(Storage::Own(RefCell::new(contents))))
    }

    #[inline]
    fn locate(&self) -> (&RefCell<Contents>, Start) {
        let (mut buffer, mut origin) = (self, Start::default());
        loop {
            match &buffer.0 {
                Storage::Own(contents) => return (contents, origin),
                Storage::Tail { whole, start } => (buffer, origin) = (whole, *start),
            }
        }
    }

    #[inline]
    pub(super) fn text(&self, length: u32) -> Ref<'_, str> {
        let (contents, Start { offset, .. }) = self.locate();
        Ref::map(contents.borrow(), |contents| &contents.text[offset..offset + length as usize])
    }

    #[inline]
    pub(super) fn utf8(&self, length: u32) -> Ref<'_, [u8]> {
        let (contents, Start { offset, .. }) = self.locate();
        Ref::map(contents.borrow(), |contents| {
            &contents.text.as_bytes()[offset..offset + length as usize]
        })
    }

    #[inline]
    pub(super) fn code_points_before(&self, offset: usize) -> usize {
        let (contents, start) = self.locate();
        contents.borrow().code_points_before(start.offset + offset) - start.position
    }

    #[inline]
    pub(super) fn ascii_at(&self, position: usize) -> Option<u8> {
        let (contents, start) = self.locate();
        let (contents, offset) = (contents.borrow(), start.offset.wrapping_add(position));
        contents.text.as_bytes().get(offset).copied().filter(|_| offset < contents.ascii as usize)
    }

    #[inline]
    pub(super) fn offset_of(&self, position: usize) -> usize {
        let (contents, start) = self.locate();
        contents.borrow().offset_of(start.position + position) - start.offset
    }

    /// A buffer that starts with the bytes in `range`. It shares the text only if it takes half or
    /// more: so a slice never pins much memory, and eating a string from one end takes linear time.
    pub(super) fn slice(self: &Rc<Self>, range: Range<usize>) -> Rc<Self> {
        let (contents, start) = self.locate();
        let (contents, offset) = (contents.borrow(), start.offset + range.start);
        if range.len() < SHARED_SLICE.max(contents.text.len() / 2) {
            return Self::new(contents.text[offset..offset + range.len()].to_owned());
        }
        let whole = match &self.0 {
            Storage::Own(_) => self.clone(),
            Storage::Tail { whole, .. } => whole.clone(),
        };
        let start = Start { offset, position: contents.code_points_before(offset) };
        heap::charge(heap::shared_size::<Self>());
        Rc::new(Self(Storage::Tail { whole, start }))
    }

    /// Adds `more` if the text is just `length` bytes long, and tells whether it did. An open view
    /// of the text, as when a string is added to itself, also prevents it.
    #[inline]
    pub(super) fn extend(&self, length: u32, more: &str) -> Result<bool, Fault> {
        let (contents, start) = self.locate();
        let end = start.offset + length as usize;
        match contents.try_borrow_mut() {
            Ok(mut contents)
                if contents.text.len() == end && end + more.len() <= limits::MAX_BYTES =>
            {
                contents.push(more).map(|()| true)
            }
            _ => Ok(false),
        }
    }
}

impl Drop for TextBuffer {
    fn drop(&mut self) {
        let capacity = match &mut self.0 {
            Storage::Own(contents) => contents.get_mut().text.capacity(),
            Storage::Tail { .. } => 0,
        };
        heap::refund(heap::shared_size::<Self>() + capacity);
    }
}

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

#[inline]
fn starts_code_point(byte: u8) -> bool {
    byte & 0xC0 != 0x80
}

pub(super) fn count_code_points(utf8: &[u8]) -> usize {
    utf8.iter().filter(|&&byte| starts_code_point(byte)).count()
}

/// The offset `count` code points after `start`, or the end.
pub(super) fn skip_code_points(utf8: &[u8], start: usize, count: usize) -> usize {
    (start..utf8.len())
        .filter(|&offset| starts_code_point(utf8[offset]))
        .nth(count)
        .unwrap_or(utf8.len())
}

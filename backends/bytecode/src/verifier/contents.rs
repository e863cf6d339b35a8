//! What is known about the registers of one bank at one point in the code.
//!
//! A function can have very many registers and very many branches, but few registers change between
//! two branches. So this is a tree whose copies share whatever they have in common.

use crate::Holds;
use std::rc::Rc;

const BITS: u32 = 5;
const WIDTH: usize = 1 << BITS;

/// What a register holds on every path, and whether it is owed a release on any.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Content(u8);

impl Content {
    /// Never written, moved from, released, or different on different paths.
    pub const NOTHING: Self = Self(0);
    const VALUE: u8 = 8;
    const OWED: u8 = 16;

    pub const fn of(holds: Holds) -> Self {
        Self(match holds {
            Holds::Bool => 1,
            Holds::Int => 2,
            Holds::Float => 4,
            Holds::Uncounted => Self::VALUE,
            Holds::Counted => Self::VALUE | Self::OWED,
        })
    }

    pub fn is_readable(self) -> bool {
        self.0 & !Self::OWED != 0
    }

    /// Whether it may stand where that is declared.
    pub fn fits(self, holds: Holds) -> bool {
        self.join(Self::of(holds)) == Self::of(holds)
    }

    fn is_owed(self) -> bool {
        self.0 & Self::OWED != 0
    }

    fn join(self, other: Self) -> Self {
        Self(self.0 & other.0 | (self.0 | other.0) & Self::OWED)
    }
}

#[derive(Clone, Default)]
enum Node {
    #[default]
    Empty,
    Leaf(Rc<[Content; WIDTH]>),
    Branch(Rc<[Node; WIDTH]>),
}

#[derive(Clone)]
pub(super) struct Contents {
    root: Node,
    /// How far an index is shifted to choose among the root's children. It is 0 at a leaf.
    shift: u32,
}

impl Contents {
    /// Every index given to it must be at most `size`.
    pub fn new(size: u32) -> Self {
        Self { root: Node::Empty, shift: size.max(1).ilog2() / BITS * BITS }
    }

    pub fn get(&self, index: u32) -> Content {
        let (mut node, mut shift) = (&self.root, self.shift);
        loop {
            match node {
                Node::Empty => return Content::NOTHING,
                Node::Leaf(items) => return items[slot(index, 0)],
                Node::Branch(children) => node = &children[slot(index, shift)],
            }
            shift -= BITS;
        }
    }

    pub fn set(&mut self, index: u32, content: Content) {
        if self.get(index) == content {
            return;
        }
        let (mut node, mut shift) = (&mut self.root, self.shift);
        loop {
            match node {
                Node::Empty if shift == 0 => *node = Node::Leaf(Rc::default()),
                Node::Empty => *node = Node::Branch(Rc::default()),
                Node::Leaf(items) => return Rc::make_mut(items)[slot(index, 0)] = content,
                Node::Branch(children) => {
                    node = &mut Rc::make_mut(children)[slot(index, shift)];
                    shift -= BITS;
                }
            }
        }
    }

    /// Empties the registers from `first` on, and says whether any was owed a release.
    pub fn clear_from(&mut self, first: u32, work: &mut u64) -> bool {
        self.root.clear_from(first, self.shift, work)
    }

    /// Takes in what another path knows, and says whether that changed anything. `seen` has been
    /// taken in before, so what `other` shares with it is passed over.
    pub fn join(&mut self, other: &Self, seen: &Self, work: &mut u64) -> bool {
        let joined = self.root.joined(&other.root, &seen.root, self.shift, work);
        joined.map(|root| self.root = root).is_some()
    }
}

fn slot(index: u32, shift: u32) -> usize {
    (index >> shift) as usize % WIDTH
}

impl Node {
    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Empty, Self::Empty) => true,
            (Self::Leaf(left), Self::Leaf(right)) => Rc::ptr_eq(left, right),
            (Self::Branch(left), Self::Branch(right)) => Rc::ptr_eq(left, right),
            _ => false,
        }
    }

    fn items(&self) -> [Content; WIDTH] {
        if let Self::Leaf(items) = self { **items } else { Default::default() }
    }

    fn child(&self, slot: usize) -> &Self {
        if let Self::Branch(children) = self { &children[slot] } else { self }
    }

    fn is_owed(&self, work: &mut u64) -> bool {
        *work += 1;
        match self {
            Self::Empty => false,
            Self::Leaf(items) => items.iter().any(|item| item.is_owed()),
            Self::Branch(children) => children.iter().any(|child| child.is_owed(work)),
        }
    }

    fn clear_from(&mut self, first: u32, shift: u32, work: &mut u64) -> bool {
        let slot = slot(first, shift);
        match self {
            _ if first.trailing_zeros() >= shift + BITS => std::mem::take(self).is_owed(work),
            Self::Empty => false,
            Self::Leaf(items) => {
                let owed = items[slot..].iter().any(|item| item.is_owed());
                if items[slot..].iter().any(|&item| item != Content::NOTHING) {
                    Rc::make_mut(items)[slot..].fill(Content::NOTHING);
                }
                owed
            }
            Self::Branch(children) => {
                let children = Rc::make_mut(children);
                let later = children[slot + 1..].iter_mut();
                let owed = later.fold(false, |owed, it| owed | std::mem::take(it).is_owed(work));
                owed | children[slot].clear_from(first, shift - BITS, work)
            }
        }
    }

    /// `None` if it would be the same.
    fn joined(&self, other: &Self, seen: &Self, shift: u32, work: &mut u64) -> Option<Self> {
        if other.is(self) || other.is(seen) {
            return None;
        }
        *work += 1;
        if shift == 0 {
            let (own, others) = (self.items(), other.items());
            let items = std::array::from_fn(|slot| own[slot].join(others[slot]));
            return (items != own).then(|| Self::Leaf(Rc::new(items)));
        }
        let mut changed: Option<[Self; WIDTH]> = None;
        for slot in 0..WIDTH {
            let (other, seen) = (other.child(slot), seen.child(slot));
            if let Some(child) = self.child(slot).joined(other, seen, shift - BITS, work) {
                let copy = || std::array::from_fn(|slot| self.child(slot).clone());
                changed.get_or_insert_with(copy)[slot] = child;
            }
        }
        changed.map(|children| Self::Branch(Rc::new(children)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_behaves_as_a_plain_array_at_every_depth() {
        let mut random = fastrand::Rng::with_seed(5);
        let kinds = [Holds::Int, Holds::Float, Holds::Uncounted, Holds::Counted].map(Content::of);
        for size in [1, 31, 32, 33, 1024, 1100] {
            let blank = (Contents::new(size), vec![Content::NOTHING; size as usize]);
            let mut paths = [blank.clone(), blank];
            for _ in 0..300 {
                paths.swap(0, random.usize(..2));
                let [(tree, array), (other_tree, other_array)] = &mut paths;
                match random.u8(..12) {
                    0 => (*tree, *array) = (other_tree.clone(), other_array.clone()),
                    1 => {
                        let first = random.usize(..=size as usize);
                        let owed = array[first..].iter().any(|item| item.is_owed());
                        assert_eq!(tree.clear_from(first as u32, &mut 0), owed);
                        array[first..].fill(Content::NOTHING);
                    }
                    2 => {
                        let pairs = array.iter().zip(&*other_array);
                        let joined: Vec<_> = pairs.map(|(own, &other)| own.join(other)).collect();
                        assert_eq!(tree.join(other_tree, &tree.clone(), &mut 0), joined != *array);
                        *array = joined;
                    }
                    _ => {
                        let (index, content) = (random.u32(..size), kinds[random.usize(..4)]);
                        tree.set(index, content);
                        array[index as usize] = content;
                    }
                }
                assert!((0..size).all(|index| tree.get(index) == array[index as usize]));
            }
        }
    }
}

//! What inference knows of the heap. Collections and function values that can meet in one variable
//! form a class, and each class has one slot for all that its members hold, take or give.

use super::infer::Task;
use crate::{Signature, Type};
use cranelift_entity::{PrimaryMap, entity_impl};
use foldhash::HashSet;
use howlframe_operations::Kinds;

/// The kinds whose values belong to a class.
pub(super) const CLASSED: Kinds = Kinds::SEQUENCE.union(Kinds::DICT).union(Kinds::FUNCTION);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Class(u32);
entity_impl!(Class, "class");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Slot(u32);
entity_impl!(Slot, "slot");

/// The class of whatever a primitive has made or kept out of our sight. Its members hold, take and
/// give anything, and every slot of it is [`OPAQUE_SLOT`].
const OPAQUE: Class = Class(0);
const OPAQUE_SLOT: Slot = Slot(0);

/// The values that something can have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Fact {
    pub ty: Type,
    pub class: Option<Class>,
}

impl Fact {
    pub const NEVER: Self = Self::plain(Type::NEVER);

    pub const fn plain(ty: Type) -> Self {
        Self { ty, class: None }
    }

    pub fn opaque(ty: Type) -> Self {
        Self { ty, class: Some(OPAQUE) }.with(ty)
    }

    /// The same values under another type, with the class only if that type can have one.
    pub fn with(self, ty: Type) -> Self {
        Self { ty, class: self.class.filter(|_| ty.kinds().intersects(CLASSED)) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Port {
    /// The items of a sequence, or the values of a dict.
    Content,
    Argument {
        arity: usize,
        index: usize,
    },
    Result {
        arity: usize,
    },
    /// Holds nothing. A class has it if it has a function of this arity.
    Member {
        arity: usize,
    },
}

struct ClassData {
    parent: Class,
    ports: Vec<(Port, Slot)>,
}

struct SlotData {
    parent: Slot,
    fact: Fact,
    readers: Vec<Task>,
}

pub(super) struct Heap {
    classes: PrimaryMap<Class, ClassData>,
    slots: PrimaryMap<Slot, SlotData>,
    reading: HashSet<(Slot, Task)>,
    /// Classes that have met and are still to be merged.
    meeting: Vec<(Class, Class)>,
    /// The readers of the slots that have grown.
    pub woken: Vec<Task>,
}

impl Heap {
    pub fn new() -> Self {
        let (classes, slots, reading, meeting, woken) = Default::default();
        let mut heap = Self { classes, slots, reading, meeting, woken };
        heap.new_class();
        heap.new_slot();
        heap.slots[OPAQUE_SLOT].fact = Fact::opaque(Type::ANY);
        heap
    }

    pub fn new_class(&mut self) -> Class {
        self.classes.push(ClassData { parent: self.classes.next_key(), ports: Vec::new() })
    }

    pub fn new_slot(&mut self) -> Slot {
        self.slots.push(SlotData {
            parent: self.slots.next_key(),
            fact: Fact::NEVER,
            readers: Vec::new(),
        })
    }

    pub fn root(&self, mut class: Class) -> Class {
        while self.classes[class].parent != class {
            class = self.classes[class].parent;
        }
        class
    }

    fn slot_root(&self, mut slot: Slot) -> Slot {
        while self.slots[slot].parent != slot {
            slot = self.slots[slot].parent;
        }
        slot
    }

    fn find_port(&self, root: Class, port: Port) -> Option<Slot> {
        let known = self.classes[root].ports.iter().find(|each| each.0 == port).map(|each| each.1);
        if root == OPAQUE { Some(OPAQUE_SLOT) } else { known }
    }

    pub fn port(&mut self, class: Class, port: Port) -> Slot {
        let root = self.root(class);
        self.find_port(root, port).unwrap_or_else(|| {
            let slot = self.new_slot();
            self.classes[root].ports.push((port, slot));
            slot
        })
    }

    /// The type of what passes through a port of the class.
    pub fn through(&self, class: Class, port: Port) -> Type {
        self.find_port(self.root(class), port).map_or(Type::NEVER, |slot| self.peek(slot).ty)
    }

    /// The number of arguments, if all the functions of the class take the same.
    pub fn arity(&self, class: Class) -> Option<usize> {
        let ports = self.classes[self.root(class)].ports.iter();
        let mut arities =
            ports.filter_map(
                |port| if let Port::Member { arity } = port.0 { Some(arity) } else { None },
            );
        arities.next().filter(|_| arities.next().is_none())
    }

    /// The type that a value is given once everything is known.
    pub fn settled(&self, fact: Fact) -> Type {
        let class = fact.class.filter(|_| fact.ty == Type::FUNCTION);
        let Some((class, arity)) = class.zip(class.and_then(|class| self.arity(class))) else {
            return fact.ty.without_truth();
        };
        let ports = [Port::Result { arity }]
            .into_iter()
            .chain((0..arity).map(|index| Port::Argument { arity, index }));
        Type::function(Signature::new(ports.map(|port| self.through(class, port))))
    }

    pub fn peek(&self, slot: Slot) -> Fact {
        self.slots[self.slot_root(slot)].fact
    }

    /// The reader is woken whenever the slot grows.
    pub fn read(&mut self, slot: Slot, reader: Task) -> Fact {
        let root = self.slot_root(slot);
        if root != OPAQUE_SLOT && self.reading.insert((slot, reader)) {
            self.slots[root].readers.push(reader);
        }
        self.slots[root].fact
    }

    pub fn write(&mut self, slot: Slot, fact: Fact) {
        self.pour(self.slot_root(slot), fact.with(fact.ty.without_truth()));
        self.merge_classes();
    }

    /// Gives up on following the value.
    pub fn escape(&mut self, fact: Fact) {
        self.write(OPAQUE_SLOT, fact);
    }

    pub fn join(&mut self, left: Fact, right: Fact) -> Fact {
        let joined = self.meet_later(left, right);
        self.merge_classes();
        joined
    }

    fn meet_later(&mut self, left: Fact, right: Fact) -> Fact {
        self.meeting.extend(left.class.zip(right.class));
        Fact { ty: left.ty.join(right.ty), class: left.class.or(right.class) }
    }

    fn pour(&mut self, root: Slot, fact: Fact) {
        let joined = self.meet_later(self.slots[root].fact, fact);
        let slot = &mut self.slots[root];
        if std::mem::replace(&mut slot.fact, joined) != joined {
            self.woken.extend(&slot.readers);
        }
    }

    /// The older of two becomes the root, which keeps the opaque ones roots.
    fn merge_classes(&mut self) {
        while let Some((left, right)) = self.meeting.pop() {
            let roots = [self.root(left), self.root(right)];
            let [kept, merged] =
                if roots[0].0 <= roots[1].0 { roots } else { [roots[1], roots[0]] };
            [left, right, merged].into_iter().for_each(|class| self.classes[class].parent = kept);
            if kept == merged {
                continue;
            }
            for (port, slot) in std::mem::take(&mut self.classes[merged].ports) {
                match self.find_port(kept, port) {
                    Some(other) => self.merge_slots(other, slot),
                    None => self.classes[kept].ports.push((port, slot)),
                }
            }
        }
    }

    fn merge_slots(&mut self, left: Slot, right: Slot) {
        let mut roots = [self.slot_root(left), self.slot_root(right)];
        roots.sort_by_key(|&root| {
            (root != OPAQUE_SLOT, std::cmp::Reverse(self.slots[root].readers.len()), root.0)
        });
        let [kept, merged] = roots;
        if kept != merged {
            self.pour(kept, self.slots[merged].fact);
            self.pour(merged, self.slots[kept].fact);
            let readers = std::mem::take(&mut self.slots[merged].readers);
            self.slots[kept].readers.extend(readers);
            [left, right, merged].into_iter().for_each(|slot| self.slots[slot].parent = kept);
        }
    }
}

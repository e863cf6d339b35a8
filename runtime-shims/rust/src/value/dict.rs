//! Dicts: hash tables from strings to values, put in order only when they are walked.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::mem;
use std::rc::Rc;
use std::sync::LazyLock;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::Value;
use crate::heap::{self, Container, Header};
use crate::{Fault, limits};

/// Seeded for each run, so that no input can be prepared to collide.
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

/// A table with room for no more than this many entries never shrinks.
const SMALL_CAPACITY: usize = 64;

type Table = HashTable<(Value, Value)>;

pub struct Dict {
    table: RefCell<Table>,
    header: Header,
}

impl Value {
    /// A dict of the pairs, whose keys are strings. A later duplicate wins.
    pub fn dict(pairs: impl IntoIterator<Item = (Value, Value)>) -> Self {
        let pairs = pairs.into_iter();
        let mut table = Table::with_capacity(pairs.size_hint().0);
        for (key, value) in pairs {
            let key = storable(key);
            table.entry(hash(&key), |entry| entry.0.same_text(&key), rehash).insert((key, value));
        }
        heap::charge(heap::shared_size::<Dict>() + table.allocation_size());
        Self::Dict(Rc::new(Dict { table: RefCell::new(table), header: Header::default() }))
    }
}

impl Dict {
    #[inline]
    pub fn len(&self) -> usize {
        self.table.borrow().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, key: &Value) -> Option<Value> {
        self.table
            .borrow()
            .find(hash(key), |entry| entry.0.same_text(key))
            .map(|entry| entry.1.clone())
    }

    #[inline]
    pub fn contains(&self, key: &Value) -> bool {
        self.table.borrow().find(hash(key), |entry| entry.0.same_text(key)).is_some()
    }

    pub fn insert(self: &Rc<Self>, key: &Value, value: Value) -> Result<(), Fault> {
        heap::note_store(self, &value);
        let hash = hash(key);
        let mut table = self.table.borrow_mut();
        if let Some(entry) = table.find_mut(hash, |entry| entry.0.same_text(key)) {
            entry.1 = value;
            return Ok(());
        }
        if table.len() >= limits::MAX_ENTRIES {
            return Err(limits::too_many_entries());
        }
        if table.len() == table.capacity() {
            heap::reserve(table.allocation_size())?;
            resize(&mut table, |table| table.reserve(1, rehash));
        }
        table.insert_unique(hash, (storable(key.clone()), value), rehash);
        Ok(())
    }

    /// Shrinks a table that is mostly empty, so that a walk costs no more than what it finds.
    pub fn remove(&self, key: &Value) {
        let mut table = self.table.borrow_mut();
        let Ok(entry) = table.find_entry(hash(key), |entry| entry.0.same_text(key)) else { return };
        entry.remove();
        if table.num_buckets() > SMALL_CAPACITY.max(table.len() * 8) {
            resize(&mut table, |table| table.shrink_to(table.len() * 2, rehash));
        }
    }

    /// The keys in UTF-8 byte order.
    pub fn sorted_keys(&self) -> Vec<Value> {
        let mut keys: Vec<_> = self.table.borrow().iter().map(|entry| entry.0.clone()).collect();
        keys.sort_unstable_by(Value::compare_text);
        keys
    }

    /// The keys and their values, in UTF-8 byte order of the keys.
    pub fn sorted_entries(&self) -> Vec<(Value, Value)> {
        let mut entries: Vec<_> = self.table.borrow().iter().cloned().collect();
        entries.sort_unstable_by(|left, right| left.0.compare_text(&right.0));
        entries
    }
}

/// Forged bytecode can pass any value for a key. The collector does not follow keys, so one that
/// holds others is stored as the empty text that it reads as.
#[inline]
fn storable(key: Value) -> Value {
    if key.is_container() { Value::string("") } else { key }
}

#[inline(always)]
fn hash(key: &Value) -> u64 {
    match key {
        Value::Short(short) => HASHER.hash_one(short.rank()),
        _ => HASHER.hash_one(&*key.utf8()),
    }
}

fn rehash(entry: &(Value, Value)) -> u64 {
    hash(&entry.0)
}

fn resize(table: &mut Table, change: impl FnOnce(&mut Table)) {
    heap::refund(table.allocation_size());
    change(table);
    heap::charge(table.allocation_size());
}

impl Container for Dict {
    fn header(&self) -> &Header {
        &self.header
    }

    fn trace(&self, visit: &mut dyn FnMut(&Value)) {
        if let Ok(table) = self.table.try_borrow() {
            table.iter().for_each(|entry| visit(&entry.1));
        }
    }

    fn sever(&self) {
        heap::refund(self.table.take().allocation_size());
    }
}

impl Drop for Dict {
    fn drop(&mut self) {
        let table = mem::take(self.table.get_mut());
        heap::refund(heap::shared_size::<Self>() + table.allocation_size());
        heap::release(table);
    }
}

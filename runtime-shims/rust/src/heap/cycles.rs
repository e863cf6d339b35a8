//! The cycle collector: trial deletion against the reference counts.
//!
//! A new container can only point at older ones, so every cycle is closed by a store. Containers
//! that have had another stored into them are the suspects. A collection walks what they reach and
//! subtracts the references found there from each count. What is left comes from outside, so no
//! host has to list its roots.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::LIVE;
use crate::Value;

/// The least growth between two collections.
const MIN_GROWTH: usize = 4 << 20;
/// About what a suspect's entry keeps allocated after the container has been dropped.
const SUSPECT_BYTES: usize = 96;

thread_local! {
    static SUSPECTS: RefCell<Vec<Weak<dyn Container>>> = const { RefCell::new(Vec::new()) };
    static NEXT_COLLECTION: Cell<usize> = const { Cell::new(MIN_GROWTH) };
}

/// A value that holds others.
pub(crate) trait Container {
    fn header(&self) -> &Header;
    /// Shows every value held. A container that is being changed shows none, which keeps them alive.
    fn trace(&self, visit: &mut dyn FnMut(&Value));
    /// Lets go of whatever was stored into it.
    fn sever(&self);
}

/// The collector's part of a container.
#[derive(Default)]
pub(crate) struct Header {
    suspected: Cell<bool>,
    /// During a collection, one more than the container's place in the graph; otherwise 0.
    place: Cell<u32>,
}

/// To be called whenever `value` is stored into a container that something else may refer to.
#[inline]
pub(crate) fn note_store<T: Container + 'static>(target: &Rc<T>, value: &Value) {
    if value.is_container() && !target.header().suspected.replace(true) {
        suspect(Rc::<T>::downgrade(target));
    }
}

#[inline(never)]
fn suspect(container: Weak<dyn Container>) {
    SUSPECTS.with_borrow_mut(|suspects| suspects.push(container));
}

/// Collects once the heap has grown in proportion to its size, so the total cost is linear.
pub fn collect_if_due() {
    if footprint() >= NEXT_COLLECTION.get() {
        collect();
    }
}

/// Frees every cycle that the program can no longer reach.
pub fn collect() {
    let mut suspects = SUSPECTS.take();
    let mut graph = Graph::reached_from(&suspects);
    graph.spread_life();
    let found_garbage = graph.sever_dead();
    suspects.retain(|suspect| suspect.strong_count() > 0);
    SUSPECTS.set(suspects);

    let growth = footprint().saturating_mul(if found_garbage { 1 } else { 3 });
    NEXT_COLLECTION.set(footprint().saturating_add(growth.max(MIN_GROWTH)));
}

fn footprint() -> usize {
    LIVE.get() + SUSPECTS.with_borrow(Vec::len) * SUSPECT_BYTES
}

#[derive(Default)]
struct Graph {
    containers: Vec<Rc<dyn Container>>,
    /// For each container, the references to it that do not come from the graph.
    outside: Vec<usize>,
}

impl Graph {
    fn reached_from(suspects: &[Weak<dyn Container>]) -> Self {
        let mut graph = Self::default();
        for suspect in suspects.iter().filter_map(Weak::upgrade) {
            graph.enter(suspect);
        }
        let mut next = 0;
        while let Some(container) = graph.containers.get(next).cloned() {
            container.trace(&mut |value| {
                if let Some(held) = value.container() {
                    let place = graph.enter(held);
                    graph.outside[place] -= 1;
                }
            });
            next += 1;
        }
        graph
    }

    /// The container's place, which it is given on first sight.
    fn enter(&mut self, container: Rc<dyn Container>) -> usize {
        if let Some(place) = place_of(&*container) {
            return place;
        }
        self.outside.push(Rc::strong_count(&container) - 1);
        container.header().place.set(self.outside.len() as u32);
        self.containers.push(container);
        self.containers.len() - 1
    }

    /// Counts as held from outside all that is reached from a container that is.
    fn spread_life(&mut self) {
        let Self { containers, outside } = self;
        let mut pending: Vec<usize> =
            (0..outside.len()).filter(|&place| outside[place] > 0).collect();
        while let Some(place) = pending.pop() {
            containers[place].trace(&mut |value| {
                if let Some(held) = value.container().and_then(|held| place_of(&*held))
                    && outside[held] == 0
                {
                    outside[held] = 1;
                    pending.push(held);
                }
            });
        }
    }

    /// Breaks up the containers that nothing outside reaches, and tells whether there were any.
    fn sever_dead(self) -> bool {
        for (container, &outside) in self.containers.into_iter().zip(&self.outside) {
            container.header().place.set(0);
            if outside == 0 {
                container.sever();
            }
        }
        self.outside.contains(&0)
    }
}

fn place_of(container: &dyn Container) -> Option<usize> {
    (container.header().place.get() as usize).checked_sub(1)
}

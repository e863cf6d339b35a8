//! Freeing, the count of live bytes, and the cycle collector. Each test has its thread's own heap.

use std::rc::Rc;

use howlframe_runtime::primitives::*;
use howlframe_runtime::{Fault, FaultKind, Shape, Value, heap};

fn key() -> Value {
    Value::string("next")
}

fn record(next: Value) -> Value {
    thread_local! {
        static NODE: Rc<Shape> = Rc::new(Shape { id: 0, name: "Node".into(), fields: vec!["next".into()] });
    }
    Value::record(NODE.with(Rc::clone), vec![next])
}

/// Each way of making a container that holds a value.
const HOLDERS: [fn(Value) -> Value; 6] = [
    |held| list(vec![held]),
    |held| array(vec![held]),
    |held| dict(vec![key(), held]),
    |held| Value::closure(0, 0, vec![held]),
    Value::cell,
    record,
];

/// One cycle for each kind of store, each passing through `holder`.
fn cycles(holder: fn(Value) -> Value) -> Vec<Value> {
    let (pushed, assigned) = (array(vec![]), array(vec![Value::Nil]));
    let (entries, node, cell) = (dict(vec![]), record(Value::Nil), Value::cell(Value::Nil));
    array_push(&pushed, holder(pushed.clone())).unwrap();
    array_set(&assigned, 0, holder(assigned.clone())).unwrap();
    map_set(&entries, &key(), holder(entries.clone())).unwrap();
    node.set_field(0, holder(node.clone()));
    cell.cell_set(holder(cell.clone()));
    let (short, shorter) = (list(vec![]), list(vec![]));
    let appended = list_append(short.clone(), holder(short)).unwrap();
    let extended = list_extend(shorter.clone(), &list(vec![holder(shorter)])).unwrap();
    vec![pushed, assigned, entries, node, cell, appended, extended]
}

fn message(fault: &Fault) -> &str {
    let FaultKind::Error { message, .. } = fault.kind() else {
        panic!("{fault:?} is not an error")
    };
    message
}

#[test]
fn a_long_chain_is_freed_without_recursion() {
    for holder in HOLDERS {
        let chain = (0..200_000).fold(Value::Nil, |rest, _| holder(rest));
        assert!(heap::live_bytes() > 200_000 * 16);
        drop(chain);
        assert_eq!(heap::live_bytes(), 0);
    }
}

#[test]
fn cycles_are_freed_once_nothing_holds_them() {
    for holder in HOLDERS {
        let held = cycles(holder);
        let live = heap::live_bytes();
        heap::collect();
        assert_eq!(heap::live_bytes(), live);
        drop(held);
        assert_eq!(heap::live_bytes(), live);
        heap::collect();
        assert_eq!(heap::live_bytes(), 0);
    }
}

#[test]
fn what_a_dead_cycle_shares_with_the_program_survives() {
    let kept = array(vec![array(vec![Value::Int(7)])]);
    let live = heap::live_bytes();
    let cycle = array(vec![kept.clone()]);
    array_push(&cycle, cycle.clone()).unwrap();
    drop(cycle);
    heap::collect();
    assert_eq!(heap::live_bytes(), live);
    assert_eq!(&*to_string(&kept).unwrap().text(), "[[7]]");
}

#[test]
fn a_long_ring_is_collected_without_recursion() {
    let first = record(Value::Nil);
    first.set_field(0, (0..200_000).fold(first.clone(), |rest, _| record(rest)));
    drop(first);
    heap::collect();
    assert_eq!(heap::live_bytes(), 0);
}

#[test]
fn garbage_is_collected_as_it_builds_up() {
    for _ in 0..30_000 {
        cycles(record);
        heap::collect_if_due();
        assert!(heap::live_bytes() < 8 << 20);
    }
}

#[test]
fn garbage_does_not_count_against_the_limit() {
    heap::set_limit(20_000);
    for _ in 0..1000 {
        cycles(record);
        assert_eq!(heap::check(), Ok(()));
    }
}

#[test]
fn the_limit_refuses_memory_before_it_is_taken() {
    heap::set_limit(1 << 20);
    let refusal = array_fill(1 << 20, &Value::Nil).unwrap_err();
    assert!(message(&refusal).contains("--max-memory-bytes"));
    assert!(refusal.caught().is_none());

    let items = array(vec![]);
    while array_push(&items, Value::Nil).is_ok() {}
    assert!((1_040_000..=1 << 20).contains(&heap::live_bytes()));
}

#[test]
fn an_emptied_dict_gives_its_memory_back() {
    let entries = dict(vec![]);
    for number in 0..10_000 {
        map_set(&entries, &int_to_string(number), Value::Nil).unwrap();
    }
    for number in 0..10_000 {
        map_delete(&entries, &int_to_string(number));
    }
    assert!(heap::live_bytes() < 4096);
}

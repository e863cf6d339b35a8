//! What the verifier leaves to the VM: the kinds of values, grants, arities and memory.

use crate::assembly::{Code, TEXT, main, with};
use crate::support::Project;
use crate::{confined, in_child, run};
use fastrand::Rng;
use howlframe_bytecode::Opcode::{self, *};
use howlframe_bytecode::{Field, Holds, Mark, Program, Shape, load, save, source};
use howlframe_hfir::Constant;
use howlframe_runtime::heap;
use std::panic;

const TRIALS_PER_OPCODE: u64 = 40;
const INTS: [i64; 7] = [0, 1, -1, 64, 1 << 32, i64::MIN, i64::MAX];
const FLOATS: [f64; 5] = [0.0, -0.0, 0.5, f64::MAX, f64::MIN];

/// Fills the first value registers with a value of each kind that has no constant.
const VALUES: Code = &[
    (NewCell, &[0, TEXT]),
    (List, &[1, 0, 1]),
    (Array, &[2, 1, 1]),
    (Dict, &[3, 2, 2]),
    (NewRecord, &[4, 0, 4, 1]),
    (MakeClosure, &[5, 1, 5, 0]),
];
/// The items of those: a cell, which no program could put there, and the others.
const ITEMS: [u32; 5] = [0, 1, TEXT, 2, 3];

#[test]
fn every_opcode_stands_any_operands_and_none_goes_without_its_grant() {
    in_child(&Project::with(&[]), || {
        for &opcode in Opcode::ALL.iter().filter(|it| !it.is(Mark::Returns)) {
            for seed in 0..TRIALS_PER_OPCODE {
                let Some(program) = trial(opcode, &mut Rng::with_seed(seed)) else { break };
                let artifact = save(&program);
                let end = panic::catch_unwind(|| run(&load(&artifact).unwrap(), confined(100)));
                let end = end.unwrap_or_else(|_| panic!("in\n{}", load(&artifact).unwrap()));
                if opcode.operation().is_some_and(|it| it.describe().family.is_some()) {
                    assert!(end.starts_with("CAPABILITY_DENIED"), "{opcode:?}: {end}");
                }
                heap::collect();
                assert_eq!(heap::live_bytes(), 0, "{opcode:?}");
            }
        }
    });
}

/// One instruction with random operands, unless it is a jump or a call.
fn trial(opcode: Opcode, random: &mut Rng) -> Option<Program> {
    let scalars = [Constant::Int(INTS[random.usize(..3)]), Constant::Float(0.5), Constant::Nil];
    let strings =
        ["some text too long to be inline", "", "é"].map(|it| Constant::String(it.into()));
    let constants = [strings, scalars].concat();
    let value = |random: &mut Rng| match random.bool() {
        true => random.u32(..VALUES.len() as u32),
        false => source::CONSTANT | random.u32(..constants.len() as u32),
    };
    let (mut lists, mut fields) = (ITEMS.to_vec(), Vec::new());
    for kind in opcode.fields() {
        fields.push(match kind {
            Field::Int => random.u32(..3),
            Field::Float => random.u32(3..5),
            Field::Bool | Field::Scalar => 5,
            Field::Source | Field::Owned => value(random),
            Field::Bits => random.u32(..3),
            Field::List => lists.len() as u32,
            Field::Rest if opcode.has(Field::List) => {
                let count = opcode.operation().map_or(1, |operation| {
                    let extra = random.usize(..4) * usize::from(operation.describe().variadic);
                    operation.fixed_operands() + extra
                });
                lists.extend((0..count).map(|_| value(random)));
                count as u32
            }
            Field::Function => 1,
            Field::ScalarBase | Field::Target | Field::StepTarget => return None,
            _ => 0,
        });
    }
    let halves = |register, bits: u64| [register, bits as u32, (bits >> 32) as u32];
    let ints = [0, 1, 2].map(|register| halves(register, random.choice(INTS).unwrap() as u64));
    let floats = [3, 4].map(|register| halves(register, random.choice(FLOATS).unwrap().to_bits()));
    let mut code = [VALUES, &[(LoadBool, &[5, 1])]].concat();
    code.extend(ints.iter().map(|fields| (LoadInt, &fields[..])));
    code.extend(floats.iter().map(|fields| (LoadFloat, &fields[..])));
    code.extend([(opcode, &fields[..]), (Trap, &[])]);
    let identity: Code = &[(ReturnValue, &[source::MOVE])];
    let program = with(main(&code), &[Holds::Counted], Some(Holds::Counted), identity);
    let shapes = vec![Shape { name: "Box".into(), fields: vec!["item".into()] }];
    Some(Program { lists, constants, shapes, globals: 1, ..program })
}

#[test]
fn the_bits_of_an_int_cannot_be_unboxed_as_a_float() {
    let nan = f64::NAN.to_bits();
    let code: Code = &[
        (LoadInt, &[0, nan as u32, (nan >> 32) as u32]),
        (BoxInt, &[0, 0]),
        (UnboxFloat, &[0, 0]),
        (BoxFloat, &[0, 0]),
        (Print, &[0, 0, 1]),
        (Return, &[]),
    ];
    let project = Project::with(&[]);
    project.write("a.hfbc", save(&Program { lists: vec![0], ..main(code) }));
    project.run("run a.hfbc").prints("0\n");
}

#[test]
fn a_function_value_is_not_called_with_another_arity() {
    let caller = main(&[(MakeClosure, &[0, 1, 0, 0]), (CallClosure, &[0, 0, 1, 1]), (Trap, &[])]);
    let code: Code = &[(LoadInt, &[0]), (Exit, &[0, 0]), (Trap, &[])];
    let program = with(caller, &[Holds::Counted], Some(Holds::Counted), code);
    let project = Project::with(&[]);
    project.write("a.hfbc", save(&Program { lists: vec![0, 0], ..program }));
    project.run("run a.hfbc").exits(1).complains("error[ARTIFACT_INVALID]");
}

#[test]
fn a_recursion_of_huge_frames_meets_the_memory_limit() {
    let padding = vec![(Trap, &[][..]); 1000];
    let recursion = [(Enter, &[][..]), (Call, &[0, 0, 0, 8000])];
    let mut program = main(&[&recursion[..], &padding].concat());
    program.functions[0].values = 8000;
    let project = Project::with(&[]);
    project.write("a.hfbc", save(&program));
    project.run("run --max-memory-bytes 1000000 a.hfbc").exits(1).complains("memory limit");
}

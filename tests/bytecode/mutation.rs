//! Whatever the verifier accepts is harmless. `HOWLFRAME_MUTATIONS=100000` makes the run a long one.

use crate::support::Project;
use crate::{SECRET, confined, in_child, lower_text, run};
use fastrand::Rng;
use howlframe_bytecode::{Handler, Holds, Opcode, Program, compile, load, save, source};
use howlframe_hfir::Constant;
use howlframe_runtime::heap;
use std::{env, panic};

const DEFAULT_MUTATIONS: u64 = 3000;
const SUBJECTS: [&str; 3] = [
    include_str!("subjects/effects.howl"),
    include_str!("subjects/numbers.howl"),
    include_str!("subjects/values.howl"),
];

/// The magic, the version and the checksum.
const HEADER_BYTES: usize = 12;

#[test]
fn a_mutated_artifact_is_refused_or_runs_within_its_limits_and_grants() {
    let project = Project::with(&[("secret.txt", SECRET.1)]);
    let Some(child) = in_child(&project, run_mutants) else { return };
    assert!(!child.stdout.contains(SECRET.1) && !child.stderr.contains(SECRET.1));
    assert_eq!(project.list(""), ["secret.txt"]);
    assert_eq!(project.read("secret.txt"), SECRET.1.as_bytes());
}

fn run_mutants() {
    let count = env::var("HOWLFRAME_MUTATIONS").map_or(DEFAULT_MUTATIONS, |it| it.parse().unwrap());
    let forms = SUBJECTS.map(lower_text).map(|it| [howlframe_hfir::optimise(it.clone()), it]);
    let originals: Vec<_> = forms.as_flattened().iter().map(|it| compile(it).unwrap()).collect();
    for original in &originals {
        assert_eq!(run(original, confined(2000)), "ok");
    }
    let mut accepted = 0;
    for seed in 0..count {
        let mut random = Rng::with_seed(seed);
        let artifact = mutant(random.choice(&originals).unwrap(), &mut random);
        let trial = panic::catch_unwind(|| {
            let Ok(program) = load(&artifact) else { return false };
            let listing = program.to_string();
            let end = run(&program, confined(2000));
            assert!(!end.contains(SECRET.1), "{listing}");
            heap::collect();
            assert_eq!(heap::live_bytes(), 0, "{listing}");
            true
        });
        accepted += u64::from(trial.unwrap_or_else(|_| panic!("with the seed {seed}")));
    }
    let is_mixed = (count / 10..count - count / 10).contains(&accepted);
    assert!(is_mixed, "{accepted} of {count} mutants ran");
}

fn mutant(original: &Program, random: &mut Rng) -> Vec<u8> {
    let mut program = original.clone();
    if random.u8(..4) > 0 {
        (0..random.u8(1..=3)).for_each(|_| mutate(&mut program, random));
        return save(&program);
    }
    let mut bytes = save(&program);
    let position = random.usize(HEADER_BYTES..bytes.len());
    match random.u8(..8) {
        0 => bytes.truncate(position),
        1 => bytes.insert(position, random.u8(..)),
        2 => _ = bytes.remove(position),
        3 => bytes[position] = random.u8(..),
        _ => bytes[position] ^= 1 << random.u8(..8),
    }
    let checksum = crc32fast::hash(&bytes[HEADER_BYTES..]).to_le_bytes();
    bytes[HEADER_BYTES - checksum.len()..HEADER_BYTES].copy_from_slice(&checksum);
    bytes
}

/// Most of these keep the encoding plausible, so that the later rules and the VM are reached.
fn mutate(program: &mut Program, random: &mut Rng) {
    let [here, there] = [(); 2].map(|()| random.usize(..program.code.len()));
    let function = random.usize(..program.functions.len());
    let holds = [Holds::Bool, Holds::Int, Holds::Float, Holds::Uncounted, Holds::Counted];
    let (instruction, holds) = (&mut program.code[here], random.choice(holds).unwrap());
    match random.u8(..16) {
        0..4 => {
            let fields = instruction.opcode.fields();
            let alike: Vec<_> = Opcode::ALL.iter().filter(|it| it.fields() == fields).collect();
            instruction.opcode = *random.choice(alike).unwrap();
        }
        4 => instruction.opcode = *random.choice(Opcode::ALL).unwrap(),
        5..9 => nudge(&mut instruction.fields[random.usize(..4)], random),
        9 => program.code.swap(here, there),
        10 => program.code[here] = program.code[there],
        11 => random.choice(&mut program.lists).into_iter().for_each(|it| nudge(it, random)),
        12 => {
            let (code, target) = (here as u32..here as u32 + random.u32(..9), here as u32);
            let target = target.wrapping_add_signed(random.i32(-9..9));
            program.handlers = vec![Handler { code, target }];
        }
        13 => match &mut program.functions[function] {
            it if random.bool() => it.result = Some(holds),
            it if random.bool() => nudge(&mut it.values, random),
            it => random.choice(&mut it.parameters).into_iter().for_each(|it| *it = holds),
        },
        14 => program.uncounted.push(here as u32),
        _ => {
            let odd = [Constant::Nil, Constant::Int(i64::MIN), Constant::Float(f64::MAX)];
            let odd = odd.into_iter().chain([Constant::Float(f64::NAN), Constant::Int(i64::MAX)]);
            let odd = random.choice(odd.collect::<Vec<_>>()).unwrap();
            random.choice(&mut program.constants).into_iter().for_each(|it| *it = odd.clone());
        }
    }
}

fn nudge(field: &mut u32, random: &mut Rng) {
    *field = match random.u8(..6) {
        0 => random.u32(..),
        1 => *field ^ source::MOVE,
        2 => source::CONSTANT | random.u32(..8),
        3 => random.u32(..8),
        _ => field.wrapping_add_signed(random.i32(-3..=3)),
    }
}

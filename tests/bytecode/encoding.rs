//! The first stage. Each test has a program that passes, and forgeries that differ from it a little.

use crate::assembly::{Code, FRAME, TEXT, main, with};
use howlframe_bytecode::Opcode::{self, *};
use howlframe_bytecode::source::MOVE;
use howlframe_bytecode::{ArtifactError, Field, Handler, Holds, Program, Shape, load, save};
use howlframe_hfir::Constant;

#[track_caller]
fn accepts(program: Program) {
    load(&save(&program)).unwrap();
}

#[track_caller]
fn rejects(rule: &str, program: Program) {
    let outcome = load(&save(&program));
    let broken = matches!(&outcome, Err(ArtifactError::Malformed(why)) if why.contains(rule));
    assert!(broken, "expected `{rule}`, got {:?}", outcome.map(drop));
}

fn edited(mut program: Program, edit: impl FnOnce(&mut Program)) -> Program {
    edit(&mut program);
    program
}

fn listing(lists: &[u32], program: Program) -> Program {
    Program { lists: lists.to_vec(), ..program }
}

fn guarded(code: std::ops::Range<u32>, target: u32, program: Program) -> Program {
    Program { handlers: vec![Handler { code, target }], ..program }
}

#[test]
fn a_jump_into_nowhere() {
    let jump =
        |target| with(main(&[(Jump, &[target]), (Return, &[])]), &[], None, &[(Return, &[])]);
    accepts(jump(1));
    rejects("a jump leaves its function", jump(2));
    rejects("a jump leaves its function", jump(u32::MAX));
    rejects("a handler is out of place", guarded(0..1, 2, jump(1)));
    rejects("a function runs past its end", main(&[(Spend, &[])]));
}

#[test]
fn a_truncated_table() {
    let code: Code = &[(Print, &[0, 0, 1]), (WriteGlobal, &[0, TEXT]), (Return, &[])];
    let whole = listing(&[TEXT], with(main(&[(Call, &[0, 1]), (Return, &[])]), &[], None, code));
    let whole = Program { globals: 1, ..whole };
    accepts(whole.clone());
    let without = |edit: fn(&mut Program)| edited(whole.clone(), edit);
    rejects("a function's code is out of place", without(|it| _ = it.code.pop()));
    rejects("some code belongs to no function", without(|it| _ = it.functions.pop()));
    rejects("the source map does not fit", without(|it| _ = it.sites.pop()));
    rejects("the source map does not fit", without(|it| it.sites[0] = Some(0)));
    rejects("a list is out of place", without(|it| it.lists.clear()));
    rejects("a list belongs to no instruction", without(|it| it.lists.push(TEXT)));
    rejects("a constant is unknown", without(|it| it.constants.clear()));
    rejects("a global is unknown", without(|it| it.globals = 0));
    rejects("a function is unknown", without(|it| it.code[0].fields[1] = 2));
    rejects("there is no main function", without(|it| it.main = 2));
    rejects("an uncounted result", without(|it| it.uncounted.push(5)));
    rejects("a struct is unknown", main(&[(IsRecord, &[0, TEXT, 0]), (Return, &[])]));
}

#[test]
fn a_register_outside_the_frame_or_a_frame_beyond_reason() {
    let write = |register| main(&[(LoadInt, &[register]), (Return, &[])]);
    accepts(write(FRAME - 1));
    rejects("a register is unknown", write(FRAME));
    rejects("impossible size", edited(write(0), |it| it.functions[0].values = 1 << 20));
    rejects("impossible size", with(write(0), &[Holds::Int; 9], None, &[(Return, &[])]));
    rejects("too many globals", Program { globals: u32::MAX, ..write(0) });
    let call =
        |base| with(main(&[(Call, &[0, 1, base]), (Return, &[])]), &[], None, &[(Return, &[])]);
    accepts(call(FRAME));
    rejects("a call starts outside its frame", call(FRAME + 1));
}

#[test]
fn a_wrong_register_type() {
    let (loads, uses) = ([LoadBool, LoadInt, LoadFloat], [Not, IntNegate, FloatNegate]);
    for (load, usage) in (0..3).flat_map(|load| (0..3).map(move |usage| (load, usage))) {
        let program = main(&[
            (loads[load], &[0]),
            (CopyScalar, &[1, 0]),
            (uses[usage], &[2, 1]),
            (Return, &[]),
        ]);
        if load == usage { accepts(program) } else { rejects("has the wrong type", program) }
    }
    rejects("may hold nothing", main(&[(IntNegate, &[0, 0]), (Return, &[])]));
}

#[test]
fn a_type_that_depends_on_the_path() {
    let branch = |other: Opcode, register| {
        let start: Code = &[(LoadBool, &[0]), (LoadFloat, &[1]), (JumpIf, &[4, 0])];
        main(
            &[start, &[(other, &[register]), (FloatNegate, &[1, register]), (Return, &[])]]
                .concat(),
        )
    };
    accepts(branch(LoadFloat, 1));
    rejects("may hold nothing", branch(LoadInt, 1));
    rejects("may hold nothing", branch(LoadFloat, 2));

    let turn = |other: Opcode| {
        main(&[
            (LoadFloat, &[0]),
            (Spend, &[]),
            (FloatNegate, &[1, 0]),
            (other, &[0]),
            (Jump, &[1]),
        ])
    };
    accepts(turn(LoadFloat));
    rejects("may hold nothing", turn(LoadInt));

    let handler = |other: Opcode| {
        let code: Code =
            &[(LoadFloat, &[0]), (other, &[0]), (Trap, &[]), (FloatNegate, &[0, 0]), (Return, &[])];
        guarded(1..3, 3, main(code))
    };
    accepts(handler(LoadFloat));
    rejects("has the wrong type", handler(LoadInt));
}

#[test]
fn a_float_that_is_not_finite() {
    for (value, is_finite) in [(f64::MAX, true), (f64::INFINITY, false), (f64::NAN, false)] {
        let bits = value.to_bits();
        let load = main(&[(LoadFloat, &[0, bits as u32, (bits >> 32) as u32]), (Return, &[])]);
        let pooled = Program { constants: vec![Constant::Float(value)], ..main(&[(Return, &[])]) };
        for program in [load, pooled] {
            if is_finite { accepts(program) } else { rejects("a float is not finite", program) }
        }
    }
}

#[test]
fn unbalanced_ownership() {
    let holding =
        |rest: Code| main(&[&[(Assign, &[0, TEXT][..])], rest, &[(Return, &[])]].concat());
    accepts(holding(&[(Release, &[0])]));
    accepts(holding(&[(Assign, &[1, MOVE]), (Release, &[1])]));
    rejects("never released", holding(&[]));
    rejects("never released", holding(&[(Assign, &[1, 0]), (Release, &[1])]));
    rejects("never released", holding(&[(LoadBool, &[0]), (JumpIf, &[4, 0]), (Release, &[0])]));
    let failing = |handler| guarded(1..2, handler, holding(&[(Trap, &[]), (Release, &[0])]));
    accepts(failing(2));
    rejects("never released", failing(3));
    rejects("may hold nothing", holding(&[(Release, &[0]), (IsNil, &[0, 0])]));
    rejects("may hold nothing", holding(&[(Assign, &[1, MOVE]), (Assign, &[1, MOVE])]));
    rejects("moved that cannot be", holding(&[(IsNil, &[0, MOVE])]));
}

#[test]
fn a_wrong_call_signature() {
    let call = |before: Code, after: Code, gives| {
        let caller = main(&[before, &[(Call, &[0, 1, 4, 4])], after, &[(Return, &[])]].concat());
        with(
            caller,
            &[Holds::Float, Holds::Counted],
            gives,
            &[(Release, &[0]), (ReturnScalar, &[0])],
        )
    };
    let (float, text): ((_, &[u32]), (_, &[u32])) = ((LoadFloat, &[4]), (Assign, &[4, TEXT]));
    let gives = Some(Holds::Float);
    accepts(call(&[float, text], &[(FloatNegate, &[0, 0])], gives));
    rejects("does not fit its function's signature", call(&[(LoadInt, &[4]), text], &[], gives));
    rejects("does not fit its function's signature", call(&[float], &[], gives));
    rejects("that it does not take", call(&[float, text, (Assign, &[5, TEXT])], &[], gives));
    rejects("has the wrong type", call(&[float, text], &[(IntNegate, &[0, 0])], gives));
    rejects("may hold nothing", call(&[float, text], &[(FloatNegate, &[0, 4])], gives));
    rejects("returns the wrong type", call(&[float, text], &[], Some(Holds::Int)));
    rejects("returns the wrong type", call(&[float, text], &[], None));
}

#[test]
fn a_wrong_count_of_captures_fields_or_operands() {
    let make = |opcode, fields: &[u32], count| {
        listing(&vec![TEXT; count], main(&[(opcode, fields), (Release, &[0]), (Return, &[])]))
    };
    let closure = |count: u32, gives| {
        let maker = make(MakeClosure, &[0, 1, 0, count], count as usize);
        with(maker, &[Holds::Counted, Holds::Int], gives, &[(Trap, &[])])
    };
    accepts(closure(1, Some(Holds::Counted)));
    rejects("wrong number of captures", closure(0, Some(Holds::Counted)));
    rejects("wrong number of captures", closure(3, Some(Holds::Counted)));
    rejects("gives no value", closure(1, Some(Holds::Int)));

    let shapes = vec![Shape { name: "Box".into(), fields: vec!["item".into()] }];
    let record = |count: u32| Program {
        shapes: shapes.clone(),
        ..make(NewRecord, &[0, 0, 0, count], count as _)
    };
    accepts(record(1));
    rejects("wrong number of fields", record(2));
    accepts(make(Exec, &[0, 0, 1], 1));
    rejects("wrong number of operands", make(Exec, &[0, 0, 0], 0));
}

#[test]
fn a_cycle_with_no_step() {
    accepts(main(&[(Spend, &[]), (Jump, &[0])]));
    rejects("a loop spends no step", main(&[(Spend, &[]), (Jump, &[1])]));
    let bypass: Code = &[(LoadBool, &[0]), (JumpIf, &[3, 0]), (Spend, &[]), (Jump, &[0])];
    rejects("a loop spends no step", main(bypass));

    let retry = |target| guarded(1..2, target, main(&[(Spend, &[]), (Trap, &[])]));
    accepts(retry(0));
    rejects("a loop spends no step", retry(1));

    let fused = |target| {
        main(&[(LoadInt, &[0]), (Spend, &[]), (LoopIfLess, &[target, 0, 0]), (Return, &[])])
    };
    accepts(fused(1));
    rejects("a loop leads to no step", fused(3));
}

#[test]
fn a_recursion_with_no_depth_check_or_no_step() {
    let direct = |first: Opcode| main(&[(first, &[]), (Call, &[0, 0]), (Return, &[])]);
    let through_a_value = |first: Opcode| {
        let code: Code = &[
            (first, &[]),
            (MakeClosure, &[0, 1, 0, 0]),
            (CallClosure, &[0, 0, 1, 1]),
            (ReturnValue, &[MOVE]),
        ];
        listing(&[0, 0], with(main(&[(Return, &[])]), &[], Some(Holds::Counted), code))
    };
    for recursion in [&direct as &dyn Fn(Opcode) -> Program, &through_a_value] {
        accepts(recursion(Enter));
        rejects("a recursion has no depth check", recursion(Spend));
        rejects("a recursion spends no step", recursion(CheckDepth));
    }
}

#[test]
fn a_task_that_starts_itself_with_no_step() {
    let task = |first: Opcode| {
        let code: Code = &[
            (first, &[]),
            (MakeClosure, &[0, 1]),
            (Spawn, &[0, MOVE, TEXT]),
            (ReturnValue, &[TEXT]),
        ];
        with(main(&[(Return, &[])]), &[], Some(Holds::Counted), code)
    };
    accepts(task(Spend));
    rejects("a recursion spends no step", task(CheckDepth));
}

#[test]
fn calls_that_multiply_without_a_step() {
    let doubling = |first: Opcode| {
        let chain = (2..60).fold(main(&[(Call, &[0, 1]), (Return, &[])]), |program, next| {
            let call: (_, &[u32]) = (Call, &[0, next]);
            with(program, &[], None, &[(first, &[]), call, call, (Return, &[])])
        });
        with(chain, &[], None, &[(Return, &[])])
    };
    accepts(doubling(Spend));
    rejects("too much is done between two steps", doubling(CheckDepth));
}

#[test]
fn code_that_would_take_quadratic_time_to_verify() {
    // Each round of the loop carries the news that register 0 is owed a release one register on.
    let ripple = |length: u32| {
        let fill: Vec<_> = (0..=length).map(|register| [register, 0]).collect();
        let shift: Vec<_> = (0..length).rev().map(|register| [register + 1, register]).collect();
        let head = [fill.len() as u32 + 1];
        let mut code: Vec<(_, &[u32])> = vec![(LoadInt, &[0])];
        code.extend(fill.iter().map(|fields| (BoxInt, &fields[..])));
        code.push((Spend, &[]));
        code.extend(shift.iter().map(|fields| (Assign, &fields[..])));
        code.extend([(Assign, &[0, TEXT][..]), (Jump, &head)]);
        edited(main(&code), |it| it.functions[0].values = length + 1)
    };
    accepts(ripple(100));
    rejects("too tangled", ripple(3000));
}

#[test]
fn every_declaration_is_one_that_the_verifier_can_read() {
    for opcode in Opcode::ALL {
        let fields = opcode.fields();
        let count = |kind| fields.iter().filter(|&&each| each == kind).count();
        let wide = [Field::IntBits, Field::FloatBits, Field::List].map(count).iter().sum::<usize>();
        assert!(wide <= 1 && count(Field::Rest) == wide, "{opcode:?}");
        assert!(count(Field::List) + count(Field::Callee) <= 1, "{opcode:?}");
        assert_eq!(count(Field::ScalarBase), count(Field::ValueBase), "{opcode:?}");
        let results = fields.iter().filter(|kind| kind.is_result()).count();
        let targets = fields.iter().filter(|kind| kind.is_target()).count();
        assert!(results <= 1 && targets <= 1, "{opcode:?}");
    }
}

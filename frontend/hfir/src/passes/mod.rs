//! The passes that change a program. None changes which effects happen, their order, or where a
//! limit strikes.

pub(crate) mod casts;
mod characters;
mod flow;
mod heap;
mod infer;
mod inline;
mod interval;
mod merge;
pub(crate) mod meter;
mod narrow;
mod numbers;
mod ranges;
mod refine;
mod repeats;
mod simplify;
mod specialise;
mod steps;
mod transfer;

use crate::{Program, Verified, verify};

/// Readies a freshly built graph for [`verify`]: drops what is dead, and boxes each scalar that
/// stands for a wider type.
pub fn complete(mut program: Program) -> Program {
    program.functions.values_mut().for_each(simplify::simplify);
    casts::insert_casts(&mut program);
    program
}

/// Infers types over the whole program, and specialises, inlines and simplifies by them.
pub fn optimise(program: Verified) -> Verified {
    let mut source = program.into_program();
    source.functions.values_mut().for_each(narrow::narrow);
    let mut program = specialise::specialise(&source, &infer::infer(&source));
    drop(source);
    merge::merge_twins(&mut program);
    program.functions.values_mut().for_each(simplify::simplify);
    inline::inline_library(&mut program);
    program.functions.values_mut().for_each(numbers::split_numbers);
    program.functions.values_mut().for_each(characters::compare_code_points);
    program.functions.values_mut().for_each(repeats::reuse_results);
    ranges::bound_ints(&mut program);
    merge::remove_unused_functions(&mut program);
    casts::reuse_boxes(&mut program);
    casts::insert_casts(&mut program);
    verified(program, "optimising")
}

fn verified(program: Program, pass: &str) -> Verified {
    verify(program).unwrap_or_else(|invalid| panic!("{pass} broke the program: {invalid}"))
}

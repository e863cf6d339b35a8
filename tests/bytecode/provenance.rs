//! The second and third stages, on what the compiler made and a test then tampered with.

use howlframe_bytecode::verifier::{Rejection, agreement, layout};
use howlframe_bytecode::{Draft, Instruction, Opcode, Origin, Provenance, draft, source};
use howlframe_hfir::{Function, FunctionId, Program, ValueId};

/// Unoptimised, the first edge of `pick`'s branch releases two values and the second one. The loop
/// of `swap` exchanges two registers, and `word` is live across a call.
const SOURCE: &str = r#"(cli_app
  (defun pick (flag a b c) (if flag (print a) (print b c)))
  (defun swap (a b) (while a (let (old a)) (set a b) (set b old)) b)
  (defun keep (word) (pick true 1 2 3) word)
  (print (keep "x") (swap false 1)))"#;

const EVENTS: &str = "the ownership events are not those of the source";
const UNCLAIMED: &str = "some code is claimed by no span, or by two";

/// One function of a draft, open to tampering.
struct Forgery<'a> {
    draft: &'a mut Draft,
    source: &'a Function,
    id: FunctionId,
}

type Stage = fn(&Program, &Draft) -> Result<(), Rejection>;

#[track_caller]
fn rejects(stage: Stage, rule: &str, function: &str, forge: impl FnOnce(&mut Forgery)) {
    let program = crate::lower_text(SOURCE);
    let mut draft = draft(&program);
    assert_eq!(stage(&program, &draft), Ok(()));
    let (id, source) = program.functions.iter().find(|(_, it)| *it.name == *function).unwrap();
    forge(&mut Forgery { draft: &mut draft, source, id });
    assert_eq!(stage(&program, &draft).map_err(|it| it.rule), Err(rule));
}

impl Forgery<'_> {
    fn record(&mut self) -> &mut Provenance {
        &mut self.draft.functions[self.id]
    }

    /// The positions of the instructions with that opcode, in the spans that `chosen` picks.
    fn find(&self, opcode: Opcode, chosen: impl Fn(Origin) -> bool) -> Vec<usize> {
        let spans = self.draft.functions[self.id].spans.iter().filter(|span| chosen(span.origin));
        let positions = spans.flat_map(|span| span.code.clone()).map(|it| it as usize);
        positions.filter(|&it| self.draft.program.code[it].opcode == opcode).collect()
    }

    fn releases(&self, edge: usize) -> Vec<usize> {
        self.find(Opcode::Release, |origin| matches!(origin, Origin::Edge(_, it) if it == edge))
    }

    fn first(&mut self, opcode: Opcode) -> &mut Instruction {
        let position = self.find(opcode, |_| true)[0];
        &mut self.draft.program.code[position]
    }

    fn code(&mut self) -> &mut [Instruction] {
        &mut self.draft.program.code
    }

    fn parameter(&self, index: usize) -> ValueId {
        self.source.parameters()[index]
    }
}

#[test]
fn an_event_dropped() {
    rejects(agreement, EVENTS, "pick", |it| it.first(Opcode::Release).opcode = Opcode::Spend);
}

#[test]
fn an_event_doubled() {
    rejects(agreement, EVENTS, "pick", |it| *it.first(Opcode::Spend) = *it.first(Opcode::Release));
}

#[test]
fn events_reordered() {
    rejects(agreement, EVENTS, "pick", |it| {
        let releases = it.releases(0);
        it.code().swap(releases[0], releases[1]);
    });
}

#[test]
fn an_event_moved_to_another_edge() {
    rejects(agreement, EVENTS, "pick", |it| {
        let (first, second) = (it.releases(0)[1], it.releases(1)[0]);
        it.code().swap(first, second);
    });
}

#[test]
fn an_event_given_another_operand() {
    rejects(agreement, EVENTS, "pick", |it| it.first(Opcode::Release).fields[0] += 1);
}

#[test]
fn a_move_made_a_retain() {
    rejects(agreement, EVENTS, "pick", |it| {
        let list = it.first(Opcode::Print).fields[1];
        it.draft.program.lists[list as usize] &= !source::MOVE;
    });
}

#[test]
fn a_truncated_table() {
    rejects(agreement, UNCLAIMED, "pick", |it| _ = it.record().spans.pop());
    for stage in [agreement, layout] {
        rejects(stage, "a function has no provenance", "pick", |it| it.draft.functions.clear());
    }
}

#[test]
fn a_range_that_no_one_claims_or_that_two_do() {
    rejects(agreement, UNCLAIMED, "pick", |it| it.record().spans[1].code.start += 1);
    rejects(agreement, UNCLAIMED, "pick", |it| it.record().spans[1].code.end += 1);
}

#[test]
fn a_block_or_an_edge_without_a_span() {
    rejects(agreement, "a block has no span", "pick", |it| {
        it.record().spans.last_mut().unwrap().origin = Origin::Block(Function::ENTRY);
    });
    rejects(agreement, "a span belongs to no block", "pick", |it| {
        it.record().spans[0].origin = Origin::Edge(Function::ENTRY, 0);
    });
    rejects(agreement, "an edge has no span, or two", "pick", |it| {
        let spans = &mut it.record().spans;
        spans[3].origin = spans[2].origin;
    });
}

#[test]
fn an_edge_that_leads_elsewhere() {
    let rule = "an edge does not lead to its block";
    rejects(agreement, rule, "pick", |it| it.first(Opcode::Jump).fields[0] -= 1);
    rejects(agreement, rule, "pick", |it| it.first(Opcode::JumpUnless).fields[0] += 1);
}

#[test]
fn two_live_values_in_one_register() {
    rejects(layout, "two live values share a register", "keep", |it| {
        let calls = it.source.instructions().filter(|call| !it.source.ty(call.result).is_void());
        let (result, word) = (calls.last().unwrap().result, it.parameter(0));
        it.record().homes[result] = it.record().homes[word];
    });
}

#[test]
fn a_value_without_a_fitting_home() {
    let condition = |it: &Forgery| it.source.blocks[Function::ENTRY].terminator.operand().unwrap();
    rejects(layout, "a value has a register that cannot hold it", "pick", |it| {
        let (condition, flag) = (condition(it), it.parameter(0));
        it.record().homes[condition] = it.record().homes[flag];
    });
    rejects(layout, "a value has no register", "swap", |it| {
        let header = it.source.blocks.values().nth(1).unwrap();
        it.record().homes[header.parameters[0]] = None;
    });
    rejects(layout, "a parameter is out of place", "pick", |it| {
        let [first, second] = [0, 1].map(|index| it.parameter(index));
        it.record().homes[first] = it.record().homes[second];
    });
}

#[test]
fn a_live_value_among_the_arguments_of_a_call() {
    rejects(layout, "a call overwrites a live value", "keep", |it| it.record().scratch[1] = 0..0);
}

#[test]
fn an_argument_that_an_edge_overwrites_before_it_is_read() {
    rejects(layout, "an argument does not reach its parameter", "swap", |it| {
        let moves = it.find(Opcode::Assign, |origin| matches!(origin, Origin::Edge(..)));
        it.code().swap(moves[0], moves[1]);
    });
}

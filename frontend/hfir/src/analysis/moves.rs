//! Turns the simultaneous assignments of an edge into a sequence.

use foldhash::HashMap;
use std::hash::Hash;

/// Orders `(to, from)` pairs, whose destinations differ, so that none reads what an earlier one
/// wrote. A cycle is broken through `spare(location)`, a free location that can hold that one's value.
pub fn sequence_moves<L: Copy + Eq + Hash>(
    moves: &[(L, L)],
    mut spare: impl FnMut(L) -> L,
) -> Vec<(L, L)> {
    let moves = moves.iter().copied().filter(|(to, from)| to != from);
    let mut sources: HashMap<L, L> = moves.clone().collect();
    let mut readers = HashMap::<L, u32>::default();
    moves.clone().for_each(|(_, from)| *readers.entry(from).or_default() += 1);

    let mut sequence = Vec::new();
    for (mut to, _) in moves.clone() {
        while readers.get(&to).is_none_or(|&count| count == 0)
            && let Some(from) = sources.remove(&to)
        {
            sequence.push((to, from));
            readers.entry(from).and_modify(|count| *count -= 1);
            to = from;
        }
    }
    // What is left are cycles.
    for (start, _) in moves {
        if sources.contains_key(&start) {
            let (saved, mut to) = (spare(start), start);
            sequence.push((saved, start));
            while let Some(from) = sources.remove(&to) {
                sequence.push((to, if from == start { saved } else { from }));
                to = from;
            }
        }
    }
    sequence
}

#[cfg(test)]
mod tests {
    use super::sequence_moves;

    #[test]
    fn every_assignment_among_four_locations_comes_out_right() {
        for choice in 0..4usize.pow(4) {
            let moves: Vec<_> = (0..4).map(|to| (to, choice >> (2 * to) & 3)).collect();
            let mut held = [0, 1, 2, 3, 4];
            for (to, from) in sequence_moves(&moves, |_| 4) {
                held[to] = held[from];
            }
            assert!(moves.iter().all(|&(to, from)| held[to] == from), "{moves:?} left {held:?}");
        }
    }
}

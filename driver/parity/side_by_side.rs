//! What the hosts of a failed case wrote, line beside line, around the first difference.

use super::case::Case;
use super::observe::Observation;
use super::{judge, visible};
use howlframe_templates::report::{Cell, Column, Comparison, Line};

const LINES_BEFORE: usize = 10;
const MAX_LINES: usize = 100;
const MAX_LINE_BYTES: usize = 500;

/// One comparison for each stream that is not empty everywhere.
pub fn outputs(case: &Case, runs: &[Observation]) -> Vec<Comparison> {
    let Some(reference) = judge::reference(case, runs).or(runs.first()) else { return Vec::new() };
    let compare = |title, expected: &Option<String>, of: fn(&Observation) -> &[u8]| {
        let stream = Stream {
            expected: expected.as_deref().map(str::as_bytes),
            trimmed: case.expected.trimmed,
            reference: of(reference),
            texts: runs.iter().map(of).collect(),
        };
        let column = |name: String, note| Column { name, note };
        let expected = expected.iter().map(|_| column("expected".to_owned(), String::new()));
        let hosts = runs.iter().map(|run| column(run.host.to_string(), judge::fate(run)));
        stream.compare(title, expected.chain(hosts).collect())
    };
    let stdout = compare("stdout", &case.expected.stdout, |run| &run.stdout);
    let stderr = compare("stderr", &case.expected.stderr, |run| &run.stderr);
    [stdout, stderr].into_iter().filter(|comparison| !comparison.lines.is_empty()).collect()
}

struct Stream<'a> {
    expected: Option<&'a [u8]>,
    /// White space around a line does not count against `expected`.
    trimmed: bool,
    reference: &'a [u8],
    /// One for each host.
    texts: Vec<&'a [u8]>,
}

/// A line with its end, which is empty if the text has ended; and whether it is wrong.
type Judged<'a> = (&'a [u8], bool);

impl<'a> Stream<'a> {
    fn compare(&self, title: &'static str, columns: Vec<Column>) -> Comparison {
        let first_wrong = self.rows().position(|row| row.iter().any(|&(_, is_wrong)| is_wrong));
        let lines_before = first_wrong.unwrap_or(0).saturating_sub(LINES_BEFORE);
        let mut rows = self.rows().zip(1..).skip(lines_before);
        let line = |(row, number): (Vec<Judged>, _)| Line {
            number,
            cells: row.into_iter().map(cell).collect(),
        };
        let mut lines: Vec<_> = rows.by_ref().take(MAX_LINES).map(line).collect();
        if self.trimmed && self.expected.is_some() {
            lines.iter_mut().for_each(|line| line.cells[0].lacks_newline = false);
        }
        Comparison { title, columns, lines_before, lines, lines_after: rows.count() }
    }

    /// The lines of each number: the expected one, if the case states any, and then each host's.
    fn rows(&self) -> impl Iterator<Item = Vec<Judged<'a>>> {
        let (mut expected, mut reference) = (self.expected, self.reference);
        let mut texts = self.texts.clone();
        std::iter::from_fn(move || {
            let (wanted, usual) = (expected.as_mut().map(take_line), take_line(&mut reference));
            let misses = |line: &[u8], wanted: &[u8]| {
                if self.trimmed { line.trim_ascii() != wanted.trim_ascii() } else { line != wanted }
            };
            let is_wrong = |line| line != usual || wanted.is_some_and(|it| misses(line, it));
            let hosts = texts.iter_mut().map(take_line).map(|line| (line, is_wrong(line)));
            let row: Vec<_> = wanted.map(|line| (line, false)).into_iter().chain(hosts).collect();
            row.iter().any(|(line, _)| !line.is_empty()).then_some(row)
        })
    }
}

fn take_line<'a>(text: &mut &'a [u8]) -> &'a [u8] {
    let length = text.iter().position(|&byte| byte == b'\n').map_or(text.len(), |end| end + 1);
    let line;
    (line, *text) = text.split_at(length);
    line
}

fn cell((line, is_wrong): Judged) -> Cell {
    let text = line.strip_suffix(b"\n").unwrap_or(line);
    // Cutting within a character would make valid text look invalid.
    let is_boundary = |&at: &usize| text.get(at).is_none_or(|byte| byte & 0xc0 != 0x80);
    let cut = (MAX_LINE_BYTES - 3..=MAX_LINE_BYTES).rfind(is_boundary).unwrap_or(MAX_LINE_BYTES);
    let (shown, rest) = text.split_at(cut.min(text.len()));
    Cell {
        pieces: visible::pieces(shown),
        is_wrong,
        has_ended: line.is_empty(),
        more_bytes: rest.len(),
        lacks_newline: !text.is_empty() && text.len() == line.len(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_output_is_cut_around_its_first_difference() {
        let usual = "same\n".repeat(1000);
        let odd = format!("{}x{}\n{}", &usual[..2500], "é".repeat(1000), &usual[2505..]);
        let (reference, texts) = (usual.as_bytes(), vec![usual.as_bytes(), odd.as_bytes()]);
        let stream = Stream { expected: None, trimmed: false, reference, texts };
        let shown = stream.compare("stdout", Vec::new());
        assert_eq!((shown.lines_before, shown.lines.len(), shown.lines_after), (490, 100, 410));
        let Line { number, cells } = &shown.lines[LINES_BEFORE];
        assert_eq!((*number, cells[0].is_wrong, cells[1].is_wrong), (501, false, true));
        assert_eq!((cells[1].pieces.len(), cells[1].more_bytes), (1, 1502));
    }
}

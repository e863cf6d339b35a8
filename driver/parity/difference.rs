//! Saying where two texts first differ.

/// How much of a long line is shown on each side of the first differing byte.
const CONTEXT_BYTES: usize = 60;

/// Nothing if the texts are the same. Each comes with the name of its origin.
pub fn first_difference(what: &str, left: (&str, &[u8]), right: (&str, &[u8])) -> Option<String> {
    if left.1 == right.1 {
        return None;
    }
    let offset = left.1.iter().zip(right.1).take_while(|(left, right)| left == right).count();
    let shared = &left.1[..offset];
    let number = shared.iter().filter(|&&byte| byte == b'\n').count() + 1;
    let start = shared.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let width = left.0.len().max(right.0.len()) + 1;
    let [left, right] = [left, right].map(|(origin, text)| {
        format!("{:width$} {}", format!("{origin}:"), excerpt(&text[start..], offset - start))
    });
    Some(format!("{what} differs at line {number}\n  {left}\n  {right}"))
}

/// The first line of `text` around `offset`, quoted so that every byte can be seen.
fn excerpt(text: &[u8], offset: usize) -> String {
    let Some(line) = text.split_inclusive(|&byte| byte == b'\n').next() else {
        return "(nothing more)".to_owned();
    };
    let (from, to) = (offset.saturating_sub(CONTEXT_BYTES), line.len().min(offset + CONTEXT_BYTES));
    let chunks = line[from..to].utf8_chunks();
    let shown: String = chunks
        .map(|it| format!("{}{}", it.valid().escape_debug(), it.invalid().escape_ascii()))
        .collect();
    let cut = |is_cut| if is_cut { "..." } else { "" };
    format!("{}\"{shown}\"{}", cut(from > 0), cut(to < line.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn difference(left: &[u8], right: &[u8]) -> String {
        first_difference("stdout", ("vm", left), ("go", right)).unwrap()
    }

    #[test]
    fn the_first_differing_line_is_shown_with_every_byte() {
        assert_eq!(
            difference(b"a\nb\nc\n", b"a\nb\xff\nd\n"),
            "stdout differs at line 2\n  vm: \"b\\n\"\n  go: \"b\\xff\\n\""
        );
        assert!(difference(b"a\n", b"a\nb").ends_with("vm: (nothing more)\n  go: \"b\""));
    }

    #[test]
    fn a_long_line_is_cut_around_the_difference() {
        let [left, right] = ["a", "b"].map(|middle| format!("{0}{middle}{0}", "x".repeat(1000)));
        let text = difference(left.as_bytes(), right.as_bytes());
        assert!(text.len() < 400 && text.contains("xax") && text.contains("xbx"), "{text}");
    }
}

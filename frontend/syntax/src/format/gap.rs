//! What lies between two tokens: white space and comments.

#[derive(Clone, Copy)]
pub struct Gap<'a>(pub &'a str);

pub struct Comment<'a> {
    pub text: &'a str,
    /// The line ends between it and the token or comment before.
    pub lines_before: usize,
}

impl<'a> Gap<'a> {
    pub fn has_comment(self) -> bool {
        self.0.contains(';')
    }

    pub fn comments(self) -> impl Iterator<Item = Comment<'a>> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let (blank, from_comment) = rest.split_at(rest.find(';')?);
            let line;
            (line, rest) =
                from_comment.split_at(from_comment.find('\n').unwrap_or(from_comment.len()));
            // A case states its input and output in these, and there a space at the end counts.
            let is_exact = line.starts_with(";>") || line.starts_with(";!");
            let text = if is_exact { line } else { line.trim_end() };
            Some(Comment { text, lines_before: blank.matches('\n').count() })
        })
    }

    /// Whether a blank line follows the last comment, or with none the token before.
    pub fn ends_with_blank_line(self) -> bool {
        self.0.rsplit(';').next().is_some_and(|tail| tail.matches('\n').nth(1).is_some())
    }
}

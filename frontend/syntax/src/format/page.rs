//! The text written so far, and the place in its last line.

use super::gap::Gap;
use crate::MAX_FILE_BYTES;

const WIDTH: usize = 100;

/// Deeper forms are indented no further, or the text would grow with the square of their depth.
const MAX_INDENTATION: usize = 60;

#[derive(Default)]
pub struct Page {
    pub text: String,
    /// In code points, from 0.
    pub column: usize,
}

impl Page {
    /// The columns that are left on this line if `reserved` are kept for what follows.
    pub fn room(&self, reserved: usize) -> usize {
        WIDTH.saturating_sub(self.column + reserved)
    }

    /// Whether the text is already more than a source file may hold.
    pub fn is_full(&self) -> bool {
        self.text.len() > MAX_FILE_BYTES
    }

    pub fn write(&mut self, text: &str) {
        self.text.push_str(text);
        self.column = match text.rsplit_once('\n') {
            Some((_, last_line)) => last_line.chars().count(),
            None => self.column + text.chars().count(),
        };
    }

    /// Starts a line, unless the page is empty.
    pub fn start_line(&mut self, indentation: usize, after_blank_line: bool) {
        if !self.text.is_empty() && !self.is_full() {
            self.text.push_str(if after_blank_line { "\n\n" } else { "\n" });
            self.column = indentation.min(MAX_INDENTATION);
            self.text.extend(std::iter::repeat_n(' ', self.column));
        }
    }

    /// A comment that followed a token on its line still does; any other has a line of its own.
    /// Tells whether one had.
    pub fn write_comments(&mut self, gap: Gap, indentation: usize, allow_blank: bool) -> bool {
        let mut wrote_line = false;
        for comment in gap.comments() {
            if comment.lines_before == 0 && !self.text.is_empty() {
                self.write(" ");
            } else {
                let blank = comment.lines_before > 1 && (allow_blank || wrote_line);
                self.start_line(indentation, blank);
                wrote_line = true;
            }
            self.write(comment.text);
        }
        wrote_line
    }

    /// Writes the gap's comments and starts the line for what follows it. `allow_blank` says
    /// whether a blank line may come first.
    pub fn cross(&mut self, gap: Gap, indentation: usize, allow_blank: bool) {
        let wrote_line = self.write_comments(gap, indentation, allow_blank);
        self.start_line(indentation, (allow_blank || wrote_line) && gap.ends_with_blank_line());
    }
}

//! From tokens to the one root form of a file.

use crate::lexer::{Lexer, Token, TokenKind};
use crate::{Diagnostic, FileId, Node, NodeKind, SourceMap, Span};
use howlframe_operations::ErrorClass;

/// Parentheses that nest deeper are refused.
pub const MAX_PARENTHESIS_DEPTH: usize = 10_000;

/// Reads a file, and adds what is wrong with its text to `diagnostics`.
///
/// There is a tree as long as its shape is certain: a malformed atom stays in it as
/// [`NodeKind::Invalid`], so that later passes can report their errors too.
pub fn read(sources: &SourceMap, file: FileId, diagnostics: &mut Vec<Diagnostic>) -> Option<Node> {
    let mut lexer = Lexer::new(file, sources.text(file));
    let mut reader = Reader::default();
    let finished = lexer.all(|token| reader.take(token));
    diagnostics.append(&mut lexer.errors);
    if finished {
        reader.check_shape(sources, file);
    }
    let sound = finished && !reader.met_stray && reader.errors.is_empty();
    diagnostics.append(&mut reader.errors);
    reader.nodes.pop().filter(|_| sound)
}

/// How many `)` the file lacks.
pub fn unclosed_lists(sources: &SourceMap, file: FileId) -> usize {
    let mut reader = Reader::default();
    Lexer::new(file, sources.text(file)).all(|token| reader.take(token));
    reader.open.len()
}

#[derive(Default)]
struct Reader {
    /// The finished items of every open list, outermost first.
    nodes: Vec<Node>,
    open: Vec<OpenList>,
    /// Lists that hold a line indented no further than their own: they look closed but are not.
    suspects: Vec<Span>,
    /// The first `)` that closes nothing.
    surplus: Option<Span>,
    met_stray: bool,
    errors: Vec<Diagnostic>,
}

struct OpenList {
    span: Span,
    first_item: usize,
    indentation: usize,
    suspected: bool,
}

impl Reader {
    /// Tells whether reading can go on.
    fn take(&mut self, token: Token) -> bool {
        if token.starts_line && !matches!(token.kind, TokenKind::Close) {
            self.note_indentation(token.indentation);
        }
        let Token { kind, span, indentation, .. } = token;
        match kind {
            TokenKind::Open if self.open.len() == MAX_PARENTHESIS_DEPTH => {
                self.errors.push(Diagnostic::error(
                    ErrorClass::LimitExceeded,
                    format!("parentheses nest more than {MAX_PARENTHESIS_DEPTH} deep"),
                    span,
                    "move the inner part into a `defun`",
                ));
                return false;
            }
            TokenKind::Open => {
                let first_item = self.nodes.len();
                self.open.push(OpenList { span, first_item, indentation, suspected: false });
            }
            TokenKind::Close => match self.open.pop() {
                Some(list) => {
                    let kind = NodeKind::List(self.nodes.drain(list.first_item..).collect());
                    self.nodes.push(Node { kind, span: Span { end: span.end, ..list.span } });
                }
                None => _ = self.surplus.get_or_insert(span),
            },
            TokenKind::Atom(kind) => self.nodes.push(Node { kind, span }),
            TokenKind::Stray => self.met_stray = true,
            TokenKind::Abandoned => return false,
        }
        true
    }

    /// The root is never a suspect, since its forms are often not indented.
    fn note_indentation(&mut self, indentation: usize) {
        if let [_, .., list] = &mut self.open[..]
            && indentation <= list.indentation
            && !list.suspected
        {
            list.suspected = true;
            self.suspects.push(list.span);
        }
    }

    fn check_shape(&mut self, sources: &SourceMap, file: FileId) {
        let mut report = |message: &str, span: Span, hint: &str| {
            self.errors.push(Diagnostic::error(ErrorClass::ParseError, message, span, hint));
        };
        if let Some(span) = self.surplus {
            let hint = match &self.nodes[..] {
                [root, next, ..] if next.span < span => {
                    let end = Span { start: root.span.end, ..root.span };
                    let line = sources.position(end).line;
                    format!(
                        "the root form ends on line {line}: look for a `)` too many up to there"
                    )
                }
                _ => "remove it, or add the `(` that it belongs to".to_owned(),
            };
            report("this `)` closes nothing", span, &hint);
        } else if let Some(innermost) = self.open.last() {
            self.suspects.truncate(self.open.len());
            if self.suspects.is_empty() {
                self.suspects.push(innermost.span);
            }
            for &span in &self.suspects {
                report("this `(` is never closed", span, "add a `)` where its form ends");
            }
        } else if !self.met_stray {
            let hint = "put the whole program in one `(cli_app …)` or `(module …)`";
            match &self.nodes[..] {
                [] => report("the file holds no form", Span::new(file, 0..0), hint),
                [_] => {}
                [_, second, ..] => report("a file holds only one root form", second.span, hint),
            }
        }
    }
}

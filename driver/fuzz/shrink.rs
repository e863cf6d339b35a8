//! Cuts a program down for as long as it keeps its fault.

use crate::failure::Outcome;
use howlframe_hir::Loader;
use howlframe_syntax::{Node, SourceMap};
use std::collections::HashSet;
use std::ops::Range;

/// Each attempt may cost a `go build`.
const MAX_ATTEMPTS: usize = 500;

/// The smallest variant found for which `fails` holds, formatted if that keeps it so. Only variants
/// that the checker accepts are tried.
pub fn shrink(mut source: String, mut fails: impl FnMut(&str) -> Outcome<bool>) -> Outcome<String> {
    let (mut seen, mut attempts) = (HashSet::new(), 0);
    loop {
        let length = source.len();
        // An edit leaves the nodes before its own in their order, so a pass goes on from there.
        let (mut nodes, mut position) = (edits(&source), 0);
        while position < nodes.len() && attempts < MAX_ATTEMPTS {
            for (span, replacement) in std::mem::take(&mut nodes[position]) {
                let variant = [&source[..span.start], &replacement, &source[span.end..]].concat();
                if seen.insert(variant.clone()) && is_valid(&variant) {
                    attempts += 1;
                    if fails(&variant)? {
                        (nodes, source) = (edits(&variant), variant);
                        break;
                    }
                }
            }
            position += usize::from(nodes.get(position).is_none_or(Vec::is_empty));
        }
        if source.len() == length {
            break;
        }
    }
    let mut sources = SourceMap::default();
    let file = sources.add("", source.clone());
    match howlframe_syntax::format(&sources, file) {
        Ok(formatted) if fails(&formatted)? => Ok(formatted),
        _ => Ok(source),
    }
}

/// A part of the source, and a shorter text to put there.
type Edit = (Range<usize>, String);

/// The edits of each node below the root, level by level, so that large parts go first.
fn edits(source: &str) -> Vec<Vec<Edit>> {
    let mut sources = SourceMap::default();
    let file = sources.add("", source.to_owned());
    let root = howlframe_syntax::read(&sources, file, &mut Vec::new());
    let mut level: Vec<_> = root.iter().flat_map(operands).collect();
    let mut edits = Vec::new();
    while !level.is_empty() {
        edits.extend(level.iter().rev().map(|node| edits_of(node, source)));
        level = level.into_iter().flat_map(operands).collect();
    }
    edits
}

/// Drops the node, or puts in its place a constant or something from inside it.
fn edits_of(node: &Node, source: &str) -> Vec<Edit> {
    let range = |node: &Node| node.span.start as usize..node.span.end as usize;
    let mut texts = vec![""];
    if node.list().is_some() {
        let inside = operands(node).flat_map(|child| [child].into_iter().chain(operands(child)));
        texts.extend(inside.filter(|it| it.list().is_some()).map(|it| &source[range(it)]));
        texts.extend(operands(node).filter(|it| it.list().is_none()).map(|it| &source[range(it)]));
        texts.extend(["0", "true", "\"\""]);
    }
    texts.retain(|text| text.len() < range(node).len());
    // A variable that is no longer used can go too.
    texts.extend(node.name().map(|_| "0"));
    let mut edits: Vec<_> = texts.into_iter().map(|text| (range(node), text.to_owned())).collect();
    // The names and values of a `let` can only go in pairs.
    let pairs = node.list().unwrap_or_default().chunks_exact(2);
    let pairs =
        pairs.filter(|pair| pair[0].name().is_some() && node.list().is_some_and(|it| it.len() > 2));
    edits.extend(pairs.map(|pair| (range(&pair[0]).start..range(&pair[1]).end, String::new())));
    edits
}

/// The items of a list, without the name at its head.
fn operands(node: &Node) -> impl Iterator<Item = &Node> {
    let items = node.list().unwrap_or_default();
    items.iter().skip(usize::from(items.first().is_some_and(|head| head.list().is_none())))
}

fn is_valid(source: &str) -> bool {
    check(source, &mut SourceMap::default()).program.is_some()
}

pub fn check(source: &str, sources: &mut SourceMap) -> howlframe_hir::Checked {
    struct NoFiles;
    impl Loader for NoFiles {
        fn load(&self, _: &str) -> Result<Vec<u8>, String> {
            Err("a generated program uses no modules".into())
        }
    }
    howlframe_hir::check("fuzz.howl", source.as_bytes(), &NoFiles, sources)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_that_the_fault_does_not_need_goes() {
        let source = "(cli_app (defun f (x) x) (let (a 1 b (list 2 3)))
            (for i b (when (> i a) (print (f i) (bit_xor a (+ i 40))))) (print a b))";
        let shrunk = shrink(source.to_owned(), |text| Ok(text.contains("(bit_xor"))).unwrap();
        assert!(shrunk.starts_with("(cli_app\n  (bit_xor ") && shrunk.len() < 30, "{shrunk}");
    }
}

//! The Go and JavaScript runtimes of Howl, split into parts that a program can take.
//!
//! A part is one top-level declaration of `go/*.go` or `javascript/*.js`, with its comment. The
//! build script finds the parts and what each mentions, and refuses a file that cannot be split.

use std::collections::BTreeSet;

pub static GO: Runtime = include!(concat!(env!("OUT_DIR"), "/go.rs"));
pub static JAVASCRIPT: Runtime = include!(concat!(env!("OUT_DIR"), "/javascript.rs"));

pub struct Runtime {
    /// In the order in which they must be evaluated.
    parts: &'static [Part],
    /// Each name with the index of its part, sorted.
    names: &'static [(&'static str, usize)],
    packages: &'static [&'static str],
}

struct Part {
    source: &'static str,
    /// The parts that it mentions and, for a Go type, its methods.
    needs: &'static [usize],
    imports: &'static [&'static str],
}

/// The share of a runtime that one program carries.
#[derive(Debug)]
pub struct Bundle {
    /// The declarations, a blank line between them and a newline at the end.
    pub source: String,
    /// The paths of the Go packages that they use, sorted.
    pub imports: Vec<&'static str>,
}

impl Runtime {
    /// The parts that `roots` reach. A root that the runtime does not define reaches nothing.
    pub fn bundle<'a>(&self, roots: impl IntoIterator<Item = &'a str>) -> Bundle {
        let mut pending: Vec<usize> =
            roots.into_iter().filter_map(|name| self.find(name)).collect();
        let mut reached = BTreeSet::new();
        while let Some(index) = pending.pop() {
            if reached.insert(index) {
                pending.extend(self.parts[index].needs);
            }
        }
        let parts = || reached.iter().map(|&index| &self.parts[index]);
        let sources: Vec<String> = parts().map(|part| format!("{}\n", part.source)).collect();
        let imports: BTreeSet<&str> = parts().flat_map(|part| part.imports).copied().collect();
        Bundle { source: sources.join("\n"), imports: imports.into_iter().collect() }
    }

    pub const fn defines(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// The name of every Go package that some part uses, which a program's own names must avoid.
    pub fn packages(&self) -> &[&str] {
        self.packages
    }

    /// A binary search by hand, because the standard one cannot run in a constant.
    const fn find(&self, name: &str) -> Option<usize> {
        let (mut low, mut high) = (0, self.names.len());
        while low < high {
            let middle = usize::midpoint(low, high);
            let (known, index) = self.names[middle];
            if precedes(known.as_bytes(), name.as_bytes()) {
                low = middle + 1;
            } else if precedes(name.as_bytes(), known.as_bytes()) {
                high = middle;
            } else {
                return Some(index);
            }
        }
        None
    }
}

const fn precedes(mut left: &[u8], mut right: &[u8]) -> bool {
    while let ([first, left_rest @ ..], [second, right_rest @ ..]) = (left, right) {
        if *first != *second {
            return *first < *second;
        }
        (left, right) = (left_rest, right_rest);
    }
    !right.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    const _: () = assert!(GO.defines("howlTry") && !JAVASCRIPT.defines("howlTr"));

    #[test]
    fn a_go_bundle_holds_what_its_roots_reach_and_no_more() {
        let bundle = GO.bundle(["howlSortedKeys", "main"]);
        assert_eq!(bundle.imports, ["slices"]);
        assert!(bundle.source.contains("type howlDict struct"));
        // The comment on howlValue names it, but a comment is no reference.
        assert!(!bundle.source.contains("type howlFunction"));
        assert!(GO.packages().contains(&"utf8"));
    }

    #[test]
    fn a_go_type_brings_its_methods() {
        assert!(GO.bundle(["howlError"]).source.contains("func (raised howlError) describe()"));
    }

    #[test]
    fn a_script_has_classes_first_and_nothing_of_modules() {
        let source = JAVASCRIPT.bundle(JAVASCRIPT.names.iter().map(|&(name, _)| name)).source;
        assert!(source.rfind("\nclass ") < source.find("\nconst "));
        for left_over in ["\nexport ", "\nimport ", "import(", "* @"] {
            assert!(!source.contains(left_over), "{left_over}");
        }
    }

    #[test]
    fn code_inside_a_template_literal_is_followed() {
        assert!(JAVASCRIPT.bundle(["howlMismatch"]).source.contains("function howlTypeName"));
    }
}

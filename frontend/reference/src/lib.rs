//! What each of Howl's forms, functions, errors and grants means, with examples.
//!
//! `explain`, the language server and the library's reference page all read this. A function is
//! described where it is declared, in the operation table or the Howl library. The files in
//! `entries/` add its example, and describe everything else.
//!
//! ```
//! let entry = howlframe_reference::find("read_file").unwrap();
//! assert_eq!(entry.usage, "`(read_file path)`");
//! assert_eq!(entry.grant, Some(howlframe_operations::Family::Filesystem));
//! ```

mod example;
mod functions;
mod written;

pub use example::Example;

use howlframe_operations::Family;
use std::sync::LazyLock;

/// Its texts are Markdown, and empty where they do not apply.
#[derive(Debug, Default)]
pub struct Entry {
    /// All that it describes, as in `when` and `unless`. A method has its dot.
    pub names: Vec<String>,
    pub kind: Kind,
    /// The ways to write it, each between backquotes.
    pub usage: String,
    /// The type of each operand.
    pub takes: String,
    /// The type of the result.
    pub gives: String,
    pub meaning: String,
    pub grant: Option<Family>,
    example: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Form,
    #[default]
    Function,
    Method,
    Grant,
    ErrorClass,
    /// What starts the message of some errors, in brackets.
    Tag,
    Warning,
    /// A form of another implementation, which every target refuses.
    Refused,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Form => "form",
            Self::Function => "function",
            Self::Method => "method",
            Self::Grant => "grant",
            Self::ErrorClass => "error class",
            Self::Tag => "error tag",
            Self::Warning => "warning",
            Self::Refused => "refused form",
        }
    }
}

impl Entry {
    pub fn example(&self) -> Option<Example> {
        (!self.example.is_empty()).then(|| Example::new(&self.example))
    }
}

/// Every entry, by kind and then by name.
pub fn entries() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let mut entries = functions::declared();
        written::add_to(&mut entries);
        entries.sort_by(|a, b| (a.kind, &a.names).cmp(&(b.kind, &b.names)));
        entries
    });
    &ENTRIES
}

/// The entry for exactly this name.
pub fn find(name: &str) -> Option<&'static Entry> {
    entries().iter().find(|entry| entry.names.iter().any(|known| known == name))
}

/// The names that `name` may be a slip for or a part of, the likeliest first.
pub fn similar(name: &str) -> Vec<&'static str> {
    let (name, length) = (name.to_lowercase(), name.chars().count());
    let reach = (length + 1) / 3;
    let names = entries().iter().flat_map(|entry| &entry.names);
    let mut near: Vec<_> = names
        .filter(|known| known.len() + reach >= length)
        .filter_map(|known| {
            let folded = known.to_lowercase();
            let distance = strsim::osa_distance(&name, &folded);
            let is_part = length > 2 && folded.contains(&name);
            (distance <= reach || is_part).then_some((distance, known.as_str()))
        })
        .collect();
    near.sort_unstable();
    near.into_iter().map(|(_, known)| known).collect()
}

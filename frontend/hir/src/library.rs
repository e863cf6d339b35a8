//! The part of the library that is written in Howl, read when a program first needs it.

use crate::declarations::{defun_name, without_export};
use crate::header::{Header, Parameter, type_spelling};
use crate::modules::read_root;
use crate::report::Report;
use foldhash::HashMap;
use howlframe_operations::Kinds;
use howlframe_syntax::{Node, SourceMap};
use std::rc::Rc;

pub struct Library {
    defuns: HashMap<String, Entry>,
}

pub struct Entry {
    pub header: Rc<Header>,
    pub exported: bool,
}

impl Library {
    pub fn read(sources: &mut SourceMap, report: &mut Report) -> Self {
        let mut defuns = HashMap::default();
        for (name, text) in howlframe_library::SOURCES {
            let file = sources.add(&format!("<library>/{name}"), (*text).to_owned());
            let root = read_root(sources, file, report);
            for node in root.iter().filter_map(Node::form).flat_map(|module| module.operands) {
                let (defun, exported) = without_export(node);
                let known = defun_name(node).zip(Header::of_defun(defun, true));
                let fresh = known.is_some_and(|(name, header)| {
                    let entry = Entry { header: header.into(), exported };
                    defuns.insert(name.to_owned(), entry).is_none()
                });
                if !fresh {
                    report.malformed(node.span, "defun", "a defun with a name of its own");
                }
            }
        }
        Self { defuns }
    }

    pub fn get(&self, name: &str) -> Option<&Entry> {
        self.defuns.get(name)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &Entry)> {
        self.defuns.iter().map(|(name, entry)| (&**name, entry))
    }
}

/// The kinds that the library spells as a name, a quoted set of names, or `key`.
pub fn kinds(node: &Node) -> Option<Kinds> {
    match type_spelling(node)? {
        "key" => Some(Kinds::KEY),
        "void" => Some(Kinds::NIL),
        names => names
            .split(' ')
            .try_fold(Kinds::NEVER, |kinds, name| Some(kinds | Kinds::from_name(name)?)),
    }
}

/// An exported `defun` of the Howl library, as the reference shows it.
#[derive(Debug)]
pub struct LibrarySignature {
    pub name: String,
    /// As in `text from [to]`, or `sources…`.
    pub parameters: String,
    pub result: Kinds,
}

/// Every library function that is written in Howl, sorted by name.
pub fn library_signatures() -> Vec<LibrarySignature> {
    let library = Library::read(&mut SourceMap::default(), &mut Report::default());
    let exported = library.entries().filter(|(_, entry)| entry.exported);
    let mut signatures: Vec<_> = exported
        .map(|(name, Entry { header, .. })| {
            let parameters: Vec<_> = header.parameters.iter().map(Parameter::spelling).collect();
            let result = header.result.as_ref().and_then(kinds).unwrap_or(Kinds::ANY);
            LibrarySignature { name: name.to_owned(), parameters: parameters.join(" "), result }
        })
        .collect();
    signatures.sort_by(|a, b| a.name.cmp(&b.name));
    signatures
}

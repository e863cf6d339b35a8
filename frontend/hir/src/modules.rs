//! Loads the files that a program uses and includes, and builds its module graph.

use crate::declarations::{self, Declaration};
use crate::header::Name;
use crate::refused::refuse;
use crate::report::Report;
use crate::{Loader, Root};
use cranelift_entity::{PrimaryMap, entity_impl};
use foldhash::{HashMap, HashSet};
use howlframe_operations::ErrorClass;
use howlframe_syntax::{FileId, Node, SourceMap, Span};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ModuleId(u32);
entity_impl!(ModuleId);

pub struct Graph {
    /// Each comes after those it uses, so the root's is the last.
    pub modules: PrimaryMap<ModuleId, Module>,
    pub root: Rc<File>,
    /// The span of every form that is a declaration.
    pub declaration_spans: HashSet<Span>,
}

/// A file with all that it includes: one namespace.
pub struct Module {
    pub file: Rc<File>,
    /// Without `use` and `include`, and with what is included in their place.
    pub declarations: Vec<Rc<Declaration>>,
    /// The `route` and `middleware` forms of its `module` files.
    pub routes: Vec<Node>,
    /// A module is `None` if it could not be loaded.
    pub aliases: Vec<(Name, Option<ModuleId>)>,
    /// An included file could not be loaded, so there is no telling which names exist.
    pub incomplete: bool,
}

pub struct File {
    pub path: String,
    pub kind: Root,
    pub span: Span,
    pub forms: Vec<Node>,
    declarations: Vec<Rc<Declaration>>,
}

pub fn load(
    root_name: &str,
    root: &[u8],
    loader: &dyn Loader,
    sources: &mut SourceMap,
    report: &mut Report,
) -> Option<Graph> {
    let mut builder = Builder {
        loader,
        sources,
        report,
        modules: PrimaryMap::new(),
        declaration_spans: HashSet::default(),
        files: HashMap::default(),
        used: HashMap::default(),
        chain: Vec::new(),
    };
    // Paths start at the root file's folder, whatever its name says about the way there.
    let path = root_name.rsplit('/').next().unwrap_or(root_name);
    let root = builder.read(root_name, path, root)?;
    builder.module(&root);
    Some(Graph { modules: builder.modules, root, declaration_spans: builder.declaration_spans })
}

struct Builder<'a> {
    loader: &'a dyn Loader,
    sources: &'a mut SourceMap,
    report: &'a mut Report,
    modules: PrimaryMap<ModuleId, Module>,
    declaration_spans: HashSet<Span>,
    /// `None` for a file whose faults have been reported.
    files: HashMap<String, Option<Rc<File>>>,
    used: HashMap<String, ModuleId>,
    /// The paths of the files whose imports are being followed, from the root on.
    chain: Vec<String>,
}

impl Builder<'_> {
    fn module(&mut self, file: &Rc<File>) -> ModuleId {
        if let Some(&module) = self.used.get(&file.path) {
            return module;
        }
        let (declarations, routes, aliases) = Default::default();
        let mut module =
            Module { file: file.clone(), declarations, routes, aliases, incomplete: false };
        self.splice(file, &mut module, &mut HashSet::default());
        let module = self.modules.push(module);
        self.used.insert(file.path.clone(), module);
        module
    }

    /// A file that reaches a module by two includes is spliced in once.
    fn splice(&mut self, file: &File, module: &mut Module, included: &mut HashSet<String>) {
        self.chain.push(file.path.clone());
        for declaration in &file.declarations {
            match &**declaration {
                Declaration::Use { path, alias, span } => {
                    let used = self.import(file, path, *span).map(|used| self.module(&used));
                    module.aliases.push((alias.clone(), used));
                }
                Declaration::Include { path, span } => match self.import(file, path, *span) {
                    Some(other) if included.insert(other.path.clone()) => {
                        self.splice(&other, module, included);
                    }
                    other => module.incomplete |= other.is_none(),
                },
                _ => module.declarations.push(declaration.clone()),
            }
        }
        if file.kind == Root::Module {
            module.routes.extend(file.forms.iter().filter(|form| is_routing(form)).cloned());
        }
        self.chain.pop();
    }

    fn import(&mut self, importer: &File, written: &str, span: Span) -> Option<Rc<File>> {
        let path = join(&importer.path, written);
        let (message, hint) = if let Some(start) = self.chain.iter().position(|open| *open == path)
        {
            let chain = self.chain[start..].join(" -> ");
            (format!("import cycle: {chain} -> {path}"), "move what they share into a third module")
        } else {
            match self.file(&path) {
                Ok(Some(file)) if file.kind != Root::Module => (
                    format!("{path} is not a module"),
                    "an imported file has the root `(module …)`",
                ),
                Ok(file) => return file,
                Err(cause) => (
                    format!("cannot load {path}: {cause}"),
                    "the path starts at the folder of the file that names it",
                ),
            }
        };
        self.report.error(ErrorClass::NameError, span, message, hint);
        None
    }

    fn file(&mut self, path: &str) -> Result<Option<Rc<File>>, String> {
        if !self.files.contains_key(path) {
            let file = self.read(path, path, &self.loader.load(path)?);
            self.files.insert(path.to_owned(), file);
        }
        Ok(self.files[path].clone())
    }

    fn read(&mut self, name: &str, path: &str, bytes: &[u8]) -> Option<Rc<File>> {
        let decoded = howlframe_syntax::decode(name, bytes, self.sources);
        let file = decoded.map_err(|error| self.report.add(error)).ok()?;
        let root = read_root(self.sources, file, self.report)?;
        let kind = self.root_kind(&root)?;
        let forms = root.form()?.operands.to_vec();
        let declarations = declarations::collect(&forms, &mut self.declaration_spans, self.report);
        if kind == Root::Module {
            forms.iter().for_each(|form| self.require_declaration(form));
        }
        Some(Rc::new(File { path: path.to_owned(), kind, span: root.span, forms, declarations }))
    }

    fn root_kind(&mut self, root: &Node) -> Option<Root> {
        const ROOTS: [(&str, Root); 5] = [
            ("cli_app", Root::CliApp),
            ("do", Root::CliApp),
            ("web_app", Root::WebApp),
            ("http_server", Root::HttpServer),
            ("module", Root::Module),
        ];
        let name = root.form().map_or("", |form| form.name);
        let kind = ROOTS.iter().find(|(known, _)| *known == name).map(|&(_, kind)| kind);
        if kind.is_none() && !root.form().is_some_and(|form| refuse(form, self.report)) {
            let suggestion = self.report.suggestion(name, ROOTS.iter().map(|&(known, _)| known));
            let message = format!("this is not a root form{suggestion}");
            let hint = "put the file's forms in `(cli_app …)`, `(web_app …)`, \
                        `(http_server port …)` or `(module …)`";
            self.report.error(ErrorClass::ParseError, root.span, message, hint);
        }
        kind
    }

    fn require_declaration(&mut self, node: &Node) {
        let excused = self.declaration_spans.contains(&node.span)
            || is_routing(node)
            || node.form().is_some_and(|form| {
                form.name == "intent"
                    || refuse(form, self.report)
                    || declarations::report_malformed(form, self.report)
            });
        if !excused {
            let hint = "move this into a `defun`, or make the root `(cli_app …)`";
            let message = "a module holds only declarations";
            self.report.error(ErrorClass::ParseError, node.span, message, hint);
        }
    }
}

fn is_routing(node: &Node) -> bool {
    node.form().is_some_and(|form| matches!(form.name, "route" | "middleware"))
}

pub fn read_root(sources: &SourceMap, file: FileId, report: &mut Report) -> Option<Node> {
    let mut diagnostics = Vec::new();
    let root = howlframe_syntax::read(sources, file, &mut diagnostics);
    diagnostics.into_iter().for_each(|diagnostic| report.add(diagnostic));
    root
}

/// The path that `written` means in the file at `importer`, with no `.` and only leading `..`.
fn join(importer: &str, written: &str) -> String {
    let folder = importer.rfind('/').map_or("", |slash| &importer[..=slash]);
    let whole =
        if written.starts_with('/') { written.into() } else { format!("{folder}{written}") };
    let mut parts = Vec::new();
    for part in whole.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    format!("{}{}", if whole.starts_with('/') { "/" } else { "" }, parts.join("/"))
}

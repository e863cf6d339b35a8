//! Gives each declaration an id, and each module a table of its names.

use crate::build::At;
use crate::declarations::{Declaration, Definition};
use crate::header::{Header, Name, type_spelling};
use crate::modules::{Graph, Module, ModuleId};
use crate::notes::{Named, Notes};
use crate::report::Report;
use crate::types::BUILT_IN_TYPES;
use crate::{
    ConstantDefinition, ConstantId, Export, Field, FunctionId, FunctionKind, Program, Root,
    StructDefinition, StructId, Test, Type,
};
use cranelift_entity::PrimaryMap;
use foldhash::{HashMap, HashSet};
use howlframe_operations::ErrorClass;
use howlframe_syntax::{Node, SourceMap, Span};
use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone)]
pub enum Item {
    Defun(Defun),
    Struct(StructId),
    Constant(ConstantId),
    /// Something is wrong with the name, and has been reported.
    Invalid,
}

#[derive(Clone)]
pub struct Defun {
    pub id: FunctionId,
    pub header: Rc<Header>,
}

/// Source whose names are still to be resolved.
pub enum Body {
    Function(Defun),
    Constant(ConstantId, Node),
}

struct Symbol {
    item: Item,
    span: Span,
    exported: bool,
}

#[derive(Default)]
struct Table {
    symbols: HashMap<Arc<str>, Symbol>,
    aliases: HashMap<Arc<str>, (Span, Option<ModuleId>)>,
    type_parameters: HashSet<Arc<str>>,
    incomplete: bool,
}

#[derive(Default)]
pub struct Symbols {
    tables: PrimaryMap<ModuleId, Table>,
}

impl Symbols {
    /// What `name` or `alias/name` is declared as in a module. A name that the other module does
    /// not export is reported.
    pub fn find(
        &self,
        module: ModuleId,
        name: &str,
        span: Span,
        report: &mut Report,
    ) -> Option<Item> {
        let table = &self.tables[module];
        let qualified = name
            .split_once('/')
            .and_then(|(alias, rest)| Some((alias, table.aliases.get(alias)?.1, rest)));
        let Some((alias, other, rest)) = qualified else {
            return table.symbols.get(name).map(|symbol| symbol.item.clone());
        };
        let Some(other) = other.map(|other| &self.tables[other]) else {
            return Some(Item::Invalid);
        };
        let (message, hint) = match other.symbols.get(rest) {
            Some(symbol) if symbol.exported => return Some(symbol.item.clone()),
            None if other.incomplete => return Some(Item::Invalid),
            Some(_) => (
                format!("`{rest}` is private to the module `{alias}`"),
                "put its declaration in `(export …)` there",
            ),
            None => {
                let exports = other.symbols.iter().filter(|(_, symbol)| symbol.exported);
                let suggestion = report.suggestion(rest, exports.map(|(name, _)| &**name));
                let message = format!("the module `{alias}` has no `{rest}`{suggestion}");
                (message, "only what a module declares in `(export …)` can be reached")
            }
        };
        report.error(ErrorClass::NameError, span, message, hint);
        Some(Item::Invalid)
    }

    /// The type that a module spells so. A misspelling that has been reported is `any`.
    pub fn find_type(
        &self,
        module: ModuleId,
        spelling: &str,
        span: Span,
        report: &mut Report,
    ) -> Option<Type> {
        let plain = spelling.strip_suffix('?');
        let name = plain.unwrap_or(spelling);
        let ty =
            Type::built_in(name).or_else(|| match self.find(module, name, span, report)? {
                Item::Struct(structure) => Some(structure.into()),
                Item::Invalid => Some(Type::ANY),
                Item::Defun(_) | Item::Constant(_) => None,
            })?;
        Some(if plain.is_some() { ty.or_nil() } else { ty })
    }

    pub fn names(&self, module: ModuleId) -> impl Iterator<Item = (&str, &Item)> {
        self.tables[module].symbols.iter().map(|(name, symbol)| (&**name, &symbol.item))
    }

    /// Whether a name that the module lacks may be in a file that could not be included.
    pub fn is_incomplete(&self, module: ModuleId) -> bool {
        self.tables[module].incomplete
    }
}

/// Fills a program with the declarations of a module graph.
pub struct Collector<'a> {
    pub program: &'a mut Program,
    pub notes: &'a mut Notes,
    pub sources: &'a SourceMap,
    pub report: &'a mut Report,
}

impl Collector<'_> {
    pub fn collect(mut self, graph: &Graph) -> (Symbols, Vec<(ModuleId, Body)>) {
        let (mut symbols, mut bodies) = (Symbols::default(), Vec::new());
        for (id, module) in graph.modules.iter() {
            let first_struct = self.program.structs.len();
            let is_root = Rc::ptr_eq(&module.file, &graph.root);
            symbols.tables.push(self.table(id, module, is_root, |body| bodies.push((id, body))));
            for (index, fields) in struct_fields(module).enumerate() {
                let fields = self.fields(&symbols, id, fields);
                self.program.structs[StructId::from_u32((first_struct + index) as u32)].fields =
                    fields;
            }
        }
        (symbols, bodies)
    }

    fn table(
        &mut self,
        id: ModuleId,
        module: &Module,
        is_root: bool,
        mut defer: impl FnMut(Body),
    ) -> Table {
        let mut table = Table { incomplete: module.incomplete, ..Table::default() };
        for (alias, used) in &module.aliases {
            let (first, known) =
                *table.aliases.entry(alias.text.clone()).or_insert((alias.span, *used));
            // Files that are spliced together may each use one module under one alias.
            if first != alias.span && (first.file == alias.span.file || known != *used) {
                self.report_twice(alias, first);
            }
        }
        for declaration in &module.declarations {
            match &**declaration {
                Declaration::Item { name, definition, exported } => {
                    let item = self.define(name, definition, &mut defer);
                    match &item {
                        Item::Defun(defun) => self.notes.trail.mention(id, name.span, defun.id),
                        Item::Struct(it) => self.notes.trail.mention(id, name.span, *it),
                        Item::Constant(it) => self.notes.trail.mention(id, name.span, *it),
                        Item::Invalid => {}
                    }
                    if module.file.kind == Root::WebApp
                        && let Item::Defun(defun) = &item
                    {
                        let export = Export { name: name.text.clone(), function: defun.id };
                        self.program.exports.push(export);
                    }
                    let symbol = Symbol { item, span: name.span, exported: *exported };
                    match table.symbols.entry(name.text.clone()) {
                        Entry::Occupied(first) => self.report_twice(name, first.get().span),
                        Entry::Vacant(entry) => _ = entry.insert(symbol),
                    }
                }
                Declaration::Test(header) => {
                    let test = self.function(header, FunctionKind::Test);
                    if is_root {
                        let title = header.name.text.to_string();
                        self.program.tests.push(Test { title, function: test.id });
                    }
                    defer(Body::Function(test));
                }
                Declaration::TypeParameter(name) => _ = table.type_parameters.insert(name.clone()),
                Declaration::Use { .. } | Declaration::Include { .. } => {}
            }
        }
        self.note_private(module, &table);
        table
    }

    fn define(
        &mut self,
        name: &Name,
        definition: &Definition,
        defer: &mut impl FnMut(Body),
    ) -> Item {
        let (name, span) = (name.text.to_string(), name.span);
        match definition {
            Definition::Defun(header) => {
                let defun = self.function(header, FunctionKind::Defun);
                defer(Body::Function(defun.clone()));
                Item::Defun(defun)
            }
            Definition::Struct(_) => Item::Struct(self.program.structs.push(StructDefinition {
                name,
                span,
                fields: vec![],
            })),
            Definition::Constant(value) => {
                let id =
                    self.program.constants.push(ConstantDefinition { name, value: At(span).nil() });
                defer(Body::Constant(id, value.clone()));
                Item::Constant(id)
            }
            Definition::Malformed => Item::Invalid,
        }
    }

    fn function(&mut self, header: &Rc<Header>, kind: FunctionKind) -> Defun {
        let definition = At(header.span).function(&header.name.text, kind, false);
        Defun { id: self.program.functions.push(definition), header: header.clone() }
    }

    /// A module without exports is meant for `include`, and a page may call any of its `defun`s.
    fn note_private(&mut self, module: &Module, table: &Table) {
        let file = &module.file;
        if file.kind == Root::Module && !table.symbols.values().any(|symbol| symbol.exported) {
            return;
        }
        let own = table.symbols.values().filter(|symbol| symbol.span.file == file.span.file);
        for symbol in own.filter(|symbol| !symbol.exported) {
            let named = match &symbol.item {
                Item::Defun(defun) if file.kind != Root::WebApp => Named::Function(defun.id),
                Item::Constant(constant) => Named::Constant(*constant),
                _ => continue,
            };
            self.notes.private.push((named, symbol.span));
        }
    }

    fn fields(
        &mut self,
        symbols: &Symbols,
        module: ModuleId,
        fields: &[(Name, Node)],
    ) -> Vec<Field> {
        let mut seen = HashMap::default();
        let field = |(name, ty): &(Name, Node)| {
            if let Some(first) = seen.insert(name.text.clone(), name.span) {
                self.report_twice(name, first);
            }
            Field { name: name.text.to_string(), ty: self.field_type(symbols, module, ty) }
        };
        fields.iter().map(field).collect()
    }

    /// Field types are enforced, so a bare name that is no type is an error. A quoted one is taken
    /// for a type of another language, as in a hint.
    fn field_type(&mut self, symbols: &Symbols, module: ModuleId, node: &Node) -> Type {
        let spelling = type_spelling(node).unwrap_or_default();
        if let Some(ty) = symbols.find_type(module, spelling, node.span, self.report) {
            ty.structure.inspect(|&it| self.notes.trail.mention(module, node.span, it));
            return ty;
        }
        let (table, name) = (&symbols.tables[module], spelling.trim_end_matches('?'));
        if node.string().is_none() && !table.incomplete && !table.type_parameters.contains(name) {
            let structs = symbols.names(module).filter(|(_, item)| matches!(item, Item::Struct(_)));
            let known = structs.map(|(name, _)| name).chain(BUILT_IN_TYPES);
            let message = format!("unknown type `{name}`{}", self.report.suggestion(name, known));
            let hint = format!("write a struct's name, or one of: {}", BUILT_IN_TYPES.join(" "));
            self.report.error(ErrorClass::UndefinedVariable, node.span, message, hint);
        }
        Type::ANY
    }

    fn report_twice(&mut self, name: &Name, first: Span) {
        report_twice(name, first, self.sources, self.report);
    }
}

pub fn report_twice(name: &Name, first: Span, sources: &SourceMap, report: &mut Report) {
    let (file, position) = (sources.name(first.file), sources.position(first));
    let hint = format!("rename one; the first is at {file}:{}:{}", position.line, position.column);
    report.error(
        ErrorClass::NameError,
        name.span,
        format!("`{}` is declared twice", name.text),
        hint,
    );
}

/// The fields of each of a module's structs, in the order of their ids.
fn struct_fields(module: &Module) -> impl Iterator<Item = &[(Name, Node)]> {
    module.declarations.iter().filter_map(|declaration| match &**declaration {
        Declaration::Item { definition: Definition::Struct(fields), .. } => Some(&fields[..]),
        _ => None,
    })
}

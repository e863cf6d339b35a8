//! Lowers Howl's checked tree to HFIR. This is where each construct gets its meaning: the order of
//! evaluation, every run-time check, and what costs a step.

mod builder;
mod checks;
mod collections;
mod conditions;
mod entry;
mod exits;
mod expressions;
mod loops;
mod records;
mod survey;

use builder::Builder;
use cranelift_entity::{EntityRef, PrimaryMap};
use foldhash::HashMap;
use howlframe_hfir::{self as hfir, FunctionId, GlobalId, Place, PlaceId, Slot, Type};
use howlframe_hir as hir;
use howlframe_operations::Kinds;
use howlframe_syntax::{FileId, SourceMap, Span};
use std::sync::Arc;
use survey::Survey;

/// What the lowered program runs, after its constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    /// The root's forms.
    Main,
    /// The `test` block whose index is the first line of stdin, so that one build serves them all.
    Tests,
}

pub fn lower(program: &hir::Program, sources: &SourceMap, entry: Entry) -> hfir::Program {
    // Those that nothing calls too, so that feasibility does not depend on what is dead.
    lower_with(program, sources, entry, |defun| !defun.library)
}

/// Every function of the library, as any program that reaches it has it.
pub fn lower_library() -> hfir::Program {
    let mut sources = SourceMap::default();
    let program = hir::check_library(&mut sources);
    lower_with(&program, &sources, Entry::Main, |_| true)
}

/// Lowers what the entry and the `wanted` defuns reach.
fn lower_with(
    program: &hir::Program,
    sources: &SourceMap,
    entry: Entry,
    wanted: fn(&hir::FunctionDefinition) -> bool,
) -> hfir::Program {
    let mut lowering = Lowering {
        program,
        sources,
        survey: Survey::new(program),
        wanted: PrimaryMap::new(),
        ids: HashMap::default(),
        kept: HashMap::default(),
        globals: PrimaryMap::new(),
        global_ids: HashMap::default(),
        places: PrimaryMap::new(),
        place_ids: HashMap::default(),
        files: HashMap::default(),
    };
    let main = lowering.function(Source::Entry(entry));
    for (id, function) in program.functions.iter() {
        if function.kind == hir::FunctionKind::Defun && wanted(function) {
            lowering.function(Source::Written(id));
        }
    }
    let mut functions = PrimaryMap::new();
    while let Some(source) = lowering.wanted.get(functions.next_key()).cloned() {
        functions.push(match source {
            Source::Entry(entry) => Builder::entry(&mut lowering, entry),
            Source::Written(id) => Builder::written(&mut lowering, id),
            Source::Getter(field) => Builder::getter(&mut lowering, &field),
            Source::Setter(field) => Builder::setter(&mut lowering, &field),
            Source::Decoder(structure) => Builder::decoder(&mut lowering, structure),
            Source::Kept(number) => lowering.kept.remove(&number).expect("each is wanted once"),
        });
    }
    let structs = program.structs.values().map(|structure| {
        let field = |field: &hir::Field| Slot {
            name: field.name.as_str().into(),
            ty: lower_type(field.ty),
        };
        hfir::Struct {
            name: structure.name.as_str().into(),
            fields: structure.fields.iter().map(field).collect(),
        }
    });
    hfir::complete(hfir::Program {
        main,
        functions,
        structs: structs.collect(),
        globals: lowering.globals,
        cells: hfir::table(lowering.survey.cells.len(), Type::ANY),
        places: Arc::new(lowering.places),
    })
}

/// What an HFIR function is made from.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Source {
    Entry(Entry),
    Written(hir::FunctionId),
    /// Reads the field of this name from whatever has it.
    Getter(Arc<str>),
    Setter(Arc<str>),
    /// Turns parsed JSON into a struct.
    Decoder(hir::StructId),
    /// Built already, and waiting under this number.
    Kept(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Global {
    Constant(hir::ConstantId),
    /// A `defun` as a value, made once so that it equals itself.
    Function(hir::FunctionId),
}

/// What the functions of one program share.
struct Lowering<'a> {
    program: &'a hir::Program,
    sources: &'a SourceMap,
    survey: Survey,
    wanted: PrimaryMap<FunctionId, Source>,
    ids: HashMap<Source, FunctionId>,
    kept: HashMap<usize, hfir::Function>,
    globals: PrimaryMap<GlobalId, Slot>,
    global_ids: HashMap<Global, GlobalId>,
    places: PrimaryMap<PlaceId, Place>,
    place_ids: HashMap<(FileId, u32), PlaceId>,
    files: HashMap<FileId, Arc<str>>,
}

impl Lowering<'_> {
    fn function(&mut self, source: Source) -> FunctionId {
        *self.ids.entry(source).or_insert_with_key(|source| self.wanted.push(source.clone()))
    }

    fn keep(&mut self, function: hfir::Function) -> Source {
        self.kept.insert(self.wanted.len(), function);
        Source::Kept(self.wanted.len())
    }

    fn global(&mut self, global: Global) -> GlobalId {
        *self.global_ids.entry(global).or_insert_with(|| {
            let name = match global {
                Global::Constant(id) => self.program.constants[id].name.as_str().into(),
                Global::Function(id) => format!("{}_value", self.program.functions[id].name).into(),
            };
            self.globals.push(Slot { name, ty: Type::ANY })
        })
    }

    fn place(&mut self, span: Span) -> PlaceId {
        *self.place_ids.entry((span.file, span.start)).or_insert_with(|| {
            let file =
                self.files.entry(span.file).or_insert_with(|| self.sources.name(span.file).into());
            let position = self.sources.position(span);
            self.places.push(Place {
                file: file.clone(),
                line: position.line,
                column: position.column,
            })
        })
    }
}

fn lower_struct(structure: hir::StructId) -> hfir::StructId {
    hfir::StructId::new(structure.index())
}

fn lower_type(ty: hir::Type) -> Type {
    match ty.structure.filter(|_| ty.kinds.contains(Kinds::STRUCT)) {
        Some(id) => Type::record(lower_struct(id)).join(Type::of(ty.kinds - Kinds::STRUCT)),
        None => Type::of(ty.kinds),
    }
}

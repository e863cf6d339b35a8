//! What a document declares at its top level, and the ids, types and places that refer to it.

use crate::document::{self, Document};
use crate::vocabulary::{parse_kinds, spell_kinds};
use crate::{Refusal, Result, require};
use cranelift_entity::{EntityRef, PrimaryMap};
use foldhash::HashMap;
use howlframe_hfir::{self as hfir, CellId, Function, FunctionId, GlobalId, Place, PlaceId};
use howlframe_hfir::{Program, Site, Slot, StructId, Type, ValueId, table};
use howlframe_operations::Kinds;
use std::sync::Arc;

/// Beyond any source file, and below the greatest line that Go takes in a `//line` directive.
const MAX_POSITION: u32 = 100_000_000;

/// The things of one sort, by the ids that the document gives them.
pub struct Ids<'a, T> {
    sort: &'static str,
    known: HashMap<&'a str, T>,
}

impl<'a, T: Copy> Ids<'a, T> {
    pub fn new(sort: &'static str) -> Self {
        Self { sort, known: HashMap::default() }
    }

    pub fn define(&mut self, id: &'a str, thing: T) -> Result {
        require!(
            self.known.insert(id, thing).is_none(),
            "the {} `{id}` is defined twice",
            self.sort
        );
        Ok(())
    }

    pub fn get(&self, id: &str) -> Result<T> {
        let unknown = || Refusal::malformed(format_args!("there is no {} `{id}`", self.sort));
        self.known.get(id).copied().ok_or_else(unknown)
    }
}

impl<'a, T: EntityRef> Ids<'a, T> {
    pub fn in_order(sort: &'static str, ids: impl Iterator<Item = &'a String>) -> Result<Self> {
        let mut known = Self::new(sort);
        ids.enumerate().try_for_each(|(index, id)| known.define(id, T::new(index)))?;
        Ok(known)
    }
}

pub struct Declarations<'a> {
    pub functions: Ids<'a, FunctionId>,
    pub structs: Ids<'a, StructId>,
    pub fields: PrimaryMap<StructId, Ids<'a, u32>>,
    pub globals: Ids<'a, GlobalId>,
    pub cells: Ids<'a, CellId>,
    pub places: PrimaryMap<PlaceId, Place>,
    place_ids: HashMap<document::Place, PlaceId>,
    files: Vec<Arc<str>>,
    document: &'a Document,
}

impl<'a> Declarations<'a> {
    /// Also gives the program, whose functions have their parameters and no code yet.
    pub fn new(document: &'a Document) -> Result<(Self, Program)> {
        require!(!document.files.iter().any(String::is_empty), "a file has no name");
        let mut this = Self {
            functions: Ids::in_order("function", document.functions.iter().map(|it| &it.id))?,
            structs: Ids::in_order("struct", document.structs.iter().map(|it| &it.id))?,
            fields: PrimaryMap::new(),
            globals: Ids::in_order("global", document.globals.iter().map(|it| &it.id))?,
            cells: Ids::in_order("cell", document.cells.iter())?,
            places: PrimaryMap::new(),
            place_ids: HashMap::default(),
            files: document.files.iter().map(|file| file.as_str().into()).collect(),
            document,
        };
        let structs = document.structs.iter().map(|it| {
            this.structure(it).map_err(|why| why.within(format_args!("struct `{}`", it.id)))
        });
        let structs = structs.collect::<Result<_>>()?;
        let functions = document.functions.iter().map(|it| {
            this.signature(it).map_err(|why| why.within(format_args!("function `{}`", it.id)))
        });
        let functions = functions.collect::<Result<_>>()?;
        let globals = document.globals.iter();
        let program = Program {
            main: this.functions.get(&document.main)?,
            functions,
            structs,
            globals: globals
                .map(|it| Slot { name: it.name.as_str().into(), ty: Type::ANY })
                .collect(),
            cells: table(document.cells.len(), Type::ANY),
            places: Arc::default(),
        };
        Ok((this, program))
    }

    fn structure(&mut self, written: &'a document::Struct) -> Result<hfir::Struct> {
        let (mut ids, mut fields) = (Ids::new("field"), Vec::new());
        for (index, field) in (0..).zip(&written.fields) {
            ids.define(&field.name, index)?;
            fields.push(Slot {
                name: field.name.as_str().into(),
                ty: self.value_type(&field.r#type)?,
            });
        }
        self.fields.push(ids);
        Ok(hfir::Struct { name: written.name.as_str().into(), fields })
    }

    fn signature(&mut self, written: &document::Function) -> Result<Function> {
        let mut function =
            Function::new(written.name.as_str().into(), self.site(written.at)?, Type::ANY);
        let parameters = self.parameters(&mut function, &written.parameters)?;
        function.blocks.push(hfir::Block { parameters, ..Default::default() });
        Ok(function)
    }

    pub fn parameters(
        &self,
        function: &mut Function,
        written: &[document::Parameter],
    ) -> Result<Vec<ValueId>> {
        let parameter = |parameter: &document::Parameter| {
            let ty = match parameter.r#type.strip_prefix("cell:") {
                Some(cell) => Type::cell(self.cells.get(cell)?),
                None => self.value_type(&parameter.r#type)?,
            };
            let value = function.new_value(ty);
            function.values[value].name = parameter.name.as_deref().map(Arc::from);
            Ok(value)
        };
        written.iter().map(parameter).collect()
    }

    /// Not `never`: the verifier lets a value of that type stand anywhere, defined or not.
    pub fn value_type(&self, text: &str) -> Result<Type> {
        let (kinds, structure) = text.split_once(':').map_or((text, None), |it| (it.0, Some(it.1)));
        match (parse_kinds(kinds).filter(|&kinds| kinds != Kinds::NEVER), structure) {
            (Some(kinds), None) => Ok(Type::of(kinds)),
            (Some(all), Some(id)) if kinds.ends_with("struct") => {
                Ok(Type::record(self.structs.get(id)?).join(Type::of(all - Kinds::STRUCT)))
            }
            _ => Err(Refusal::malformed(format_args!("`{text}` is not the type of a value"))),
        }
    }

    /// The type as the document would spell it.
    pub fn spell(&self, ty: Type) -> String {
        let kinds = spell_kinds(ty.kinds());
        match (ty.as_cell(), ty.structure()) {
            (Some(cell), _) => format!("cell:{}", self.document.cells[cell.index()]),
            (_, Some(id)) => format!("{kinds}:{}", self.document.structs[id.index()].id),
            _ => kinds,
        }
    }

    pub fn site(&mut self, at: Option<document::Place>) -> Result<Site> {
        let Some(at @ document::Place(file, line, column)) = at else { return Ok(None) };
        require!((file as usize) < self.files.len(), "`files` has no item {file}");
        let fits = [line, column].iter().all(|number| (1..=MAX_POSITION).contains(number));
        require!(fits, "a line and a column are from 1 to {MAX_POSITION}");
        let place = || Place { file: self.files[file as usize].clone(), line, column };
        Ok(Some(*self.place_ids.entry(at).or_insert_with(|| self.places.push(place()))))
    }
}

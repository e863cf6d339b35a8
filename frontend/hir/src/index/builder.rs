//! From the resolver's trail and the typed tree to an index.

use super::trail::{Meaning, Mention};
use super::{Candidate, Definition, DefinitionKind, Index, Occurrence, grants};
use crate::declarations::{self, Declaration};
use crate::header::Name;
use crate::modules::{Graph, Module};
use crate::notes::Notes;
use crate::report::usage;
use crate::typing::VariableTypes;
use crate::{Expression, ExpressionKind, FunctionId, Program, StructId, Type};
use cranelift_entity::SecondaryMap;
use foldhash::HashMap;
use howlframe_operations::{Family, Kinds};
use howlframe_syntax::{SourceMap, Span};
use std::collections::BTreeSet;

pub fn build(
    graph: &Graph,
    program: &Program,
    notes: &Notes,
    types: &VariableTypes,
    sources: &SourceMap,
) -> Index {
    let mut builder = Builder {
        graph,
        program,
        notes,
        types,
        sources,
        grants: grants::needed(program),
        extents: graph.declaration_spans.iter().copied().collect(),
        declared: HashMap::default(),
        fields: HashMap::default(),
        index: Index::default(),
    };
    graph.modules.values().for_each(|module| builder.aliases(module));
    notes.trail.mentions.iter().flatten().for_each(|mention| builder.mention(mention));
    builder.declare_fields();
    for function in program.functions.values().filter(|function| !function.library) {
        builder.field_uses(&function.body);
    }
    builder.offer_names();
    builder.index.occurrences.sort_unstable();
    builder.index.occurrences.dedup();
    builder.index
}

struct Builder<'a> {
    graph: &'a Graph,
    program: &'a Program,
    notes: &'a Notes,
    types: &'a VariableTypes,
    sources: &'a SourceMap,
    grants: SecondaryMap<FunctionId, Vec<Family>>,
    extents: BTreeSet<Span>,
    declared: HashMap<Meaning, Span>,
    fields: HashMap<StructId, Vec<&'a Name>>,
    index: Index,
}

impl<'a> Builder<'a> {
    fn text(&self, span: Span) -> &'a str {
        let text = self.sources.text(span.file);
        text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    fn define(&mut self, span: Span, kind: DefinitionKind, signature: String, grants: Vec<Family>) {
        let extent = match kind {
            DefinitionKind::Variable | DefinitionKind::Field => span,
            _ => self.extents.range(..span).next_back().copied().unwrap_or(span),
        };
        let name = self.text(span).to_owned();
        self.index.definitions.insert(span, Definition { name, kind, signature, extent, grants });
        self.index.occurrences.push(Occurrence { span, definition: span });
    }

    fn aliases(&mut self, module: &Module) {
        for (alias, used) in &module.aliases {
            let file = used.map(|used| &self.graph.modules[used].file);
            let signature = format!("(use {:?} as {})", file.map_or("", |it| &it.path), alias.text);
            let kind = DefinitionKind::Alias(file.map(|file| file.span));
            self.define(alias.span, kind, signature, Vec::new());
        }
    }

    fn mention(&mut self, &Mention { module, span, meaning }: &Mention) {
        // A form may bind a variable that the program does not spell, as `middleware` does.
        if matches!(meaning, Meaning::Variable(id) if self.program.variables[id].name != self.text(span))
        {
            return;
        }
        let Some(&definition) = self.declared.get(&meaning) else {
            self.declared.insert(meaning, span);
            return self.declare(span, meaning);
        };
        let (token, name) = (self.text(span), self.text(definition));
        let part = |start: usize, length: usize| {
            let start = span.start as usize + start;
            Span::new(span.file, start..start + length)
        };
        // A quoted type may spell its name with escapes.
        let (start, length) = token.rfind(name).map_or((0, token.len()), |at| (at, name.len()));
        self.index.occurrences.push(Occurrence { span: part(start, length), definition });

        let Some(prefix) = token[..start].strip_suffix('/') else { return };
        let written = prefix.trim_start_matches(['.', '"']);
        let aliases = self.graph.modules[module].aliases.iter().map(|(alias, _)| alias);
        let aliases = aliases.filter(|alias| &*alias.text == written);
        // Files that are spliced together may each declare the alias.
        if let Some(alias) = aliases.min_by_key(|alias| alias.span.file != span.file) {
            let span = part(prefix.len() - written.len(), written.len());
            self.index.occurrences.push(Occurrence { span, definition: alias.span });
        }
    }

    fn declare(&mut self, span: Span, meaning: Meaning) {
        let (program, name, mut grants) = (self.program, self.text(span), Vec::new());
        let (kind, signature) = match meaning {
            Meaning::Variable(id) => {
                let ty = self.notes.hints[id].unwrap_or(self.types.hinted(id));
                (DefinitionKind::Variable, self.typed(name, ty))
            }
            Meaning::Function(id) => {
                grants.clone_from(&self.grants[id]);
                (DefinitionKind::Function, self.function_signature(name, id))
            }
            Meaning::Constant(id) => {
                let ty = self.spelling(program.constants[id].value.hinted);
                (DefinitionKind::Constant, format!("(const {name} {ty})"))
            }
            Meaning::Struct(id) => {
                let fields = program.structs[id].fields.iter();
                let fields = fields.map(|field| self.typed(&field.name, field.ty));
                (DefinitionKind::Struct, usage(&format!("struct {name}"), fields))
            }
        };
        self.define(span, kind, signature, grants);
    }

    fn function_signature(&self, name: &str, id: FunctionId) -> String {
        let parameters = self.program.functions[id].parameters.iter().map(|&parameter| {
            let name = &self.program.variables[parameter].name;
            self.notes.hints[parameter].map_or(name.clone(), |ty| self.typed(name, ty))
        });
        let result = self.notes.results[id].map(|ty| format!(" {}", self.spelling(ty)));
        let parameters = parameters.collect::<Vec<_>>().join(" ");
        format!("(defun {name} ({parameters}){})", result.unwrap_or_default())
    }

    fn typed(&self, name: &str, ty: Type) -> String {
        format!("({name} {})", self.spelling(ty))
    }

    fn spelling(&self, ty: Type) -> String {
        let is_optional = ty.structure.is_some() && ty.kinds.intersects(Kinds::NIL);
        self.program.type_name(ty) + if is_optional { "?" } else { "" }
    }

    fn declare_fields(&mut self) {
        let (graph, program) = (self.graph, self.program);
        let declarations = graph.modules.values().flat_map(|module| &module.declarations);
        let structs = declarations.filter_map(|declaration| match &**declaration {
            Declaration::Item { definition: declarations::Definition::Struct(fields), .. } => {
                Some(fields)
            }
            _ => None,
        });
        // Structs get their ids in this order.
        for ((id, structure), fields) in program.structs.iter().zip(structs) {
            for ((name, _), field) in fields.iter().zip(&structure.fields) {
                let signature = self.typed(&field.name, field.ty);
                self.define(name.span, DefinitionKind::Field, signature, Vec::new());
            }
            self.fields.insert(id, fields.iter().map(|(name, _)| name).collect());
        }
    }

    /// Notes the fields of known structs, and gives the offset at which the expression's text ends.
    fn field_uses(&mut self, expression: &Expression) -> u32 {
        let (ExpressionKind::GetField { receiver, name }
        | ExpressionKind::SetField { receiver, name, .. }) = &expression.kind
        else {
            expression.for_each_child(|child| _ = self.field_uses(child));
            return expression.span.end;
        };
        if let ExpressionKind::SetField { value, .. } = &expression.kind {
            self.field_uses(value);
        }
        let start = self.field_uses(receiver) + 1;
        let span = Span { start, end: start + name.len() as u32, ..expression.span };
        let structure = receiver.hinted.structure.filter(|_| self.text(span) == &**name);
        for field in structure.iter().flat_map(|structure| &self.fields[structure]) {
            let definition = field.span;
            if field.text == *name {
                self.index.occurrences.push(Occurrence { span, definition });
            }
            if self.notes.trail.has_cursor(span) {
                let spelling = field.text.to_string();
                self.index.candidates.push(Candidate { spelling, definition });
            }
        }
        span.end
    }

    /// The variables at the cursor, the root's declarations, and what its modules export.
    fn offer_names(&mut self) {
        let (graph, index) = (self.graph, &mut self.index);
        let mut offer = |spelling: String, definition: Span| {
            if index.definitions.contains_key(&definition) {
                index.candidates.push(Candidate { spelling, definition });
            }
        };
        for variable in self.notes.trail.visible.iter().map(|&id| &self.program.variables[id]) {
            offer(variable.name.clone(), variable.span);
        }
        let Some((_, root)) = graph.modules.last() else { return };
        items(root).for_each(|(name, _)| offer(name.text.to_string(), name.span));
        for (alias, used) in &root.aliases {
            let items = used.iter().flat_map(|&used| items(&graph.modules[used]));
            for (name, _) in items.filter(|&(_, exported)| exported) {
                offer(format!("{}/{}", alias.text, name.text), name.span);
            }
        }
    }
}

/// Each name that a module declares, and whether it is exported.
fn items(module: &Module) -> impl Iterator<Item = (&Name, bool)> {
    module.declarations.iter().filter_map(|declaration| match &**declaration {
        Declaration::Item { name, exported, .. } => Some((name, *exported)),
        _ => None,
    })
}

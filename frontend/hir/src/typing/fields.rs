//! The fields of structs, whose types are enforced and so are facts.

use super::{Checker, Facts};
use crate::report::usage;
use crate::{Expression, Program, StructId, Type};
use foldhash::HashMap;
use howlframe_operations::{ErrorClass, Kinds};
use howlframe_syntax::Span;

/// The type of each struct's fields, by name.
pub struct FieldTypes(HashMap<StructId, HashMap<String, Type>>);

impl FieldTypes {
    pub fn of(program: &Program) -> Self {
        let structs = program.structs.iter().map(|(id, structure)| {
            (id, structure.fields.iter().map(|field| (field.name.clone(), field.ty)).collect())
        });
        Self(structs.collect())
    }

    /// `None` unless the receiver is a known struct with that field.
    pub fn get(&self, receiver: Type, name: &str) -> Option<Type> {
        self.0[&receiver.structure?].get(name).copied()
    }
}

impl Checker<'_> {
    pub(super) fn new_struct(
        &mut self,
        structure: StructId,
        values: &[Expression],
        span: Span,
    ) -> Facts {
        for (index, value) in values.iter().enumerate() {
            let field = &self.program.structs[structure].fields[index];
            if !value.hinted.may_fit(field.ty) {
                self.report_field(structure, &field.name.clone(), field.ty, value, span);
            }
        }
        Facts::of(structure)
    }

    pub(super) fn get_field(&mut self, receiver: &Expression, name: &str, span: Span) -> Facts {
        self.receiver(receiver, name, span);
        Facts::derive(|ty| self.fields.get(ty(receiver), name).unwrap_or(Type::ANY))
    }

    pub(super) fn set_field(
        &mut self,
        receiver: &Expression,
        name: &str,
        value: &Expression,
        span: Span,
    ) -> Facts {
        self.receiver(receiver, name, span);
        if let Some(structure) = receiver.hinted.structure
            && let Some(wanted) = self.fields.get(receiver.hinted, name)
            && !value.hinted.may_fit(wanted)
        {
            self.report_field(structure, name, wanted, value, span);
        }
        Facts::of(Kinds::NIL)
    }

    fn receiver(&mut self, receiver: &Expression, name: &str, span: Span) {
        if let Some(structure) = receiver.hinted.structure
            && self.fields.get(receiver.hinted, name).is_none()
        {
            let structure = &self.program.structs[structure];
            let fields = || structure.fields.iter().map(|field| field.name.as_str());
            let suggestion = self.report.suggestion(name, fields());
            let message = format!("{} has no field {name}{suggestion}", structure.name);
            let hint = format!("its fields are {}", usage(&structure.name, fields()));
            self.report.error(ErrorClass::TypeError, span, message, hint);
        }
        let what = || format!("field {name} expected dict or struct");
        self.require(receiver, Kinds::DICT | Kinds::STRUCT, span, what);
    }

    fn report_field(
        &mut self,
        structure: StructId,
        name: &str,
        wanted: Type,
        value: &Expression,
        span: Span,
    ) {
        let owner = &self.program.structs[structure].name;
        let what = format!("{owner}.{name} expected {}", self.describe(wanted));
        match value.hinted.kinds {
            Kinds::NIL => {
                let hint = "a field takes nil only if its type ends in `?`";
                self.mismatch(span, &what, value.hinted, hint);
            }
            _ => _ = self.require(value, wanted, span, || what),
        }
    }
}

//! Structs. Reading a field, writing one and decoding JSON each become a small library function,
//! which inference cuts down to the one struct that a use can meet.

use crate::builder::{Builder, Changing, Join};
use crate::{Lowering, Source, lower_struct, lower_type};
use howlframe_hfir::{Function, InstructionKind, Operands, Terminator, Type, ValueId};
use howlframe_hir::{Field, Root, StructId};
use howlframe_operations::{Kinds, Operation};

impl<'a, 'p> Builder<'a, 'p> {
    pub fn new_record(&mut self, structure: StructId, fields: &[ValueId]) -> ValueId {
        let fields = fields
            .iter()
            .enumerate()
            .map(|(index, &value)| self.fit_field(structure, index, value));
        let (fields, id): (Operands, _) = (fields.collect(), lower_struct(structure));
        self.emit(InstructionKind::NewRecord(id), &fields, Type::record(id))
    }

    pub fn getter(lowering: &'a mut Lowering<'p>, name: &str) -> Function {
        let mut builder = Self::new(lowering, &format!("get_{name}"), None);
        let receiver = builder.parameter(Type::ANY);
        if name == "body" && builder.lowering.program.root == Root::HttpServer {
            let is_handle = builder.has_kind(receiver, Kinds::HANDLE);
            let others = builder.split(is_handle, true, &Changing::default());
            let body = builder.operation(Operation::ReqBody, &[receiver]);
            builder.terminate(Terminator::Return(body));
            builder.enter::<0>(others);
        }
        let [dict, key] = builder.dispatch(receiver, name, |builder, record, structure, index| {
            let ty = lower_type(builder.field(structure, index).ty);
            builder.emit(
                InstructionKind::ReadField(lower_struct(structure), index as u32),
                &[record],
                ty,
            )
        });
        let value = builder.operation(Operation::DictGet, &[dict, key]);
        builder.finish(value)
    }

    pub fn setter(lowering: &'a mut Lowering<'p>, name: &str) -> Function {
        let mut builder = Self::new(lowering, &format!("set_{name}"), None);
        let [receiver, value] = [(); 2].map(|()| builder.parameter(Type::ANY));
        let [dict, key] = builder.dispatch(receiver, name, |builder, record, structure, index| {
            let operands = [record, builder.fit_field(structure, index, value)];
            builder.emit(
                InstructionKind::WriteField(lower_struct(structure), index as u32),
                &operands,
                Type::NIL,
            )
        });
        let nothing = builder.operation(Operation::MapSet, &[dict, key, value]);
        builder.finish(nothing)
    }

    pub fn decoder(lowering: &'a mut Lowering<'p>, structure: StructId) -> Function {
        let definition = &lowering.program.structs[structure];
        let mut builder = Self::new(lowering, &format!("decode_{}", definition.name), None);
        builder.operation(Operation::Step, &[]);
        let parsed = builder.parameter(Type::ANY);
        let dict = builder.check(parsed, Kinds::DICT, || {
            format!("parse_json expected dict for {}", definition.name)
        });
        let fields = definition.fields.iter().map(|field| {
            let key = builder.text(&field.name);
            let value = builder.operation(Operation::DictGet, &[dict, key]);
            let Some(inner) = field.ty.structure else { return value };
            let is_dict = builder.has_kind(value, Kinds::DICT);
            builder.either(
                is_dict,
                |builder| builder.call(Source::Decoder(inner), &[value]),
                |_| value,
            )
        });
        let fields: Operands = fields.collect();
        let record = builder.new_record(structure, &fields);
        builder.finish(record)
    }

    fn field(&self, structure: StructId, index: usize) -> &'p Field {
        &self.lowering.program.structs[structure].fields[index]
    }

    /// Returns what `access` gives for each struct with a field `name`. For anything else it goes
    /// on, with the receiver as a dict and the name as its key.
    fn dispatch(
        &mut self,
        receiver: ValueId,
        name: &str,
        access: impl Fn(&mut Self, ValueId, StructId, usize) -> ValueId,
    ) -> [ValueId; 2] {
        for (structure, definition) in self.lowering.program.structs.iter() {
            let Some(index) = definition.fields.iter().position(|field| field.name == name) else {
                continue;
            };
            let id = lower_struct(structure);
            let is_record = self.emit(InstructionKind::IsRecord(id), &[receiver], Type::BOOL);
            let others = self.split(is_record, true, &Changing::default());
            let record = self.narrow(receiver, Type::record(id));
            let result = access(self, record, structure, index);
            self.terminate(Terminator::Return(result));
            self.enter::<0>(others);
        }
        let dict = self.check(receiver, Kinds::DICT, || {
            format!(".{name} expected dict or a struct with that field")
        });
        [dict, self.text(name)]
    }

    /// The value as the field's type, or a `TYPE_ERROR` that names the field.
    fn fit_field(&mut self, structure: StructId, index: usize, value: ValueId) -> ValueId {
        let structs = &self.lowering.program.structs;
        let Field { name, ty } = self.field(structure, index);
        if lower_type(*ty).contains(self.function.ty(value)) {
            return value;
        }
        let (optional, kinds) = (ty.kinds.contains(Kinds::NIL), ty.kinds - Kinds::NIL);
        let what = || {
            let expected =
                ty.structure.map_or_else(|| kinds.to_string(), |id| structs[id].name.clone());
            let or_nil = if optional { " or nil" } else { "" };
            format!("field {name} of {} expected {expected}{or_nil}", structs[structure].name)
        };
        let present = |builder: &mut Self| match ty.structure.map(lower_struct) {
            None => builder.check(value, kinds, what),
            Some(id) => {
                let is_record = builder.emit(InstructionKind::IsRecord(id), &[value], Type::BOOL);
                let record = |builder: &mut Self| builder.narrow(value, Type::record(id));
                builder
                    .either(is_record, record, |builder| builder.check(value, Kinds::NEVER, what))
            }
        };
        if !optional {
            return present(self);
        }
        let is_nil = self.operation(Operation::IsNil, &[value]);
        self.either(is_nil, Self::nil, present)
    }

    fn either(
        &mut self,
        condition: ValueId,
        yes: impl FnOnce(&mut Self) -> ValueId,
        no: impl FnOnce(&mut Self) -> ValueId,
    ) -> ValueId {
        let mut done = Join::new(&Changing::default());
        let other = self.split(condition, true, &done.changing);
        let value = yes(self);
        self.jump(&mut done, &[value]);
        self.enter::<0>(other);
        let value = no(self);
        self.jump(&mut done, &[value]);
        self.enter::<1>(done)[0]
    }
}

//! Writes a freshly lowered program as a document, leaving out all that the reader derives: result
//! types, boxes, the steps of calls and the checks of `--no-collections`.

use crate::document::{self, CallKind, Constant, Document, Ending, Root};
use crate::roles::{Operand, Roles};
use crate::vocabulary::{Entry, Node, spell_kinds};
use crate::{ABI, Refusal, Result, layout};
use cranelift_entity::{EntityRef, PrimaryMap};
use foldhash::HashMap;
use howlframe_hfir::{self as hfir, Function, InstructionKind, Program, Site, Terminator, Type};
use howlframe_hfir::{ValueId, Verified};
use howlframe_operations::{Kinds, Operation};

/// The program must be neither metered nor optimised. The same program gives the same bytes, and
/// they have been read back, so a file that is written is one that opens.
pub fn write(program: &Verified, root: Root) -> Result<Vec<u8>> {
    let bytes = layout::to_bytes(&document(program, root)?);
    crate::read(&bytes).map(|_| bytes)
}

pub fn document(program: &Program, root: Root) -> Result<Document> {
    let (mut files, mut numbers) = (Vec::new(), HashMap::default());
    let places = program.places.values().map(|place| {
        let file = numbers.entry(&place.file).or_insert_with(|| {
            files.push(place.file.to_string());
            files.len() as u32 - 1
        });
        document::Place(*file, place.line, place.column)
    });
    let places = &places.collect();
    let structs = program.structs.iter().map(|(id, structure)| {
        let field = |field: &hfir::Slot| document::Field {
            name: field.name.to_string(),
            r#type: spell_type(field.ty),
        };
        let fields = structure.fields.iter().map(field).collect();
        document::Struct { id: id.to_string(), name: structure.name.to_string(), fields }
    });
    let globals = program
        .globals
        .iter()
        .map(|(id, global)| document::Global { id: id.to_string(), name: global.name.to_string() });
    let functions = program.functions.iter().map(|(id, function)| {
        let originals = function.values.keys().collect();
        Writer { program, places, function, originals, out: Vec::new() }.function(id)
    });
    Ok(Document {
        abi: ABI.to_owned(),
        root,
        main: program.main.to_string(),
        files,
        structs: structs.collect(),
        globals: globals.collect(),
        cells: program.cells.keys().map(|id| id.to_string()).collect(),
        functions: functions.collect::<Result<_>>()?,
    })
}

fn spell_type(ty: Type) -> String {
    match (ty.as_cell(), ty.structure()) {
        (Some(cell), _) => format!("cell:{cell}"),
        (_, Some(structure)) => format!("{}:{structure}", spell_kinds(ty.kinds())),
        _ => spell_kinds(ty.kinds()),
    }
}

struct Writer<'a> {
    program: &'a Program,
    places: &'a PrimaryMap<hfir::PlaceId, document::Place>,
    function: &'a Function,
    /// For a box, the value inside it; for any other value, itself.
    originals: PrimaryMap<ValueId, ValueId>,
    out: Vec<document::Instruction>,
}

impl Writer<'_> {
    fn function(mut self, id: hfir::FunctionId) -> Result<document::Function> {
        let function = self.function;
        let is_own = !function.is_library() && id != self.program.main;
        let is_charged = is_own && function.opens_with_step();
        let mut blocks = Vec::new();
        for (block_id, block) in function.blocks.iter() {
            let is_entry = block_id == Function::ENTRY;
            let mut instructions =
                block.instructions.iter().skip(usize::from(is_entry && is_charged));
            instructions.try_for_each(|instruction| self.instruction(instruction))?;
            blocks.push(document::Block {
                id: block_id.to_string(),
                parameters: if is_entry { Vec::new() } else { self.parameters(&block.parameters) },
                instructions: std::mem::take(&mut self.out),
                terminator: self.terminator(&block.terminator),
            });
        }
        Ok(document::Function {
            id: id.to_string(),
            name: function.name.to_string(),
            at: self.place(function.site),
            part: is_own && !is_charged,
            parameters: self.parameters(function.parameters()),
            entry: Function::ENTRY.to_string(),
            blocks,
        })
    }

    fn place(&self, site: Site) -> Option<document::Place> {
        site.map(|place| self.places[place])
    }

    fn name(&self, value: ValueId) -> Option<String> {
        self.function.values[value].name.as_deref().map(str::to_owned)
    }

    fn parameters(&self, values: &[ValueId]) -> Vec<document::Parameter> {
        let parameter = |&value: &ValueId| document::Parameter {
            id: value.to_string(),
            name: self.name(value),
            r#type: spell_type(self.function.ty(value)),
        };
        values.iter().map(parameter).collect()
    }

    fn operand(&self, value: ValueId) -> Operand {
        let value = self.originals[value];
        Operand::Constant(match self.function.constant(value) {
            None => return Operand::Value(value.to_string()),
            Some(hfir::Constant::Nil) => Constant::Nil(()),
            Some(hfir::Constant::Bool(truth)) => Constant::Bool(*truth),
            Some(hfir::Constant::Int(int)) => Constant::Int(int.to_string()),
            Some(hfir::Constant::Float(float)) => Constant::Float(*float),
            Some(hfir::Constant::String(text)) => Constant::String(text.to_string()),
        })
    }

    fn instruction(&mut self, instruction: &hfir::Instruction) -> Result {
        use InstructionKind::*;
        let (result, ty) = (instruction.result, self.function.ty(instruction.result));
        let mut out = document::Instruction::default();
        let (node, target) = match instruction.kind {
            Cast if ty.contains(self.function.ty(instruction.operands[0])) => {
                self.originals[result] = self.originals[instruction.operands[0]];
                return Ok(());
            }
            Primitive(Operation::AdmitCollection) | CheckDepth => return Ok(()),
            Primitive(Operation::Step) => (Node::Turn, None),
            Primitive(operation) => (Node::Primitive(operation), None),
            Cast => {
                out.r#type = Some(spell_type(ty));
                (Node::Cast, None)
            }
            Call(callee) => (Node::Call(self.call_kind(callee)), Some(callee.to_string())),
            CallClosure => (Node::Call(CallKind::Closure), None),
            NewRecord(id) => (Node::Call(CallKind::Constructor), Some(id.to_string())),
            MakeClosure(id) => (Node::MakeClosure, Some(id.to_string())),
            NewCell(id) => (Node::NewCell, Some(id.to_string())),
            ReadCell(id) => (Node::ReadCell, Some(id.to_string())),
            WriteCell(id) => (Node::WriteCell, Some(id.to_string())),
            ReadGlobal(id) => (Node::ReadGlobal, Some(id.to_string())),
            WriteGlobal(id) => (Node::WriteGlobal, Some(id.to_string())),
            IsRecord(id) => (Node::IsRecord, Some(id.to_string())),
            ReadField(id, _) => (Node::ReadField, Some(id.to_string())),
            WriteField(id, _) => (Node::WriteField, Some(id.to_string())),
            CaughtError => (Node::CaughtError, None),
        };
        if let ReadField(id, index) | WriteField(id, index) = instruction.kind {
            out.field = Some(self.program.structs[id].fields[index as usize].name.to_string());
        }
        let entry = Entry::of(node).ok_or_else(|| {
            Refusal::malformed(format_args!("{ABI} has no operation for {:?}", instruction.kind))
        })?;
        let mut operands: Vec<_> = (0..instruction.operands.len())
            .map(|index| self.argument(instruction, entry, index))
            .collect();
        if entry.variadic {
            let rest = operands.split_off(entry.roles.len() - 1);
            operands.push(Operand::Many(rest));
        }
        self.out.push(document::Instruction {
            result: (!ty.is_void()).then(|| result.to_string()),
            name: self.name(result).filter(|_| !ty.is_void()),
            op: entry.op.to_owned(),
            kind: entry.kind,
            target: target.or(entry.external.map(str::to_owned)),
            operands: Roles::new(&entry.roles, operands),
            at: self.place(instruction.site),
            ..out
        });
        Ok(())
    }

    /// A program may mean to raise a `TYPE_ERROR`. The operand then goes through a cast to `any`,
    /// since the reader would refuse it as it is.
    fn argument(
        &mut self,
        instruction: &hfir::Instruction,
        entry: &Entry,
        index: usize,
    ) -> Operand {
        let value = self.originals[instruction.operands[index]];
        let constant = self.function.constant(value);
        if let Some(&hfir::Constant::Int(bits)) = constant.filter(|_| entry.takes_kinds(index)) {
            return Operand::Constant(Constant::Kinds(spell_kinds(Kinds::from_bits(bits))));
        }
        if !entry.rules_out(index, constant.map_or(self.function.ty(value), hfir::Constant::ty)) {
            return self.operand(value);
        }
        let id = format!("v{}_{index}", instruction.result.index());
        self.out.push(document::Instruction {
            result: Some(id.clone()),
            op: "cast".to_owned(),
            r#type: Some(spell_type(Type::ANY)),
            operands: Roles::new(&["value"], [self.operand(value)]),
            at: self.place(instruction.site),
            ..Default::default()
        });
        Operand::Value(id)
    }

    fn call_kind(&self, callee: hfir::FunctionId) -> CallKind {
        let file = |function: &Function| self.place(function.site).map(|place| place.0);
        let callee = &self.program.functions[callee];
        match file(callee) {
            None if callee.name.starts_with("method_") => CallKind::Method,
            Some(own) if Some(own) != file(&self.program.functions[self.program.main]) => {
                CallKind::Module
            }
            _ => CallKind::Global,
        }
    }

    fn terminator(&self, terminator: &Terminator) -> document::Terminator {
        let op = match terminator {
            Terminator::Jump(_) => Ending::Jump,
            Terminator::Branch(..) => Ending::Branch,
            Terminator::Guard(_) => Ending::Guard,
            Terminator::Leave(_) => Ending::Leave,
            Terminator::Return(_) => Ending::Return,
            Terminator::Unreachable => Ending::Unreachable,
        };
        let edges = terminator.edges().iter().map(|edge| document::Edge {
            to: edge.target.to_string(),
            arguments: edge.arguments.iter().map(|&value| self.operand(value)).collect(),
        });
        let [operand_roles, edge_roles] = op.roles();
        let operand = terminator.operand().map(|value| self.operand(value));
        let (operands, edges) = (Roles::new(operand_roles, operand), Roles::new(edge_roles, edges));
        document::Terminator { op, operands, edges }
    }
}

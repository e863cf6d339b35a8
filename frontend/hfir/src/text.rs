//! HFIR as text, for people and for snapshots.

use crate::analysis::{Events, Liveness, Ownership, Regions};
use crate::{Constant, Edge, Function, FunctionId, InstructionKind, Program, Terminator, Type};
use crate::{ValueId, Verified};
use howlframe_operations::Kinds;
use std::fmt::{self, Write};

impl fmt::Display for Verified {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_program(f, self, false)
    }
}

/// The text form, with each retain, move and release that a counting host performs.
pub fn ownership_text(program: &Verified) -> String {
    fmt::from_fn(|f| write_program(f, program, true)).to_string()
}

impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Nil => f.write_str("nil"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::String(value) => write!(f, "{value:?}"),
        }
    }
}

fn write_program(out: &mut impl Write, program: &Program, with_ownership: bool) -> fmt::Result {
    for structure in program.structs.values() {
        let fields = structure.fields.iter();
        let fields = list(fields.map(|field| format!("{}: {}", field.name, ty(program, field.ty))));
        writeln!(out, "struct {}({fields})\n", structure.name)?;
    }
    for (id, global) in program.globals.iter() {
        writeln!(out, "{id} {}: {}\n", global.name, ty(program, global.ty))?;
    }
    for (id, function) in program.functions.iter() {
        let ownership = with_ownership.then(|| {
            let regions = Regions::new(function);
            Ownership::new(function, &regions, &Liveness::new(function, &regions))
        });
        Printer { program, function, ownership }.function(out, id)?;
    }
    Ok(())
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn ty(program: &Program, of: Type) -> String {
    if let Some(cell) = of.as_cell() {
        return format!("cell<{}>", ty(program, program.cells[cell]));
    } else if matches!(of.kinds(), Kinds::ANY | Kinds::NEVER) {
        return of.kinds().to_string();
    }
    let structure = of.structure().map_or("struct", |id| &program.structs[id].name);
    let names = of.kinds().names().map(|name| if name == "struct" { structure } else { name });
    names.collect::<Vec<_>>().join("|")
}

struct Printer<'a> {
    program: &'a Program,
    function: &'a Function,
    ownership: Option<Ownership>,
}

impl Printer<'_> {
    fn function(&self, out: &mut impl Write, id: FunctionId) -> fmt::Result {
        let result = ty(self.program, self.function.result);
        writeln!(out, "function {} -> {result} {{", self.callee(id))?;
        for (id, block) in self.function.blocks.iter() {
            let plan = self.ownership.as_ref().map(|ownership| ownership.block(id));
            writeln!(
                out,
                "{id}({}):",
                list(block.parameters.iter().map(|&each| self.typed(each)))
            )?;
            if let Some(plan) = plan.filter(|plan| !plan.on_entry.is_empty()) {
                writeln!(out, "    {}", self.releases(&plan.on_entry).trim_start_matches("; "))?;
            }
            for (index, instruction) in block.instructions.iter().enumerate() {
                out.write_str("    ")?;
                if !self.function.ty(instruction.result).is_void() {
                    write!(out, "{} = ", self.typed(instruction.result))?;
                }
                let kind = instruction.kind;
                let events = plan.map(|plan| &plan.instructions[index]);
                let operands = self.operands(&instruction.operands, events, |at| kind.consumes(at));
                write!(out, "{}{operands}", self.kind(kind))?;
                match instruction.site.map(|place| &self.program.places[place]) {
                    Some(at) if kind.is_observable() => {
                        writeln!(out, "  @{}:{}", at.line, at.column)?
                    }
                    _ => writeln!(out)?,
                }
            }
            let edge = |edge: &Edge, index: usize| {
                let events = plan.map(|plan| &plan.edges[index]);
                format!("{}{}", edge.target, self.operands(&edge.arguments, events, |_| true))
            };
            let terminator = match &block.terminator {
                Terminator::Jump(to) => format!("jump {}", edge(to, 0)),
                Terminator::Branch(condition, [yes, no]) => {
                    format!(
                        "branch {} then {} else {}",
                        self.value(*condition),
                        edge(yes, 0),
                        edge(no, 1)
                    )
                }
                Terminator::Guard([body, handler]) => {
                    format!("guard {} catch {}()", edge(body, 0), handler.target)
                }
                Terminator::Leave(to) => format!("leave {}", edge(to, 0)),
                Terminator::Return(value) => format!("return {}", self.value(*value)),
                Terminator::Unreachable => "unreachable".into(),
            };
            writeln!(out, "    {terminator}")?;
        }
        writeln!(out, "}}\n")
    }

    fn callee(&self, id: FunctionId) -> String {
        format!("{}.{id}", self.program.functions[id].name)
    }

    fn kind(&self, kind: InstructionKind) -> String {
        let structure = |id| &self.program.structs[id];
        let field = |id, index| {
            format!("{}.{}", structure(id).name, structure(id).fields[index as usize].name)
        };
        match kind {
            InstructionKind::Primitive(operation) => operation.name().into(),
            InstructionKind::Cast => "cast".into(),
            InstructionKind::Call(function) => format!("call {}", self.callee(function)),
            InstructionKind::CallClosure => "call_closure".into(),
            InstructionKind::MakeClosure(function) => format!("closure {}", self.callee(function)),
            InstructionKind::NewCell(_) => "new_cell".into(),
            InstructionKind::ReadCell(_) => "read_cell".into(),
            InstructionKind::WriteCell(_) => "write_cell".into(),
            InstructionKind::ReadGlobal(global) => format!("read {global}"),
            InstructionKind::WriteGlobal(global) => format!("write {global}"),
            InstructionKind::NewRecord(id) => format!("new {}", structure(id).name),
            InstructionKind::IsRecord(id) => format!("is {}", structure(id).name),
            InstructionKind::ReadField(id, index) => format!("read {}", field(id, index)),
            InstructionKind::WriteField(id, index) => format!("write {}", field(id, index)),
            InstructionKind::CaughtError => "caught_error".into(),
            InstructionKind::CheckDepth => "check_depth".into(),
        }
    }

    fn operands(
        &self,
        values: &[ValueId],
        events: Option<&Events>,
        consumes: impl Fn(usize) -> bool,
    ) -> String {
        let operands = values.iter().enumerate().map(|(index, &value)| {
            let counted =
                self.function.constant(value).is_none() && self.function.ty(value).is_counted();
            let handover = match events {
                Some(events) if events.moves(value) => "move ",
                Some(_) if counted && consumes(index) => "retain ",
                _ => "",
            };
            format!("{handover}{}", self.value(value))
        });
        let releases = events.map(|events| self.releases(&events.releases)).unwrap_or_default();
        format!("({}){releases}", list(operands))
    }

    fn releases(&self, values: &[ValueId]) -> String {
        values.iter().map(|&value| format!("; release {}", self.value(value))).collect()
    }

    fn typed(&self, value: ValueId) -> String {
        format!("{}: {}", self.value(value), ty(self.program, self.function.ty(value)))
    }

    fn value(&self, value: ValueId) -> String {
        match (self.function.constant(value), &self.function.values[value].name) {
            (Some(constant), _) => constant.to_string(),
            (None, Some(name)) => format!("{name}.{value}"),
            (None, None) => value.to_string(),
        }
    }
}

//! Builds one function's blocks, checking each operand and edge and deriving each result's type.

use super::declarations::{Declarations, Ids};
use super::order::Order;
use crate::document::{self, CallKind, Ending};
use crate::roles::Operand;
use crate::vocabulary::{Entry, Node, parse_kinds, spell_kinds};
use crate::{ABI, Refusal, Result, require};
use howlframe_hfir::{Block, BlockId, Constant, Edge, Function, FunctionId, Instruction};
use howlframe_hfir::{InstructionKind, Operands, Program, Terminator, Type, ValueId};
use howlframe_operations::{ErrorClass, Operation};
use std::sync::Arc;

pub fn read<'a>(
    declarations: &mut Declarations<'a>,
    program: &Program,
    id: FunctionId,
    written: &'a document::Function,
) -> Result<Function> {
    let order = &Order::new(written)?;
    let mut function = program.functions[id].clone();
    for block in order.blocks.values().skip(1) {
        let parameters = declarations.parameters(&mut function, &block.parameters)?;
        function.blocks.push(Block { parameters, ..Block::default() });
    }
    if !function.is_library() && !written.part && id != program.main {
        let (kind, site) = (InstructionKind::Primitive(Operation::Step), function.site);
        let result = function.new_value(Type::NIL);
        let step = Instruction { result, kind, operands: Operands::new(), site };
        function.blocks[Function::ENTRY].instructions.push(step);
    }
    let (values, block) = (Ids::new("earlier value"), Function::ENTRY);
    let mut reader = Reader { declarations, program, order, function, values, block };
    for (id, &block) in order.blocks.iter() {
        reader.block = id;
        let parameters =
            if id == Function::ENTRY { &written.parameters } else { &block.parameters };
        reader
            .block(block, parameters)
            .map_err(|why| why.within(format_args!("block `{}`", block.id)))?;
    }
    Ok(reader.function)
}

struct Reader<'r, 'a> {
    declarations: &'r mut Declarations<'a>,
    program: &'r Program,
    order: &'r Order<'a>,
    function: Function,
    /// Each value so far, and the block that defines it.
    values: Ids<'a, (ValueId, BlockId)>,
    block: BlockId,
}

impl<'a> Reader<'_, 'a> {
    fn block(
        &mut self,
        block: &'a document::Block,
        parameters: &'a [document::Parameter],
    ) -> Result {
        for (written, &value) in parameters.iter().zip(&self.function.blocks[self.block].parameters)
        {
            self.values.define(&written.id, (value, self.block))?;
        }
        for (number, written) in (1..).zip(&block.instructions) {
            let instruction = self.instruction(written).map_err(|why| {
                why.within(format_args!("instruction {number}, `{}`", name_of(written)))
            })?;
            self.function.blocks[self.block].instructions.push(instruction);
        }
        self.function.blocks[self.block].terminator =
            self.terminator(&block.terminator).map_err(|why| why.within("terminator"))?;
        Ok(())
    }

    fn instruction(&mut self, written: &'a document::Instruction) -> Result<Instruction> {
        let entry = Entry::find(name_of(written), written.kind);
        let entry = entry.filter(|entry| entry.op == written.op).ok_or_else(|| {
            Refusal::malformed(format_args!("{ABI} has no such operation, or not of this `kind`"))
        })?;
        let given = [&written.target, &written.field, &written.r#type];
        for ((attribute, wanted), given) in entry.attributes().into_iter().zip(given) {
            let complaint = if wanted { "is missing" } else { "does not belong here" };
            require!(wanted == given.is_some(), "`{attribute}` {complaint}");
        }
        let [target, field, ty] = given.map(|text| text.as_deref().unwrap_or_default());
        let kind = self.kind(entry.node, target, field)?;
        let operands = self.operands(entry, written)?;
        let derived = self.program.result_type(kind, operands.len()).ok_or_else(|| {
            Refusal::malformed(format_args!("`{target}` does not take {} operands", operands.len()))
        })?;
        self.check_operands(entry, kind, &operands)?;

        let ty = if entry.node == Node::Cast { self.cast_type(operands[0], ty)? } else { derived };
        let result = self.function.new_value(ty);
        self.function.values[result].name = written.name.as_deref().map(Arc::from);
        if let Some(id) = &written.result {
            require!(ty != Type::NEVER, "it does not come back, so it has no `result`");
            self.values.define(id, (result, self.block))?;
        }
        let site = self.declarations.site(written.at)?.or(self.function.site);
        require!(site.is_none() || !self.function.is_library(), "library code has no `at`");
        Ok(Instruction { result, kind, operands, site })
    }

    fn kind(&self, node: Node, target: &str, field: &str) -> Result<InstructionKind> {
        use InstructionKind::*;
        let Declarations { functions, structs, fields, globals, cells, .. } = &*self.declarations;
        let field = || fields[structs.get(target)?].get(field);
        Ok(match node {
            Node::Primitive(operation) => Primitive(operation),
            Node::Call(CallKind::Constructor) => NewRecord(structs.get(target)?),
            Node::Call(CallKind::Closure) => CallClosure,
            Node::Call(_) => Call(functions.get(target)?),
            Node::Cast => Cast,
            Node::MakeClosure => MakeClosure(functions.get(target)?),
            Node::NewCell => NewCell(cells.get(target)?),
            Node::ReadCell => ReadCell(cells.get(target)?),
            Node::WriteCell => WriteCell(cells.get(target)?),
            Node::ReadGlobal => ReadGlobal(globals.get(target)?),
            Node::WriteGlobal => WriteGlobal(globals.get(target)?),
            Node::IsRecord => IsRecord(structs.get(target)?),
            Node::ReadField => ReadField(structs.get(target)?, field()?),
            Node::WriteField => WriteField(structs.get(target)?, field()?),
            Node::CaughtError => CaughtError,
            Node::Turn => Primitive(Operation::Step),
        })
    }

    fn cast_type(&self, operand: ValueId, text: &str) -> Result<Type> {
        let ty = self.declarations.value_type(text)?;
        let is_testable = ty.structure().is_none_or(|id| ty == Type::record(id));
        require!(
            is_testable || ty.contains(self.function.ty(operand)),
            "a cast narrows to one struct or to kinds, not to `{text}`"
        );
        Ok(ty)
    }

    fn operands(&mut self, entry: &Entry, written: &document::Instruction) -> Result<Operands> {
        let mut given = written.operands.exactly("operand", &entry.roles)?;
        if entry.variadic {
            let Some(Operand::Many(rest)) = given.pop() else {
                let role = entry.role(given.len());
                return Err(Refusal::malformed(format_args!("`{role}` must be a list")));
            };
            given.extend(rest);
        }
        let operand = |(index, operand)| {
            let value = match entry.takes_kinds(index) {
                true => self.kinds(operand),
                false => self.value(operand),
            };
            value.map_err(|why| why.within(format_args!("operand `{}`", entry.role(index))))
        };
        given.into_iter().enumerate().map(operand).collect()
    }

    fn check_operands(&self, entry: &Entry, kind: InstructionKind, operands: &[ValueId]) -> Result {
        let is = |operation| entry.node == Node::Primitive(operation);
        for (index, &value) in operands.iter().enumerate() {
            let expected = match entry.node {
                _ if is(Operation::Dict) && index % 2 == 0 => Type::STRING,
                Node::Primitive(operation) if entry.rules_out(index, self.function.ty(value)) => {
                    Type::of(operation.operand(index).kinds)
                }
                _ => self.program.operand_type(kind, index, operands.len()).unwrap_or(Type::NEVER),
            };
            self.check_type(value, expected)
                .map_err(|why| why.within(format_args!("operand `{}`", entry.role(index))))?;
        }
        if is(Operation::Dict) {
            require!(operands.len().is_multiple_of(2), "the last key has no value");
        } else if is(Operation::Fail) {
            let class = self.function.constant(operands[0]);
            require!(
                matches!(class, Some(Constant::String(name)) if ErrorClass::from_name(name).is_some()),
                "`class` must be a constant that names a class of error"
            );
        }
        Ok(())
    }

    fn check_type(&self, value: ValueId, expected: Type) -> Result {
        let (actual, spell) = (self.function.ty(value), |ty| self.declarations.spell(ty));
        require!(expected.contains(actual), "expected {}, got {}", spell(expected), spell(actual));
        Ok(())
    }

    fn value(&mut self, operand: &Operand) -> Result<ValueId> {
        let constant = match operand {
            Operand::Value(id) => {
                let (value, home) = self.values.get(id)?;
                let is_defined = self.order.dominators.dominates(home, self.block);
                require!(is_defined, "the value `{id}` is not defined on every path to here");
                return Ok(value);
            }
            Operand::Constant(document::Constant::Nil(())) => Constant::Nil,
            Operand::Constant(document::Constant::Bool(truth)) => Constant::Bool(*truth),
            Operand::Constant(document::Constant::Int(digits)) => {
                let wrong = |_| Refusal::malformed(format_args!("`{digits}` is not a 64-bit int"));
                Constant::Int(digits.parse().map_err(wrong)?)
            }
            Operand::Constant(document::Constant::Float(float)) => Constant::Float(*float),
            Operand::Constant(document::Constant::String(text)) => {
                Constant::String(text.as_str().into())
            }
            Operand::Constant(document::Constant::Kinds(_)) | Operand::Many(_) => {
                return Err(Refusal::malformed("expected one value"));
            }
        };
        Ok(self.function.new_constant(constant))
    }

    fn kinds(&mut self, operand: &Operand) -> Result<ValueId> {
        if let Operand::Constant(document::Constant::Kinds(text)) = operand
            && let Some(kinds) = parse_kinds(text)
        {
            return Ok(self.function.new_constant(Constant::Int(kinds.bits())));
        }
        let example = spell_kinds(howlframe_operations::Kinds::NUMBER);
        Err(Refusal::malformed(format_args!(r#"expected kinds, such as {{"kinds": "{example}"}}"#)))
    }

    fn typed(&mut self, operand: &Operand, expected: Type) -> Result<ValueId> {
        let value = self.value(operand)?;
        self.check_type(value, expected).map(|()| value)
    }

    fn terminator(&mut self, written: &document::Terminator) -> Result<Terminator> {
        let [operand_roles, edge_roles] = written.op.roles();
        let operands = written.operands.exactly("operand", operand_roles)?;
        let edges = written.edges.exactly("edge", edge_roles)?;
        let operand = |this: &mut Self, expected| {
            let value = this.typed(operands[0], expected);
            value.map_err(|why| why.within(format_args!("operand `{}`", operand_roles[0])))
        };
        let edge = |this: &mut Self, index: usize| {
            let edge = this.edge(edges[index]);
            edge.map_err(|why| why.within(format_args!("edge `{}`", edge_roles[index])))
        };
        Ok(match written.op {
            Ending::Jump => Terminator::Jump(edge(self, 0)?),
            Ending::Branch => {
                Terminator::Branch(operand(self, Type::BOOL)?, [edge(self, 0)?, edge(self, 1)?])
            }
            Ending::Guard => Terminator::Guard([edge(self, 0)?, edge(self, 1)?]),
            Ending::Leave => Terminator::Leave(edge(self, 0)?),
            Ending::Return => Terminator::Return(operand(self, Type::ANY)?),
            Ending::Unreachable => Terminator::Unreachable,
        })
    }

    fn edge(&mut self, written: &document::Edge) -> Result<Edge> {
        let target = self.order.ids.get(&written.to)?;
        let parameters = self.function.blocks[target].parameters.clone();
        let (wanted, given) = (parameters.len(), written.arguments.len());
        require!(wanted == given, "`{}` takes {wanted} arguments, got {given}", written.to);
        let arguments = written.arguments.iter().zip(parameters);
        let arguments = arguments
            .map(|(argument, parameter)| self.typed(argument, self.function.ty(parameter)));
        Ok(Edge { target, arguments: arguments.collect::<Result<_>>()? })
    }
}

/// The `op`, or which extern it calls.
fn name_of(instruction: &document::Instruction) -> &str {
    let is_extern = instruction.kind == Some(CallKind::Extern);
    instruction.target.as_deref().filter(|_| is_extern).unwrap_or(&instruction.op)
}

//! Builds the program that inference describes: one function for each instance still in use, with
//! its proven types, its operations refined, and its needless checks and branches gone.

use super::infer::{Inference, Instance, InstanceId};
use crate::{Block, Constant, Edge, Function, FunctionId, Instruction, InstructionKind, Operands};
use crate::{Program, Site, Slot, Terminator, Type, ValueId, table};
use cranelift_entity::{EntityRef, PrimaryMap};

pub(super) fn specialise(program: &Program, inference: &Inference) -> Program {
    let mut wanted =
        Wanted { order: PrimaryMap::new(), ids: table(inference.instances.len(), None) };
    let main = wanted.id(InstanceId::new(0));
    let mut functions = PrimaryMap::new();
    while let Some(&instance) = wanted.order.get(functions.next_key()) {
        let instance = &inference.instances[instance];
        let source = &program.functions[instance.function];
        let result =
            if instance.arity.is_some() { Type::ANY } else { inference.held(instance.result) };
        let mut rewriter = Rewriter {
            inference,
            instance,
            source,
            wanted: &mut wanted,
            target: Function::new(source.name.clone(), source.site, result),
            values: table(source.values.len(), None),
            out: Vec::new(),
            site: source.site,
        };
        rewriter.blocks();
        functions.push(rewriter.target);
    }
    let held = |&slot| inference.held(slot);
    let globals = program
        .globals
        .iter()
        .map(|(id, global)| Slot { ty: held(&inference.globals[id]), ..global.clone() });
    Program {
        main,
        functions,
        structs: program.structs.clone(),
        globals: globals.collect(),
        cells: inference.cells.values().map(held).collect(),
        places: program.places.clone(),
    }
}

/// The instances that the new program calls, in the order of their new ids.
struct Wanted {
    order: PrimaryMap<FunctionId, InstanceId>,
    ids: PrimaryMap<InstanceId, Option<FunctionId>>,
}

impl Wanted {
    fn id(&mut self, instance: InstanceId) -> FunctionId {
        *self.ids[instance].get_or_insert_with(|| self.order.push(instance))
    }
}

pub(super) struct Rewriter<'a> {
    pub inference: &'a Inference,
    pub instance: &'a Instance,
    pub source: &'a Function,
    pub target: Function,
    wanted: &'a mut Wanted,
    /// The new value for each old one.
    values: PrimaryMap<ValueId, Option<ValueId>>,
    out: Vec<Instruction>,
    site: Site,
}

impl Rewriter<'_> {
    /// Blocks keep their ids. One that turns out never to be entered is left empty.
    fn blocks(&mut self) {
        let mut entered = table(self.source.blocks.len(), false);
        entered[Function::ENTRY] = true;
        for (id, old) in self.source.blocks.iter() {
            let mut block = Block::default();
            if entered[id] {
                let boxed = self.instance.arity.filter(|_| id == Function::ENTRY).unwrap_or(0);
                let types =
                    old.parameters.iter().enumerate().map(|(index, &old)| {
                        if index < boxed { Type::ANY } else { self.proven(old) }
                    });
                let types: Vec<_> = types.collect();
                block.parameters = types.into_iter().map(|ty| self.target.new_value(ty)).collect();
                // A function's depth check stays its first instruction.
                let (check, rest) = old
                    .instructions
                    .split_at(usize::from(id == Function::ENTRY && self.source.checks_depth()));
                let finishes = check.iter().all(|check| self.instruction(check))
                    && old
                        .parameters
                        .iter()
                        .zip(&block.parameters)
                        .all(|(&old, &new)| self.define(old, new))
                    && rest.iter().all(|instruction| self.instruction(instruction));
                if finishes {
                    block.terminator = self.terminator(&old.terminator);
                }
                block.instructions = std::mem::take(&mut self.out);
                block.terminator.edges().iter().for_each(|edge| entered[edge.target] = true);
            }
            self.target.blocks.push(block);
        }
    }

    pub fn proven(&self, old: ValueId) -> Type {
        self.inference.heap.settled(self.instance.facts[old])
    }

    /// Makes `new`, under the type proven for `old`, stand for it. Gives false if there is no such
    /// value, so that nothing after it can run.
    fn define(&mut self, old: ValueId, mut new: ValueId) -> bool {
        let (given, proven) = (self.target.ty(new), self.proven(old));
        let ty = given.meet(proven);
        if ty == Type::NEVER {
            return false;
        } else if ty != given {
            let is_fresh = self.out.last().is_some_and(|last| last.result == new);
            let same_holder =
                ty.representation() == given.representation() || given == Type::FUNCTION;
            if is_fresh && same_holder {
                self.target.values[new].ty = ty;
            } else {
                // The box is known to hold a scalar, and so nothing that a host has to release.
                if is_fresh && ty.is_scalar() && !given.meet(Type::UNCOUNTED).is_scalar() {
                    self.target.values[new].ty = given.meet(Type::UNCOUNTED);
                }
                new = self.emit(InstructionKind::Cast, &[new], ty);
            }
        }
        let name = &mut self.target.values[new].name;
        *name = name.take().or_else(|| self.source.values[old].name.clone());
        self.values[old] = Some(new);
        true
    }

    fn value(&mut self, old: ValueId) -> ValueId {
        let truth = self.instance.facts[old].ty.truth().map(Constant::Bool);
        match truth.or_else(|| self.source.constant(old).cloned()) {
            Some(constant) => self.target.new_constant(constant),
            None => self.values[old].expect("a definition comes before its uses"),
        }
    }

    /// Gives false if the instruction never comes back.
    fn instruction(&mut self, old: &Instruction) -> bool {
        let operands: Operands = old.operands.iter().map(|&operand| self.value(operand)).collect();
        self.site = old.site;
        let held = |slot| self.inference.held(slot);
        let (kind, ty) = match old.kind {
            InstructionKind::Primitive(operation) => {
                let result = self.primitive(old, operation, operands);
                return self.define(old.result, result);
            }
            InstructionKind::Cast => return self.narrow(old.result, operands[0]),
            InstructionKind::Call(_) => {
                let callee = self.instance.callees[&old.result];
                (
                    InstructionKind::Call(self.wanted.id(callee)),
                    held(self.inference.instances[callee].result),
                )
            }
            InstructionKind::MakeClosure(_) => (
                InstructionKind::MakeClosure(self.wanted.id(self.instance.callees[&old.result])),
                Type::FUNCTION,
            ),
            InstructionKind::ReadCell(cell) => (old.kind, held(self.inference.cells[cell])),
            InstructionKind::ReadGlobal(global) => (old.kind, held(self.inference.globals[global])),
            kind => (kind, self.source.ty(old.result)),
        };
        let result = self.emit(kind, &operands, ty);
        self.define(old.result, result)
    }

    /// A cast's operand keeps its own type, since other paths can use it too.
    fn narrow(&mut self, old: ValueId, operand: ValueId) -> bool {
        let (given, proven) = (self.target.ty(operand), self.proven(old));
        let needs_cast = !proven.contains(given) && given.meet(proven) != Type::NEVER;
        let narrowed = if needs_cast {
            self.emit(InstructionKind::Cast, &[operand], given.meet(proven))
        } else {
            operand
        };
        self.define(old, narrowed)
    }

    pub fn emit(&mut self, kind: InstructionKind, operands: &[ValueId], ty: Type) -> ValueId {
        let result = self.target.new_value(ty);
        self.out.push(Instruction { result, kind, operands: operands.into(), site: self.site });
        result
    }

    fn terminator(&mut self, old: &Terminator) -> Terminator {
        match old {
            Terminator::Jump(edge) => Terminator::Jump(self.edge(edge)),
            Terminator::Branch(condition, edges) => {
                match self.instance.facts[*condition].ty.truth() {
                    Some(truth) => Terminator::Jump(self.edge(&edges[usize::from(!truth)])),
                    None => Terminator::Branch(
                        self.value(*condition),
                        edges.each_ref().map(|edge| self.edge(edge)),
                    ),
                }
            }
            Terminator::Guard(edges) => Terminator::Guard(edges.clone()),
            Terminator::Leave(edge) => Terminator::Leave(self.edge(edge)),
            Terminator::Return(value) => Terminator::Return(self.value(*value)),
            Terminator::Unreachable => Terminator::Unreachable,
        }
    }

    fn edge(&mut self, old: &Edge) -> Edge {
        Edge {
            target: old.target,
            arguments: old.arguments.iter().map(|&value| self.value(value)).collect(),
        }
    }
}

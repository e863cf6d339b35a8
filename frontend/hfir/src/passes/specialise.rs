//! Builds the program that inference describes: one function for each instance still in use, with
//! its proven types, its operations refined, and its needless checks and branches gone.

use super::infer::{Inference, Instance, InstanceId, tested_kinds};
use super::refine::{Refined, refine};
use crate::{Block, Constant, Edge, Function, FunctionId, Instruction, InstructionKind, Operands};
use crate::{Program, Site, Slot, Terminator, Type, ValueId, table};
use cranelift_entity::{EntityRef, PrimaryMap};
use howlframe_operations::Operation;
use smallvec::smallvec;

pub(super) fn specialise(program: &Program, inference: &Inference) -> Program {
    let mut wanted =
        Wanted { order: PrimaryMap::new(), ids: table(inference.instances.len(), None) };
    let main = wanted.id(InstanceId::new(0));
    let mut functions = PrimaryMap::new();
    while let Some(&instance) = wanted.order.get(functions.next_key()) {
        let instance = &inference.instances[instance];
        let source = &program.functions[instance.function];
        let mut rewriter = Rewriter {
            inference,
            instance,
            source,
            wanted: &mut wanted,
            target: Function::new(source.name.clone(), source.site, instance.result),
            values: table(source.values.len(), None),
            out: Vec::new(),
        };
        rewriter.blocks();
        functions.push(rewriter.target);
    }
    let globals = program
        .globals
        .iter()
        .map(|(id, global)| Slot { ty: inference.globals[id], ..global.clone() });
    Program {
        main,
        functions,
        structs: program.structs.clone(),
        globals: globals.collect(),
        cells: inference.cells.clone(),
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

struct Rewriter<'a> {
    inference: &'a Inference,
    instance: &'a Instance,
    source: &'a Function,
    wanted: &'a mut Wanted,
    target: Function,
    /// The new value for each old one.
    values: PrimaryMap<ValueId, Option<ValueId>>,
    out: Vec<Instruction>,
}

impl Rewriter<'_> {
    /// Blocks keep their ids. One that turns out never to be entered is left empty.
    fn blocks(&mut self) {
        let mut entered = table(self.source.blocks.len(), false);
        entered[Function::ENTRY] = true;
        for (id, old) in self.source.blocks.iter() {
            let mut block = Block::default();
            if entered[id] {
                for &parameter in &old.parameters {
                    let value =
                        self.target.new_value(self.instance.types[parameter].without_truth());
                    self.bind(parameter, value);
                    block.parameters.push(value);
                }
                if old.instructions.iter().all(|instruction| self.instruction(instruction)) {
                    block.terminator = self.terminator(&old.terminator);
                }
                block.instructions = std::mem::take(&mut self.out);
                block.terminator.edges().iter().for_each(|edge| entered[edge.target] = true);
            }
            self.target.blocks.push(block);
        }
    }

    fn bind(&mut self, old: ValueId, new: ValueId) {
        let name = &mut self.target.values[new].name;
        *name = name.take().or_else(|| self.source.values[old].name.clone());
        self.values[old] = Some(new);
    }

    fn value(&mut self, old: ValueId) -> ValueId {
        let truth = self.instance.types[old].truth().map(Constant::Bool);
        match truth.or_else(|| self.source.constant(old).cloned()) {
            Some(constant) => self.target.new_constant(constant),
            None => self.values[old].expect("a definition comes before its uses"),
        }
    }

    /// Gives false if the instruction never comes back.
    fn instruction(&mut self, old: &Instruction) -> bool {
        let mut operands: Operands =
            old.operands.iter().map(|&operand| self.value(operand)).collect();
        let mut proven = self.instance.types[old.result].without_truth();
        let mut declared = proven;
        let mut kind = old.kind;
        match &mut kind {
            InstructionKind::Primitive(operation) => {
                match refine(&self.target, *operation, &operands, tested_kinds(self.source, old)) {
                    Refined::Operand => return self.alias(old, operands[0]),
                    Refined::Constant(constant) => {
                        let constant = self.target.new_constant(constant);
                        return self.alias(old, constant);
                    }
                    Refined::Unary(unary, index) => {
                        (*operation, operands) = (unary, smallvec![operands[index]])
                    }
                    Refined::Replace { operation: special, widen } => {
                        *operation = special;
                        if widen {
                            operands =
                                operands.iter().map(|&value| self.widen(value, old.site)).collect();
                        }
                    }
                }
                declared = Type::of(operation.describe().result);
            }
            InstructionKind::Cast => {
                let from = self.target.ty(operands[0]);
                if proven.contains(from) {
                    return self.alias(old, operands[0]);
                } else if from.meet(proven) == Type::NEVER {
                    return false;
                }
                declared = from.meet(proven);
            }
            InstructionKind::Call(callee) => {
                let instance = self.instance.callees[&old.result];
                (*callee, declared) =
                    (self.wanted.id(instance), self.inference.instances[instance].result);
            }
            InstructionKind::MakeClosure(callee) => {
                *callee = self.wanted.id(self.instance.callees[&old.result])
            }
            _ => {}
        }
        proven = proven.meet(declared);
        let unboxes = proven.representation() != declared.representation();
        let mut result =
            self.emit(kind, operands, if unboxes { declared } else { proven }, old.site);
        if unboxes && proven != Type::NEVER {
            result = self.emit(InstructionKind::Cast, smallvec![result], proven, old.site);
        }
        self.bind(old.result, result);
        proven != Type::NEVER
    }

    fn alias(&mut self, old: &Instruction, value: ValueId) -> bool {
        self.bind(old.result, value);
        true
    }

    fn emit(&mut self, kind: InstructionKind, operands: Operands, ty: Type, site: Site) -> ValueId {
        let result = self.target.new_value(ty);
        self.out.push(Instruction { result, kind, operands, site });
        result
    }

    fn widen(&mut self, value: ValueId, site: Site) -> ValueId {
        match self.target.constant(value) {
            Some(&Constant::Int(int)) => self.target.new_constant(Constant::Float(int as f64)),
            _ if self.target.ty(value) == Type::FLOAT => value,
            _ => self.emit(
                InstructionKind::Primitive(Operation::IntToFloat),
                smallvec![value],
                Type::FLOAT,
                site,
            ),
        }
    }

    fn terminator(&mut self, old: &Terminator) -> Terminator {
        match old {
            Terminator::Jump(edge) => Terminator::Jump(self.edge(edge)),
            Terminator::Branch(condition, edges) => match self.instance.types[*condition].truth() {
                Some(truth) => Terminator::Jump(self.edge(&edges[usize::from(!truth)])),
                None => Terminator::Branch(
                    self.value(*condition),
                    edges.each_ref().map(|edge| self.edge(edge)),
                ),
            },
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

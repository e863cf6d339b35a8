//! Whole-program type inference: sparse conditional propagation, with one instance of a function
//! for each combination of argument types that reaches it.
//!
//! Every type starts as `never` and only grows, so the worklist runs dry.

use super::transfer;
use crate::{
    BlockId, CellId, Constant, Function, FunctionId, GlobalId, Instruction, InstructionKind,
};
use crate::{Program, Terminator, Type, ValueId, table};
use cranelift_entity::{PrimaryMap, entity_impl};
use foldhash::HashMap;
use howlframe_operations::{Kinds, Operation};
use smallvec::SmallVec;
use std::collections::VecDeque;

/// Past this many, further calls of a function share its unspecialised instance. Library functions
/// are small and serve every type, so they get more.
const MAX_INSTANCES: u32 = 12;
const MAX_LIBRARY_INSTANCES: u32 = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct InstanceId(u32);
entity_impl!(InstanceId, "instance");

pub(super) struct Instance {
    pub function: FunctionId,
    pub types: PrimaryMap<ValueId, Type>,
    pub reached: PrimaryMap<BlockId, bool>,
    pub result: Type,
    /// The instance that each call or closure runs, by the instruction's result.
    pub callees: HashMap<ValueId, InstanceId>,
    callers: Vec<Task>,
}

/// The first instance is that of `main`.
pub(super) struct Inference {
    pub instances: PrimaryMap<InstanceId, Instance>,
    pub cells: PrimaryMap<CellId, Type>,
    pub globals: PrimaryMap<GlobalId, Type>,
}

/// An instruction, or with the index past the last, a terminator.
type Position = (BlockId, u32);
type Task = (InstanceId, Position);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    function: FunctionId,
    parameters: SmallVec<[Type; 4]>,
    /// Called through a function value, and so bound to give a dynamic result.
    escapes: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Storage {
    Cell(CellId),
    Global(GlobalId),
}

struct Solver<'a> {
    program: &'a Program,
    found: Inference,
    keys: HashMap<Key, InstanceId>,
    counts: PrimaryMap<FunctionId, u32>,
    /// For each function that has been reached, the uses of its values, sorted by value.
    users: PrimaryMap<FunctionId, Vec<(ValueId, Position)>>,
    readers: HashMap<Storage, Vec<Task>>,
    pending: VecDeque<Task>,
}

pub(super) fn infer(program: &Program) -> Inference {
    let mut solver = Solver {
        program,
        found: Inference {
            instances: PrimaryMap::new(),
            cells: table(program.cells.len(), Type::NEVER),
            globals: table(program.globals.len(), Type::NEVER),
        },
        keys: HashMap::default(),
        counts: table(program.functions.len(), 0),
        users: table(program.functions.len(), Vec::new()),
        readers: HashMap::default(),
        pending: VecDeque::new(),
    };
    solver.instance(Key { function: program.main, parameters: SmallVec::new(), escapes: false });
    while let Some(task) = solver.pending.pop_front() {
        solver.visit(task);
    }
    solver.found
}

/// The constant bit set of a `has_kind` or an `expect_kinds`.
pub(super) fn tested_kinds(function: &Function, instruction: &Instruction) -> Option<Kinds> {
    let InstructionKind::Primitive(Operation::HasKind | Operation::ExpectKinds) = instruction.kind
    else {
        return None;
    };
    let &Constant::Int(bits) = function.constant(instruction.operands[1])? else { return None };
    Some(Kinds::from_bits(bits))
}

impl<'a> Solver<'a> {
    fn function(&self, instance: InstanceId) -> &'a Function {
        &self.program.functions[self.found.instances[instance].function]
    }

    fn instance(&mut self, mut key: Key) -> InstanceId {
        let function = &self.program.functions[key.function];
        let limit = if function.is_library() { MAX_LIBRARY_INSTANCES } else { MAX_INSTANCES };
        if self.counts[key.function] >= limit && !self.keys.contains_key(&key) {
            key.parameters =
                function.parameters().iter().map(|&value| function.ty(value)).collect();
        }
        if let Some(&known) = self.keys.get(&key) {
            return known;
        }
        if self.counts[key.function] == 0 {
            self.users[key.function] = users(function);
        }
        self.counts[key.function] += 1;
        let initial = function.values.keys().map(|value| match function.constant(value) {
            Some(&Constant::Bool(truth)) => Type::exactly(truth),
            Some(constant) if function.ty(value) != Type::NEVER => constant.ty(),
            _ => Type::NEVER,
        });
        let mut types: PrimaryMap<_, _> = initial.collect();
        function
            .parameters()
            .iter()
            .zip(&key.parameters)
            .for_each(|(&value, &ty)| types[value] = ty);
        let id = self.found.instances.push(Instance {
            function: key.function,
            types,
            reached: table(function.blocks.len(), false),
            result: if key.escapes { Type::ANY } else { Type::NEVER },
            callees: HashMap::default(),
            callers: Vec::new(),
        });
        self.keys.insert(key, id);
        self.reach(id, Function::ENTRY);
        id
    }

    fn reach(&mut self, instance: InstanceId, block: BlockId) {
        if std::mem::replace(&mut self.found.instances[instance].reached[block], true) {
            return;
        }
        let instructions = &self.function(instance).blocks[block].instructions;
        for (index, instruction) in instructions.iter().enumerate() {
            let storage = match instruction.kind {
                InstructionKind::ReadCell(cell) => Storage::Cell(cell),
                InstructionKind::ReadGlobal(global) => Storage::Global(global),
                _ => continue,
            };
            self.readers.entry(storage).or_default().push((instance, (block, index as u32)));
        }
        self.pending
            .extend((0..=instructions.len() as u32).map(|index| (instance, (block, index))));
    }

    fn widen(&mut self, instance: InstanceId, value: ValueId, ty: Type) {
        let Instance { function, types, reached, .. } = &mut self.found.instances[instance];
        if grow(&mut types[value], ty) {
            let users = &self.users[*function];
            let users = &users[users.partition_point(|user| user.0 < value)..];
            let positions = users.iter().take_while(|user| user.0 == value).map(|user| user.1);
            self.pending.extend(positions.filter(|at| reached[at.0]).map(|at| (instance, at)));
        }
    }

    fn visit(&mut self, task: Task) {
        let (instance, (block, index)) = task;
        let block = &self.function(instance).blocks[block];
        let Some(instruction) = block.instructions.get(index as usize) else {
            return self.visit_terminator(instance, &block.terminator);
        };
        let types = &self.found.instances[instance].types;
        // From the last, which is the likeliest to be unknown still.
        if instruction.operands.iter().rev().all(|&operand| types[operand] != Type::NEVER) {
            let ty = self.evaluate(task, instruction);
            self.widen(instance, instruction.result, ty);
        }
    }

    fn evaluate(&mut self, task: Task, instruction: &Instruction) -> Type {
        let function = self.function(task.0);
        let types = &self.found.instances[task.0].types;
        let operand = |index: usize| types[instruction.operands[index]];
        let declared = function.ty(instruction.result);
        match instruction.kind {
            InstructionKind::Primitive(operation) => {
                transfer::result_type(operation, operand, tested_kinds(function, instruction))
            }
            InstructionKind::Cast => operand(0).meet(declared),
            InstructionKind::IsRecord(structure) => {
                transfer::membership(operand(0), Type::record(structure))
            }
            InstructionKind::Call(callee) => self.connect(task, instruction, callee, false),
            InstructionKind::MakeClosure(callee) => {
                self.connect(task, instruction, callee, true);
                declared
            }
            InstructionKind::NewCell(cell) | InstructionKind::WriteCell(cell) => {
                self.store(Storage::Cell(cell), operand(instruction.operands.len() - 1));
                declared
            }
            InstructionKind::WriteGlobal(global) => {
                self.store(Storage::Global(global), operand(0));
                declared
            }
            InstructionKind::ReadCell(cell) => self.found.cells[cell],
            InstructionKind::ReadGlobal(global) => self.found.globals[global],
            InstructionKind::CallClosure
            | InstructionKind::NewRecord(_)
            | InstructionKind::ReadField(..)
            | InstructionKind::WriteField(..)
            | InstructionKind::CaughtError
            | InstructionKind::CheckDepth => declared,
        }
    }

    /// Picks the callee's instance for the operands as they now are, and gives its result so far.
    fn connect(
        &mut self,
        task: Task,
        instruction: &Instruction,
        function: FunctionId,
        escapes: bool,
    ) -> Type {
        let types = &self.found.instances[task.0].types;
        let passed =
            self.program.functions[function].parameters().len() - instruction.operands.len();
        let known = instruction.operands.iter().map(|&operand| types[operand].without_truth());
        let parameters = std::iter::repeat_n(Type::ANY, passed).chain(known).collect();
        let callee = self.instance(Key { function, parameters, escapes });
        if self.found.instances[task.0].callees.insert(instruction.result, callee) != Some(callee) {
            self.found.instances[callee].callers.push(task);
        }
        self.found.instances[callee].result
    }

    fn store(&mut self, storage: Storage, ty: Type) {
        let held = match storage {
            Storage::Cell(cell) => &mut self.found.cells[cell],
            Storage::Global(global) => &mut self.found.globals[global],
        };
        if grow(held, ty.without_truth()) {
            self.pending.extend(self.readers.get(&storage).into_iter().flatten());
        }
    }

    fn visit_terminator(&mut self, id: InstanceId, terminator: &Terminator) {
        let function = self.function(id);
        let instance = &mut self.found.instances[id];
        let edges = match *terminator {
            Terminator::Return(value) => {
                if grow(&mut instance.result, instance.types[value].without_truth()) {
                    self.pending.extend(&instance.callers);
                }
                return;
            }
            Terminator::Branch(condition, _) if instance.types[condition] == Type::NEVER => return,
            Terminator::Branch(condition, ref edges) => match instance.types[condition].truth() {
                Some(truth) => std::slice::from_ref(&edges[usize::from(!truth)]),
                None => edges,
            },
            _ => terminator.edges(),
        };
        for edge in edges {
            for (&argument, &parameter) in
                edge.arguments.iter().zip(&function.blocks[edge.target].parameters)
            {
                self.widen(id, parameter, self.found.instances[id].types[argument]);
            }
            self.reach(id, edge.target);
        }
    }
}

fn grow(held: &mut Type, ty: Type) -> bool {
    let joined = held.join(ty);
    std::mem::replace(held, joined) != joined
}

fn users(function: &Function) -> Vec<(ValueId, Position)> {
    let mut users = Vec::new();
    for (id, block) in function.blocks.iter() {
        for (index, instruction) in block.instructions.iter().enumerate() {
            users.extend(instruction.operands.iter().map(|&value| (value, (id, index as u32))));
        }
        users.extend(
            block.terminator.uses().map(|value| (value, (id, block.instructions.len() as u32))),
        );
    }
    users.retain(|user| function.constant(user.0).is_none());
    users.sort_unstable();
    users
}

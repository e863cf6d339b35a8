//! Whole-program type inference: sparse conditional propagation, with one instance of a function
//! for each combination of arguments that reaches it.
//!
//! Every fact starts as `never` and only grows, so the worklist runs dry.

use super::flow::{Flow, Source, flow};
use super::heap::{Class, Fact, Heap, Port, Slot};
use super::transfer;
use crate::{
    BlockId, CellId, Constant, Function, FunctionId, GlobalId, Instruction, InstructionKind,
};
use crate::{Program, StructId, Terminator, Type, ValueId, table};
use cranelift_entity::{PrimaryMap, entity_impl};
use foldhash::HashMap;
use howlframe_operations::{Kinds, Operation};
use smallvec::SmallVec;
use std::collections::VecDeque;

/// Up to this many instances of a function, calls whose collections have never met get their own.
/// Up to twice as many, calls with other types do. Further calls share one general instance.
const MAX_INSTANCES: u32 = 12;
/// Library functions are small and serve every caller.
const MAX_LIBRARY_INSTANCES: u32 = 2000;
/// Instances are told apart by their collections until they hold this many values more than twice
/// the program's.
const SPARE_VALUES: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct InstanceId(u32);
entity_impl!(InstanceId, "instance");

pub(super) struct Instance {
    pub function: FunctionId,
    /// For the code of a function value, how many arguments a call passes. Those and the result
    /// cross the call boxed.
    pub arity: Option<usize>,
    pub facts: PrimaryMap<ValueId, Fact>,
    pub result: Slot,
    /// The instance that each call or closure runs, by the instruction's result.
    pub callees: HashMap<ValueId, InstanceId>,
    reached: PrimaryMap<BlockId, bool>,
}

/// The first instance is that of `main`.
pub(super) struct Inference {
    pub instances: PrimaryMap<InstanceId, Instance>,
    pub heap: Heap,
    pub cells: PrimaryMap<CellId, Slot>,
    pub globals: PrimaryMap<GlobalId, Slot>,
    fields: PrimaryMap<StructId, Vec<Slot>>,
}

impl Inference {
    pub fn held(&self, slot: Slot) -> Type {
        self.heap.settled(self.heap.peek(slot))
    }
}

/// An instruction, or with the index past the last, a terminator.
type Position = (BlockId, u32);
pub(super) type Task = (InstanceId, Position);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    function: FunctionId,
    arity: Option<usize>,
    parameters: SmallVec<[(Type, Option<Class>); 4]>,
}

struct Solver<'a> {
    program: &'a Program,
    found: Inference,
    keys: HashMap<Key, InstanceId>,
    counts: PrimaryMap<FunctionId, u32>,
    values_left: usize,
    /// For each function that has been reached, the uses of its values, sorted by value.
    users: PrimaryMap<FunctionId, Vec<(ValueId, Position)>>,
    pending: VecDeque<Task>,
}

pub(super) fn infer(program: &Program) -> Inference {
    let mut heap = Heap::new();
    let mut slots = |count: usize| (0..count).map(|_| heap.new_slot()).collect::<Vec<_>>();
    let (cells, globals) = (slots(program.cells.len()).into(), slots(program.globals.len()).into());
    let fields = program.structs.values().map(|structure| slots(structure.fields.len())).collect();
    let mut solver = Solver {
        program,
        found: Inference { instances: PrimaryMap::new(), heap, cells, globals, fields },
        keys: HashMap::default(),
        counts: table(program.functions.len(), 0),
        values_left: SPARE_VALUES
            + 2 * program.functions.values().map(|each| each.values.len()).sum::<usize>(),
        users: table(program.functions.len(), Vec::new()),
        pending: VecDeque::new(),
    };
    solver.enter(program.main, None, &[]);
    while let Some(task) = solver.pending.pop_front() {
        // An instruction is woken once for each operand that has grown, and one visit serves all.
        if solver.pending.front() == Some(&task) {
            continue;
        }
        solver.visit(task);
        solver.pending.extend(solver.found.heap.woken.drain(..));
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

    /// The instance that serves a call with these arguments.
    fn enter(&mut self, id: FunctionId, arity: Option<usize>, arguments: &[Fact]) -> InstanceId {
        let function = &self.program.functions[id];
        let parameters = arguments.iter().map(|fact| {
            (fact.ty.without_truth(), fact.class.map(|class| self.found.heap.root(class)))
        });
        let mut key = Key { function: id, arity, parameters: parameters.collect() };
        let limit = if function.is_library() { MAX_LIBRARY_INSTANCES } else { MAX_INSTANCES };
        // A recursion that makes collections would find a new class at every level.
        if !self.keys.contains_key(&key)
            && (self.counts[id] >= limit || self.values_left == 0 || function.checks_depth())
        {
            key.parameters.iter_mut().for_each(|parameter| parameter.1 = None);
        }
        if !self.keys.contains_key(&key) && self.counts[id] >= 2 * limit {
            key.parameters =
                function.parameters().iter().map(|&value| (function.ty(value), None)).collect();
        }
        let instance = self.keys.get(&key).copied().unwrap_or_else(|| self.instantiate(key));
        for (&parameter, argument) in function.parameters().iter().zip(arguments) {
            self.widen(instance, parameter, argument.with(argument.ty.without_truth()));
        }
        self.reach(instance, Function::ENTRY);
        instance
    }

    fn instantiate(&mut self, key: Key) -> InstanceId {
        let function = &self.program.functions[key.function];
        if self.counts[key.function] == 0 {
            self.users[key.function] = users(function);
        }
        self.counts[key.function] += 1;
        self.values_left = self.values_left.saturating_sub(function.values.len());
        let initial = function.values.keys().map(|value| match function.constant(value) {
            Some(&Constant::Bool(truth)) => Type::exactly(truth),
            Some(constant) if function.ty(value) != Type::NEVER => constant.ty(),
            _ => Type::NEVER,
        });
        let instance = self.found.instances.push(Instance {
            function: key.function,
            arity: key.arity,
            facts: initial.map(Fact::plain).collect(),
            result: self.found.heap.new_slot(),
            callees: HashMap::default(),
            reached: table(function.blocks.len(), false),
        });
        self.keys.insert(key, instance);
        instance
    }

    fn reach(&mut self, instance: InstanceId, block: BlockId) {
        if !std::mem::replace(&mut self.found.instances[instance].reached[block], true) {
            let count = self.function(instance).blocks[block].instructions.len() as u32;
            self.pending.extend((0..=count).map(|index| (instance, (block, index))));
        }
    }

    fn widen(&mut self, instance: InstanceId, value: ValueId, fact: Fact) {
        let Instance { function, facts, reached, .. } = &mut self.found.instances[instance];
        let joined = self.found.heap.join(facts[value], fact);
        if std::mem::replace(&mut facts[value], joined) != joined {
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
        let facts = &self.found.instances[instance].facts;
        // From the last, which is the likeliest to be unknown still.
        if instruction.operands.iter().rev().all(|&operand| facts[operand].ty != Type::NEVER) {
            let operands: SmallVec<[Fact; 4]> =
                instruction.operands.iter().map(|&operand| facts[operand]).collect();
            let fact = self.evaluate(task, instruction, &operands);
            self.widen(instance, instruction.result, fact);
        }
    }

    fn evaluate(&mut self, task: Task, instruction: &Instruction, operands: &[Fact]) -> Fact {
        let declared = self.function(task.0).ty(instruction.result);
        let Inference { heap, cells, globals, fields, .. } = &mut self.found;
        match instruction.kind {
            InstructionKind::Primitive(operation) => {
                return self.primitive(task, instruction, operation, operands);
            }
            InstructionKind::Cast => return operands[0].with(operands[0].ty.meet(declared)),
            InstructionKind::IsRecord(structure) => {
                return Fact::plain(transfer::membership(operands[0].ty, Type::record(structure)));
            }
            InstructionKind::Call(callee) => {
                return self.call(task, instruction, callee, None, operands);
            }
            InstructionKind::MakeClosure(callee) => {
                let class = self.own_class(task, instruction);
                let arity = self.program.functions[callee].parameters().len() - operands.len();
                let passed = (0..arity)
                    .map(|index| self.read(Some(class), Port::Argument { arity, index }, task));
                let arguments: SmallVec<[Fact; 4]> =
                    passed.chain(operands.iter().copied()).collect();
                let result = self.call(task, instruction, callee, Some(arity), &arguments);
                self.write(Some(class), Port::Result { arity }, result);
                self.found.heap.port(class, Port::Member { arity });
                return Fact { ty: declared, class: Some(class) };
            }
            InstructionKind::CallClosure => {
                let (class, arity) = (operands[0].class, operands.len() - 1);
                for (index, &argument) in operands[1..].iter().enumerate() {
                    self.write(class, Port::Argument { arity, index }, argument);
                }
                return self.read(class, Port::Result { arity }, task);
            }
            InstructionKind::ReadCell(cell) => return heap.read(cells[cell], task),
            InstructionKind::ReadGlobal(global) => return heap.read(globals[global], task),
            InstructionKind::ReadField(structure, index) => {
                return heap.read(fields[structure][index as usize], task);
            }
            InstructionKind::NewCell(cell) => heap.write(cells[cell], operands[0]),
            InstructionKind::WriteCell(cell) => heap.write(cells[cell], operands[1]),
            InstructionKind::WriteGlobal(global) => heap.write(globals[global], operands[0]),
            InstructionKind::WriteField(structure, index) => {
                heap.write(fields[structure][index as usize], operands[1])
            }
            InstructionKind::NewRecord(structure) => {
                fields[structure]
                    .iter()
                    .zip(operands)
                    .for_each(|(&field, &value)| heap.write(field, value));
            }
            InstructionKind::CaughtError | InstructionKind::CheckDepth => {}
        }
        Fact::plain(declared)
    }

    /// Picks the callee's instance for the arguments as they now are, and gives its result so far.
    fn call(
        &mut self,
        task: Task,
        instruction: &Instruction,
        function: FunctionId,
        arity: Option<usize>,
        arguments: &[Fact],
    ) -> Fact {
        let callee = self.enter(function, arity, arguments);
        self.found.instances[task.0].callees.insert(instruction.result, callee);
        self.found.heap.read(self.found.instances[callee].result, task)
    }

    fn primitive(
        &mut self,
        task: Task,
        instruction: &Instruction,
        operation: Operation,
        operands: &[Fact],
    ) -> Fact {
        let tested = tested_kinds(self.function(task.0), instruction);
        let ty = transfer::result_type(operation, |index| operands[index].ty, tested);
        let first = operands.first().copied().unwrap_or(Fact::NEVER);
        let (class, source) = match flow(operation, first.ty.kinds()) {
            Flow::Looks => return Fact::plain(ty),
            Flow::Opaque => {
                operands.iter().for_each(|&operand| self.found.heap.escape(operand));
                return Fact::opaque(ty);
            }
            Flow::Loads(otherwise) => {
                let held = self.read(first.class, Port::Content, task);
                let mut fact = self.found.heap.join(held, Fact::plain(otherwise));
                if operation == Operation::MapGet && first.ty.kinds().contains(Kinds::STRUCT) {
                    let structs = self
                        .found
                        .fields
                        .iter()
                        .filter(|(id, _)| first.ty.contains(Type::record(*id)));
                    for &field in structs.flat_map(|(_, fields)| fields) {
                        let held = self.found.heap.read(field, task);
                        fact = self.found.heap.join(fact, held);
                    }
                }
                return fact;
            }
            Flow::Stores => (first.class, Source::Operands { first: operands.len() - 1, step: 1 }),
            Flow::Passes(source) => (first.class, source),
            Flow::Makes(source) => (Some(self.own_class(task, instruction)), source),
        };
        match source {
            Source::Nothing => {}
            Source::Operands { first, step } => {
                operands
                    .iter()
                    .skip(first)
                    .step_by(step)
                    .for_each(|&item| self.write(class, Port::Content, item));
            }
            Source::ItemsOf(index) => {
                let items = self.read(operands[index].class, Port::Content, task);
                self.write(class, Port::Content, items);
            }
            Source::Fixed(kinds) => {
                self.write(class, Port::Content, Fact { ty, class }.with(Type::of(kinds)))
            }
        }
        Fact { ty, class }.with(ty)
    }

    /// The class of what the instruction makes.
    fn own_class(&mut self, task: Task, instruction: &Instruction) -> Class {
        self.found.instances[task.0].facts[instruction.result]
            .class
            .unwrap_or_else(|| self.found.heap.new_class())
    }

    fn read(&mut self, class: Option<Class>, port: Port, task: Task) -> Fact {
        let heap = &mut self.found.heap;
        class.map(|class| heap.port(class, port)).map_or(Fact::NEVER, |slot| heap.read(slot, task))
    }

    fn write(&mut self, class: Option<Class>, port: Port, fact: Fact) {
        if let Some(slot) = class.map(|class| self.found.heap.port(class, port)) {
            self.found.heap.write(slot, fact);
        }
    }

    fn visit_terminator(&mut self, id: InstanceId, terminator: &Terminator) {
        let function = self.function(id);
        let instance = &self.found.instances[id];
        let edges = match *terminator {
            Terminator::Return(value) => {
                return self.found.heap.write(instance.result, instance.facts[value]);
            }
            Terminator::Branch(condition, _) if instance.facts[condition].ty == Type::NEVER => {
                return;
            }
            Terminator::Branch(condition, ref edges) => {
                match instance.facts[condition].ty.truth() {
                    Some(truth) => std::slice::from_ref(&edges[usize::from(!truth)]),
                    None => edges,
                }
            }
            _ => terminator.edges(),
        };
        for edge in edges {
            for (&argument, &parameter) in
                edge.arguments.iter().zip(&function.blocks[edge.target].parameters)
            {
                self.widen(id, parameter, self.found.instances[id].facts[argument]);
            }
            self.reach(id, edge.target);
        }
    }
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

//! Runs HFIR as it stands, with every value boxed. It is the plainest of the hosts, and the one that
//! the optimiser is checked against. Frames are on the heap, so the depth of a program is not ours.

mod frame;

use cranelift_entity::{EntityRef, PrimaryMap};
use frame::{Layout, Operands};
use howlframe_dispatch::{Engine, Frame, Stop, operations, take_turns};
use howlframe_hfir::{BlockId, Edge, Function, FunctionId, GlobalId, Instruction, InstructionKind};
use howlframe_hfir::{StructId, Terminator, Verified, table};
use howlframe_operations::{ErrorClass, MAX_CALL_DEPTH, Operation, page_form, with_operations};
use howlframe_runtime::{Closure, Fault, Host, Shape, Value, depth_exceeded};
use std::mem::take;
use std::rc::Rc;

/// `log` is given the errors that end one task and not the program.
pub fn run(program: &Verified, host: &mut Host, log: &dyn Fn(Stop)) -> Result<(), Stop> {
    let layouts: PrimaryMap<FunctionId, _> = program.functions.values().map(Layout::new).collect();
    let shapes = program.structs.iter().map(|(id, structure)| {
        let fields = structure.fields.iter().map(|field| field.name.to_string()).collect();
        Rc::new(Shape { id: id.index() as u32, name: structure.name.to_string(), fields })
    });
    let main = Activation::new(&layouts[program.main], 0);
    let mut interpreter = Interpreter {
        program,
        layouts: &layouts,
        shapes: shapes.collect(),
        globals: table(program.globals.len(), Value::Nil),
        slots: vec![Value::Nil; main.layout.slots],
        active: main,
        callers: Vec::new(),
        handlers: Vec::new(),
        caught: Value::Nil,
        passing: Vec::new(),
    };
    take_turns(&mut interpreter, host, log)
}

#[derive(Clone, Copy)]
struct Activation<'a> {
    layout: &'a Layout<'a>,
    block: BlockId,
    /// The index of the next instruction.
    next: usize,
    /// Where its slots start.
    base: usize,
}

impl<'a> Activation<'a> {
    fn new(layout: &'a Layout<'a>, base: usize) -> Self {
        Self { layout, block: Function::ENTRY, next: 0, base }
    }

    fn last_instruction(&self) -> Option<&'a Instruction> {
        self.layout.function.blocks[self.block].instructions.get(self.next.checked_sub(1)?)
    }
}

struct Interpreter<'a> {
    program: &'a Verified,
    layouts: &'a PrimaryMap<FunctionId, Layout<'a>>,
    shapes: PrimaryMap<StructId, Rc<Shape>>,
    globals: PrimaryMap<GlobalId, Value>,
    slots: Vec<Value>,
    active: Activation<'a>,
    callers: Vec<Activation<'a>>,
    /// For each open guard, how many callers it had and its handler.
    handlers: Vec<(usize, BlockId)>,
    caught: Value,
    /// Arguments on their way to a block or a function.
    passing: Vec<Value>,
}

/// The calls of a task that is not running.
struct Calls<'a> {
    slots: Vec<Value>,
    active: Activation<'a>,
    callers: Vec<Activation<'a>>,
    handlers: Vec<(usize, BlockId)>,
}

impl<'a> Engine for Interpreter<'a> {
    type Calls = Calls<'a>;

    fn run(&mut self, host: &mut Host) -> Result<(), Fault> {
        loop {
            match self.advance(host) {
                Err(fault) if self.catch(&fault) => {}
                outcome => return outcome,
            }
        }
    }

    fn stop(&self, fault: Fault) -> Stop {
        let activations = self.callers.iter().chain([&self.active]).rev();
        let sites = activations.map(|activation| activation.last_instruction()?.site);
        Stop::new(fault, sites.map(|site| site.map(|place| &self.program.places[place])))
    }

    fn start(&mut self, body: &Closure) {
        self.passing.extend(body.captures.iter().cloned());
        self.call(FunctionId::new(body.function as usize));
        self.callers.clear();
    }

    fn set_aside(&mut self) -> Calls<'a> {
        Calls {
            slots: take(&mut self.slots),
            active: Activation { next: self.active.next.saturating_sub(1), ..self.active },
            callers: take(&mut self.callers),
            handlers: take(&mut self.handlers),
        }
    }

    fn resume(&mut self, Calls { slots, active, callers, handlers }: Calls<'a>) {
        (self.slots, self.active, self.callers, self.handlers) = (slots, active, callers, handlers);
    }
}

macro_rules! define_perform {
    ($($variant:ident $function:ident)*) => {
        fn perform(operation: Operation, host: &mut Host, operands: &mut Operands) -> Result<(), Fault> {
            match operation {
                $(Operation::$variant => operations::$function(host, operands),)*
                page_form!() => unreachable!("a page form is not feasible in the interpreter"),
            }
        }
    };
}
with_operations!(define_perform);

impl<'a> Interpreter<'a> {
    /// Runs until the task ends, waits or fails.
    fn advance(&mut self, host: &mut Host) -> Result<(), Fault> {
        loop {
            let Activation { layout, block, next, base } = self.active;
            let block = &layout.function.blocks[block];
            if let Some(instruction) = block.instructions.get(next) {
                self.active.next += 1;
                self.execute(instruction, host)?;
                continue;
            }
            match &block.terminator {
                Terminator::Jump(edge) => self.follow(edge),
                Terminator::Branch(condition, [yes, no]) => {
                    let holds =
                        matches!(layout.read(&self.slots[base..], *condition), Value::Bool(true));
                    self.follow(if holds { yes } else { no });
                }
                Terminator::Guard([body, handler]) => {
                    self.handlers.push((self.callers.len(), handler.target));
                    self.follow(body);
                }
                Terminator::Leave(edge) => {
                    self.handlers.pop();
                    self.follow(edge);
                }
                Terminator::Return(value) => {
                    let result = layout.read(&self.slots[base..], *value).clone();
                    self.slots.truncate(base);
                    let Some(caller) = self.callers.pop() else { return Ok(()) };
                    self.active = caller;
                    if let Some(call) = caller.last_instruction() {
                        caller.layout.write(&mut self.slots[caller.base..], call.result, result);
                    }
                }
                Terminator::Unreachable => {
                    return Err(Fault::error(
                        ErrorClass::HfirInvalid,
                        "unreachable code was reached",
                    ));
                }
            }
        }
    }

    fn execute(&mut self, instruction: &Instruction, host: &mut Host) -> Result<(), Fault> {
        let slots = &mut self.slots[self.active.base..];
        let mut operands = Operands { layout: self.active.layout, slots, instruction };
        let result = match instruction.kind {
            InstructionKind::Primitive(operation) => {
                return perform(operation, host, &mut operands);
            }
            InstructionKind::Cast => operands.own(0),
            InstructionKind::Call(function) => {
                self.passing.extend((0..operands.count()).map(|index| operands.own(index)));
                self.call(function);
                return Ok(());
            }
            InstructionKind::CallClosure => {
                if let Value::Function(closure) = operands.own(0) {
                    self.passing.extend((1..operands.count()).map(|index| operands.own(index)));
                    self.passing.extend(closure.captures.iter().cloned());
                    self.call(FunctionId::new(closure.function as usize));
                }
                return Ok(());
            }
            InstructionKind::MakeClosure(function) => {
                let arity = self.layouts[function].function.parameters().len() - operands.count();
                Value::closure(function.index() as u32, arity as u32, operands.rest(0))
            }
            InstructionKind::NewCell(_) => Value::cell(operands.own(0)),
            InstructionKind::ReadCell(_) => operands.look(0).cell_get(),
            InstructionKind::WriteCell(_) => {
                operands.look(0).cell_set(operands.look(1).clone());
                Value::Nil
            }
            InstructionKind::ReadGlobal(global) => self.globals[global].clone(),
            InstructionKind::WriteGlobal(global) => {
                self.globals[global] = operands.own(0);
                Value::Nil
            }
            InstructionKind::NewRecord(id) => {
                Value::record(self.shapes[id].clone(), operands.rest(0))
            }
            InstructionKind::IsRecord(id) => Value::Bool(
                matches!(operands.look(0), Value::Record(record) if record.shape().id == self.shapes[id].id),
            ),
            InstructionKind::ReadField(_, index) => match operands.look(0) {
                Value::Record(record) => record.get(index as usize),
                _ => Value::Nil,
            },
            InstructionKind::WriteField(_, index) => {
                operands.look(0).set_field(index as usize, operands.look(1).clone());
                Value::Nil
            }
            InstructionKind::CaughtError => take(&mut self.caught),
            InstructionKind::CheckDepth if self.callers.len() > MAX_CALL_DEPTH as usize => {
                return Err(depth_exceeded());
            }
            InstructionKind::CheckDepth => Value::Nil,
        };
        operands.give(result);
        Ok(())
    }

    fn call(&mut self, function: FunctionId) {
        let callee = Activation::new(&self.layouts[function], self.slots.len());
        self.callers.push(std::mem::replace(&mut self.active, callee));
        self.slots.resize(callee.base + callee.layout.slots, Value::Nil);
        self.enter(Function::ENTRY);
    }

    fn follow(&mut self, edge: &Edge) {
        let Activation { layout, base, .. } = self.active;
        self.passing.extend(
            edge.arguments.iter().map(|&value| layout.read(&self.slots[base..], value).clone()),
        );
        self.enter(edge.target);
    }

    fn enter(&mut self, block: BlockId) {
        let Activation { layout, base, .. } = self.active;
        for (&parameter, value) in
            layout.function.blocks[block].parameters.iter().zip(self.passing.drain(..))
        {
            layout.write(&mut self.slots[base..], parameter, value);
        }
        (self.active.block, self.active.next) = (block, 0);
    }

    /// Unwinds to the innermost guard, if there is one and the fault can be caught.
    fn catch(&mut self, fault: &Fault) -> bool {
        let Some(message) = fault.caught() else { return false };
        let Some((callers, handler)) = self.handlers.pop() else { return false };
        self.active = self.callers.drain(callers..).next().unwrap_or(self.active);
        self.slots.truncate(self.active.base + self.active.layout.slots);
        self.caught = message;
        self.enter(handler);
        true
    }
}

//! The dispatch loop. The meaning of each opcode stands beside its declaration in the bytecode crate.
//!
//! The verifier has shown that every jump, call and return lands on an instruction, and that no
//! function runs past its end, so the instruction pointer is read unchecked.
#![allow(unsafe_code)]

use crate::Machine;
use crate::registers::{Operands, Registers, unbox};
use crate::words::Words;
use howlframe_bytecode::{Bank, Function, Holds, Instruction, Opcode, Program, is_listed};
use howlframe_dispatch::{Frame, operations};
use howlframe_operations::{ErrorClass, Kinds, MAX_CALL_DEPTH, Operation, with_operations};
use howlframe_runtime::{Fault, Host, Value, depth_exceeded, primitives};

impl Machine<'_> {
    /// The window that starts at these offsets into the stack.
    #[inline(always)]
    fn window(&mut self, scalar_base: usize, value_base: usize) -> Registers {
        Registers {
            scalars: self.stack.scalars.as_mut_ptr().wrapping_add(scalar_base),
            values: self.stack.values.as_mut_ptr().wrapping_add(value_base),
            constants: self.constants.as_ptr(),
        }
    }

    #[inline(always)]
    fn bases(&self, registers: Registers) -> (usize, usize) {
        // SAFETY: a window is made from these vectors, and made again whenever they grow.
        unsafe {
            let scalars = registers.scalars.offset_from_unsigned(self.stack.scalars.as_ptr());
            (scalars, registers.values.offset_from_unsigned(self.stack.values.as_ptr()))
        }
    }

    /// Records the call at `position`, and gives the callee's window.
    #[inline(always)]
    fn push(
        &mut self,
        registers: Registers,
        position: u32,
        callee: &Function,
        offsets: [u32; 2],
    ) -> Result<Registers, Fault> {
        let mut window = Registers {
            scalars: registers.scalars.wrapping_add(offsets[0] as usize),
            values: registers.values.wrapping_add(offsets[1] as usize),
            ..registers
        };
        let stack = &mut self.stack;
        if window.scalars.wrapping_add(callee.scalars as usize)
            > stack.scalars.as_mut_ptr().wrapping_add(stack.scalars.len())
            || window.values.wrapping_add(callee.values as usize)
                > stack.values.as_mut_ptr().wrapping_add(stack.values.len())
            || stack.calls.len() == stack.calls.capacity()
        {
            std::hint::cold_path();
            let (scalar_base, value_base) = self.bases(window);
            self.stack
                .grow(scalar_base + callee.scalars as usize, value_base + callee.values as usize)?;
            window = self.window(scalar_base, value_base);
        }
        self.stack.calls.push(position);
        Ok(window)
    }

    /// Runs from `self.position` until the task ends, waits or fails.
    pub(crate) fn execute(&mut self, host: &mut Host) -> Result<(), Fault> {
        let program: &Program = self.program;
        let code = program.code.as_ptr();
        let at = |position: u32| code.wrapping_add(position as usize);
        let position =
            |current: *const Instruction| unsafe { current.offset_from_unsigned(code) as u32 };
        // One pointer, moved on at the end of a turn: a second would cost the loop a register.
        let mut current = at(self.position);
        let mut registers = self.window(self.stack.scalar_base, self.stack.value_base);
        let mut steps = self.steps_in_hand;

        let fault = 'run: loop {
            let Instruction { opcode, fields } = unsafe { &*current };
            let [a, b, c, d] = fields;

            macro_rules! attempt {
                ($outcome:expr) => {
                    match $outcome {
                        Ok(value) => value,
                        Err(fault) => break 'run fault,
                    }
                };
            }
            macro_rules! go_to {
                ($target:expr) => {{
                    current = $target;
                    continue 'run;
                }};
            }
            macro_rules! jump_if {
                ($holds:expr) => {
                    if $holds {
                        // A branch, not a conditional move: the next fetch must not wait for the test.
                        std::hint::black_box(());
                        go_to!(at(*a));
                    }
                };
            }
            // Goes past a step at the target if that is sure to succeed, and otherwise to it.
            macro_rules! go_spending {
                ($target:expr, $may_skip:expr) => {{
                    current = $target;
                    if steps == 0 || !$may_skip {
                        continue 'run;
                    }
                    std::hint::black_box(());
                    steps -= 1;
                }};
            }
            macro_rules! loop_if {
                ($holds:expr) => {
                    if $holds {
                        go_spending!(at(*a), true);
                    }
                };
            }
            macro_rules! spend {
                () => {{
                    if steps == 0 {
                        std::hint::cold_path();
                        steps = attempt!(host.refuel());
                    }
                    steps -= 1;
                }};
            }
            macro_rules! check_depth {
                () => {
                    if self.stack.calls.len() > MAX_CALL_DEPTH as usize {
                        break depth_exceeded();
                    }
                };
            }
            macro_rules! read_field {
                ($holds:expr) => {{
                    let Value::Record(record) = registers.look(*b) else { break forged() };
                    let bits = record.values().get(*c as usize).map(|field| unbox(field, $holds));
                    registers.set_scalar(*a, bits.unwrap_or(0));
                }};
            }
            macro_rules! start {
                ($callee:expr) => {
                    go_spending!(
                        at($callee.code.start),
                        matches!(unsafe { (*current).opcode }, Opcode::Spend | Opcode::Enter)
                            && self.stack.calls.len() <= MAX_CALL_DEPTH as usize
                    )
                };
            }
            // Goes back to the caller, and gives the register that waits for the result.
            macro_rules! leave {
                ($($result:ident)?) => {{
                    let Some(call) = self.stack.calls.pop() else {
                        $($result.release();)?
                        self.steps_in_hand = steps;
                        return Ok(());
                    };
                    current = at(call);
                    let [result, _, scalars, values] = unsafe { (*current).fields };
                    registers.scalars = registers.scalars.wrapping_sub(scalars as usize);
                    registers.values = registers.values.wrapping_sub(values as usize);
                    result
                }};
            }
            let list =
                |start: u32, length: u32| &program.lists[start as usize..][..length as usize];
            let is_record = |value: &Value, id: u32| matches!(value, Value::Record(record) if record.shape().id == id);

            macro_rules! dispatch { ($($variant:ident $function:ident)*) => { match opcode {
                Opcode::LoadBool => registers.set_scalar(*a, (*b != 0).into()),
                Opcode::LoadInt | Opcode::LoadFloat => registers.set_scalar(*a, u64::from(*c) << 32 | u64::from(*b)),
                Opcode::CopyScalar => registers.set_scalar(*a, registers.scalar(*b)),
                Opcode::Assign => {
                    let value = registers.take(*b);
                    registers.put(*a, value);
                }
                Opcode::Release => registers.put(*a, Words::nil()),
                Opcode::BoxBool => registers.set_value(*a, Value::Bool(registers.scalar(*b) != 0)),
                Opcode::BoxInt => registers.put(*a, Words::int(registers.scalar(*b))),
                Opcode::BoxFloat => registers.put(*a, Words::float(registers.scalar(*b))),
                Opcode::UnboxBool => registers.set_scalar(*a, unbox(registers.look(*b), Holds::Bool)),
                Opcode::UnboxInt => registers.set_scalar(*a, unbox(registers.look(*b), Holds::Int)),
                Opcode::UnboxFloat => registers.set_scalar(*a, unbox(registers.look(*b), Holds::Float)),
                Opcode::AddImmediate => {
                    let sum = attempt!(primitives::int_add(registers.int(*b), immediate(*c)));
                    registers.set_scalar(*a, sum as u64);
                }

                Opcode::Jump => go_to!(at(*a)),
                Opcode::JumpIf => jump_if!(registers.scalar(*b) != 0),
                Opcode::JumpUnless => jump_if!(registers.scalar(*b) == 0),
                Opcode::JumpIfLess => jump_if!(registers.int(*b) < registers.int(*c)),
                Opcode::JumpIfAtMost => jump_if!(registers.int(*b) <= registers.int(*c)),
                Opcode::JumpIfEqual => jump_if!(registers.int(*b) == registers.int(*c)),
                Opcode::JumpIfUnequal => jump_if!(registers.int(*b) != registers.int(*c)),
                Opcode::JumpIfLessImmediate => jump_if!(registers.int(*b) < immediate(*c)),
                Opcode::JumpIfGreaterImmediate => jump_if!(registers.int(*b) > immediate(*c)),
                Opcode::JumpIfEqualImmediate => jump_if!(registers.int(*b) == immediate(*c)),
                Opcode::JumpIfUnequalImmediate => jump_if!(registers.int(*b) != immediate(*c)),
                Opcode::JumpIfFloatLess => jump_if!(registers.float(*b) < registers.float(*c)),
                Opcode::JumpIfFloatAtMost => jump_if!(registers.float(*b) <= registers.float(*c)),
                Opcode::JumpIfFloatEqual => jump_if!(registers.float(*b) == registers.float(*c)),
                Opcode::JumpIfFloatUnequal => jump_if!(registers.float(*b) != registers.float(*c)),
                Opcode::JumpIfKind => jump_if!(registers.look(*b).is(Kinds::from_bits((*c).into()))),
                Opcode::JumpIfRecord => jump_if!(is_record(registers.look(*b), *c) == (*d != 0)),
                Opcode::LoopIfLess => loop_if!(registers.int(*b) < registers.int(*c)),
                Opcode::LoopIfAtMost => loop_if!(registers.int(*b) <= registers.int(*c)),
                Opcode::AddAndLoop => {
                    let sum = attempt!(primitives::int_add(registers.int(*b), immediate(*d)));
                    registers.set_scalar(*b, sum as u64);
                    loop_if!(sum < registers.int(*c));
                }

                Opcode::Spend => spend!(),
                Opcode::CheckDepth => check_depth!(),
                Opcode::Enter => {
                    check_depth!();
                    spend!();
                }
                Opcode::Call => {
                    let callee = unsafe { program.functions.get_unchecked(*b as usize) };
                    registers = attempt!(self.push(registers, position(current), callee, [*c, *d]));
                    start!(callee);
                }
                Opcode::CallClosure => {
                    let &[function, arity] = list(*b, 2) else { break forged() };
                    let closure = match registers.look(function) {
                        Value::Function(closure) if closure.arity == arity => closure.clone(),
                        _ => break forged(),
                    };
                    let callee = &program.functions[closure.function as usize];
                    registers = attempt!(self.push(registers, position(current), callee, [*c, *d]));
                    // The verifier has shown that the parameters fit the frame.
                    let (mut scalar, mut value) = (0, closure.arity);
                    for (&holds, capture) in callee.parameters[value as usize..].iter().zip(closure.captures.iter()) {
                        if holds.bank() == Bank::Scalar {
                            registers.set_scalar(scalar, unbox(capture, holds));
                            scalar += 1;
                        } else {
                            registers.put(value, Words::of(capture));
                            value += 1;
                        }
                    }
                    start!(callee);
                }
                Opcode::Return => _ = leave!(),
                Opcode::ReturnScalar => {
                    let result = registers.scalar(*a);
                    let register = leave!();
                    registers.set_scalar(register, result);
                }
                Opcode::ReturnValue => {
                    let result = registers.take(*a);
                    let register = leave!(result);
                    registers.put(register, result);
                }
                Opcode::CaughtError => registers.set_value(*a, std::mem::take(&mut self.caught)),
                Opcode::Trap => break forged(),

                Opcode::MakeClosure => {
                    let arity = program.functions[*b as usize].parameters.len() as u32 - *d;
                    let captures = Operands { registers, result: *a, fields: list(*c, *d) }.rest(0);
                    registers.set_value(*a, Value::closure(*b, arity, captures));
                }
                Opcode::NewCell => {
                    let cell = Value::cell(registers.own(*b));
                    registers.set_value(*a, cell);
                }
                Opcode::ReadCell => registers.set_value(*a, registers.look(*b).cell_get()),
                Opcode::WriteCell => {
                    let value = registers.own(*b);
                    registers.look(*a).cell_set(value);
                }
                Opcode::ReadGlobal => registers.put(*a, Words::of(&self.globals[*b as usize])),
                Opcode::WriteGlobal => self.globals[*a as usize] = registers.own(*b),
                Opcode::NewRecord => {
                    let fields = Operands { registers, result: *a, fields: list(*c, *d) }.rest(0);
                    registers.set_value(*a, Value::record(self.shapes[*b as usize].clone(), fields));
                }
                Opcode::IsRecord => registers.set_scalar(*a, is_record(registers.look(*b), *c).into()),
                Opcode::ReadField => {
                    let Value::Record(record) = registers.look(*b) else { break forged() };
                    let field = record.values().get(*c as usize).map_or(Words::nil(), Words::of);
                    registers.put(*a, field);
                }
                Opcode::ReadBoolField => read_field!(Holds::Bool),
                Opcode::ReadIntField => read_field!(Holds::Int),
                Opcode::ReadFloatField => read_field!(Holds::Float),
                Opcode::WriteIntField => registers.look(*a).set_field(*c as usize, Value::Int(registers.int(*b))),
                Opcode::WriteFloatField => registers.look(*a).set_field(*c as usize, Value::Float(registers.float(*b))),
                Opcode::WriteField => {
                    let value = registers.own(*b);
                    registers.look(*a).set_field(*c as usize, value);
                }

                Opcode::ArrayGet | Opcode::ListAt | Opcode::ListItem if let Some(item) = registers.item(*b, *c) => {
                    registers.put(*a, item);
                }
                $(Opcode::$variant => {
                    let fields = if const { is_listed(Operation::$variant) } { list(*b, *c) } else { &fields[1..] };
                    attempt!(operations::$function(host, &mut Operands { registers, result: *a, fields }));
                })*
            } } }
            with_operations!(dispatch);
            current = current.wrapping_add(1);
        };
        self.position = position(current);
        (self.stack.scalar_base, self.stack.value_base) = self.bases(registers);
        self.steps_in_hand = steps;
        Err(fault)
    }
}

#[inline(always)]
fn immediate(field: u32) -> i64 {
    (field as i32).into()
}

/// The compiler never writes code that gets here.
#[cold]
fn forged() -> Fault {
    Fault::error(ErrorClass::ArtifactInvalid, "the bytecode did something that no Howl program can")
}

//! Turns into run-time checks what lowered code takes for granted, unless the graph proves it.
//! None of them can fail in a document that was written from source.

use crate::vocabulary::spell_kinds;
use cranelift_entity::PrimaryMap;
use foldhash::HashMap;
use howlframe_hfir::analysis::{Dominators, predecessors};
use howlframe_hfir::{Block, BlockId, Constant, Edge, Function, FunctionId, Instruction};
use howlframe_hfir::{InstructionKind, Program, Site, StructId, Terminator, Type, ValueId};
use howlframe_operations::{ErrorClass, Kinds, Operation};
use std::sync::Arc;

pub fn insert(program: &mut Program) {
    let ensure = program.functions.next_key();
    let struct_names = &program.structs.values().map(|structure| structure.name.clone()).collect();
    for function in program.functions.values_mut() {
        let predecessors = predecessors(function);
        let mut checker = Checker {
            site: function.site,
            function,
            struct_names,
            ensure,
            dominators: Dominators::new(&predecessors),
            block: Function::ENTRY,
            tests: HashMap::default(),
            facts: HashMap::default(),
        };
        predecessors.iter().for_each(|(id, from)| checker.block(id, from));
    }
    program.functions.push(ensure_function());
}

/// `ensure(holds, class, message)`, a library function that fails unless `holds`.
fn ensure_function() -> Function {
    let mut function = Function::new("ensure".into(), None, Type::ANY);
    let [holds, class, message, result] =
        [Type::BOOL, Type::STRING, Type::STRING, Type::NEVER].map(|ty| function.new_value(ty));
    let [entry, passed, failed] = [(); 3].map(|()| function.blocks.push(Block::default()));
    function.blocks[entry].parameters = vec![holds, class, message];
    function.blocks[entry].terminator = Terminator::Branch(holds, [passed, failed].map(Edge::to));
    function.blocks[passed].terminator = Terminator::Return(function.new_constant(Constant::Nil));
    let (kind, operands) = (InstructionKind::Primitive(Operation::Fail), [class, message]);
    let fail = Instruction { result, kind, operands: operands[..].into(), site: None };
    function.blocks[failed].instructions.push(fail);
    function
}

/// Something that is known of a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fact {
    HasKinds(Kinds),
    IsRecord(StructId),
    HasArity(i64),
    IsBelowAnInt,
}

struct Checker<'a> {
    function: &'a mut Function,
    struct_names: &'a PrimaryMap<StructId, Arc<str>>,
    ensure: FunctionId,
    dominators: Dominators,
    block: BlockId,
    site: Site,
    /// What each bool shows where it is true.
    tests: HashMap<ValueId, (ValueId, Fact)>,
    /// The latest block from which each fact holds.
    facts: HashMap<(ValueId, Fact), BlockId>,
}

impl Checker<'_> {
    fn block(&mut self, id: BlockId, predecessors: &[BlockId]) {
        self.block = id;
        if let &[from] = predecessors
            && let Terminator::Branch(condition, [yes, _]) = &self.function.blocks[from].terminator
            && yes.target == id
            && let Some(&fact) = self.tests.get(condition)
        {
            self.facts.insert(fact, id);
        }
        for mut instruction in std::mem::take(&mut self.function.blocks[id].instructions) {
            self.site = instruction.site;
            self.guard(&mut instruction);
            self.learn(&instruction);
            self.function.blocks[id].instructions.push(instruction);
        }
        let Block { instructions, terminator, .. } = &self.function.blocks[id];
        let last = instructions.last().map(|last| self.function.ty(last.result));
        if matches!(terminator, Terminator::Unreachable) && last != Some(Type::NEVER) {
            let error = [ErrorClass::RuntimeError.name(), "unreachable code was reached"];
            let error = error.map(|text| self.text(text));
            self.operation(Operation::Fail, &error);
        }
    }

    fn learn(&mut self, Instruction { result, kind, operands, .. }: &Instruction) {
        use InstructionKind::{IsRecord, Primitive};
        let (tests, facts) = (&mut self.tests, &mut self.facts);
        match (*kind, operands.get(1).and_then(|&second| self.function.constant(second))) {
            (IsRecord(id), _) => _ = tests.insert(*result, (operands[0], Fact::IsRecord(id))),
            (Primitive(Operation::IntLess), _) => {
                tests.insert(*result, (operands[0], Fact::IsBelowAnInt));
            }
            (Primitive(Operation::ExpectKinds), Some(&Constant::Int(bits))) => {
                facts.insert((*result, Fact::HasKinds(Kinds::from_bits(bits))), self.block);
            }
            (Primitive(Operation::ExpectFunction), Some(&Constant::Int(arity))) => {
                facts.insert((*result, Fact::HasArity(arity)), self.block);
            }
            _ => {}
        }
    }

    fn knows(&self, value: ValueId, fact: Fact) -> bool {
        let from = self.facts.get(&(value, fact));
        from.is_some_and(|&from| self.dominators.dominates(from, self.block))
    }

    /// Emits what has to come before the instruction, which may change to use it.
    fn guard(&mut self, Instruction { result, kind, operands, .. }: &mut Instruction) {
        use InstructionKind::{CallClosure, Cast, Primitive};
        match *kind {
            Cast => operands[0] = self.narrowed(operands[0], self.function.ty(*result)),
            CallClosure if !self.knows(operands[0], Fact::HasArity(operands.len() as i64 - 1)) => {
                let arity = self.int(operands.len() as i64 - 1);
                operands[0] = self.operation(Operation::ExpectFunction, &[operands[0], arity]);
            }
            Primitive(Operation::HttpServerStart) => {
                let arity = self.int(0);
                operands[2] = self.operation(Operation::ExpectFunction, &[operands[2], arity]);
            }
            Primitive(Operation::IntIncrement) if !self.knows(operands[0], Fact::IsBelowAnInt) => {
                *kind = Primitive(Operation::IntAdd);
                operands.push(self.int(1));
            }
            Primitive(Operation::FloatFixed) => {
                let end = self.int(21);
                self.ensure_below(operands[1], end, "float_fixed expected 0 to 20 places");
            }
            Primitive(Operation::JsonEncode) => {
                let end = self.int(11);
                self.ensure_below(operands[1], end, "json_encode expected an indent from 0 to 10");
            }
            Primitive(Operation::StringCharacter) => {
                let end = self.operation(Operation::StrLen, &[operands[0]]);
                self.ensure_below(
                    operands[1],
                    end,
                    "string_character expected an index in the text",
                );
            }
            Primitive(Operation::SortByKeys) => {
                let lengths = [0, 1].map(|at| self.operation(Operation::ListLen, &[operands[at]]));
                let same = self.operation(Operation::IntEqual, &lengths);
                self.ensure(
                    same,
                    ErrorClass::ValueError,
                    "sort_by_keys expected a key for each item",
                );
            }
            _ => {}
        }
    }

    /// The value, once it is sure to be of the type.
    fn narrowed(&mut self, value: ValueId, ty: Type) -> ValueId {
        let fact = ty.structure().map_or(Fact::HasKinds(ty.kinds()), Fact::IsRecord);
        if ty.contains(self.function.ty(value)) || self.knows(value, fact) {
            value
        } else if let Some(id) = ty.structure() {
            let holds = self.emit(InstructionKind::IsRecord(id), &[value], Type::BOOL);
            let message = format!("cast expected {}", self.struct_names[id]);
            self.ensure(holds, ErrorClass::TypeError, &message);
            value
        } else {
            let what = self.text(&format!("cast expected {}", spell_kinds(ty.kinds())));
            let kinds = self.int(ty.kinds().bits());
            self.operation(Operation::ExpectKinds, &[value, kinds, what])
        }
    }

    /// Checks that the int is from 0 up to but not including `end`.
    fn ensure_below(&mut self, value: ValueId, end: ValueId, message: &str) {
        for pair in [[self.int(-1), value], [value, end]] {
            let holds = self.operation(Operation::IntLess, &pair);
            self.ensure(holds, ErrorClass::ValueError, message);
        }
    }

    fn ensure(&mut self, holds: ValueId, class: ErrorClass, message: &str) {
        let operands = [holds, self.text(class.name()), self.text(message)];
        self.emit(InstructionKind::Call(self.ensure), &operands, Type::ANY);
    }

    fn int(&mut self, value: i64) -> ValueId {
        self.function.new_constant(Constant::Int(value))
    }

    fn text(&mut self, text: &str) -> ValueId {
        self.function.new_constant(Constant::String(text.into()))
    }

    fn operation(&mut self, operation: Operation, operands: &[ValueId]) -> ValueId {
        let ty = Type::of(operation.describe().result);
        self.emit(InstructionKind::Primitive(operation), operands, ty)
    }

    fn emit(&mut self, kind: InstructionKind, operands: &[ValueId], ty: Type) -> ValueId {
        let result = self.function.new_value(ty);
        let instruction = Instruction { result, kind, operands: operands.into(), site: self.site };
        self.function.blocks[self.block].instructions.push(instruction);
        result
    }
}

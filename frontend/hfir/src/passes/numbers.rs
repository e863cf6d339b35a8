//! Unboxes the variables that are now an int and now a float, such as a sum of floats that starts
//! at 0. Each becomes three: whether it is an int, that int, and its value as a float.

use crate::{Constant, Function, Instruction, InstructionKind, Operands, Site, Type, ValueId};
use foldhash::{HashMap, HashSet};
use howlframe_operations::{Kinds, Operation};

const NUMBER: Type = Type::of(Kinds::NUMBER);
const PARTS: [Type; 3] = [Type::BOOL, Type::INT, Type::FLOAT];

pub(super) fn split_numbers(function: &mut Function) {
    let mut parts = HashMap::default();
    for value in splittable(function) {
        let new = PARTS.map(|ty| function.new_value(ty));
        function.values[new[2]].name = function.values[value].name.clone();
        parts.insert(value, new);
    }
    if parts.is_empty() {
        return;
    }
    let mut splitter =
        Splitter { function, parts, out: Vec::new(), site: None, floats: HashMap::default() };
    let originals: Vec<_> =
        splitter.function.blocks.values().map(|block| block.parameters.clone()).collect();
    for id in splitter.function.blocks.keys() {
        let mut block = std::mem::take(&mut splitter.function.blocks[id]);
        splitter.site = splitter.function.site;
        std::mem::take(&mut block.instructions)
            .into_iter()
            .for_each(|each| splitter.instruction(each));
        block
            .terminator
            .operand_mut()
            .into_iter()
            .for_each(|value| *value = splitter.whole(*value));
        for edge in block.terminator.edges_mut() {
            let pairs = originals[edge.target.as_u32() as usize].iter().zip(&edge.arguments);
            edge.arguments = pairs
                .flat_map(|(&parameter, &argument)| splitter.pass(parameter, argument))
                .collect();
        }
        let parameters = block
            .parameters
            .iter()
            .map(|value| splitter.parts.get(value).map_or(vec![*value], |new| new.to_vec()));
        block.parameters = parameters.flatten().collect();
        block.instructions = std::mem::take(&mut splitter.out);
        splitter.function.blocks[id] = block;
    }
}

/// The block parameters that are only given ints, floats and each other, in order. None are, unless
/// the function uses one as a float.
fn splittable(function: &Function) -> Vec<ValueId> {
    let parameters = function.blocks.values().skip(1).flat_map(|block| &block.parameters).copied();
    let mut candidates: HashSet<_> =
        parameters.clone().filter(|&value| function.ty(value) == NUMBER).collect();
    let (mut feeds, mut spoilt) = (HashMap::<_, Vec<_>>::default(), Vec::new());
    for edge in function
        .blocks
        .values()
        .flat_map(|block| block.terminator.edges())
        .filter(|_| !candidates.is_empty())
    {
        for (&argument, &parameter) in
            edge.arguments.iter().zip(&function.blocks[edge.target].parameters)
        {
            if candidates.contains(&argument) {
                feeds.entry(argument).or_default().push(parameter);
            } else if !function.ty(argument).is_scalar() {
                spoilt.push(parameter);
            }
        }
    }
    while let Some(value) = spoilt.pop() {
        candidates.remove(&value);
        spoilt.extend(feeds.remove(&value).into_iter().flatten());
    }
    let pays =
        function.instructions().any(|each| widens(each) && candidates.contains(&each.operands[0]));
    parameters.filter(|value| pays && candidates.contains(value)).collect()
}

fn widens(instruction: &Instruction) -> bool {
    matches!(
        instruction.kind,
        InstructionKind::Primitive(Operation::ExpectFloat | Operation::ToFloat)
    )
}

struct Splitter<'a> {
    function: &'a mut Function,
    parts: HashMap<ValueId, [ValueId; 3]>,
    /// The results of widening, each with the part that it is.
    floats: HashMap<ValueId, ValueId>,
    out: Vec<Instruction>,
    site: Site,
}

impl Splitter<'_> {
    fn instruction(&mut self, mut instruction: Instruction) {
        self.site = instruction.site;
        match instruction.operands.first().and_then(|first| self.parts.get(first)) {
            Some(parts) if widens(&instruction) => {
                _ = self.floats.insert(instruction.result, parts[2])
            }
            _ => {
                instruction.operands =
                    instruction.operands.iter().map(|&value| self.whole(value)).collect();
                self.out.push(instruction);
            }
        }
    }

    /// The value for a use that needs it in one piece.
    fn whole(&mut self, value: ValueId) -> ValueId {
        match self.parts.get(&value) {
            Some(&parts) => self.emit(Operation::NumberOf, &parts),
            None => self.floats.get(&value).copied().unwrap_or(value),
        }
    }

    fn pass(&mut self, parameter: ValueId, argument: ValueId) -> Operands {
        if !self.parts.contains_key(&parameter) {
            return [self.whole(argument)].into_iter().collect();
        } else if let Some(parts) = self.parts.get(&argument) {
            return parts[..].into();
        }
        let argument = self.whole(argument);
        let is_int = self.function.ty(argument) == Type::INT;
        let [int, float] = match self.function.constant(argument) {
            _ if !is_int => [self.function.new_constant(Constant::Int(0)), argument],
            Some(&Constant::Int(int)) => {
                [argument, self.function.new_constant(Constant::Float(int as f64))]
            }
            _ => [argument, self.emit(Operation::IntToFloat, &[argument])],
        };
        [self.function.new_constant(Constant::Bool(is_int)), int, float][..].into()
    }

    fn emit(&mut self, operation: Operation, operands: &[ValueId]) -> ValueId {
        let result = self.function.new_value(Type::of(operation.describe().result));
        let kind = InstructionKind::Primitive(operation);
        self.out.push(Instruction { result, kind, operands: operands.into(), site: self.site });
        result
    }
}

//! Where a program performs the effects that need a grant or a page, and what is known of their
//! operands.

use crate::{
    Constant, Function, FunctionId, Instruction, InstructionKind, Place, Site, ValueId, Verified,
};
use foldhash::HashMap;
use howlframe_operations::Operation;
use std::rc::Rc;

/// How many values are looked at for one argument. A text can double at each `concat`.
const MAX_PIECES: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EffectSite {
    pub place: Place,
    pub operation: Operation,
    /// The text form of each argument that is provably constant. The items of a list that is
    /// written out for `exec` count as its arguments.
    pub arguments: Vec<Option<String>>,
    /// What the first argument provably starts with.
    pub opening: String,
}

/// An effect in library code counts at each of the program's calls that can reach it.
pub fn effect_sites(program: &Verified) -> Vec<EffectSite> {
    let mut callers = HashMap::<FunctionId, Vec<(FunctionId, &Instruction)>>::default();
    let mut pending = Vec::new();
    let mut definitions = HashMap::default();
    let mut known = |id: FunctionId| {
        Rc::clone(definitions.entry(id).or_insert_with(|| Definitions::of(&program.functions[id])))
    };
    for (id, function) in program.functions.iter() {
        for instruction in function.instructions() {
            match instruction.kind {
                InstructionKind::Call(callee) => {
                    callers.entry(callee).or_default().push((id, instruction))
                }
                InstructionKind::Primitive(operation)
                    if needs_grants(operation) || operation.is_page_form() =>
                {
                    pending.push(Effect {
                        function: id,
                        site: instruction.site,
                        operation,
                        arguments: known(id).arguments(instruction),
                    });
                }
                _ => {}
            }
        }
    }
    let mut sites = Vec::new();
    let mut seen = foldhash::HashSet::default();
    while let Some(effect) = pending.pop() {
        if let Some(place) = effect.site {
            let opening = match effect.arguments.first() {
                Some(Argument::Text(text) | Argument::StartsWith(text)) => text.clone(),
                _ => String::new(),
            };
            let arguments = effect.arguments.into_iter().map(Argument::into_text).collect();
            sites.push(EffectSite {
                place: program.places[place].clone(),
                operation: effect.operation,
                arguments,
                opening,
            });
        } else if seen.insert(effect.clone()) {
            for &(caller, call) in callers.get(&effect.function).into_iter().flatten() {
                let arguments = effect.arguments.iter().map(|argument| match argument {
                    Argument::Parameter(index) => known(caller).argument(call.operands[*index]),
                    other => other.clone(),
                });
                pending.push(Effect {
                    function: caller,
                    site: call.site,
                    operation: effect.operation,
                    arguments: arguments.collect(),
                });
            }
        }
    }
    sites.sort();
    sites.dedup();
    sites
}

fn needs_grants(operation: Operation) -> bool {
    operation.describe().family.is_some() || operation == Operation::NarrowedGrants
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Effect {
    function: FunctionId,
    site: Site,
    operation: Operation,
    arguments: Vec<Argument>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Argument {
    Text(String),
    StartsWith(String),
    Parameter(usize),
}

impl Argument {
    fn into_text(self) -> Option<String> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

/// The instruction behind each value of a function.
struct Definitions<'a> {
    function: &'a Function,
    instructions: HashMap<ValueId, &'a Instruction>,
}

impl<'a> Definitions<'a> {
    fn of(function: &'a Function) -> Rc<Self> {
        let instructions = function.instructions().map(|each| (each.result, each)).collect();
        Rc::new(Self { function, instructions })
    }

    fn operands_of(&self, operation: Operation, value: ValueId) -> Option<&'a [ValueId]> {
        let instruction = self.instructions.get(&value)?;
        (instruction.kind == InstructionKind::Primitive(operation))
            .then(|| &instruction.operands[..])
    }

    fn arguments(&self, effect: &Instruction) -> Vec<Argument> {
        let mut values = effect.operands.to_vec();
        if effect.kind == InstructionKind::Primitive(Operation::Exec)
            && let Some(words @ [_, ..]) = self.operands_of(Operation::List, values[0])
        {
            values = [words, &values[1..]].concat();
        }
        values.into_iter().map(|value| self.argument(value)).collect()
    }

    fn argument(&self, value: ValueId) -> Argument {
        if let Some(index) = self.function.parameters().iter().position(|&each| each == value) {
            return Argument::Parameter(index);
        }
        let (mut text, mut pieces) = (String::new(), vec![value]);
        for _ in 0..MAX_PIECES {
            let Some(piece) = pieces.pop() else { return Argument::Text(text) };
            match self.function.constant(piece) {
                Some(Constant::String(more)) => text.push_str(more),
                Some(Constant::Nil) => {}
                Some(plain @ (Constant::Bool(_) | Constant::Int(_))) => text += &plain.to_string(),
                Some(Constant::Float(_)) => break,
                None => match self.operands_of(Operation::Concat, piece) {
                    Some(halves) => pieces.extend(halves.iter().rev()),
                    None => break,
                },
            }
        }
        Argument::StartsWith(text)
    }
}

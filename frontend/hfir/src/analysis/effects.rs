//! Where a program performs the effects that need a grant or a page, and what is known of their
//! operands.

use crate::{
    Constant, Function, FunctionId, Instruction, InstructionKind, Place, Site, ValueId, Verified,
};
use foldhash::HashMap;
use howlframe_operations::Operation;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EffectSite {
    pub place: Place,
    pub operation: Operation,
    /// The text form of each argument that is provably constant.
    pub arguments: Vec<Option<String>>,
}

/// An effect in library code counts at each of the program's calls that can reach it.
pub fn effect_sites(program: &Verified) -> Vec<EffectSite> {
    let mut callers = HashMap::<FunctionId, Vec<(FunctionId, &Instruction)>>::default();
    let mut pending = Vec::new();
    for (id, function) in program.functions.iter() {
        for instruction in function.instructions() {
            match instruction.kind {
                InstructionKind::Call(callee) => {
                    callers.entry(callee).or_default().push((id, instruction))
                }
                InstructionKind::Primitive(operation)
                    if needs_grants(operation) || operation.is_page_form() =>
                {
                    let arguments =
                        instruction.operands.iter().map(|&value| Argument::of(function, value));
                    pending.push(Effect {
                        function: id,
                        site: instruction.site,
                        operation,
                        arguments: arguments.collect(),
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
            let arguments = effect.arguments.into_iter().map(Argument::into_text).collect();
            sites.push(EffectSite {
                place: program.places[place].clone(),
                operation: effect.operation,
                arguments,
            });
        } else if seen.insert(effect.clone()) {
            for &(caller, call) in callers.get(&effect.function).into_iter().flatten() {
                let arguments = effect.arguments.iter().map(|argument| match argument {
                    Argument::Parameter(index) => {
                        Argument::of(&program.functions[caller], call.operands[*index])
                    }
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
    Parameter(usize),
    Unknown,
}

impl Argument {
    fn of(function: &Function, value: ValueId) -> Self {
        match function.constant(value) {
            Some(Constant::String(text)) => Self::Text(text.to_string()),
            Some(Constant::Nil) => Self::Text(String::new()),
            Some(plain @ (Constant::Bool(_) | Constant::Int(_))) => Self::Text(plain.to_string()),
            Some(Constant::Float(_)) => Self::Unknown,
            None => function
                .parameters()
                .iter()
                .position(|&each| each == value)
                .map_or(Self::Unknown, Self::Parameter),
        }
    }

    fn into_text(self) -> Option<String> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

//! The table of Howl's primitive operations, and the vocabulary it is written in.
//!
//! Each operation is one line in `table/`: `[pub] name(role: kinds, …) -> kinds, clause, …`. The
//! fields of [`Description`] and [`Operand`] say what each word means.

mod class;
mod kinds;

pub use class::{ErrorClass, Family};
pub use kinds::Kinds;

include!(concat!(env!("OUT_DIR"), "/table.rs"));

/// Calls deeper than this end in `LIMIT_EXCEEDED`.
pub const MAX_CALL_DEPTH: u32 = 16_000;

/// What the table says about one operation.
#[derive(Debug)]
pub struct Description {
    pub name: &'static str,
    pub doc: &'static str,
    /// The file of the table that declares it.
    pub topic: &'static str,
    /// `pub`: a library function of this name. The others serve forms and the Howl library.
    pub public: bool,
    pub operands: &'static [Operand],
    /// `..`: the last operand stands for any number of values, none included.
    pub variadic: bool,
    pub result: Kinds,
    pub access: Access,
    /// `needs`: the grant that is checked before anything happens.
    pub family: Option<Family>,
    /// `waits`: other tasks may run meanwhile, so it can change whatever a call can.
    pub waits: bool,
    /// `starts`: its function runs later, without arguments, as a task with a call depth of its own.
    pub starts: bool,
    /// `collects`: it can make a list, array or dict where the program had none.
    pub collects: bool,
    /// `fails`: the errors it can raise. One that raises any is told its source position.
    pub errors: &'static [ErrorClass],
    /// `refines`: more general operations that it replaces when the operands have its types.
    pub refines: &'static [Operation],
    /// `expected`: the start of the message for an operand of the wrong type.
    pub expected: Option<&'static str>,
}

/// One operand of an operation.
#[derive(Debug)]
pub struct Operand {
    pub role: &'static str,
    /// With a single kind, HFIR checks the value first and the primitive gets just that kind. With
    /// several, or with `handle`, the primitive gets any value and raises the `TYPE_ERROR` itself.
    /// A handle's role is the name of its type, as in `store: handle`.
    pub kinds: Kinds,
    /// `key`: a string, for which nil, a bool or a number stands as its text form.
    pub key: bool,
    /// `own`: the primitive keeps the value, so a counting host hands over a reference.
    pub owned: bool,
    /// `?`: nil where a call leaves it out.
    pub optional: bool,
}

/// How much of the world beyond its operands an operation touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Pure,
    /// `reads`: it looks into mutable values, or makes one.
    Reads,
    /// `writes`: it changes mutable values.
    Writes,
    /// `host`: it uses the console, the clock, the limits or the grants.
    Host,
}

impl Operation {
    pub const fn describe(self) -> &'static Description {
        &DESCRIPTIONS[self as usize]
    }

    pub const fn name(self) -> &'static str {
        self.describe().name
    }

    pub const fn can_fail(self) -> bool {
        !self.describe().errors.is_empty()
    }

    /// Whether it gives its last operand, a function, to the page, which may call it between turns.
    pub const fn offers_to_page(self) -> bool {
        matches!(self, Self::OnEvent | Self::ExportGlobal)
    }

    /// The declaration that governs the argument at `index`.
    pub fn operand(self, index: usize) -> &'static Operand {
        let operands = self.describe().operands;
        &operands[index.min(operands.len() - 1)]
    }

    /// The number of operands before the variadic ones.
    pub const fn fixed_operands(self) -> usize {
        self.describe().operands.len() - self.describe().variadic as usize
    }

    /// Whether an instruction may have `count` arguments.
    pub const fn takes(self, count: usize) -> bool {
        count == self.fixed_operands() || self.describe().variadic && count > self.fixed_operands()
    }

    /// The start of the `TYPE_ERROR` for the argument at `index`, as in `map_keys expected dict`.
    pub fn expectation(self, index: usize) -> String {
        let (name, operand) = (self.name(), self.operand(index));
        match self.describe().expected {
            Some(text) => text.to_owned(),
            None if operand.key => format!("{name} expected string key"),
            None if operand.kinds == Kinds::HANDLE => format!("{name} expected {}", operand.role),
            None => format!("{name} expected {}", operand.accepted()),
        }
    }
}

impl Operand {
    /// Whether HFIR checks the value before the primitive gets it.
    pub fn is_checked_first(&self) -> bool {
        self.kinds.is_single() && self.kinds != Kinds::HANDLE
    }

    /// The kinds that a call may pass, counting those that are converted on the way in.
    pub fn accepted(&self) -> Kinds {
        match self.kinds {
            _ if self.key => Kinds::KEY,
            Kinds::FLOAT => Kinds::NUMBER,
            kinds => kinds,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refinement_takes_no_more_than_what_it_refines() {
        for special in Operation::ALL.map(Operation::describe) {
            for general in special.refines.iter().map(|general| general.describe()) {
                assert_eq!(special.operands.len(), general.operands.len(), "{}", special.name);
                assert!(general.result.contains(special.result), "{}", special.name);
                for (narrow, wide) in special.operands.iter().zip(general.operands) {
                    assert!(wide.kinds.contains(narrow.kinds), "{}", special.name);
                }
            }
        }
    }

    #[test]
    fn expectations_read_as_the_language_words_them() {
        assert_eq!(Operation::MapKeys.expectation(0), "map_keys expected dict");
        assert_eq!(Operation::Sqrt.expectation(0), "sqrt expected number");
        assert_eq!(Operation::ListGet.expectation(0), "list_get expected bytes, list or array");
    }
}

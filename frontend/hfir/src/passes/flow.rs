//! How values pass into and out of collections, for each operation that inference can see through.

use crate::Type;
use howlframe_operations::{Access, Kinds, Operation};

pub(super) enum Flow {
    /// It keeps no operand, and gives nothing that has a class.
    Looks,
    /// It gives its first operand, or a list that goes on from it.
    Passes(Source),
    Makes(Source),
    /// It stores its last operand into its first.
    Stores,
    /// It gives something that its first operand holds, or else a value of this type.
    Loads(Type),
    /// Nothing is known of what it does with its operands, nor of what its result holds.
    Opaque,
}

/// What a collection gains.
pub(super) enum Source {
    Nothing,
    /// The operands from `first` on, `step` apart.
    Operands {
        first: usize,
        step: usize,
    },
    /// What the operand at this index holds.
    ItemsOf(usize),
    /// Values of these kinds. The collections among them are of its own class.
    Fixed(Kinds),
}

/// `receiver` is the kinds of the first operand. An operation that is not named here is opaque
/// unless its row shows that it only looks, so a new one can cost precision but not soundness.
pub(super) fn flow(operation: Operation, receiver: Kinds) -> Flow {
    use Operation::*;
    let second = Source::Operands { first: 1, step: 1 };
    let when = |kinds, ty| if receiver.intersects(kinds) { ty } else { Type::NEVER };
    let description = operation.describe();
    match operation {
        List | Array => Flow::Makes(Source::Operands { first: 0, step: 1 }),
        Dict => Flow::Makes(Source::Operands { first: 1, step: 2 }),
        ArrayFill => Flow::Makes(second),
        ToArray | SequenceSlice | SortByKeys => Flow::Makes(Source::ItemsOf(0)),
        StrSplit | MapKeys | Arguments | ListDir => Flow::Makes(Source::Fixed(Kinds::STRING)),
        JsonParse => Flow::Makes(Source::Fixed(JSON)),
        RegexScan => Flow::Makes(Source::Fixed(Kinds::STRING | Kinds::NIL | Kinds::LIST)),
        RegexFind => Flow::Makes(Source::Fixed(Kinds::STRING | Kinds::NIL)),
        ExpectList | ExpectArray | ExpectDict | ExpectKinds | ExpectFunction => {
            Flow::Passes(Source::Nothing)
        }
        Append | ListAppend => Flow::Passes(second),
        ListExtend => Flow::Passes(Source::ItemsOf(1)),
        MethodSet | ArraySet | ArrayPush | MapSet => Flow::Stores,
        ListGet | ListItem => Flow::Loads(Type::STRING.join(when(Kinds::BYTES, Type::INT))),
        MethodGet | ArrayGet | ListAt => {
            Flow::Loads(when(Kinds::DICT, Type::NIL).join(when(Kinds::BYTES, Type::INT)))
        }
        MapGet | DictGet | ArrayPop => Flow::Loads(Type::NIL),
        ArrayClear | MapDelete | Print | Stderr | AdmitCollection | Exec | Fetch => Flow::Looks,
        _ if description.access <= Access::Reads
            && !description.result.intersects(Kinds::ANY - PLAIN) =>
        {
            let keeps_function =
                description.operands.iter().any(|operand| operand.kinds == Kinds::FUNCTION);
            if keeps_function { Flow::Opaque } else { Flow::Looks }
        }
        _ => Flow::Opaque,
    }
}

pub(super) const JSON: Kinds = Kinds::KEY.union(Kinds::LIST).union(Kinds::DICT);

/// The kinds that cannot lead to another value.
const PLAIN: Kinds = Kinds::KEY.union(Kinds::BYTES);

//! Programs, functions, blocks and instructions.

use crate::Type;
use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use howlframe_operations::{Access, Operation};
use smallvec::SmallVec;
use std::sync::Arc;

macro_rules! ids {
    ($($name:ident $prefix:literal),*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);
        entity_impl!($name, $prefix);
    )*};
}

ids!(FunctionId "f", BlockId "block", ValueId "v", StructId "struct");
ids!(GlobalId "global", CellId "cell", PlaceId "place");

#[derive(Clone, Debug)]
pub struct Program {
    pub main: FunctionId,
    pub functions: PrimaryMap<FunctionId, Function>,
    pub structs: PrimaryMap<StructId, Struct>,
    /// Each is written once, before anything reads it.
    pub globals: PrimaryMap<GlobalId, Slot>,
    /// What the cells of each shared variable hold.
    pub cells: PrimaryMap<CellId, Type>,
    pub places: Arc<PrimaryMap<PlaceId, Place>>,
}

#[derive(Clone, Debug)]
pub struct Struct {
    pub name: Arc<str>,
    pub fields: Vec<Slot>,
}

/// A field or a global.
#[derive(Clone, Debug)]
pub struct Slot {
    pub name: Arc<str>,
    pub ty: Type,
}

/// A position in the program's source.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Place {
    pub file: Arc<str>,
    pub line: u32,
    pub column: u32,
}

/// Where an error is reported. Library code has no place of its own and reports at its caller's.
pub type Site = Option<PlaceId>;

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub name: Arc<str>,
    /// `None` marks a library function.
    pub site: Site,
    pub result: Type,
    pub values: PrimaryMap<ValueId, Value>,
    /// The first is the entry, and its parameters are the function's. Every edge leads forward,
    /// except those that go back to the head of a loop.
    pub blocks: PrimaryMap<BlockId, Block>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub ty: Type,
    /// The variable of the program that holds it.
    pub name: Option<Arc<str>>,
    /// A constant needs no definition. With a dynamic type it stands for its boxed self.
    pub constant: Option<Constant>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Constant {
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    String(Arc<str>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    pub parameters: Vec<ValueId>,
    pub instructions: Vec<Instruction>,
    pub terminator: Terminator,
}

pub type Operands = SmallVec<[ValueId; 4]>;

#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    pub result: ValueId,
    pub kind: InstructionKind,
    pub operands: Operands,
    pub site: Site,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InstructionKind {
    Primitive(Operation),
    /// The operand under the result's type, which it is known to have: a box, or an unbox.
    Cast,
    Call(FunctionId),
    /// Calls the first operand, whose arity has been checked, with the others.
    CallClosure,
    /// A function value. The operands fill the function's last parameters.
    MakeClosure(FunctionId),
    NewCell(CellId),
    ReadCell(CellId),
    WriteCell(CellId),
    ReadGlobal(GlobalId),
    WriteGlobal(GlobalId),
    NewRecord(StructId),
    IsRecord(StructId),
    ReadField(StructId, u32),
    WriteField(StructId, u32),
    /// The `CLASS: message` of the error that led to this handler.
    CaughtError,
    /// Fails if too many calls are active. Every caller of a function that has one has one too,
    /// or is `main`, so a host may count just those functions.
    CheckDepth,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Terminator {
    Jump(Edge),
    /// Takes the first edge if the bool is true, else the second.
    Branch(ValueId, [Edge; 2]),
    /// Takes the first edge, into a protected region. An error there takes the second, the handler.
    Guard([Edge; 2]),
    /// Leaves the innermost protected region.
    Leave(Edge),
    Return(ValueId),
    /// Follows an instruction that does not come back.
    #[default]
    Unreachable,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub target: BlockId,
    pub arguments: Operands,
}

impl Function {
    pub const ENTRY: BlockId = BlockId(0);

    pub fn new(name: Arc<str>, site: Site, result: Type) -> Self {
        Self { name, site, result, values: PrimaryMap::new(), blocks: PrimaryMap::new() }
    }

    pub fn parameters(&self) -> &[ValueId] {
        &self.blocks[Self::ENTRY].parameters
    }

    pub fn is_library(&self) -> bool {
        self.site.is_none()
    }

    pub fn checks_depth(&self) -> bool {
        let first = self.blocks[Self::ENTRY].instructions.first();
        first.is_some_and(|first| first.kind == InstructionKind::CheckDepth)
    }

    /// Whether a call of it starts with a step. This holds only before `meter` adds `check_depth`.
    pub fn opens_with_step(&self) -> bool {
        let first = self.blocks[Self::ENTRY].instructions.first();
        first.is_some_and(|first| first.kind == InstructionKind::Primitive(Operation::Step))
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.blocks.values().flat_map(|block| &block.instructions)
    }

    pub fn ty(&self, value: ValueId) -> Type {
        self.values[value].ty
    }

    /// The value, if it is known without running anything. No host stores such a value.
    pub fn constant(&self, value: ValueId) -> Option<&Constant> {
        let value = &self.values[value];
        if value.ty.is_void() { Some(&Constant::Nil) } else { value.constant.as_ref() }
    }

    pub fn new_value(&mut self, ty: Type) -> ValueId {
        self.values.push(Value { ty, name: None, constant: None })
    }

    pub fn new_constant(&mut self, constant: Constant) -> ValueId {
        self.values.push(Value { ty: constant.ty(), name: None, constant: Some(constant) })
    }
}

impl Constant {
    pub fn ty(&self) -> Type {
        match self {
            Self::Nil => Type::NIL,
            Self::Bool(_) => Type::BOOL,
            Self::Int(_) => Type::INT,
            Self::Float(_) => Type::FLOAT,
            Self::String(_) => Type::STRING,
        }
    }
}

impl Block {
    /// Every use of a value, in order.
    pub fn uses(&self) -> impl Iterator<Item = ValueId> {
        let operands = self.instructions.iter().flat_map(|instruction| &instruction.operands);
        operands.copied().chain(self.terminator.uses())
    }

    /// Every value that the block defines, in order.
    pub fn definitions(&self) -> impl Iterator<Item = ValueId> {
        let results = self.instructions.iter().map(|instruction| instruction.result);
        self.parameters.iter().copied().chain(results)
    }

    pub fn replace_uses(&mut self, mut replace: impl FnMut(ValueId) -> ValueId) {
        let operands = self.instructions.iter_mut().flat_map(|each| &mut each.operands);
        operands.chain(self.terminator.operand_mut()).for_each(|value| *value = replace(*value));
        let arguments = self.terminator.edges_mut().iter_mut().flat_map(|edge| &mut edge.arguments);
        arguments.for_each(|value| *value = replace(*value));
    }
}

impl InstructionKind {
    pub fn access(self) -> Access {
        match self {
            Self::Primitive(operation) => operation.describe().access,
            Self::Cast | Self::IsRecord(_) | Self::ReadGlobal(_) | Self::CaughtError => {
                Access::Pure
            }
            Self::MakeClosure(_) | Self::NewCell(_) | Self::NewRecord(_) => Access::Reads,
            Self::ReadCell(_) | Self::ReadField(..) => Access::Reads,
            Self::WriteCell(_) | Self::WriteGlobal(_) | Self::WriteField(..) => Access::Writes,
            Self::Call(_) | Self::CallClosure | Self::CheckDepth => Access::Host,
        }
    }

    /// Whether it must run even if nothing uses its result.
    pub fn is_observable(self) -> bool {
        self.access() > Access::Reads || matches!(self, Self::Primitive(which) if which.can_fail())
    }
}

impl Terminator {
    pub fn edges(&self) -> &[Edge] {
        match self {
            Self::Jump(edge) | Self::Leave(edge) => std::slice::from_ref(edge),
            Self::Branch(_, edges) | Self::Guard(edges) => edges,
            Self::Return(_) | Self::Unreachable => &[],
        }
    }

    pub fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Self::Jump(edge) | Self::Leave(edge) => std::slice::from_mut(edge),
            Self::Branch(_, edges) | Self::Guard(edges) => edges,
            Self::Return(_) | Self::Unreachable => &mut [],
        }
    }

    /// The condition, or the returned value.
    pub fn operand(&self) -> Option<ValueId> {
        if let Self::Branch(value, _) | Self::Return(value) = self { Some(*value) } else { None }
    }

    pub fn operand_mut(&mut self) -> Option<&mut ValueId> {
        if let Self::Branch(value, _) | Self::Return(value) = self { Some(value) } else { None }
    }

    pub fn uses(&self) -> impl Iterator<Item = ValueId> {
        let arguments = self.edges().iter().flat_map(|edge| edge.arguments.iter().copied());
        self.operand().into_iter().chain(arguments)
    }
}

impl Edge {
    pub fn to(target: BlockId) -> Self {
        Self { target, arguments: Operands::new() }
    }
}

/// A table with one entry for each id of a [`PrimaryMap`].
pub fn table<K: EntityRef, V: Clone>(length: usize, value: V) -> PrimaryMap<K, V> {
    vec![value; length].into()
}

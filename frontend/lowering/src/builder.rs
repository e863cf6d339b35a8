//! Builds one function in SSA form: its blocks, the values of its variables, and the joins between.

use crate::Lowering;
use crate::exits::{GuardFrame, LoopFrame};
use foldhash::HashMap;
use howlframe_hfir::{
    Block, BlockId, Constant, Edge, Function, Instruction, InstructionKind, Operands,
};
use howlframe_hfir::{Site, Terminator, Type, ValueId};
use howlframe_hir::{Expression, ExpressionKind, VariableId};
use howlframe_operations::Operation;
use howlframe_syntax::Span;
use std::rc::Rc;

pub(crate) struct Builder<'a, 'p> {
    pub lowering: &'a mut Lowering<'p>,
    pub function: Function,
    /// `None` after a jump or a failure, where nothing can run and so nothing is emitted.
    current: Option<BlockId>,
    /// Each variable's value, or its cell.
    pub variables: HashMap<VariableId, ValueId>,
    /// The form that instructions are now emitted for.
    pub span: Option<Span>,
    /// A `return` here ends the program.
    pub is_main: bool,
    pub loops: Vec<LoopFrame>,
    pub guards: Vec<GuardFrame>,
}

/// The variables whose values can differ between the paths through one construct.
pub(crate) type Changing = Rc<[VariableId]>;

/// A block that does not exist yet, and the edges that wait for it. It is made when it is entered,
/// which keeps blocks in source order, and takes parameters only for values that differ.
pub(crate) struct Join {
    pub changing: Changing,
    /// An edge's block and number, and its results followed by the values of `changing`.
    incoming: Vec<(BlockId, usize, Operands)>,
}

impl Join {
    pub fn new(changing: &Changing) -> Self {
        Self { changing: changing.clone(), incoming: Vec::new() }
    }
}

impl<'a, 'p> Builder<'a, 'p> {
    /// Library code has no `span`.
    pub fn new(lowering: &'a mut Lowering<'p>, name: &str, span: Option<Span>) -> Self {
        let mut function =
            Function::new(name.into(), span.map(|span| lowering.place(span)), Type::ANY);
        let current = Some(function.blocks.push(Block::default()));
        let (variables, loops, guards) = Default::default();
        Self { lowering, function, current, variables, span, is_main: false, loops, guards }
    }

    pub fn finish(mut self, result: ValueId) -> Function {
        self.terminate(Terminator::Return(result));
        self.function
    }

    pub fn is_live(&self) -> bool {
        self.current.is_some()
    }

    /// Adds a parameter to the current block.
    pub fn parameter(&mut self, ty: Type) -> ValueId {
        let value = self.function.new_value(ty);
        self.current
            .into_iter()
            .for_each(|block| self.function.blocks[block].parameters.push(value));
        value
    }

    pub fn constant(&mut self, constant: Constant) -> ValueId {
        self.function.new_constant(constant)
    }

    pub fn nil(&mut self) -> ValueId {
        self.constant(Constant::Nil)
    }

    pub fn int(&mut self, value: i64) -> ValueId {
        self.constant(Constant::Int(value))
    }

    pub fn text(&mut self, text: &str) -> ValueId {
        self.constant(Constant::String(text.into()))
    }

    fn site(&mut self) -> Site {
        self.function.site.and(self.span).map(|span| self.lowering.place(span))
    }

    pub fn emit(&mut self, kind: InstructionKind, operands: &[ValueId], ty: Type) -> ValueId {
        let Some(block) = self.current else { return self.nil() };
        let (result, site) = (self.function.new_value(ty), self.site());
        self.function.blocks[block].instructions.push(Instruction {
            result,
            kind,
            operands: operands.into(),
            site,
        });
        if ty == Type::NEVER {
            self.current = None;
        }
        result
    }

    /// Emits an operation whose operands are known to have the kinds that it declares.
    pub fn operation(&mut self, operation: Operation, operands: &[ValueId]) -> ValueId {
        self.emit(
            InstructionKind::Primitive(operation),
            operands,
            Type::of(operation.describe().result),
        )
    }

    pub fn terminate(&mut self, terminator: Terminator) {
        if let Some(block) = self.current.take() {
            self.function.blocks[block].terminator = terminator;
        }
    }

    pub fn start_block(&mut self) -> BlockId {
        *self.current.insert(self.function.blocks.push(Block::default()))
    }

    pub fn name(&mut self, value: ValueId, variable: VariableId) {
        let name = &self.lowering.program.variables[variable].name;
        if !name.is_empty() {
            self.function.values[value].name.get_or_insert_with(|| name.as_str().into());
        }
    }

    pub fn bind(&mut self, variable: VariableId, mut value: ValueId) {
        if let Some(&cell) = self.lowering.survey.cells.get(&variable) {
            value = self.emit(InstructionKind::NewCell(cell), &[value], Type::cell(cell));
        }
        self.name(value, variable);
        self.variables.insert(variable, value);
    }

    /// Adds a parameter for a variable of another function: its value, or its cell.
    pub fn capture(&mut self, variable: VariableId) {
        let cell = self.lowering.survey.cells.get(&variable);
        let parameter = self.parameter(cell.map_or(Type::ANY, |&cell| Type::cell(cell)));
        self.name(parameter, variable);
        self.variables.insert(variable, parameter);
    }

    pub fn read(&mut self, variable: VariableId) -> ValueId {
        let held = self.variables[&variable];
        match self.lowering.survey.cells.get(&variable) {
            Some(&cell) => self.emit(InstructionKind::ReadCell(cell), &[held], Type::ANY),
            None => held,
        }
    }

    pub fn assign(&mut self, variable: VariableId, value: ValueId) {
        match self.lowering.survey.cells.get(&variable) {
            Some(&cell) => {
                _ = self.emit(
                    InstructionKind::WriteCell(cell),
                    &[self.variables[&variable], value],
                    Type::NIL,
                )
            }
            None => self.bind(variable, value),
        }
    }

    /// The variables, bound before the expression, that it assigns.
    pub fn changing(&self, expression: &Expression) -> Changing {
        fn collect(expression: &Expression, found: &mut Vec<VariableId>) {
            if let ExpressionKind::Assign(variable, _) = expression.kind {
                found.push(variable);
            }
            expression.for_each_child(|child| collect(child, found));
        }
        let mut found = Vec::new();
        collect(expression, &mut found);
        found.sort_unstable();
        found.dedup();
        found.retain(|each| {
            self.variables.contains_key(each) && !self.lowering.survey.cells.contains_key(each)
        });
        found.into()
    }

    /// `results`, and then the values that the variables now have.
    pub fn snapshot(&self, results: &[ValueId], changing: &Changing) -> Operands {
        results
            .iter()
            .copied()
            .chain(changing.iter().map(|variable| self.variables[variable]))
            .collect()
    }

    /// Ends the block with a terminator whose edges, in order, go to `joins` with `results`.
    fn end<const N: usize>(
        &mut self,
        joins: [&mut Join; N],
        results: &[ValueId],
        make: impl FnOnce([Edge; N]) -> Terminator,
    ) {
        let Some(block) = self.current else { return };
        for (index, join) in joins.into_iter().enumerate() {
            join.incoming.push((block, index, self.snapshot(results, &join.changing)));
        }
        self.terminate(make(std::array::from_fn(|_| Edge::to(Function::ENTRY))));
    }

    pub fn jump(&mut self, join: &mut Join, results: &[ValueId]) {
        self.end([join], results, |[edge]| Terminator::Jump(edge));
    }

    pub fn leave(&mut self, join: &mut Join, results: &[ValueId]) {
        self.end([join], results, |[edge]| Terminator::Leave(edge));
    }

    pub fn branch(&mut self, condition: ValueId, yes: &mut Join, no: &mut Join) {
        self.end([yes, no], &[], |edges| Terminator::Branch(condition, edges));
    }

    pub fn guard(&mut self, body: &mut Join, handler: &mut Join) {
        self.end([body, handler], &[], Terminator::Guard);
    }

    /// Goes on where `condition` is `wanted`, and gives the join that the other case waits at.
    pub fn split(&mut self, condition: ValueId, wanted: bool, changing: &Changing) -> Join {
        let mut other = Join::new(changing);
        self.proceed_if(condition, wanted, &mut other);
        other
    }

    /// Goes on where `condition` is `wanted`, and otherwise goes to `other`.
    pub fn proceed_if(&mut self, condition: ValueId, wanted: bool, other: &mut Join) {
        let mut next = Join::new(&other.changing);
        if wanted {
            self.branch(condition, &mut next, other);
        } else {
            self.branch(condition, other, &mut next);
        }
        self.enter::<0>(next);
    }

    /// Goes on at the join, and gives the `N` results that its edges carry.
    pub fn enter<const N: usize>(&mut self, join: Join) -> [ValueId; N] {
        let Some((_, _, first)) = join.incoming.first() else {
            self.current = None;
            return std::array::from_fn(|_| self.nil());
        };
        let target = self.start_block();
        let mut merged = first.clone();
        let mut differing = Vec::new();
        for (slot, value) in merged.iter_mut().enumerate() {
            let given = join.incoming.iter().map(|edge| edge.2[slot]);
            if given.clone().any(|other| other != *value) {
                let ty = given.fold(Type::NEVER, |ty, value| ty.join(self.function.ty(value)));
                *value = self.parameter(ty);
                differing.push(slot);
            }
        }
        for (block, index, values) in &join.incoming {
            let arguments = differing.iter().map(|&slot| values[slot]).collect();
            self.function.blocks[*block].terminator.edges_mut()[*index] =
                Edge { target, arguments };
        }
        join.changing
            .iter()
            .zip(&merged[N..])
            .for_each(|(&variable, &value)| self.bind(variable, value));
        std::array::from_fn(|slot| merged[slot])
    }
}

//! Turns each block into statements, nesting an unnamed value into its only use where that keeps
//! the order of evaluation.

use crate::{Computation, Expression, Jump, Local, Statement, StatementKind};
use cranelift_entity::PrimaryMap;
use howlframe_hfir::analysis::{
    Liveness, Regions, VariableId, Variables, sequence_moves, use_counts,
};
use howlframe_hfir::{
    Block, BlockId, Constant, Edge, Function, Instruction, InstructionKind, Site,
};
use howlframe_hfir::{Terminator, Type, ValueId};
use howlframe_operations::{Access, Operation};

/// Deeper expressions are hard to read, and at some depth hard for a host to parse.
const MAX_DEPTH: u32 = 8;

pub(crate) struct Node {
    pub statements: Vec<Statement>,
    pub exit: Exit,
    pub site: Site,
}

pub(crate) enum Exit {
    Jump(Way),
    Branch(Expression, [Way; 2]),
    /// `done` is where the region's `leave`s go.
    Guard {
        body: BlockId,
        handler: BlockId,
        done: Option<BlockId>,
        reads_error: bool,
    },
    /// The statements end in a jump or a return already.
    Closed,
}

pub(crate) struct Way {
    pub moves: Vec<Statement>,
    pub target: BlockId,
}

pub(crate) type Nodes = PrimaryMap<BlockId, Node>;

/// Gives the nodes, the locals under their names in the program, and the parameters among them.
pub(crate) fn fold(function: &Function) -> (Nodes, PrimaryMap<VariableId, Local>, Vec<VariableId>) {
    let regions = Regions::new(function);
    let variables =
        Variables::new(function, &Liveness::new(function, &regions), Type::representation);
    let local = |name: Option<&str>, ty| Local {
        name: name.unwrap_or_default().into(),
        ty,
        assignments: 0,
    };
    let mut locals: PrimaryMap<_, _> =
        variables.all.values().map(|each| local(each.name.as_deref(), each.ty)).collect();
    let parameters = function.parameters().iter().map(|&value| {
        variables.of(value).unwrap_or_else(|| {
            locals.push(local(function.values[value].name.as_deref(), function.ty(value)))
        })
    });
    let parameters = parameters.collect();
    let uses = use_counts(function);
    let mut folder = Folder {
        function,
        regions,
        variables,
        uses,
        locals,
        waiting: Vec::new(),
        out: Vec::new(),
        site: function.site,
    };
    let nodes = function.blocks.iter().map(|(id, block)| folder.block(id, block)).collect();
    (nodes, folder.locals, parameters)
}

/// Go orders the calls in an expression, but not a plain read of memory against them.
#[derive(Clone, Copy, Default)]
struct Shape {
    depth: u32,
    loads: bool,
    writes: bool,
}

/// A value that has been computed, as far as the order goes, and not yet been put anywhere.
struct Waiting {
    value: ValueId,
    expression: Expression,
    shape: Shape,
    site: Site,
}

struct Folder<'a> {
    function: &'a Function,
    regions: Regions,
    variables: Variables,
    uses: PrimaryMap<ValueId, u32>,
    locals: PrimaryMap<VariableId, Local>,
    waiting: Vec<Waiting>,
    out: Vec<Statement>,
    site: Site,
}

impl Folder<'_> {
    fn block(&mut self, id: BlockId, block: &Block) -> Node {
        block.instructions.iter().for_each(|instruction| self.instruction(instruction));
        let exit = match &block.terminator {
            Terminator::Jump(edge) => Exit::Jump(self.way(edge)),
            Terminator::Branch(condition, edges) => {
                let condition = self.operand(*condition);
                Exit::Branch(condition, edges.each_ref().map(|edge| self.way(edge)))
            }
            Terminator::Guard([body, handler]) => {
                let first = self.function.blocks[handler.target].instructions.first();
                let reads_error =
                    first.is_some_and(|first| first.kind == InstructionKind::CaughtError);
                Exit::Guard {
                    body: body.target,
                    handler: handler.target,
                    done: self.regions.exit_of(id),
                    reads_error,
                }
            }
            Terminator::Leave(edge) => {
                let moves = self.way(edge).moves;
                self.out.extend(moves);
                let body = self
                    .regions
                    .guard_of(id)
                    .map(|guard| self.function.blocks[guard].terminator.edges()[0].target);
                self.close(StatementKind::Jump(Jump::Break(body.map(crate::Label::Before))))
            }
            Terminator::Return(_) if self.function.result.is_void() => {
                self.close(StatementKind::Jump(Jump::Return))
            }
            Terminator::Return(value) => {
                let value = self.operand(*value);
                self.close(StatementKind::Return(value))
            }
            Terminator::Unreachable => self.close(StatementKind::Unreachable),
        };
        self.flush();
        Node { statements: std::mem::take(&mut self.out), exit, site: self.site }
    }

    fn close(&mut self, last: StatementKind) -> Exit {
        self.flush();
        self.out.push(last.at(self.site));
        Exit::Closed
    }

    fn instruction(&mut self, instruction: &Instruction) {
        let Instruction { result, kind, site, .. } = *instruction;
        let home = self.variables.of(result);
        if kind == InstructionKind::Cast
            && home.is_some()
            && home == self.variables.of(instruction.operands[0])
        {
            return;
        }
        let (mut operands, inner) = self.operands(&instruction.operands);
        let is_load = matches!(kind, InstructionKind::ReadCell(_) | InstructionKind::ReadField(..));
        let shape = Shape {
            depth: inner.depth + 1,
            loads: inner.loads || is_load,
            writes: inner.writes || kind.access() > Access::Reads,
        };
        let expression = match kind {
            InstructionKind::Primitive(Operation::Not) => operands.remove(0).negated(),
            _ => Expression::Compute(Box::new(Computation {
                kind,
                operands,
                ty: self.function.ty(result),
                site,
            })),
        };
        self.site = site;
        let variable = home.filter(|_| self.uses[result] > 0);
        let is_temporary = variable.is_some_and(|id| {
            self.variables.all[id].members == 1 && self.locals[id].name.is_empty()
        });
        if !is_temporary || self.uses[result] > 1 || shape.depth > MAX_DEPTH {
            self.flush();
            self.put(result, expression, site);
        } else {
            self.waiting.push(Waiting { value: result, expression, shape, site });
        }
    }

    fn operand(&mut self, value: ValueId) -> Expression {
        self.operands(&[value]).0.remove(0)
    }

    /// Takes from the waiting values as many as were made last and in the order of their use here.
    fn operands(&mut self, values: &[ValueId]) -> (Vec<Expression>, Shape) {
        let mut shape = Shape::default();
        let mut operands = Vec::with_capacity(values.len());
        for &value in values.iter().rev() {
            let commutes = |last: &Waiting| {
                !(last.shape.loads && shape.writes || last.shape.writes && shape.loads)
            };
            operands.push(
                match self.waiting.pop_if(|last| last.value == value && commutes(last)) {
                    Some(Waiting { expression, shape: inner, .. }) => {
                        shape = Shape {
                            depth: shape.depth.max(inner.depth),
                            loads: shape.loads || inner.loads,
                            writes: shape.writes || inner.writes,
                        };
                        expression
                    }
                    None => self.plain(value),
                },
            );
        }
        operands.reverse();
        (operands, shape)
    }

    fn plain(&self, value: ValueId) -> Expression {
        match self.variables.of(value) {
            Some(variable) => Expression::Variable(variable),
            None => Expression::Constant(
                self.function.constant(value).cloned().unwrap_or(Constant::Nil),
                self.function.ty(value),
            ),
        }
    }

    fn flush(&mut self) {
        for Waiting { value, expression, site, .. } in std::mem::take(&mut self.waiting) {
            self.put(value, expression, site);
        }
    }

    fn put(&mut self, value: ValueId, expression: Expression, site: Site) {
        self.out.push(match self.variables.of(value).filter(|_| self.uses[value] > 0) {
            Some(variable) => StatementKind::Assign(variable, expression).at(site),
            None => StatementKind::Evaluate(expression).at(site),
        });
    }

    fn way(&mut self, edge: &Edge) -> Way {
        self.flush();
        let parameters = self.function.blocks[edge.target].parameters.iter();
        let pairs = parameters
            .zip(&edge.arguments)
            .filter_map(|(&to, &from)| Some((self.variables.of(to)?, from)));
        let copies: Vec<_> =
            pairs.clone().filter_map(|(to, from)| Some((to, self.variables.of(from)?))).collect();
        let constants = pairs.filter(|pair| self.variables.of(pair.1).is_none());
        let constants: Vec<_> = constants.map(|(to, from)| (to, self.plain(from))).collect();
        let spare = |like: VariableId| {
            self.locals.push(Local {
                name: "saved".into(),
                ty: self.locals[like].ty,
                assignments: 0,
            })
        };
        let copies = sequence_moves(&copies, spare)
            .into_iter()
            .map(|(to, from)| (to, Expression::Variable(from)));
        let moves = copies
            .chain(constants)
            .map(|(to, value)| StatementKind::Assign(to, value).at(self.site));
        Way { moves: moves.collect(), target: edge.target }
    }
}

impl Exit {
    /// A protected region is closed, so its guard stands for it and leads to where it is left.
    pub fn targets(&self) -> impl Iterator<Item = BlockId> {
        let targets = match self {
            Self::Jump(way) => [Some(way.target), None, None],
            Self::Branch(_, [yes, no]) => [Some(yes.target), Some(no.target), None],
            Self::Guard { body, handler, done, .. } => [Some(*body), Some(*handler), *done],
            Self::Closed => [None; 3],
        };
        targets.into_iter().flatten()
    }
}

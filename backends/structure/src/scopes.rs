//! Declares each variable in the innermost sequence that holds all its mentions, and names it.

use crate::names::Names;
use crate::{Body, Local, Statement, StatementKind};
use cranelift_entity::PrimaryMap;
use foldhash::HashMap;
use howlframe_hfir::analysis::VariableId;
use howlframe_hfir::table;

/// A statement: the number of its sequence, in the order visited, and its index there.
type Position = (usize, usize);

pub(crate) fn declare(body: &mut Body, names: &mut Names) {
    let mut survey = Survey {
        sequences: Vec::new(),
        first: table(body.locals.len(), None),
        locals: &mut body.locals,
    };
    survey.visit(&mut body.statements, (0, 0));
    let mut first = survey.first;
    body.parameters.iter().for_each(|&parameter| first[parameter] = None);
    let mut wanted = HashMap::<Position, Vec<VariableId>>::default();
    for (variable, position) in
        first.iter().filter_map(|(variable, position)| Some((variable, (*position)?)))
    {
        wanted.entry(position).or_default().push(variable);
    }
    names.scoped(|names| {
        for &parameter in &body.parameters {
            body.locals[parameter].name = names.claim(&body.locals[parameter].name);
        }
        Declarer { wanted, visited: 0, locals: &mut body.locals }
            .visit(&mut body.statements, names);
    });
}

struct Survey<'a> {
    /// For each sequence, the statement that holds it, and whether it is still being visited.
    sequences: Vec<(Position, bool)>,
    first: PrimaryMap<VariableId, Option<Position>>,
    locals: &'a mut PrimaryMap<VariableId, Local>,
}

impl Survey<'_> {
    fn visit(&mut self, statements: &mut [Statement], holder: Position) {
        let sequence = self.sequences.len();
        self.sequences.push((holder, true));
        for (index, statement) in statements.iter_mut().enumerate() {
            if let StatementKind::Assign(variable, _) = statement.kind {
                self.locals[variable].assignments += 1;
                self.mention(variable, (sequence, index));
            }
            let (expression, inner) = statement.kind.parts();
            if let Some(expression) = expression {
                expression
                    .for_each_variable(&mut |variable| self.mention(variable, (sequence, index)));
            }
            inner.into_iter().flatten().for_each(|inner| self.visit(inner, (sequence, index)));
        }
        self.sequences[sequence].1 = false;
    }

    fn mention(&mut self, variable: VariableId, here: Position) {
        let first = self.first[variable].get_or_insert(here);
        while let (holder, false) = self.sequences[first.0] {
            *first = holder;
        }
    }
}

struct Declarer<'a> {
    wanted: HashMap<Position, Vec<VariableId>>,
    visited: usize,
    locals: &'a mut PrimaryMap<VariableId, Local>,
}

impl Declarer<'_> {
    fn visit(&mut self, statements: &mut Vec<Statement>, names: &mut Names) {
        let sequence = self.visited;
        self.visited += 1;
        for (index, mut statement) in std::mem::take(statements).into_iter().enumerate() {
            for variable in self.wanted.remove(&(sequence, index)).unwrap_or_default() {
                self.locals[variable].name = names.claim(&self.locals[variable].name);
                statement.kind = match statement.kind {
                    StatementKind::Assign(assigned, value) if assigned == variable => {
                        StatementKind::Declare(variable, Some(value))
                    }
                    other => {
                        statements.push(StatementKind::Declare(variable, None).at(None));
                        other
                    }
                };
            }
            for inner in statement.kind.parts().1.into_iter().flatten() {
                names.scoped(|names| self.visit(inner, names));
            }
            statements.push(statement);
        }
    }
}

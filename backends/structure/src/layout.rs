//! Nests the nodes of a reducible graph. Every path of the result ends in an explicit jump.
//!
//! A node with one way in is written where that way is taken. Any other follows a labelled block
//! around its immediate dominator, and is reached by breaking out of that block.

use crate::fold::{Exit, Node, Nodes, Way};
use crate::{Jump, Label, Statement, StatementKind};
use cranelift_entity::PrimaryMap;
use howlframe_hfir::analysis::{Dominators, Loops, Predecessors};
use howlframe_hfir::{BlockId, Function, Site, table};

/// A way out of a loop that leads to no more blocks than this is written inside the loop.
const SMALL_EXIT: u32 = 6;
/// Past this many blocks the smaller side of a branch is the nested one, which keeps nesting shallow.
const LARGE_ARM: u32 = 48;
/// How many dominators a large node may be lifted past, which keeps the search linear.
const MAX_LIFT: usize = 256;

pub(crate) fn lay_out(nodes: Nodes) -> Vec<Statement> {
    let mut predecessors: Predecessors = table(nodes.len(), Vec::new());
    for (id, node) in nodes.iter() {
        node.exit.targets().for_each(|target| predecessors[target].push(id));
    }
    let (dominators, loops) = (Dominators::new(&predecessors), Loops::new(&predecessors));
    let empty = table(nodes.len(), Vec::new());
    let is_merge = |id: BlockId| predecessors[id].iter().filter(|&&from| from < id).count() > 1;
    let mut last_merges = table(nodes.len(), Function::ENTRY);
    nodes.keys().filter(|&id| is_merge(id)).for_each(|id| last_merges[dominators.parent(id)] = id);
    let mut layout = Layout {
        holders: nodes.keys().map(|id| dominators.parent(id)).collect(),
        last_merges,
        after_node: empty.clone(),
        after_loop: empty,
        follows: table(nodes.len(), false),
        nodes,
        dominators,
        loops,
    };
    for id in predecessors.keys().filter(|&id| !predecessors[id].is_empty()) {
        layout.place(id, is_merge(id));
    }
    layout.sequence(Function::ENTRY)
}

struct Layout {
    nodes: Nodes,
    dominators: Dominators,
    loops: Loops,
    /// The nodes that follow each node, and each loop, in order.
    after_node: PrimaryMap<BlockId, Vec<BlockId>>,
    after_loop: PrimaryMap<BlockId, Vec<BlockId>>,
    /// Whether a node is in one of those lists.
    follows: PrimaryMap<BlockId, bool>,
    /// The node that each is written in or after: its immediate dominator, unless it was lifted.
    holders: PrimaryMap<BlockId, BlockId>,
    /// The last merge that each node immediately dominates, or else the entry.
    last_merges: PrimaryMap<BlockId, BlockId>,
}

impl Layout {
    fn place(&mut self, id: BlockId, is_merge: bool) {
        let parent = self.dominators.parent(id);
        if matches!(self.nodes[parent].exit, Exit::Guard { body, handler, .. } if id == body || id == handler)
        {
            return;
        }
        // Headers are in order, so the loops that hold both are those from this one outwards.
        let shared = self.loops.around(id).find(|&header| header != id);
        let left = self.loops.around(parent).take_while(|&header| Some(header) > shared).last();
        match left {
            None if let Some(holder) = self.lift(id, shared) => {
                self.after_node[holder].push(id);
                self.holders[id] = holder;
            }
            Some(header)
                if is_merge || header == parent || self.dominators.size(id) > SMALL_EXIT =>
            {
                self.after_loop[header].push(id)
            }
            _ if is_merge => self.after_node[parent].push(id),
            _ => return,
        }
        self.follows[id] = true;
    }

    /// The dominator to write a large node after, if it would otherwise stand inside the block of
    /// an earlier node, which it never breaks out to. A `cond` whose tests are `or`s has such a
    /// block for each arm, and would nest as deep as it is long.
    fn lift(&self, id: BlockId, in_loop: Option<BlockId>) -> Option<BlockId> {
        if self.dominators.size(id) <= LARGE_ARM {
            return None;
        }
        let (mut inner, mut found) = (id, None);
        for _ in 0..MAX_LIFT {
            let outer = self.holders[inner];
            let is_guard = matches!(self.nodes[outer].exit, Exit::Guard { .. });
            if inner == Function::ENTRY || is_guard || self.loops.around(outer).next() != in_loop {
                break;
            }
            if self.after_node[outer].last().is_some_and(|&it| !self.follows[inner] || it > inner) {
                found = Some(outer);
            }
            // The node may break out to a later merge, so it has to stay inside that one's block.
            if self.last_merges[outer] > id {
                break;
            }
            inner = outer;
        }
        found
    }

    fn sequence(&mut self, first: BlockId) -> Vec<Statement> {
        let mut out = Vec::new();
        self.extend(Some(first), &mut out);
        out
    }

    /// A loop and not a recursion, since a sequence can be as long as the program.
    fn extend(&mut self, mut next: Option<BlockId>, out: &mut Vec<Statement>) {
        while let Some(id) = next {
            next = if self.loops.is_header(id) {
                let followers = std::mem::take(&mut self.after_loop[id]);
                self.followed(&followers, out, |layout, out| {
                    let (mut body, site) = (Vec::new(), layout.nodes[id].site);
                    let next = layout.node_and_followers(id, &mut body);
                    layout.extend(next, &mut body);
                    out.push(
                        StatementKind::Loop { label: Some(Label::Loop(id)), condition: None, body }
                            .at(site),
                    );
                    None
                })
            } else {
                self.node_and_followers(id, out)
            };
        }
    }

    fn node_and_followers(&mut self, id: BlockId, out: &mut Vec<Statement>) -> Option<BlockId> {
        out.append(&mut self.nodes[id].statements);
        let followers = std::mem::take(&mut self.after_node[id]);
        self.followed(&followers, out, |layout, out| layout.exit(id, out))
    }

    /// Writes `inner` inside one block for each follower. Like the next two, it gives the node that
    /// the sequence goes on with.
    fn followed(
        &mut self,
        followers: &[BlockId],
        out: &mut Vec<Statement>,
        inner: impl FnOnce(&mut Self, &mut Vec<Statement>) -> Option<BlockId>,
    ) -> Option<BlockId> {
        if followers.is_empty() {
            return inner(self, out);
        }
        let mut body = Vec::new();
        let mut next = inner(self, &mut body);
        for &follower in followers {
            self.extend(next, &mut body);
            body = vec![StatementKind::Block { label: Label::Before(follower), body }.at(None)];
            next = Some(follower);
        }
        out.append(&mut body);
        next
    }

    fn exit(&mut self, id: BlockId, out: &mut Vec<Statement>) -> Option<BlockId> {
        let Node { exit, site, .. } = &mut self.nodes[id];
        let site = *site;
        match std::mem::replace(exit, Exit::Closed) {
            Exit::Closed => None,
            Exit::Jump(way) => self.take(id, way, site, out),
            Exit::Branch(condition, [yes, no]) => {
                let size = |way: &Way| {
                    if self.jump(id, way.target).is_some() {
                        0
                    } else {
                        self.dominators.size(way.target)
                    }
                };
                let swap = size(&yes) > size(&no) && (size(&no) == 0 || size(&yes) > LARGE_ARM);
                let (condition, nested, onward) =
                    if swap { (condition.negated(), no, yes) } else { (condition, yes, no) };
                let mut then = Vec::new();
                let next = self.take(id, nested, site, &mut then);
                self.extend(next, &mut then);
                out.push(StatementKind::If { condition, then, otherwise: Vec::new() }.at(site));
                self.take(id, onward, site, out)
            }
            Exit::Guard { body, handler, done, reads_error } => {
                let body = vec![
                    StatementKind::Block { label: Label::Before(body), body: self.sequence(body) }
                        .at(None),
                ];
                out.push(
                    StatementKind::Try {
                        body,
                        handler: self.sequence(handler),
                        otherwise: Vec::new(),
                        reads_error,
                    }
                    .at(site),
                );
                match done {
                    Some(target) => self.take(id, Way { moves: Vec::new(), target }, site, out),
                    None => {
                        out.push(StatementKind::Unreachable.at(site));
                        None
                    }
                }
            }
        }
    }

    fn take(
        &mut self,
        from: BlockId,
        way: Way,
        site: Site,
        out: &mut Vec<Statement>,
    ) -> Option<BlockId> {
        out.extend(way.moves);
        let Some(jump) = self.jump(from, way.target) else { return Some(way.target) };
        out.push(StatementKind::Jump(jump).at(site));
        None
    }

    /// `None` if the target is written in place.
    fn jump(&self, from: BlockId, target: BlockId) -> Option<Jump> {
        if target <= from {
            return Some(Jump::Continue(Some(Label::Loop(target))));
        }
        self.follows[target].then_some(Jump::Break(Some(Label::Before(target))))
    }
}

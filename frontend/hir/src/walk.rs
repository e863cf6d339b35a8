//! Visiting the nodes of a tree.

use crate::{Callee, Expression, ExpressionKind, Iteration};

/// Defines a visit of a node's children, for either kind of reference.
macro_rules! visit_children {
    ($(#[$meta:meta])* $name:ident $($mutable:tt)?) => {
        $(#[$meta])*
        pub fn $name<'a>(&'a $($mutable)? self, mut visit: impl FnMut(&'a $($mutable)? Self)) {
            match &$($mutable)? self.kind {
                ExpressionKind::Literal(_)
                | ExpressionKind::Variable(_)
                | ExpressionKind::Constant(_)
                | ExpressionKind::Function(_)
                | ExpressionKind::Lambda(_)
                | ExpressionKind::Break(_)
                | ExpressionKind::Continue(_) => {}
                ExpressionKind::Bind(_, child)
                | ExpressionKind::Assign(_, child)
                | ExpressionKind::Return(child)
                | ExpressionKind::Cast(_, child)
                | ExpressionKind::GetField { receiver: child, .. }
                | ExpressionKind::Decode { value: child, .. } => visit(child),
                ExpressionKind::Block(children)
                | ExpressionKind::Logical { operands: children, .. }
                | ExpressionKind::Primitive { arguments: children, .. }
                | ExpressionKind::Fold { operands: children, .. }
                | ExpressionKind::New { fields: children, .. } => {
                    children.into_iter().for_each(visit);
                }
                ExpressionKind::While { condition: first, body: second, .. }
                | ExpressionKind::SetField { receiver: first, value: second, .. } => {
                    visit(first);
                    visit(second);
                }
                ExpressionKind::If { arms, otherwise } => {
                    for arm in arms {
                        visit(&$($mutable)? arm.condition);
                        visit(&$($mutable)? arm.body);
                    }
                    visit(otherwise);
                }
                ExpressionKind::Match { subject, cases, otherwise } => {
                    visit(subject);
                    for case in cases {
                        (&$($mutable)? case.patterns).into_iter().flatten().for_each(&mut visit);
                        visit(&$($mutable)? case.body);
                    }
                    visit(otherwise);
                }
                ExpressionKind::For { source, body, .. } => {
                    match source {
                        Iteration::Value(value) => visit(value),
                        Iteration::Range(bounds, _) => {
                            (&$($mutable)? **bounds).into_iter().for_each(&mut visit);
                        }
                    }
                    visit(body);
                }
                ExpressionKind::Try(parts) => {
                    visit(&$($mutable)? parts.guarded);
                    visit(&$($mutable)? parts.handler);
                    visit(&$($mutable)? parts.body);
                }
                ExpressionKind::Call { callee, arguments } => {
                    if let Callee::Value(callee) = callee {
                        visit(callee);
                    }
                    arguments.into_iter().for_each(visit);
                }
            }
        }
    };
}

impl Expression {
    visit_children! {
        /// Visits the nodes directly below, in source order. A lambda's body is not among them.
        for_each_child
    }

    visit_children! {
        /// [`Self::for_each_child`], for a pass that changes them.
        for_each_child_mut mut
    }

    /// Visits this node and then every node below it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.for_each_child(|child| child.walk(visit));
    }
}

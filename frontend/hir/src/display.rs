//! HIR as text: one node a line, below its parent, with the types that are known.

use crate::{
    Callee, Cast, Expression, ExpressionKind, Field, FunctionDefinition, FunctionId, FunctionKind,
    Iteration, Literal, Program, Type, VariableId,
};
use howlframe_operations::Kinds;
use std::fmt::{self, Display, Formatter};

/// Deeper nodes are indented no further, which keeps the text in proportion to the tree.
const MAX_INDENT: usize = 60;

impl Display for Program {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for structure in self.structs.values() {
            let field = |field: &Field| format!("{}: {}", field.name, self.spell(field.ty));
            writeln!(
                f,
                "struct {}({})\n",
                structure.name,
                join(structure.fields.iter().map(field))
            )?;
        }
        for constant in self.constants.values() {
            writeln!(f, "const {}", constant.name)?;
            self.write_tree(f, &constant.value, 1)?;
            writeln!(f)?;
        }
        self.functions.iter().try_for_each(|(id, function)| self.write_function(f, id, function))
    }
}

impl Program {
    fn write_function(
        &self,
        f: &mut Formatter,
        id: FunctionId,
        function: &FunctionDefinition,
    ) -> fmt::Result {
        let variables = |ids: &[VariableId]| join(ids.iter().map(|&id| self.variable(id)));
        let gap = if id == self.main { "" } else { "\n" };
        let keyword = match function.kind {
            _ if function.library => "library",
            FunctionKind::Test => "test",
            FunctionKind::Main | FunctionKind::Defun | FunctionKind::Lambda => "function",
        };
        write!(f, "{gap}{keyword} {}({})", self.function(id), variables(&function.parameters))?;
        if !function.captures.is_empty() {
            write!(f, " captures {}", variables(&function.captures))?;
        }
        writeln!(f)?;
        self.write_tree(f, &function.body, 1)
    }

    fn write_tree(&self, f: &mut Formatter, node: &Expression, depth: usize) -> fmt::Result {
        write!(f, "{:1$}{2}", "", depth.min(MAX_INDENT) * 2, self.label(&node.kind))?;
        if !matches!(node.kind, ExpressionKind::Literal(_))
            && !matches!(node.proven.kinds, Kinds::ANY | Kinds::NIL)
        {
            write!(f, " : {}", self.spell(node.proven))?;
        }
        if node.hinted != node.proven {
            write!(f, " (hinted {})", self.spell(node.hinted))?;
        }
        let mut result = writeln!(f);
        node.for_each_child(|child| {
            result = result.and_then(|()| self.write_tree(f, child, depth + 1))
        });
        result
    }

    fn label(&self, kind: &ExpressionKind) -> String {
        match kind {
            ExpressionKind::Literal(Literal::Nil) => "nil".to_owned(),
            ExpressionKind::Literal(Literal::Bool(value)) => value.to_string(),
            ExpressionKind::Literal(Literal::Int(value)) => value.to_string(),
            ExpressionKind::Literal(Literal::Float(value)) => format!("{value:?}"),
            ExpressionKind::Literal(Literal::String(text)) => format!("{text:?}"),
            ExpressionKind::Variable(id) => self.variable(*id),
            ExpressionKind::Constant(id) => format!("const {}", self.constants[*id].name),
            ExpressionKind::Function(id) | ExpressionKind::Lambda(id) => self.function(*id),
            ExpressionKind::Bind(id, _) => format!("bind {}", self.variable(*id)),
            ExpressionKind::Assign(id, _) => format!("assign {}", self.variable(*id)),
            ExpressionKind::Block(_) => "block".to_owned(),
            ExpressionKind::If { .. } => "if".to_owned(),
            ExpressionKind::Match { cases, .. } => {
                let counts = cases.iter().map(|case| case.patterns.len().to_string());
                format!("match with patterns [{}]", join(counts))
            }
            ExpressionKind::Logical { all, .. } => if *all { "and" } else { "or" }.to_owned(),
            ExpressionKind::While { id, .. } => format!("loop{}: while", id.0),
            ExpressionKind::For { id, variable, source, .. } => {
                let range = if matches!(source, Iteration::Range(..)) { " in range" } else { "" };
                format!("loop{}: for {}{range}", id.0, self.variable(*variable))
            }
            ExpressionKind::Break(id) => format!("break loop{}", id.0),
            ExpressionKind::Continue(id) => format!("continue loop{}", id.0),
            ExpressionKind::Return(_) => "return".to_owned(),
            ExpressionKind::Try(parts) => {
                format!(
                    "try {} catch {}",
                    self.variable(parts.variable),
                    self.variable(parts.error)
                )
            }
            ExpressionKind::Primitive { operation, .. } => operation.name().to_owned(),
            ExpressionKind::Fold { operation, .. } => format!("fold {}", operation.name()),
            ExpressionKind::Call { callee, .. } => match callee {
                Callee::Item(id) => format!("call {}", self.function(*id)),
                Callee::Method(id) => format!("call method {}", self.function(*id)),
                Callee::Value(_) => "call value".to_owned(),
            },
            ExpressionKind::Cast(Cast::Widen, _) => "widen".to_owned(),
            ExpressionKind::Cast(Cast::Check { what, .. }, _) => format!("check {what:?}"),
            ExpressionKind::Cast(Cast::Key { what }, _) => format!("key {what:?}"),
            ExpressionKind::New { .. } => "new".to_owned(),
            ExpressionKind::GetField { name, .. } => format!("get .{name}"),
            ExpressionKind::SetField { name, .. } => format!("set .{name}"),
            ExpressionKind::Decode { .. } => "decode".to_owned(),
        }
    }

    fn variable(&self, id: VariableId) -> String {
        format!("{}#{}", self.variables[id].name, id.as_u32())
    }

    fn function(&self, id: FunctionId) -> String {
        format!("{}@{}", self.functions[id].name.escape_debug(), id.as_u32())
    }

    /// Every kind of a type, where a message would leave some unsaid.
    fn spell(&self, ty: Type) -> String {
        let name = |kind| match ty.structure {
            Some(structure) if kind == "struct" => self.structs[structure].name.as_str(),
            _ => kind,
        };
        match ty.kinds {
            Kinds::ANY | Kinds::NEVER => ty.kinds.to_string(),
            kinds => kinds.names().map(name).collect::<Vec<&str>>().join("|"),
        }
    }
}

fn join(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}

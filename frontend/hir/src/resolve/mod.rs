//! Name resolution: from the reader's tree to HIR with ids for names, and with no sugar.

mod bindings;
mod calls;
mod constants;
mod control;
mod exports;
mod forms;
mod functions;
mod inline;
mod names;
mod scope;
mod servers;
mod sugar;
mod tasks;

pub use names::built_in_heads;

use crate::build::At;
use crate::header::{Header, Name};
use crate::index::Meaning;
use crate::library::Library;
use crate::modules::{Graph, ModuleId};
use crate::notes::Notes;
use crate::report::Report;
use crate::symbols::{Body, Collector, Defun, Symbols};
use crate::{
    Expression, ExpressionKind, FunctionKind, LoopId, Program, Root, Variable, VariableId,
};
use cranelift_entity::PrimaryMap;
use foldhash::HashMap;
use howlframe_operations::ErrorClass;
use howlframe_syntax::{Node, NodeKind, SourceMap, Span};
use scope::Scope;
use servers::Server;
use std::sync::Arc;

/// Branches, loops, `try_let` and `lambda` nest no deeper than this.
const MAX_NESTING: u32 = 500;

pub fn resolve(
    graph: &Graph,
    notes: Notes,
    sources: &mut SourceMap,
    report: &mut Report,
) -> (Program, Notes) {
    let (mut resolver, bodies) = Resolver::new(graph, notes, sources, report);
    for (module, body) in bodies {
        resolver.module = Some(module);
        match body {
            Body::Function(defun) => resolver.function(defun.id, &defun.header),
            Body::Constant(constant, value) => resolver.constant(constant, &value),
        }
    }
    resolver.server();
    resolver.finish()
}

/// Resolves every `defun` of the library, in place of the program's own code.
pub fn resolve_library(
    graph: &Graph,
    notes: Notes,
    sources: &mut SourceMap,
    report: &mut Report,
) -> (Program, Notes) {
    let (mut resolver, _) = Resolver::new(graph, notes, sources, report);
    let mut names: Vec<_> = resolver.library().entries().map(|(name, _)| name.to_owned()).collect();
    names.sort();
    names.iter().for_each(|name| _ = resolver.library_defun(name, true));
    resolver.finish()
}

struct Resolver<'a> {
    graph: &'a Graph,
    sources: &'a mut SourceMap,
    report: &'a mut Report,
    program: Program,
    notes: Notes,
    symbols: Symbols,
    library: Option<Library>,
    /// The library's `defun`s that the program reaches.
    reached: HashMap<Arc<str>, Defun>,
    /// Those of them whose bodies are still to be resolved.
    pending: Vec<Defun>,
    /// Where the code being resolved stands; `None` in the library.
    module: Option<ModuleId>,
    scope: Scope,
    server: Server,
    loops: u32,
    nesting: u32,
}

impl<'a> Resolver<'a> {
    fn new(
        graph: &'a Graph,
        mut notes: Notes,
        sources: &'a mut SourceMap,
        report: &'a mut Report,
    ) -> (Self, Vec<(ModuleId, Body)>) {
        let root = &graph.root;
        let mut functions = PrimaryMap::new();
        let main = functions.push(At(root.span).function("main", FunctionKind::Main, false));
        let (variables, structs, constants, tests, exports) = Default::default();
        let mut program = Program {
            root: root.kind,
            main,
            functions,
            variables,
            structs,
            constants,
            tests,
            exports,
        };
        let (symbols, mut bodies) =
            Collector { program: &mut program, notes: &mut notes, sources, report }.collect(graph);
        let is_plain = matches!(root.kind, Root::CliApp | Root::WebApp);
        if let Some((module, _)) = graph.modules.last().filter(|_| is_plain) {
            let header = Header::plain(Name { text: "main".into(), span: root.span }, &root.forms);
            bodies.push((module, Body::Function(Defun { id: main, header: header.into() })));
        }
        let resolver = Self {
            graph,
            sources,
            report,
            program,
            notes,
            symbols,
            library: None,
            reached: HashMap::default(),
            pending: Vec::new(),
            module: None,
            scope: Scope::default(),
            server: Server::default(),
            loops: 0,
            nesting: 0,
        };
        (resolver, bodies)
    }

    /// Resolves what the program reaches of the library.
    fn finish(mut self) -> (Program, Notes) {
        self.module = None;
        while let Some(defun) = self.pending.pop() {
            self.function(defun.id, &defun.header);
        }
        (self.program, self.notes)
    }

    fn in_library(&self) -> bool {
        self.module.is_none()
    }

    /// Notes what a name of the program stands for.
    fn mention(&mut self, span: Span, meaning: impl Into<Meaning>) {
        if let Some(module) = self.module {
            self.notes.trail.mention(module, span, meaning);
        }
    }

    fn expression(&mut self, node: &Node) -> Expression {
        self.notes.trail.visit(node.span, || self.scope.variables().collect());
        let at = At(node.span);
        match &node.kind {
            NodeKind::Literal(literal) => at.literal(literal.clone()),
            NodeKind::Name(name) => self.value(name, node.span),
            NodeKind::Path(path) => self.path(path, node.span),
            NodeKind::List(_) if self.is_declaration(node) || self.annotation(node) => at.nil(),
            NodeKind::List(items) => self.list(items, node.span),
            NodeKind::Method(name) => self.error(
                ErrorClass::ParseError,
                node.span,
                format!("the method `.{name}` is not at the head of a form"),
                format!("write `(.{name} receiver …)`, or `value.{name}` to read a field"),
            ),
            NodeKind::Invalid => at.invalid([]),
        }
    }

    fn expressions(&mut self, nodes: &[Node]) -> Vec<Expression> {
        nodes.iter().map(|node| self.expression(node)).collect()
    }

    /// A block of the forms, in a scope of its own.
    fn body(&mut self, nodes: &[Node], span: Span) -> Expression {
        self.scoped(|this| {
            let mut statements = Vec::with_capacity(nodes.len());
            this.statements(nodes, span, &mut statements);
            At(span).block(statements)
        })
    }

    fn statements(&mut self, nodes: &[Node], span: Span, statements: &mut Vec<Expression>) {
        // Whether the last form left no statement, although its value is nil.
        let mut owes_nil = false;
        for node in nodes {
            if self.annotation(node) {
                continue;
            }
            let before = statements.len();
            if !self.is_declaration(node) && !self.binding_form(node, statements) {
                statements.push(self.expression(node));
            }
            owes_nil = statements.len() == before;
        }
        if owes_nil {
            statements.push(At(span).nil());
        }
    }

    fn is_declaration(&self, node: &Node) -> bool {
        node.list().is_some() && self.graph.declaration_spans.contains(&node.span)
    }

    /// Resolves a form that counts towards [`MAX_NESTING`].
    fn nested(
        &mut self,
        span: Span,
        resolve: impl FnOnce(&mut Self) -> Option<Expression>,
    ) -> Option<Expression> {
        if self.nesting == MAX_NESTING {
            return Some(self.error(
                ErrorClass::LimitExceeded,
                span,
                format!("branches, loops, try_let and lambda nest more than {MAX_NESTING} deep"),
                "move the inner part into a `defun`, or write a chain of `if`s as one `cond`",
            ));
        }
        self.nesting += 1;
        let expression = resolve(self);
        self.nesting -= 1;
        expression
    }

    fn new_loop(&mut self) -> LoopId {
        self.loops += 1;
        LoopId(self.loops - 1)
    }

    fn new_variable(&mut self, name: &str, span: Span) -> VariableId {
        let variable = Variable { name: name.to_owned(), span, reassigned: false, captured: false };
        self.program.variables.push(variable)
    }

    /// Binds the value to a variable that no name reaches.
    fn temporary(&mut self, value: Expression, statements: &mut Vec<Expression>) -> VariableId {
        let variable = self.new_variable("", value.span);
        statements.push(At(value.span).bind(variable, value));
        variable
    }

    /// Evaluates the value among `statements`, and gives an expression that only reads the result.
    fn evaluated(&mut self, value: Expression, statements: &mut Vec<Expression>) -> Expression {
        match value.kind {
            ExpressionKind::Literal(_) => value,
            _ => At(value.span).variable(self.temporary(value, statements)),
        }
    }

    /// An assignment of a value that has the type which the variable has already.
    fn update(&mut self, at: At, variable: VariableId, value: Expression) -> Expression {
        self.program.variables[variable].reassigned = true;
        at.node(ExpressionKind::Assign(variable, Box::new(value)))
    }

    /// An assignment of a value of any type.
    fn assign(&mut self, at: At, variable: VariableId, value: Expression) -> Expression {
        self.notes.retyped.insert(variable);
        self.update(at, variable, value)
    }

    fn error(
        &mut self,
        class: ErrorClass,
        span: Span,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Expression {
        self.report.error(class, span, message, hint);
        At(span).invalid([])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Loader, modules, typing};

    struct NoFiles;

    impl Loader for NoFiles {
        fn load(&self, _: &str) -> Result<Vec<u8>, String> {
            Err("no such file".to_owned())
        }
    }

    #[test]
    fn every_defun_of_the_library_checks() {
        let (mut sources, mut report) = Default::default();
        let graph =
            modules::load("empty", b"(module)", &NoFiles, &mut sources, &mut report).unwrap();
        let (mut resolver, _) = Resolver::new(&graph, Notes::default(), &mut sources, &mut report);
        let names: Vec<_> = resolver.library().entries().map(|(name, _)| name.to_owned()).collect();
        assert!(names.iter().all(|name| resolver.library_defun(name, true).is_some()));
        let (mut program, notes) = resolver.finish();
        typing::check(&mut program, &notes, &mut report);

        assert!(program.functions.len() > names.len());
        let diagnostics = report.into_sorted();
        let text: String = diagnostics.iter().map(|found| found.render(&sources, false)).collect();
        assert!(diagnostics.is_empty(), "{text}");
    }
}

//! Functions, their parameters, and hints.

use super::Resolver;
use super::scope::Frame;
use crate::build::At;
use crate::header::{Header, Name, Parameter, type_spelling};
use crate::symbols::report_twice;
use crate::{Expression, ExpressionKind, FunctionId, FunctionKind, Type, VariableId, library};
use howlframe_operations::Kinds;
use howlframe_syntax::{Diagnostic, Form, Node};
use std::sync::Arc;

impl Resolver<'_> {
    /// Fills in the parameters and the body of a function.
    pub(super) fn function(&mut self, id: FunctionId, header: &Header) {
        let at = At(header.span);
        let mut frame = Frame::new(id);
        frame.type_parameters.extend(header.body.iter().filter_map(type_parameter).cloned());
        self.scope.frames.push(frame);
        self.notes.results[id] = header.result.as_ref().map(|node| self.hint(node));
        let mut statements = Vec::new();
        let parameters = self.scoped(|this| {
            let parameters = this.parameters(&header.parameters);
            if this.in_library() {
                this.enforce(header, &parameters, &mut statements);
            }
            this.statements(&header.body, header.span, &mut statements);
            parameters
        });
        let captures = self.scope.frames.pop().into_iter().flat_map(|frame| frame.captures);

        let function = &mut self.program.functions[id];
        // Only `return` gives the root an exit code.
        if matches!(function.kind, FunctionKind::Main | FunctionKind::Test) {
            statements.push(at.nil());
        }
        function.parameters = parameters;
        function.body = at.block(statements);
        function.captures = captures.collect();
        function.captures.sort_unstable();
    }

    pub(super) fn lambda(&mut self, form: Form) -> Option<Expression> {
        let (at, (parameters, body)) = (At(form.span), form.operands.split_first()?);
        let parameters = Parameter::list(parameters, false)?;
        let name = Name { text: "lambda".into(), span: form.span };
        let definition = at.function(&name.text, FunctionKind::Lambda, self.in_library());
        let id = self.program.functions.push(definition);
        self.function(id, &Header { parameters, ..Header::plain(name, body) });
        Some(at.node(ExpressionKind::Lambda(id)))
    }

    fn parameters(&mut self, parameters: &[Parameter]) -> Vec<VariableId> {
        let first = self.program.variables.next_key();
        let declare = |Parameter { name, ty, .. }: &Parameter| {
            let earlier = self.scope.peek(&name.text).filter(|&earlier| earlier >= first);
            if let Some(earlier) = earlier.filter(|_| &*name.text != "_") {
                report_twice(name, self.program.variables[earlier].span, self.sources, self.report);
            }
            let variable = self.declare(name);
            self.notes.hints[variable] = ty.as_ref().map(|node| self.hint(node));
            variable
        };
        parameters.iter().map(declare).collect()
    }

    /// Checks each typed parameter of a library function on entry, and names the result so.
    fn enforce(
        &mut self,
        header: &Header,
        variables: &[VariableId],
        statements: &mut Vec<Expression>,
    ) {
        for (parameter, &variable) in header.parameters.iter().zip(variables) {
            let at = At(parameter.name.span);
            let checked = match self.notes.hints[variable].map_or(Kinds::ANY, |hint| hint.kinds) {
                Kinds::ANY | Kinds::HANDLE => continue,
                Kinds::KEY => at.key(&header.name.text, at.variable(variable)),
                kinds => at.expect(&header.name.text, kinds, at.variable(variable)),
            };
            statements.push(at.bind(self.declare(&parameter.name), checked));
        }
    }

    /// Takes note of a hint or an `intent`, and tells whether the node is one.
    pub(super) fn annotation(&mut self, node: &Node) -> bool {
        let Some(form) = node.form() else { return false };
        let usage = match form.name {
            "intent" => "(intent note…)",
            "type_param" => "(type_param Name)",
            "type_hint" => "(type_hint name type), where the name may be `return`",
            "type_hints" => "(type_hints (name type)…), where a name may be `return`",
            _ => return false,
        };
        if self.is_hidden(form) {
            return false;
        }
        let understood = match form.name {
            "type_param" => type_parameter(node).is_some(),
            "type_hint" => self.note_hint(form.operands),
            "type_hints" => form
                .operands
                .iter()
                .all(|pair| pair.list().is_some_and(|pair| self.note_hint(pair))),
            _ => true,
        };
        if !understood {
            self.report.malformed(form.span, form.name, usage);
        }
        true
    }

    /// Tells whether `pair` is a name and a type.
    fn note_hint(&mut self, pair: &[Node]) -> bool {
        let [subject, ty] = pair else { return false };
        let (Some(name), hint) = (subject.name(), Some(self.hint(ty))) else { return false };
        if &**name == "return" {
            let function = self.scope.frame().function;
            if function != self.program.main {
                self.notes.results[function] = hint;
            }
        } else if let Some(variable) = self.scope.peek(name) {
            self.mention(subject.span, variable);
            self.notes.hints[variable] = hint;
        } else {
            let message = format!("this hint is for `{name}`, which is not a variable here");
            let hint = "put it after the variable's binding, or remove it";
            self.report.add(Diagnostic::warning("unused-hint", message, subject.span, hint));
        }
        true
    }

    /// The type that a hint names. A spelling that is not known means `any`, but in the library.
    fn hint(&mut self, node: &Node) -> Type {
        let Some(module) = self.module else {
            return library::kinds(node).map(Type::from).unwrap_or_else(|| {
                self.report.malformed(node.span, "type", "`key`, or the names of kinds");
                Type::ANY
            });
        };
        let is_parameter = |spelling: &str| {
            let name = spelling.trim_end_matches('?');
            self.scope.frames.iter().any(|frame| frame.type_parameters.contains(name))
        };
        let ty = type_spelling(node)
            .filter(|spelling| !is_parameter(spelling))
            .and_then(|spelling| self.symbols.find_type(module, spelling, node.span, self.report))
            .unwrap_or(Type::ANY);
        ty.structure.inspect(|&structure| self.mention(node.span, structure));
        ty
    }
}

fn type_parameter(node: &Node) -> Option<&Arc<str>> {
    match node.form()? {
        Form { name: "type_param", operands: [name], .. } => name.name().or(name.string()),
        _ => None,
    }
}

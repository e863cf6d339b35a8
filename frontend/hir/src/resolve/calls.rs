//! Which function a call means, and the filling in of its arguments.

use super::Resolver;
use crate::build::At;
use crate::header::Presence;
use crate::methods::{METHODS, Method, UNSUPPORTED_TAG};
use crate::operators::Operator;
use crate::report::{MANY, usage};
use crate::symbols::{Defun, Item};
use crate::{Callee, Expression, ExpressionKind, FunctionId, Literal, library};
use howlframe_operations::{ErrorClass, Operand, Operation};
use howlframe_syntax::{Form, Node, NodeKind, Span};

impl Resolver<'_> {
    pub(super) fn list(&mut self, items: &[Node], span: Span) -> Expression {
        let Some((head, operands)) = items.split_first() else {
            let hint = "write `(list)` for an empty list, or `nil` for no value";
            return self.error(ErrorClass::ParseError, span, "`()` is not a form", hint);
        };
        match &head.kind {
            NodeKind::Name(name) => self.named_call(Form { name, operands, span }, head.span),
            NodeKind::Method(name) => self.method_call(Form { name, operands, span }, head.span),
            _ => {
                let callee = self.expression(head);
                self.value_call(callee, operands, span)
            }
        }
    }

    /// `(f …)`: a form, else a `defun`, else a library function, else a variable.
    fn named_call(&mut self, form: Form, name_span: Span) -> Expression {
        self.special_form(form)
            .or_else(|| self.own_call(form, name_span, Callee::Item))
            .or_else(|| self.server_form(form))
            .or_else(|| self.library_call(form))
            .or_else(|| self.export_global(form))
            .or_else(|| self.variable_call(form, name_span))
            .unwrap_or_else(|| self.unknown_function(form, name_span))
    }

    /// `(call f …)`: a `defun` or a variable, else a library function.
    pub(super) fn call(&mut self, Form { operands, span, .. }: Form) -> Option<Expression> {
        let (head, operands) = operands.split_first()?;
        let Some(name) = head.name() else {
            let callee = self.expression(head);
            return Some(self.value_call(callee, operands, span));
        };
        let (form, variable) = (Form { name, operands, span }, self.scope.peek(name));
        if let Some(call) = self.own_call(form, head.span, Callee::Item) {
            self.notes.contested_calls.extend(variable.map(|variable| (variable, head.span)));
            return Some(call);
        }
        let library_call = match Operator::named(name) {
            _ if variable.is_some() => None,
            Some(operator) => Some(self.operator(operator, form)),
            None => self.library_call(form),
        };
        let call = library_call.or_else(|| self.variable_call(form, head.span));
        Some(call.unwrap_or_else(|| self.unknown_function(form, head.span)))
    }

    fn own_call(
        &mut self,
        form: Form,
        name_span: Span,
        callee: fn(FunctionId) -> Callee,
    ) -> Option<Expression> {
        match self.item(form.name, name_span)? {
            Item::Defun(defun) => {
                self.mention(name_span, defun.id);
                let arguments = self.expressions(form.operands);
                Some(self.defun_call(form, &defun, callee, arguments))
            }
            Item::Invalid => Some(At(form.span).invalid(self.expressions(form.operands))),
            Item::Struct(_) | Item::Constant(_) => None,
        }
    }

    fn variable_call(&mut self, form: Form, name_span: Span) -> Option<Expression> {
        let callee = self.known_value(form.name, name_span)?;
        Some(self.value_call(callee, form.operands, form.span))
    }

    fn value_call(&mut self, callee: Expression, operands: &[Node], span: Span) -> Expression {
        let (callee, arguments) = (Callee::Value(Box::new(callee)), self.expressions(operands));
        At(span).node(ExpressionKind::Call { callee, arguments })
    }

    /// `None` if the library has no function of that name.
    fn library_call(&mut self, form: Form) -> Option<Expression> {
        if let Some(call) = self.sugar(form).or_else(|| self.library_only_form(form)) {
            return Some(call);
        }
        let call = match Operation::from_name(form.name).filter(|found| found.describe().public) {
            Some(operation) => self.primitive_call(form, operation),
            None => {
                let defun = self.library_defun(form.name, self.in_library())?;
                let arguments = self.expressions(form.operands);
                self.defun_call(form, &defun, Callee::Item, arguments)
            }
        };
        if let (true, Some(pattern)) = (form.name.starts_with("regex_"), form.operands.first()) {
            self.check_pattern(pattern);
        }
        Some(call)
    }

    /// `(%is value "kinds")` and `(%operation argument…)`.
    fn library_only_form(&mut self, form: Form) -> Option<Expression> {
        let at = At(form.span);
        match (form.name.strip_prefix('%').filter(|_| self.in_library())?, form.operands) {
            ("is", [value, kinds]) => {
                let kinds = at.int(library::kinds(kinds)?.bits());
                Some(at.primitive(Operation::HasKind, [self.expression(value), kinds]))
            }
            (name, _) => Some(self.primitive_call(form, Operation::from_name(name)?)),
        }
    }

    fn check_pattern(&mut self, pattern: &Node) {
        if let Some(Err(error)) = pattern.string().map(|text| howlframe_regex::check(text)) {
            let hint = "patterns are RE2's: no look-around, back-references or `\\pL`";
            self.report.error(ErrorClass::InvalidRegex, pattern.span, error.to_string(), hint);
        }
    }

    fn primitive_call(&mut self, form: Form, operation: Operation) -> Expression {
        let (at, description) = (At(form.span), operation.describe());
        let mut arguments = self.expressions(form.operands);
        let fixed = &description.operands[..operation.fixed_operands()];
        let least = fixed.iter().filter(|operand| !operand.optional).count();
        let takes = least..=if description.variadic { MANY } else { fixed.len() };
        let spell = |(index, operand): (usize, &Operand)| match operand.optional {
            _ if index == fixed.len() => format!("{}…", operand.role),
            true => format!("[{}]", operand.role),
            false => operand.role.to_owned(),
        };
        let usage = || usage(form.name, description.operands.iter().enumerate().map(spell));
        if !self.report.check_arity(form.span, form.name, takes, arguments.len(), usage) {
            return at.invalid(arguments);
        }
        arguments.resize_with(arguments.len().max(fixed.len()), || at.nil());
        at.primitive(operation, arguments)
    }

    fn defun_call(
        &mut self,
        form: Form,
        Defun { id, header }: &Defun,
        callee: fn(FunctionId) -> Callee,
        mut arguments: Vec<Expression>,
    ) -> Expression {
        let (at, usage) = (At(form.span), || header.usage(form.name));
        if !self.report.check_arity(form.span, form.name, header.arity(), arguments.len(), usage) {
            return at.invalid(arguments);
        }
        for (index, parameter) in header.parameters.iter().enumerate() {
            match &parameter.presence {
                Presence::Optional(default) if index == arguments.len() => {
                    arguments.push(at.literal(Literal::clone(default)));
                }
                Presence::Rest => {
                    let rest = arguments.split_off(index);
                    arguments.push(at.primitive(Operation::List, rest));
                }
                Presence::Required | Presence::Optional(_) => {}
            }
        }
        at.node(ExpressionKind::Call { callee: callee(*id), arguments })
    }

    /// A call of the library's `defun` called `name`, on behalf of `form`.
    pub(super) fn helper_call(
        &mut self,
        form: Form,
        name: &str,
        callee: fn(FunctionId) -> Callee,
        arguments: impl Into<Vec<Expression>>,
    ) -> Expression {
        let defun = self.library_defun(name, true).expect("the library has what forms are made of");
        self.defun_call(form, &defun, callee, arguments.into())
    }

    fn method_call(&mut self, form: Form, name_span: Span) -> Expression {
        let at = At(form.span);
        let Some(method) = Method::named(form.name) else {
            let call = self.own_call(form, name_span, Callee::Method);
            return match call {
                Some(_) if form.operands.is_empty() => {
                    let (name, usage) = (form.name, || format!("(.{} receiver …)", form.name));
                    self.report.check_arity(form.span, &format!(".{name}"), 1..=MANY, 0, usage);
                    at.invalid([])
                }
                Some(call) => call,
                None => self.unknown_method(form),
            };
        };
        let arguments = self.expressions(form.operands);
        let (name, count) = (format!(".{}", form.name), 1 + method.operands.len());
        let roles = ["receiver"].into_iter().chain(method.operands.iter().map(|role| role.name()));
        let usage = || usage(&name, roles);
        if !self.report.check_arity(form.span, &name, count..=count, arguments.len(), usage) {
            return at.invalid(arguments);
        }
        match method.operation {
            Some(operation) => at.primitive(operation, arguments),
            None => self.helper_call(form, &method.library_defun(), Callee::Method, arguments),
        }
    }

    fn unknown_method(&mut self, Form { name, operands, span }: Form) -> Expression {
        let declared = self.module.into_iter().flat_map(|module| self.symbols.names(module));
        let defuns =
            declared.filter(|(_, item)| matches!(item, Item::Defun(_))).map(|(name, _)| name);
        let built_in = METHODS.iter().flat_map(|method| method.names).map(|name| *name as &str);
        let suggestion = self.report.suggestion(name, defuns.chain(built_in));
        let message = format!("{UNSUPPORTED_TAG} there is no method .{name}{suggestion}");
        let hint = format!("declare `(defun {name} (receiver …) …)` to make it one");
        self.report.error(ErrorClass::TypeError, span, message, hint);
        At(span).invalid(self.expressions(operands))
    }

    pub(super) fn new_form(&mut self, form: Form) -> Option<Expression> {
        let (at, (head, operands)) = (At(form.span), form.operands.split_first()?);
        let (name, values) = (&**head.name()?, self.expressions(operands));
        let structure = match self.item(name, head.span) {
            Some(Item::Struct(structure)) => Some(structure),
            Some(Item::Invalid) => return Some(at.invalid(values)),
            _ => None,
        };
        structure.inspect(|&structure| self.mention(head.span, structure));
        let given = values.len();
        let made = match (structure, name) {
            (Some(structure), _) => at.node(ExpressionKind::New { structure, fields: values }),
            (None, "Array" | "ArrayBox") => at.primitive(Operation::Array, []),
            (None, "Map" | "MapBox") => at.primitive(Operation::Dict, []),
            (None, _) => {
                self.unknown_constructor(name, form.span);
                return Some(at.invalid(values));
            }
        };
        let fields = structure.map_or(&[][..], |structure| &self.program.structs[structure].fields);
        let (title, takes) = (format!("new {name}"), fields.len()..=fields.len());
        let usage = || usage(&title, fields.iter().map(|field| &field.name));
        let fits = self.report.check_arity(form.span, &title, takes, given, usage);
        Some(if fits { made } else { at.invalid([]) })
    }

    fn unknown_constructor(&mut self, name: &str, span: Span) {
        let declared = self.module.into_iter().flat_map(|module| self.symbols.names(module));
        let structs = declared.filter(|(_, item)| matches!(item, Item::Struct(_)));
        let known = structs.map(|(name, _)| name).chain(["Array", "Map"]);
        let suggestion = self.report.suggestion(name, known);
        self.report.error(
            ErrorClass::TypeError,
            span,
            format!("[core/mir_call/constructor_unsupported] `{name}` is not a struct{suggestion}"),
            "`new` makes a declared struct, an `Array` or a `Map`",
        );
    }
}

//! What a name means as a value, and what to say when it means nothing.

use super::forms::FORMS;
use super::sugar::SUGAR;
use super::{Resolver, servers};
use crate::build::At;
use crate::declarations::{USAGES, report_malformed};
use crate::library::Library;
use crate::operators::Operator;
use crate::refused::refuse;
use crate::symbols::{Defun, Item};
use crate::{Expression, ExpressionKind, FunctionKind};
use howlframe_operations::{ErrorClass, Operation};
use howlframe_syntax::{Form, MAX_PARENTHESIS_DEPTH, Span};

impl Resolver<'_> {
    /// What the file that is being resolved declares or imports under a name.
    pub(super) fn item(&mut self, name: &str, span: Span) -> Option<Item> {
        self.symbols.find(self.module?, name, span, self.report)
    }

    /// Whether the program has put a function of its own in the place of the library's.
    pub(super) fn is_hidden(&mut self, form: Form) -> bool {
        matches!(self.item(form.name, form.span), Some(Item::Defun(_) | Item::Invalid))
    }

    pub(super) fn library(&mut self) -> &Library {
        self.library.get_or_insert_with(|| Library::read(self.sources, self.report))
    }

    /// A `defun` of the library, which joins the program if this is its first use.
    pub(super) fn library_defun(&mut self, name: &str, even_private: bool) -> Option<Defun> {
        let entry = self.library().get(name).filter(|entry| entry.exported || even_private)?;
        let header = entry.header.clone();
        let defun = self.reached.entry(header.name.text.clone()).or_insert_with(|| {
            let definition = At(header.span).function(name, FunctionKind::Defun, true);
            let defun = Defun { id: self.program.functions.push(definition), header };
            self.pending.push(defun.clone());
            defun
        });
        Some(defun.clone())
    }

    pub(super) fn value(&mut self, name: &str, span: Span) -> Expression {
        self.known_value(name, span).unwrap_or_else(|| self.unknown_variable(name, span))
    }

    /// A variable, else a constant, else a `defun`.
    pub(super) fn known_value(&mut self, name: &str, span: Span) -> Option<Expression> {
        let at = At(span);
        if let Some(variable) = self.variable(name, span) {
            return Some(at.variable(variable));
        }
        let item = match self.module {
            Some(_) => self.item(name, span)?,
            None => Item::Defun(self.library_defun(name, true)?),
        };
        match item {
            Item::Constant(constant) => {
                self.mention(span, constant);
                Some(at.node(ExpressionKind::Constant(constant)))
            }
            Item::Defun(defun) => {
                self.mention(span, defun.id);
                Some(at.node(ExpressionKind::Function(defun.id)))
            }
            Item::Invalid => Some(at.invalid([])),
            Item::Struct(_) => None,
        }
    }

    /// `a.b.c`, or `a` alone. Each field is a level of the tree, as a parenthesis is.
    pub(super) fn path(&mut self, path: &str, span: Span) -> Expression {
        let mut parts = path.split('.');
        let first = parts.next().unwrap_or(path);
        if parts.clone().nth(MAX_PARENTHESIS_DEPTH).is_some() {
            let message = format!("this name reads more than {MAX_PARENTHESIS_DEPTH} fields");
            return self.error(ErrorClass::LimitExceeded, span, message, "follow them in a loop");
        }
        let start = self.value(first, Span { end: span.start + first.len() as u32, ..span });
        parts.fold(start, |receiver, name| {
            let receiver = Box::new(receiver);
            At(span).node(ExpressionKind::GetField { receiver, name: name.into() })
        })
    }

    pub(super) fn unknown_variable(&mut self, name: &str, span: Span) -> Expression {
        let hint = if matches!(self.item(name, span), Some(Item::Struct(_))) {
            struct_hint(name)
        } else if self.is_library_function(name) {
            format!("a library function is not a value; wrap it: `(lambda (x) ({name} x))`")
        } else {
            "bind it with `let`; a `defun` sees only its parameters and the file's declarations"
                .into()
        };
        let literals = ["true", "false", "nil"].into_iter();
        let suggestion = self.report.suggestion(name, self.own_names(name).chain(literals));
        self.undefined(span, format!("unknown variable `{name}`{suggestion}"), hint)
    }

    pub(super) fn unknown_function(&mut self, form: Form, name_span: Span) -> Expression {
        let (name, at) = (form.name, At(form.span));
        if refuse(form, self.report)
            || report_malformed(form, self.report)
            || self.report_misplaced_server_form(form)
        {
            return at.invalid([]);
        }
        let hint = match self.item(name, name_span) {
            Some(Item::Struct(_)) => struct_hint(name),
            _ => "declare it with `defun`, or bring it in with `use`".to_owned(),
        };
        let suggestion = self.nearest_function(name);
        self.undefined(name_span, format!("unknown function `{name}`{suggestion}"), hint);
        // What a misspelt form holds need not be expressions.
        at.invalid(if suggestion.is_empty() { self.expressions(form.operands) } else { vec![] })
    }

    fn nearest_function(&self, name: &str) -> String {
        let library = self.library.iter().flat_map(Library::entries);
        let exported = library.filter(|(_, entry)| entry.exported).map(|(name, _)| name);
        self.report.suggestion(
            name,
            self.own_names(name).chain(exported).chain(built_in_heads().map(|name| name as &str)),
        )
    }

    fn own_names<'s>(&'s self, but: &'s str) -> impl Iterator<Item = &'s str> {
        let declared = self.module.into_iter().flat_map(|module| self.symbols.names(module));
        self.scope.names().chain(declared.map(|(name, _)| name)).filter(move |name| *name != but)
    }

    fn is_library_function(&mut self, name: &str) -> bool {
        Operator::named(name).is_some()
            || Operation::from_name(name).is_some_and(|operation| operation.describe().public)
            || SUGAR.iter().any(|sugar| sugar.name == name)
            || self.library().get(name).is_some_and(|entry| entry.exported)
    }

    fn undefined(&mut self, span: Span, message: String, hint: String) -> Expression {
        if !self.module.is_some_and(|module| self.symbols.is_incomplete(module)) {
            self.report.error(ErrorClass::UndefinedVariable, span, message, hint);
        }
        At(span).invalid([])
    }
}

fn struct_hint(name: &str) -> String {
    format!("`{name}` is a struct; make one with `(new {name} …)`")
}

/// The forms, the declarations, and the library functions that are not written in Howl.
pub fn built_in_heads() -> impl Iterator<Item = &'static str> {
    let public = Operation::ALL.into_iter().filter(|operation| operation.describe().public);
    (FORMS.iter().map(|form| form.name))
        .chain(SUGAR.iter().map(|sugar| sugar.name))
        .chain(servers::FORMS.map(|(name, ..)| name))
        .chain(USAGES.map(|(name, _)| name))
        .chain(public.map(Operation::name))
}

//! `(export "name" f)`, which gives a page a global.

use super::Resolver;
use crate::build::At;
use crate::{Export, Expression, ExpressionKind, Root};
use howlframe_operations::{ErrorClass, Operation};
use howlframe_syntax::Form;

impl Resolver<'_> {
    /// `None` for any other form. A `defun` is exported before the program starts, like any
    /// declaration; another function exists only once the form has run.
    pub(super) fn export_global(&mut self, form: Form) -> Option<Expression> {
        let Form { name: "export", operands: [name, function], span } = form else { return None };
        let (at, name) = (At(span), name.string()?.clone());
        let value = self.expression(function);
        if self.program.root != Root::WebApp {
            let hint = "make the root `(web_app …)`; a module writes `(export (defun …))`";
            let message = "only a `web_app` can export a global";
            self.report.error(ErrorClass::ParseError, span, message, hint);
            return Some(at.invalid([value]));
        }
        if let ExpressionKind::Function(function) = value.kind {
            self.program.exports.push(Export { name, function });
            return Some(at.nil());
        }
        let checked = at.expect("export", Operation::ExportGlobal.operand(1).kinds, value);
        Some(at.primitive(Operation::ExportGlobal, [at.string(&name), checked]))
    }
}

//! The `http_server` root and its forms, as calls of the library's router.

use super::Resolver;
use super::forms::Rule;
use super::scope::Frame;
use crate::build::At;
use crate::header::{Header, Name, Parameter, Presence};
use crate::route::Route;
use crate::{Callee, Expression, ExpressionKind, FunctionId, FunctionKind, Root};
use foldhash::{HashMap, HashSet};
use howlframe_operations::{ErrorClass, Kinds, Operation};
use howlframe_syntax::{Diagnostic, Form, Node, Span};

const SERVER: &str = "(http_server port form…)";
const ROUTE: &str = "(route \"[METHOD ]/path/{name}\" [(grants \"entry\"…)] (lambda (req) body…))";
const MIDDLEWARE: &str = "(middleware (lambda (req) body…) route…)";

/// The name of a middleware's hidden parameter, which no program can spell.
const NEXT: &str = "next.";

pub const FORMS: [(&str, &str, Rule); 4] = [
    ("route", ROUTE, |this, form| this.route(form)),
    ("middleware", MIDDLEWARE, |this, form| this.middleware(form)),
    ("grants", "(grants \"entry\"…)", |this, form| this.default_grants(form)),
    ("serialize_requests", "(serialize_requests)", |this, form| {
        form.operands.is_empty().then(|| this.router_call(form, form.name, []))
    }),
];

/// What the forms of a server have said so far.
#[derive(Default)]
pub struct Server {
    /// The function whose forms may add routes.
    function: Option<FunctionId>,
    shapes: HashMap<String, Span>,
    has_default_grants: bool,
    open_middleware: usize,
    /// Some middleware has a `(next)` that changes the grants.
    narrows_under_middleware: bool,
}

impl Resolver<'_> {
    /// Resolves the routes of all modules, and then the root's forms if it is a server. In any other
    /// program those routes are checked and never run, like a module's tests.
    pub(super) fn server(&mut self) {
        let (root, main) = (&self.graph.root, self.program.main);
        let at = At(root.span);
        let function = match root.kind {
            Root::HttpServer => main,
            _ if self.graph.modules.values().all(|module| module.routes.is_empty()) => return,
            _ => self.program.functions.push(at.function("routes", FunctionKind::Test, false)),
        };
        self.server.function = Some(function);
        self.scope.frames.push(Frame::new(function));
        let body = self.scoped(|this| match function == main {
            true => {
                this.server_root(Form { name: "http_server", operands: &root.forms, span: at.0 })
            }
            false => at.block(this.routes_of_modules()),
        });
        self.scope.frames.pop();
        self.program.functions[function].body = body;
        if self.server.narrows_under_middleware {
            self.restore_grants_when_catching();
        }
    }

    fn server_root(&mut self, form: Form) -> Expression {
        let at = At(form.span);
        let mut statements = vec![self.router_call(form, "open_router", [])];
        statements.extend(self.routes_of_modules());
        let is_port = |node: &Node| node.form().is_none_or(|it| it.name != "route");
        let Some((port, forms)) = form.operands.split_first().filter(|(port, _)| is_port(port))
        else {
            return self.malformed(form, SERVER);
        };
        let port = at.expect(form.name, Kinds::INT, self.expression(port));
        let port = self.evaluated(port, &mut statements);
        self.statements(forms, form.span, &mut statements);
        let port = Expression { span: form.span, ..port };
        // It is the program's and not the library's, so an error in routing is reported at the root.
        let mut task = at.function("request", FunctionKind::Lambda, false);
        task.body = self.router_call(form, "answer_request", []);
        let task = at.node(ExpressionKind::Lambda(self.program.functions.push(task)));
        statements.push(self.router_call(form, "serve", [port, task]));
        at.block(statements)
    }

    /// They come first, where no variable is in scope. This ends in the root's module.
    fn routes_of_modules(&mut self) -> Vec<Expression> {
        let (mut routes, mut seen) = (Vec::new(), HashSet::default());
        for (id, module) in self.graph.modules.iter() {
            self.module = Some(id);
            // Two modules may include one file.
            let fresh = module.routes.iter().filter(|node| seen.insert(node.span));
            routes.extend(fresh.map(|node| self.expression(node)));
        }
        routes
    }

    /// `None` if no such form can stand here, so that a variable may have its name.
    pub(super) fn server_form(&mut self, form: Form) -> Option<Expression> {
        let at = At(form.span);
        if form.name == "next" {
            let callee = Callee::Value(Box::new(at.variable(self.variable(NEXT, form.span)?)));
            return Some(match form.operands {
                [] => at.node(ExpressionKind::Call { callee, arguments: Vec::new() }),
                _ => self.malformed(form, "(next)"),
            });
        }
        let (_, usage, rule) = FORMS.iter().find(|(name, ..)| *name == form.name)?;
        let frame = self.scope.frame();
        if Some(frame.function) != self.server.function || frame.innermost_loop.is_some() {
            return None;
        }
        Some(rule(self, form).unwrap_or_else(|| self.malformed(form, usage)))
    }

    /// Reports a server's form that stands elsewhere, and tells whether it is one.
    pub(super) fn report_misplaced_server_form(&mut self, form: Form) -> bool {
        let place = match form.name {
            "http_server" => "as the root of a file",
            "route" | "middleware" => {
                "among the forms of an `http_server` or a module, outside functions and loops"
            }
            "serialize_requests" => "among the forms of an `http_server`",
            "grants" => "in a `spawn`, a `spawn_agent` or a `route`, or among a server's forms",
            "next" => "in the `lambda` of a `middleware`",
            _ => return false,
        };
        let message = format!("`{}` cannot stand here", form.name);
        self.report.error(ErrorClass::ParseError, form.span, message, format!("write it {place}"));
        true
    }

    fn route(&mut self, form: Form) -> Option<Expression> {
        let (at, [text, options @ .., handler]) = (At(form.span), form.operands) else {
            return None;
        };
        let grants = match options {
            [] => None,
            [grants] => Some(self.grants(grants)?),
            _ => return None,
        };
        let route = Route::parse(text.string()?);
        if handler.form().is_some_and(|it| it.name == "lambda") {
            self.handler_header(handler)?;
        }
        let mut handler = at.expect(form.name, Kinds::FUNCTION, self.expression(handler));
        if let Some(grants) = grants {
            self.server.narrows_under_middleware |= self.server.open_middleware > 0;
            handler = self.router_call(form, "under_grants", [grants, handler]);
        }
        Some(match route {
            Ok(route) => {
                self.claim_shape(&route, text.span);
                let operands = [at.string(route.method), at.string(route.path), handler];
                self.router_call(form, "add_route", operands)
            }
            Err(rule) => {
                self.report.error(ErrorClass::ParseError, text.span, "malformed route", rule);
                at.invalid([handler])
            }
        })
    }

    fn claim_shape(&mut self, route: &Route, span: Span) {
        let first = *self.server.shapes.entry(route.shape()).or_insert(span);
        if first != span {
            let (file, position) = (self.sources.name(first.file), self.sources.position(first));
            self.report.error(
                ErrorClass::NameError,
                span,
                "this route takes the same requests as another",
                format!("remove one; the first is at {file}:{}:{}", position.line, position.column),
            );
        }
    }

    /// The header of `(lambda (req) body…)`.
    fn handler_header(&mut self, lambda: &Node) -> Option<Header> {
        let Form { name: "lambda", operands: [parameters, body @ ..], span } = lambda.form()?
        else {
            return None;
        };
        let parameters = Parameter::list(parameters, false)?;
        if parameters.len() != 1 {
            let message = format!("a handler takes 1 parameter, not {}", parameters.len());
            self.report.error(ErrorClass::ArityError, span, message, "write (lambda (req) body…)");
        }
        Some(Header { parameters, ..Header::plain(Name { text: "middleware".into(), span }, body) })
    }

    fn middleware(&mut self, form: Form) -> Option<Expression> {
        let (at, (lambda, routes)) = (At(form.span), form.operands.split_first()?);
        let mut header = self.handler_header(lambda)?;
        let next = Name { text: NEXT.into(), span: lambda.span };
        header.parameters.push(Parameter { name: next, ty: None, presence: Presence::Required });
        let definition = At(header.span).function(&header.name.text, FunctionKind::Lambda, false);
        let id = self.program.functions.push(definition);
        self.function(id, &header);
        if routes.is_empty() {
            let (message, hint) = ("this middleware never runs", "put its routes inside it");
            self.report.add(Diagnostic::warning("unreachable-code", message, form.span, hint));
        }

        let wrapper = self.router_call(form, "as_wrapper", [at.node(ExpressionKind::Lambda(id))]);
        let enter = self.router_call(form, "enter_middleware", [wrapper]);
        self.server.open_middleware += 1;
        let routes = self.body(routes, form.span);
        self.server.open_middleware -= 1;
        Some(at.block([enter, routes, self.router_call(form, "leave_middleware", [])]))
    }

    fn default_grants(&mut self, form: Form) -> Option<Expression> {
        if std::mem::replace(&mut self.server.has_default_grants, true)
            || self.server.open_middleware > 0
        {
            let message = "a server has one `grants` form, outside its middleware";
            let hint = "to give a route other grants, write them after its path";
            return Some(self.error(ErrorClass::ParseError, form.span, message, hint));
        }
        let grants = self.narrowed_grants(form);
        Some(self.router_call(form, "set_default_grants", [grants]))
    }

    /// An error that leaves a route also leaves its grants in force, for whatever catches it.
    fn restore_grants_when_catching(&mut self) {
        for id in self.program.functions.keys() {
            let mut body = self.program.functions[id].body.take();
            self.restore_grants_in(&mut body);
            self.program.functions[id].body = body;
        }
    }

    fn restore_grants_in(&mut self, node: &mut Expression) {
        node.for_each_child_mut(|child| self.restore_grants_in(child));
        let (at, ExpressionKind::Try(parts)) = (At(node.span), &mut node.kind) else { return };
        let mut statements = Vec::new();
        let grants = self.evaluated(at.primitive(Operation::CurrentGrants, []), &mut statements);
        let restore = at.primitive(Operation::UseGrants, [grants]);
        parts.handler = at.block([restore, parts.handler.take()]);
        statements.push(node.take());
        *node = at.block(statements);
    }

    fn router_call<const N: usize>(
        &mut self,
        form: Form,
        name: &str,
        arguments: [Expression; N],
    ) -> Expression {
        self.helper_call(form, name, Callee::Item, arguments)
    }
}

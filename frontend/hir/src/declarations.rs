//! Finds the declarations of one file, at whatever depth they stand.

use crate::header::{Header, Name};
use crate::report::Report;
use foldhash::HashSet;
use howlframe_syntax::{Form, Node, Span};
use std::rc::Rc;
use std::sync::Arc;

const DEFUN: &str = "(defun name (param…) [type] body…); a param is `name` or `(name type)`";
const STRUCT: &str = "(struct Name (field type)…)";

/// How each declaration is written.
pub const USAGES: [(&str, &str); 7] = [
    ("defun", DEFUN),
    ("struct", STRUCT),
    ("const", "(const NAME value)"),
    ("use", "(use \"path.howl\" as alias), among the root's forms"),
    ("include", "(include \"path.howl\"), among the root's forms"),
    ("export", "(export declaration) around one defun, struct or const, or (export \"name\" f)"),
    ("test", "(test \"title\" body…), among the root's forms"),
];

pub enum Declaration {
    Item {
        name: Name,
        definition: Definition,
        exported: bool,
    },
    Use {
        path: Arc<str>,
        alias: Name,
        span: Span,
    },
    Include {
        path: Arc<str>,
        span: Span,
    },
    /// Its title is its name.
    Test(Rc<Header>),
    TypeParameter(Arc<str>),
}

pub enum Definition {
    Defun(Rc<Header>),
    /// Each field's name and type.
    Struct(Vec<(Name, Node)>),
    Constant(Node),
    /// It has been reported. Its name is still declared, so that its uses are not reported too.
    Malformed,
}

/// The declarations among `forms`, in source order. The span of each one's form joins `spans`.
///
/// No word is reserved, so a form is a declaration only if it has that shape, stands where an
/// expression can, and is not the call of a `defun` of that name.
pub fn collect(
    forms: &[Node],
    spans: &mut HashSet<Span>,
    report: &mut Report,
) -> Vec<Rc<Declaration>> {
    let mut candidates = Vec::new();
    forms.iter().for_each(|form| search(form, true, &mut candidates));
    let defuns: HashSet<&str> = candidates.iter().filter_map(|node| defun_name(node)).collect();
    let mut declarations = Vec::new();
    for node in candidates {
        let Some(form) = node.form() else { continue };
        if matches!(form.name, "defun" | "export") || !defuns.contains(form.name) {
            spans.insert(node.span);
            declarations.extend(declaration(node, report).map(Rc::new));
        }
    }
    declarations
}

/// Reports a form that [`collect`] passed over if it is named as a declaration, and tells whether
/// it is.
pub fn report_malformed(form: Form, report: &mut Report) -> bool {
    let known = USAGES.iter().find(|(name, _)| *name == form.name);
    known.inspect(|(name, usage)| report.malformed(form.span, name, usage)).is_some()
}

/// The declaration inside `(export …)`, or else the node itself; and which of the two it is.
pub fn without_export(node: &Node) -> (&Node, bool) {
    match node.form() {
        Some(Form { name: "export", operands: [inner], .. }) => (inner, true),
        _ => (node, false),
    }
}

pub fn defun_name(node: &Node) -> Option<&str> {
    let form = without_export(node).0.form().filter(|form| form.name == "defun")?;
    Some(form.operands.first()?.name()?)
}

fn is_declaration(form: Form, exported: bool, at_root: bool) -> bool {
    match (form.name, form.operands) {
        ("defun", _) => true,
        ("struct", [name, fields @ ..]) => {
            name.name().is_some() && fields.iter().all(|field| field.list().is_some())
        }
        ("const", [name, _]) => name.name().is_some(),
        _ if exported => false,
        ("type_param", [name]) => name.name().is_some(),
        _ if !at_root => false,
        ("use", [path, word, alias]) => {
            path.string().is_some() && word.is_name("as") && alias.name().is_some()
        }
        ("include", [text]) | ("test", [text, ..]) => text.string().is_some(),
        _ => false,
    }
}

/// `at_root`: nothing but the bodies of `do` and `let` lies between the node and the root.
fn search<'a>(node: &'a Node, at_root: bool, found: &mut Vec<&'a Node>) {
    let (inner, exported) = without_export(node);
    let Some(form) = inner.form() else {
        return items(inner).iter().for_each(|item| search(item, false, found));
    };
    if is_declaration(form, exported, at_root) {
        found.push(node);
    }
    let at_root = at_root && matches!(form.name, "do" | "let");
    for (index, operand) in form.operands.iter().enumerate() {
        let visit = |expression| search(expression, false, found);
        match (form.name, index) {
            ("intent" | "struct" | "type_hints", _) | ("defun", 0 | 1) | ("lambda", 0) => {}
            ("let" | "try_let", 0) => items(operand).iter().skip(1).step_by(2).for_each(visit),
            ("cond" | "dict", _) | ("match" | "switch", 1..) => {
                items(operand).iter().for_each(visit)
            }
            _ => search(operand, at_root, found),
        }
    }
}

fn items(node: &Node) -> &[Node] {
    node.list().unwrap_or_default()
}

/// Reads a node that [`is_declaration`] accepts.
fn declaration(node: &Node, report: &mut Report) -> Option<Declaration> {
    let (node, exported) = without_export(node);
    let Form { name: keyword, operands, span } = node.form()?;
    let text = || operands[0].string().cloned();
    let definition = match keyword {
        "use" => {
            return Some(Declaration::Use { path: text()?, alias: Name::of(&operands[2])?, span });
        }
        "include" => return Some(Declaration::Include { path: text()?, span }),
        "test" => {
            let header = Header::plain(Name { text: text()?, span }, &operands[1..]);
            return Some(Declaration::Test(header.into()));
        }
        "type_param" => return Some(Declaration::TypeParameter(operands[0].name()?.clone())),
        "const" => Ok(Definition::Constant(operands[1].clone())),
        "struct" => fields(&operands[1..]).map(Definition::Struct).ok_or(STRUCT),
        _ => Header::of_defun(node, false).map(Rc::new).map(Definition::Defun).ok_or(DEFUN),
    };
    let definition = definition.unwrap_or_else(|usage| {
        report.malformed(span, keyword, usage);
        Definition::Malformed
    });
    Some(Declaration::Item { name: Name::of(operands.first()?)?, definition, exported })
}

fn fields(nodes: &[Node]) -> Option<Vec<(Name, Node)>> {
    let field = |node: &Node| match node.list()? {
        [name, ty] if ty.name().or(ty.string()).is_some() => Some((Name::of(name)?, ty.clone())),
        _ => None,
    };
    nodes.iter().map(field).collect()
}

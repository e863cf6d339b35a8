//! Reads the `defun`s of the library that is written in Howl.

use howlframe_syntax::{Form, Node, SourceMap};

pub struct Defun {
    pub name: String,
    pub exported: bool,
    pub parameters: Vec<Node>,
    pub result: Node,
    /// The `;;` line above it.
    pub doc: Option<&'static str>,
}

pub fn defuns() -> Vec<Defun> {
    let mut sources = SourceMap::default();
    let mut defuns = Vec::new();
    for &(name, text) in howlframe_library::SOURCES {
        let file = sources.add(name, text.to_owned());
        let mut diagnostics = Vec::new();
        let module = howlframe_syntax::read(&sources, file, &mut diagnostics);
        assert!(diagnostics.is_empty(), "{name}: {diagnostics:?}");
        let module = module.unwrap();
        let declarations = module.form().unwrap().operands;
        defuns.extend(declarations.iter().map(|declaration| defun(declaration, text)));
    }
    defuns
}

fn defun(declaration: &Node, text: &'static str) -> Defun {
    let (exported, form) = match declaration.form() {
        Some(Form { name: "export", operands: [inner], .. }) => (true, inner.form()),
        form => (false, form),
    };
    let Some(Form { name: "defun", operands: [name, parameters, result, ..], .. }) = form else {
        panic!("the library holds only defuns, but this is {declaration:?}");
    };
    let line_above = text[..declaration.span.start as usize].trim_end().lines().next_back();
    Defun {
        name: name.name().unwrap().to_string(),
        exported,
        parameters: parameters.list().unwrap().to_vec(),
        result: result.clone(),
        doc: line_above.and_then(|line| line.trim_start().strip_prefix(";; ")),
    }
}

//! The JavaScript backend: one classic script without dependencies, and its source map.

mod declarations;
mod expressions;
mod globals;
mod source_map;
mod stack;
mod statements;

use expressions::{JavaScriptDialect, literal};
use howlframe_backend::{Backend, Options, OutputFile, Refusal, Target};
use howlframe_hfir::Verified;
use howlframe_operations::Operation;
use howlframe_shims::JAVASCRIPT;
use howlframe_structure::{Module, ShimName, has_operator};
use howlframe_templates::{AppJs, Site, Template};

const _: () = {
    let mut rest = &Operation::ALL as &[Operation];
    while let [operation, tail @ ..] = rest {
        let name = ShimName::of(*operation);
        assert!(
            has_operator(*operation)
                || expressions::arithmetic(*operation).is_some()
                || JAVASCRIPT.defines(name.as_str()),
            "{}",
            name.as_str()
        );
        rest = tail;
    }
};

/// Writes `app.js` and `app.js.map`.
pub struct JavaScript;

impl Backend for JavaScript {
    fn target(&self) -> Target {
        Target::JavaScript
    }

    fn emit(&self, program: &Verified, options: &Options) -> Result<Vec<OutputFile>, Refusal> {
        let module = Module::new::<JavaScriptDialect>(program);
        let mut printer = Printer { dialect: JavaScriptDialect::new(&module, options), module };
        let code = printer.declarations();
        let module = printer.module;
        let runtime = JAVASCRIPT.bundle(module.shims.iter().map(String::as_str).chain(["howlRun"]));
        let sites = module.sites.iter().map(|place| Site {
            file: literal(&place.file),
            line: place.line,
            column: place.column,
        });
        let app = AppJs {
            sites: &sites.collect::<Vec<_>>(),
            max_steps: options.max_steps.unwrap_or(0),
            stack_megabytes: stack::megabytes_needed(&module),
            taken_names: &globals::taken_names(program),
            program: &code,
            runtime: runtime.source.trim(),
        };
        let (app, map) =
            source_map::extract(&app.render().expect("a template of strings renders"), program);
        // Only a name can be other than ASCII. Without the mark, a browser would read it in the
        // encoding of the page.
        let app = if app.is_ascii() { app } else { format!("\u{feff}{app}") };
        Ok(vec![OutputFile::new("app.js", app), OutputFile::new("app.js.map", map)])
    }
}

struct Printer<'a> {
    module: Module<'a>,
    dialect: JavaScriptDialect,
}

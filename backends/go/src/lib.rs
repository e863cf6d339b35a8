//! The Go backend: one gofmt-clean file that needs only the standard library.

mod declarations;
mod expressions;
mod lines;
mod statements;

use expressions::{GoDialect, literal};
use howlframe_backend::{Backend, Options, OutputFile, Refusal, Target};
use howlframe_hfir::Verified;
use howlframe_operations::Operation;
use howlframe_shims::GO;
use howlframe_structure::{Module, ShimName, has_operator};
use howlframe_templates::{GoMod, MainGo, Site, Template};

const _: () = {
    let mut rest = &Operation::ALL as &[Operation];
    while let [operation, tail @ ..] = rest {
        let name = ShimName::of(*operation);
        let needs_shim = Target::Go.can_run(*operation) && !has_operator(*operation);
        assert!(!needs_shim || GO.defines(name.as_str()), "{}", name.as_str());
        rest = tail;
    }
};

/// Writes `main.go` and `go.mod`.
pub struct Go;

impl Backend for Go {
    fn target(&self) -> Target {
        Target::Go
    }

    fn emit(&self, program: &Verified, options: &Options) -> Result<Vec<OutputFile>, Refusal> {
        let mut printer =
            Printer { module: Module::new::<GoDialect>(program), dialect: GoDialect::default() };
        let code = printer.declarations();
        let module = printer.module;
        let always = ["howlRun", "howlProgram", "howlPlace", "howlSite", "howlValue"];
        let runtime = GO.bundle(module.shims.iter().map(String::as_str).chain(always));
        let sites = module.sites.iter().map(|place| Site {
            file: literal(&place.file),
            line: place.line,
            column: place.column,
        });
        let main = MainGo {
            imports: &runtime.imports,
            sites: &sites.collect::<Vec<_>>(),
            max_steps: options.max_steps.unwrap_or(0).min(i64::MAX as u64),
            program: &code,
            runtime: runtime.source.trim(),
        };
        let [main, module] = [main.render(), GoMod.render()]
            .map(|text| text.expect("a template of strings renders"));
        Ok(vec![OutputFile::new("main.go", main), OutputFile::new("go.mod", module)])
    }
}

struct Printer<'a> {
    module: Module<'a>,
    dialect: GoDialect,
}

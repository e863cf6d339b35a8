//! Checks programs that are held in memory.

use howlframe_hir::{Checked, Loader};
use howlframe_syntax::SourceMap;

pub struct Outcome {
    pub checked: Checked,
    pub sources: SourceMap,
}

impl Outcome {
    pub fn of(name: &str, root: &[u8], loader: &dyn Loader) -> Self {
        let mut sources = SourceMap::default();
        let checked = howlframe_hir::check(name, root, loader, &mut sources);
        Self { checked, sources }
    }

    pub fn rendered(&self) -> String {
        let diagnostics = self.checked.diagnostics.iter();
        diagnostics.map(|diagnostic| diagnostic.render(&self.sources, false)).collect()
    }
}

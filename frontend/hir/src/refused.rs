//! Forms that are recognised, and that no target runs.

use crate::report::Report;
use howlframe_operations::ErrorClass;
use howlframe_syntax::Form;

/// Forms of the Go implementation that are not part of this language.
pub const FOREIGN: &str = "wasm_app terminal_app go_import import db_connect sql_query schema \
    schema_bridge patch with_context trace optimize_block optimize_signature llm_generate \
    confidence achieve neural_circuit ephemeral_circuit lazy_synthesize fuzzy_cast \
    assert_semantic semantic_match";

/// Reports the form if it is one of these, and tells whether it is.
pub fn refuse(form: Form, report: &mut Report) -> bool {
    let is_foreign = FOREIGN.split(' ').any(|name| name == form.name);
    if is_foreign {
        let message = format!("`{}` is not supported on any target", form.name);
        let hint =
            "it belongs to the Go implementation of HowlFrame; remove it, or write it as a `defun`";
        report.error(ErrorClass::HfirTargetInfeasible, form.span, message, hint);
    }
    is_foreign
}

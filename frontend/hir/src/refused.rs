//! Forms that are recognised, and that no target runs.

use crate::report::Report;
use howlframe_operations::ErrorClass;
use howlframe_syntax::Form;

/// Forms of the Go implementation that are not part of this language.
const FOREIGN: &str = "wasm_app terminal_app go_import import db_connect sql_query schema \
    schema_bridge patch with_context trace optimize_block optimize_signature llm_generate \
    confidence achieve neural_circuit ephemeral_circuit lazy_synthesize fuzzy_cast \
    assert_semantic semantic_match";

/// Parts of the language that no backend has, and their forms.
const UNSUPPORTED: [(&str, &str); 1] = [(
    "servers",
    "http_server route middleware next serialize_requests req_method req_url_path req_id \
         req_path req_query req_header req_body res res_json res_header",
)];

/// Reports the form if it is one of these, and tells whether it is.
pub fn refuse(form: Form, report: &mut Report) -> bool {
    let holds = |names: &str| names.split(' ').any(|name| name == form.name);
    let hint = if holds(FOREIGN) {
        "it belongs to the Go implementation of HowlFrame; remove it, or write it as a `defun`"
            .into()
    } else if let Some((part, _)) = UNSUPPORTED.iter().find(|(_, names)| holds(names)) {
        format!("this version of howlframe does not run {part}")
    } else {
        return false;
    };
    let message = format!("`{}` is not supported on any target", form.name);
    report.error(ErrorClass::HfirTargetInfeasible, form.span, message, hint);
    true
}

//! Reading and writing JSON.

mod encode;
mod parse;

pub(super) use encode::excerpt;
pub use encode::json_encode;
pub use parse::json_parse;

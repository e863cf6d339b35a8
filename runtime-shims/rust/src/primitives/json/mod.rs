//! Reading and writing JSON.

mod encode;
mod parse;

pub(crate) use encode::excerpt;
pub use encode::json_encode;
pub use parse::json_parse;

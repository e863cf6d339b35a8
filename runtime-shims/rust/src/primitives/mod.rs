//! One function for each row of the operation table, under the row's name.

mod checks;
mod comparison;
mod dicts;
mod effects;
mod methods;
mod numbers;
mod packed;
mod sequences;
mod sorting;
mod conversions;
mod json;
mod regex;
mod strings;
mod utf8;

pub use checks::*;
pub use comparison::*;
pub use dicts::*;
pub use effects::*;
pub use methods::*;
pub use numbers::*;
pub use packed::*;
pub use sequences::*;
pub use sorting::*;
pub use conversions::*;
pub(crate) use json::excerpt;
pub use json::{json_encode, json_parse};
pub use regex::*;
pub use strings::*;
pub use utf8::*;

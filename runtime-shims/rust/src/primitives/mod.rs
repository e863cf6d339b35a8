//! One function for each row of the operation table, under the row's name.

mod checks;
mod comparison;
mod conversions;
mod dicts;
mod effects;
mod json;
mod methods;
mod numbers;
mod packed;
mod regex;
mod sequences;
mod sorting;
mod strings;
mod utf8;

pub use checks::*;
pub use comparison::*;
pub use conversions::*;
pub use dicts::*;
pub use effects::*;
pub(crate) use json::excerpt;
pub use json::{json_encode, json_parse};
pub use methods::*;
pub use numbers::*;
pub use packed::*;
pub use regex::*;
pub use sequences::*;
pub use sorting::*;
pub use strings::*;
pub use utf8::*;

//! One function for each row of the operation table, under the row's name.

mod regex;

pub use regex::*;

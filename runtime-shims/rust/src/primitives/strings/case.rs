//! Upper and lower case, by the table that all hosts share.

use super::case_table::{LOWER_RUNS, UPPER_RUNS};
use crate::text_form::Writer;
use crate::{Fault, Value, limits};

pub fn string_case(text: &Value, upper: bool) -> Result<Value, Fault> {
    let text = text.text();
    if text.is_ascii() {
        limits::admit_bytes(text.len())?;
        return Ok(if upper { text.to_ascii_uppercase() } else { text.to_ascii_lowercase() }.into());
    }
    let runs = if upper { UPPER_RUNS } else { LOWER_RUNS };
    Writer::collect(text.len(), |writer| {
        text.chars().try_for_each(|code| {
            writer.push(map_case(runs, code).encode_utf8(&mut [0; 4]).as_bytes())
        })
    })
}

fn map_case(runs: &[[i32; 4]], code: char) -> char {
    let number = code as i32;
    // The first run is the ASCII one, and most of any text is ASCII.
    let run = if code.is_ascii() { 0 } else { runs.partition_point(|run| run[1] < number) };
    match runs.get(run) {
        Some(&[first, last, stride, delta])
            if (first..=last).contains(&number) && (number - first) % stride == 0 =>
        {
            char::from_u32((number + delta) as u32).unwrap_or(code)
        }
        _ => code,
    }
}

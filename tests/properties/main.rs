//! Seeded property tests. Each gives one Howl program thousands of inputs, and requires every host
//! to print what an independent oracle computes.

mod floats;
mod formatter;
mod integers;
mod json;
mod property;
mod regex;
mod strings;
mod utf8;

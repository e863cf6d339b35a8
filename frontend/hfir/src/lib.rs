//! HFIR: a typed control-flow graph in SSA form, and the only thing that a backend sees.
//!
//! A program goes through [`verify`], [`meter`] and, for every host but the interpreter,
//! [`optimise`]. Each gives a [`Verified`], which nothing else can make.

pub mod analysis;
mod graph;
mod passes;
mod signature;
mod text;
mod types;
mod verifier;

pub use analysis::effects::{EffectSite, effect_sites};
pub use graph::*;
pub use passes::casts::insert_casts;
pub use passes::meter::{Metering, meter};
pub use passes::{complete, optimise};
pub use text::ownership_text;
pub use types::{Representation, Signature, Type};
pub use verifier::{Invalid, Verified, verify};

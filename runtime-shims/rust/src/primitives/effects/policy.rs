//! The operations through which a program meets the runner's policy directly.

use howlframe_operations::ErrorClass;

use crate::grants::Grant;
use crate::primitives::json::excerpt;
use crate::{Fault, Host, Value};

#[inline]
pub fn step(host: &mut Host) -> Result<(), Fault> {
    host.step()
}

#[inline]
pub fn admit_collection(host: &mut Host, value: &Value) -> Result<(), Fault> {
    let refusal = match value {
        _ if !host.settings.no_collections => return Ok(()),
        Value::List(..) | Value::Array(_) => {
            "[boxes/array_unavailable] --no-collections forbids making a list or an array"
        }
        Value::Dict(_) => "[boxes/map_unavailable] --no-collections forbids making a dict",
        _ => return Ok(()),
    };
    Err(Fault::error(ErrorClass::CapabilityDenied, refusal))
}

pub fn granted(host: &mut Host, entry: &Value) -> Result<bool, Fault> {
    let wanted = Grant::parse(&entry.text()).ok_or_else(|| {
        let message = format!("granted expected a grant, got {}", excerpt(&entry.text()));
        Fault::error(ErrorClass::ValueError, message)
    })?;
    Ok(host.settings.grants.cover(&wanted))
}

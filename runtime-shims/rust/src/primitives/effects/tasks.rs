//! Tasks, and the narrowing of grants.

use howlframe_operations::{ErrorClass, Family, Operation};

use crate::grants::{Grant, trim};
use crate::primitives::expect_function;
use crate::primitives::json::excerpt;
use crate::{Fault, Grants, Host, Task, Value};

pub fn spawn(host: &mut Host, body: Value, grants: &Value) -> Result<(), Fault> {
    host.settings.grants.require(&Grant::Spawn)?;
    let body = expect_function(body, 0)?;
    let grants = opened(grants, Operation::Spawn, 1)?;
    host.start_task(body, Task::new(grants, host.task.steps.clone()));
    Ok(())
}

pub fn spawn_agent(host: &mut Host) -> Result<(), Fault> {
    host.settings.grants.require(&Grant::Spawn)
}

pub fn current_grants(host: &mut Host) -> Value {
    Value::handle("grants", host.settings.grants.clone())
}

pub fn narrowed_grants(host: &mut Host, entries: Vec<Value>) -> Result<Value, Fault> {
    let (parent, mut kept) = (&host.settings.grants, Vec::new());
    for entry in &entries {
        if !matches!(entry, Value::Short(_) | Value::Text(..)) {
            return Err(Fault::mismatch("grants expected string", entry));
        }
        let text = entry.text();
        let inherited = trim(&text).strip_prefix("inherit:");
        if let Some(family) = inherited.and_then(Family::from_name) {
            kept.extend(parent.of_family(family).cloned());
            continue;
        }
        let wanted = Grant::parse(&text).ok_or_else(|| {
            let message = format!("grants expected a grant, got {}", excerpt(&text));
            Fault::error(ErrorClass::ValueError, message)
        })?;
        parent.require(&wanted)?;
        kept.push(wanted);
    }
    Ok(Value::handle("grants", Grants::of(kept)))
}

pub fn use_grants(host: &mut Host, grants: &Value) -> Result<(), Fault> {
    host.settings.grants = opened(grants, Operation::UseGrants, 0)?;
    Ok(())
}

fn opened(grants: &Value, operation: Operation, index: usize) -> Result<Grants, Fault> {
    grants.payload().cloned().ok_or_else(|| Fault::operand(operation, index, grants))
}

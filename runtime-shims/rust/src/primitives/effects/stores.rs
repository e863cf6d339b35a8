//! The operations that the library's stores are made of. Each checks the grants for itself.

use std::thread;
use std::time::Duration;

use howlframe_operations::{Family, Operation};

use crate::grants::Grant;
use crate::store::{Disk, Store, describe_process};
use crate::{Fault, Host, Value};

pub fn store_find(host: &mut Host, uri: &Value) -> Result<Value, Fault> {
    host.settings.grants.require(&Grant::Family(Family::Database))?;
    Store::find(host, &uri.text())
}

pub fn store_state(
    host: &mut Host,
    store: &Value,
    caller: &Value,
    writes: bool,
) -> Result<Value, Fault> {
    Ok(Store::admit(&host.settings.grants, store, &caller.text(), writes)?.state.clone())
}

pub fn store_read(host: &mut Host, store: &Value, journal: bool) -> Result<Value, Fault> {
    on_disk(host, Operation::StoreRead, store, |disk| disk.read_contents(journal)).map(Value::bytes)
}

pub fn store_claim(host: &mut Host, store: &Value, text: &Value) -> Result<Value, Fault> {
    on_disk(host, Operation::StoreClaim, store, |disk| disk.claim(&text.utf8())).map(Value::bytes)
}

pub fn store_own(host: &mut Host, store: &Value, text: &Value) -> Result<(), Fault> {
    on_disk(host, Operation::StoreOwn, store, |disk| disk.own(&text.utf8()))
}

pub fn store_adopt(host: &mut Host, store: &Value, lines: &Value) -> Result<(), Fault> {
    on_disk(host, Operation::StoreAdopt, store, |disk| {
        if let Value::Dict(lines) = lines {
            disk.adopt(lines.clone());
        }
        Ok(())
    })
}

pub fn store_append(
    host: &mut Host,
    store: &Value,
    offset: i64,
    text: &Value,
) -> Result<(), Fault> {
    let offset = offset.try_into().unwrap_or(0);
    on_disk(host, Operation::StoreAppend, store, |disk| disk.append(offset, &text.utf8()))
}

pub fn store_fold(host: &mut Host, store: &Value) -> Result<(), Fault> {
    on_disk(host, Operation::StoreFold, store, Disk::fold)
}

pub fn store_close(host: &mut Host, store: &Value) -> Result<(), Fault> {
    on_disk(host, Operation::StoreClose, store, Disk::close)
}

pub fn store_process(host: &mut Host, id: i64) -> Result<Value, Fault> {
    host.settings.grants.require(&Grant::Family(Family::Database))?;
    Ok(describe_process(id).unwrap_or_default().into())
}

pub fn store_pause(host: &mut Host) -> Result<(), Fault> {
    host.wait(|| thread::sleep(Duration::from_millis(10)))
}

/// Works on a store's files, with stdout flushed first.
fn on_disk<T>(
    host: &mut Host,
    operation: Operation,
    handle: &Value,
    work: impl FnOnce(&mut Disk) -> Result<T, Fault>,
) -> Result<T, Fault> {
    let writes = operation != Operation::StoreRead;
    let store = Store::admit(&host.settings.grants, handle, operation.name(), writes)?;
    let disk = store.disk.as_ref().ok_or_else(|| Fault::operand(operation, 0, handle))?;
    host.flush()?;
    work(&mut disk.borrow_mut())
}

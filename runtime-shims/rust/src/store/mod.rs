//! What the host keeps of a store. Records, recovery and the rules of the lock are in the library.

mod disk;
mod process;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use howlframe_operations::{ErrorClass, Family};

use crate::grants::{Access, Grant, LastLink, resolve};
use crate::{Fault, Grants, Host, Value};

pub(crate) use disk::Disk;
pub(crate) use process::describe_process;

/// The payload of a `store` handle.
pub(crate) struct Store {
    pub state: Value,
    /// A store in memory has none.
    pub disk: Option<RefCell<Disk>>,
}

/// A URI, and the file that it leads to, each stand for one store.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum StoreName {
    Uri(String),
    File(PathBuf),
}

impl Store {
    pub fn find(host: &mut Host, uri: &str) -> Result<Value, Fault> {
        let name = StoreName::Uri(uri.to_owned());
        if let Some(known) = host.stores.get(&name) {
            return Ok(known.clone());
        }
        let handle = match uri.strip_prefix("file://") {
            Some(written) if !written.is_empty() => Self::find_file(host, written)?,
            _ if uri.starts_with("memory://") => Self::handle(None),
            _ => {
                let given = crate::primitives::excerpt(uri);
                let message =
                    format!("store_open expected memory://name or file://path, got {given}");
                return Err(Fault::error(ErrorClass::ValueError, message));
            }
        };
        host.stores.insert(name, handle.clone());
        Ok(handle)
    }

    fn find_file(host: &mut Host, written: &str) -> Result<Value, Fault> {
        if written.contains('\0') {
            return Err(Fault::error(ErrorClass::ValueError, "a path may not hold NUL"));
        }
        let path = resolve(Path::new(written), LastLink::Follow).map(|resolved| resolved.path);
        host.settings.grants.require(&Grant::Tree(Access::Read, path.clone()))?;
        let path = path.ok_or_else(|| {
            Fault::error(ErrorClass::IoError, format!("cannot resolve \"{written}\""))
        })?;
        let name = StoreName::File(path.clone());
        if let Some(known) = host.stores.get(&name) {
            return Ok(known.clone());
        }
        let handle = Self::handle(Some(Disk::new(written, path)));
        host.stores.insert(name, handle.clone());
        let kept = handle.clone();
        host.at_exit(move || {
            let disk = kept.payload::<Self>().and_then(|store| store.disk.as_ref());
            disk.map_or(Ok(()), |disk| disk.borrow_mut().close())
        });
        Ok(handle)
    }

    fn handle(disk: Option<Disk>) -> Value {
        Value::handle("store", Self { state: Value::dict([]), disk: disk.map(RefCell::new) })
    }

    /// The store behind a handle, if the grants let the function `caller` use it so.
    pub fn admit<'a>(
        grants: &Grants,
        handle: &'a Value,
        caller: &str,
        writes: bool,
    ) -> Result<&'a Self, Fault> {
        grants.require(&Grant::Family(Family::Database))?;
        let mismatch = || Fault::mismatch(&format!("{caller} expected store"), handle);
        let store: &Self = handle.payload().ok_or_else(mismatch)?;
        if let Some(disk) = &store.disk {
            let tree = |access| Grant::Tree(access, Some(disk.borrow().path().to_owned()));
            grants.require(&tree(Access::Read))?;
            if writes {
                grants.require(&tree(Access::Write))?;
            }
        }
        Ok(store)
    }
}

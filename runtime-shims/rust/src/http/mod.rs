//! HTTP requests: which are well formed, and one exchange with a server.

mod client;
mod request;
mod url;

use howlframe_operations::ErrorClass;

use crate::Fault;

pub(crate) use client::{Response, send};
pub(crate) use request::{Request, checked_header};
pub use url::Url;
pub(crate) use url::parse_authority;

/// The `IO_ERROR` of a request. It leaves out the URL, which may hold a secret.
#[cold]
pub(crate) fn failure(reason: &str) -> Fault {
    Fault::error(ErrorClass::IoError, format!("request failed: {reason}"))
}

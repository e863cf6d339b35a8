//! One exchange with a server: no proxy, no redirect, no decompression and no second use of the
//! connection.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Error, http};

use super::request::FRAMING_HEADERS;
use super::{Request, failure};
use crate::Fault;

/// The system's root certificates, which are read at the first secure request.
static ROOTS: LazyLock<TlsConfig> = LazyLock::new(system_roots);

pub(crate) struct Response {
    pub status: u16,
    /// By lower-case name, repeated ones joined with commas.
    pub headers: BTreeMap<String, String>,
    /// Empty for a redirect, and if it was announced as too long.
    pub body: Vec<u8>,
    /// Of the body, for the limits to judge.
    pub length: usize,
}

impl Response {
    pub fn redirection(&self) -> Option<&String> {
        self.headers.get("location").filter(|_| matches!(self.status, 301..=303 | 307 | 308))
    }
}

/// Sends the request and reads up to `limit` bytes of the answer's body, all within `time_left`.
pub(crate) fn send(request: &Request, time_left: Duration, limit: u64) -> Result<Response, Fault> {
    let mut config = Agent::config_builder()
        .proxy(None)
        .max_redirects(0)
        .http_status_as_error(false)
        .allow_non_standard_methods(true)
        .user_agent("howlframe")
        .timeout_global(Some(time_left));
    if request.url.is_secure {
        config = config.tls_config(ROOTS.clone());
    }
    exchange(&config.build().new_agent(), request, limit).map_err(reworded)
}

#[allow(deprecated, reason = "the other provider adds a large C library to every build")]
fn system_roots() -> TlsConfig {
    let found = rustls_native_certs::load_native_certs().certs;
    let roots = found.iter().map(|root| Certificate::from_der(root).to_owned());
    TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(RootCerts::from(roots))
        .build()
}

fn exchange(agent: &Agent, request: &Request, limit: u64) -> Result<Response, Error> {
    let Request { url, method, body, headers } = request;
    let mut head = http::Request::builder().method(method.as_str()).uri(url.origin() + &url.target);
    for (name, value) in headers {
        head = head.header(name, value.as_bytes());
    }
    let head = head.header("connection", "close");
    let answer = match body.is_empty() && !matches!(method.as_str(), "POST" | "PUT" | "PATCH") {
        true => agent.run(head.body(())?),
        false => agent.run(head.body(&**body)?),
    };
    let (head, body) = answer?.into_parts();
    if head.status == http::StatusCode::SWITCHING_PROTOCOLS {
        return Err(Error::ConnectionFailed);
    }
    let names = head.headers.keys().filter(|name| !FRAMING_HEADERS.contains(&name.as_str()));
    let headers = names.map(|name| {
        let values = head.headers.get_all(name).iter();
        let values: Vec<_> = values.map(|it| String::from_utf8_lossy(it.as_bytes())).collect();
        (name.to_string(), values.join(", "))
    });
    let (status, headers) = (head.status.as_u16(), headers.collect());
    let mut response = Response { status, headers, body: Vec::new(), length: 0 };
    match body.content_length() {
        _ if response.redirection().is_some() => {}
        Some(length) if length >= limit => {
            response.length = length.try_into().unwrap_or(usize::MAX)
        }
        _ => response.length = body.into_reader().take(limit).read_to_end(&mut response.body)?,
    }
    Ok(response)
}

fn reworded(error: Error) -> Fault {
    let is_untrusted = |error: &io::Error| {
        let cause = error.get_ref().and_then(|cause| cause.downcast_ref());
        matches!(cause, Some(rustls::Error::InvalidCertificate(_)))
    };
    failure(match error {
        Error::Timeout(_) => "timed out",
        Error::Io(error) if error.kind() == io::ErrorKind::ConnectionRefused => {
            "connection refused"
        }
        Error::Io(error) if is_untrusted(&error) => "certificate not trusted",
        // The standard library has no kind for a name that does not resolve.
        Error::Io(error) if error.to_string().starts_with("failed to lookup") => "host not found",
        Error::HostNotFound => "host not found",
        _ => "connection failed",
    })
}

//! Requests, under the `network` grants.

use std::time::{Duration, Instant};

use howlframe_operations::{ErrorClass, Family, Operation};

use crate::grants::Grant;
use crate::http::{Request, Response, Url, failure};
use crate::{Fault, Host, Value};

const MAX_REDIRECTS: usize = 10;
/// For a request with all its redirects and the whole of its answer.
const TIME_LIMIT: Duration = Duration::from_secs(30);

pub fn fetch(
    host: &mut Host,
    url: &Value,
    method: &Value,
    body: &Value,
    headers: &Value,
) -> Result<Value, Fault> {
    let response = follow(host, Operation::Fetch, url, [method, body, headers])?;
    host.read_body(response).map(Value::bytes)
}

pub fn http_request(
    host: &mut Host,
    url: &Value,
    method: &Value,
    body: &Value,
    headers: &Value,
) -> Result<Value, Fault> {
    let mut response = follow(host, Operation::HttpRequest, url, [method, body, headers])?;
    let headers = std::mem::take(&mut response.headers).into_iter();
    let fields = [
        ("status", Value::Int(response.status.into())),
        ("headers", Value::dict(headers.map(|(name, value)| (name.into(), value.into())))),
        ("body", Value::bytes(host.read_body(response)?)),
    ];
    Ok(Value::dict(fields.map(|(name, value)| (Value::string(name), value))))
}

/// Sends a request and follows its redirects, each of which the grants must allow.
fn follow(
    host: &mut Host,
    operation: Operation,
    url: &Value,
    operands: [&Value; 3],
) -> Result<Response, Fault> {
    host.settings.grants.admit(Family::Network, |grant| matches!(grant, Grant::Fetch { .. }))?;
    let url = Url::parse(&url.text())
        .map_err(|why| Fault::error(ErrorClass::ValueError, format!("invalid URL: {why}")))?;
    host.settings.grants.require_url(&url)?;
    let mut request = Request::new(operation, url, operands)?;
    let started = Instant::now();
    for _ in 0..=MAX_REDIRECTS {
        let response = host.send(&request, TIME_LIMIT.saturating_sub(started.elapsed()))?;
        let (301..=303 | 307 | 308, Some(location)) =
            (response.status, response.headers.get("location"))
        else {
            return Ok(response);
        };
        let url = request.url.join(location).map_err(|_| failure("redirect to an invalid URL"))?;
        host.settings.grants.require_url(&url)?;
        if request.url.is_secure && !url.is_secure {
            return Err(failure("redirect from https to http"));
        }
        request.redirect(response.status, url);
    }
    Err(failure("too many redirects"))
}

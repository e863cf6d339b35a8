//! Requests, under the `network` grants.

use std::time::{Duration, Instant};

use howlframe_operations::{ErrorClass, Family, Operation};

use crate::grants::Grant;
use crate::http::{Request, Response, Url, failure, send};
use crate::{Fault, Grants, Host, Value, limits};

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
    ask(host, Operation::Fetch, url, [method, body, headers], |response| {
        Value::bytes(response.body)
    })
}

pub fn http_request(
    host: &mut Host,
    url: &Value,
    method: &Value,
    body: &Value,
    headers: &Value,
) -> Result<Value, Fault> {
    ask(host, Operation::HttpRequest, url, [method, body, headers], |response| {
        let headers = response.headers.into_iter();
        let fields = [
            ("status", Value::Int(response.status.into())),
            ("headers", Value::dict(headers.map(|(name, value)| (name.into(), value.into())))),
            ("body", Value::bytes(response.body)),
        ];
        Value::dict(fields.map(|(name, value)| (Value::string(name), value)))
    })
}

/// Checks a request, and gives way until it has its answer.
fn ask(
    host: &mut Host,
    operation: Operation,
    url: &Value,
    operands: [&Value; 3],
    present: fn(Response) -> Value,
) -> Result<Value, Fault> {
    if let Some(outcome) = host.resumed() {
        return outcome;
    }
    let (grants, limit) = (host.settings.grants.clone(), host.read_limit());
    grants.admit(Family::Network, |grant| matches!(grant, Grant::Fetch { .. }))?;
    let url = Url::parse(&url.text())
        .map_err(|why| Fault::error(ErrorClass::ValueError, format!("invalid URL: {why}")))?;
    grants.require_url(&url)?;
    let request = Request::new(operation, url, operands)?;
    host.give_way(
        move || follow(request, &grants, limit),
        move |response| {
            let response = response?;
            limits::admit_bytes(response.length)?;
            Ok(present(response))
        },
    )
}

/// Sends a request and follows its redirects, each of which the grants must allow.
fn follow(mut request: Request, grants: &Grants, limit: u64) -> Result<Response, Fault> {
    let started = Instant::now();
    for _ in 0..=MAX_REDIRECTS {
        let response = send(&request, TIME_LIMIT.saturating_sub(started.elapsed()), limit)?;
        let Some(location) = response.redirection() else { return Ok(response) };
        let url = request.url.join(location).map_err(|_| failure("redirect to an invalid URL"))?;
        grants.require_url(&url)?;
        if request.url.is_secure && !url.is_secure {
            return Err(failure("redirect from https to http"));
        }
        request.redirect(response.status, url);
    }
    Err(failure("too many redirects"))
}

//! A request as a program states it, checked, and as a redirect changes it.

use std::collections::BTreeMap;
use std::sync::Arc;

use howlframe_operations::{ErrorClass, Operation};

use super::Url;
use crate::{Fault, Value, text_form};

/// The most bytes in a method, and in a header's name and value together.
const MAX_FIELD_BYTES: usize = 32 << 10;

/// The runtime frames each message itself, so a program neither sets these nor sees them.
pub(super) const FRAMING_HEADERS: [&str; 7] =
    ["connection", "expect", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade"];

pub(crate) struct Request {
    pub url: Url,
    pub method: String,
    pub body: Arc<[u8]>,
    /// The program's own, by lower-case name.
    pub headers: BTreeMap<String, String>,
}

impl Request {
    pub fn new(
        operation: Operation,
        url: Url,
        [method, body, headers]: [&Value; 3],
    ) -> Result<Self, Fault> {
        let method = method.text().to_ascii_uppercase();
        if !is_token(&method) || method == "CONNECT" {
            return Err(invalid("invalid request method"));
        }
        let body: Arc<[u8]> = match body {
            Value::Nil | Value::Bytes(_) => body.octets().into(),
            Value::Short(_) | Value::Text(..) => (*body.utf8()).into(),
            _ => return Err(Fault::operand(operation, 2, body)),
        };
        if method == "HEAD" && !body.is_empty() {
            return Err(invalid("a HEAD request has no body"));
        }
        let headers = match headers {
            Value::Nil => BTreeMap::new(),
            Value::Dict(dict) => checked_headers(dict.sorted_entries())?,
            _ => return Err(Fault::operand(operation, 3, headers)),
        };
        Ok(Self { url, method, body, headers })
    }

    /// Turns this into the request that a redirect with `status` asks for.
    pub fn redirect(&mut self, status: u16, url: Url) {
        if status == 303 && self.method != "HEAD" || status < 303 && self.method == "POST" {
            (self.method, self.body) = ("GET".to_owned(), Arc::default());
            self.headers.retain(|name, _| !name.starts_with("content-"));
        }
        if url.origin() != self.url.origin() {
            self.headers.clear();
        }
        self.url = url;
    }
}

fn checked_headers(entries: Vec<(Value, Value)>) -> Result<BTreeMap<String, String>, Fault> {
    let mut headers = BTreeMap::new();
    for (name, value) in entries {
        let header = checked_header(&name.text(), &value)?;
        if header.as_ref().is_some_and(|(name, _)| name == "host") {
            return Err(invalid("the host header comes from the URL"));
        }
        headers.extend(header);
    }
    Ok(headers)
}

/// The lower-case name and the value's text, or `None` for a header that is the runtime's to set.
pub(crate) fn checked_header(name: &str, value: &Value) -> Result<Option<(String, String)>, Fault> {
    let name = name.to_ascii_lowercase();
    if !is_token(&name) {
        return Err(invalid("invalid header name"));
    }
    let mut text = Vec::new();
    text_form::write(&mut text, value)?;
    if text.iter().any(|&byte| byte.is_ascii_control() && byte != b'\t') {
        return Err(invalid("a header holds a line break or a control character"));
    }
    if name.len() + text.len() > MAX_FIELD_BYTES {
        return Err(invalid("a header is too long"));
    }
    let is_framing = name == "content-length" || FRAMING_HEADERS.contains(&name.as_str());
    Ok((!is_framing).then(|| (name, String::from_utf8_lossy(text.trim_ascii()).into_owned())))
}

fn is_token(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
    (1..=MAX_FIELD_BYTES).contains(&text.len()) && text.bytes().all(is_allowed)
}

fn invalid(message: &str) -> Fault {
    Fault::error(ErrorClass::ValueError, message)
}

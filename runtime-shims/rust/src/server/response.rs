//! A response as a handler makes it, and as it leaves.

use std::cell::RefCell;

use howlframe_operations::ErrorClass;
use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{self, HeaderMap, HeaderName, HeaderValue};
use hyper::{Response, StatusCode};

use crate::http::checked_header;
use crate::{Fault, Value};

const MAX_HEADERS: usize = 100;
const ID_BYTES: usize = 16;

pub(crate) struct RequestId([u8; 2 * ID_BYTES]);

impl RequestId {
    pub fn random() -> Self {
        thread_local! {
            /// One call of the system's generator serves many requests.
            static POOL: RefCell<Vec<[u8; ID_BYTES]>> = const { RefCell::new(Vec::new()) };
        }
        let bytes = POOL.with_borrow_mut(|pool| {
            if pool.is_empty() {
                pool.resize(256, [0; ID_BYTES]);
                getrandom::fill(pool.as_flattened_mut()).expect("the system has a generator");
            }
            pool.pop().map_or(0, u128::from_le_bytes)
        });
        Self(std::array::from_fn(|digit| b"0123456789abcdef"[(bytes >> (4 * digit)) as usize & 15]))
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default()
    }
}

#[derive(Default)]
pub(crate) struct Draft {
    /// `None` until the handler has responded.
    status: Option<StatusCode>,
    headers: HeaderMap,
    body: Bytes,
}

impl Draft {
    pub fn has_response(&self) -> bool {
        self.status.is_some()
    }

    pub fn set_header(&mut self, name: &str, value: &Value) -> Result<(), Fault> {
        let Some((name, text)) = checked_header(name, value)? else { return Ok(()) };
        let name = HeaderName::try_from(name).expect("the name is a token");
        if name != header::SET_COOKIE {
            self.headers.remove(&name);
        }
        if self.headers.len() == MAX_HEADERS {
            let message = format!("a response has at most {MAX_HEADERS} headers");
            return Err(Fault::error(ErrorClass::ValueError, message));
        }
        let text = HeaderValue::from_bytes(text.as_bytes()).expect("it has no control character");
        self.headers.append(name, text);
        Ok(())
    }

    pub fn respond(&mut self, status: i64, content_type: &Value, body: &[u8]) -> Result<(), Fault> {
        if self.has_response() {
            let message = "the request has a response already";
            return Err(Fault::error(ErrorClass::RuntimeError, message));
        }
        if !(200..600).contains(&status) {
            let message = format!("a response has a status from 200 to 599, not {status}");
            return Err(Fault::error(ErrorClass::ValueError, message));
        }
        if content_type.utf8_len() > 0 {
            self.set_header("content-type", content_type)?;
        }
        self.status = StatusCode::from_u16(status as u16).ok();
        self.body = Bytes::copy_from_slice(body);
        Ok(())
    }

    /// For a request that is not handed to the program.
    pub fn refusal(status: StatusCode, reason: &str) -> Self {
        Self::json(status, format!("{{\"error\":\"{reason}\"}}\n"))
    }

    /// For a handler that failed before it responded.
    pub fn failure(id: &RequestId) -> Self {
        let id = id.as_str();
        let body = format!("{{\"error\":\"internal server error\",\"request_id\":\"{id}\"}}\n");
        Self::json(StatusCode::INTERNAL_SERVER_ERROR, body)
    }

    fn json(status: StatusCode, body: String) -> Self {
        let content_type = (header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
        Self {
            status: Some(status),
            headers: HeaderMap::from_iter([content_type]),
            body: body.into(),
        }
    }

    pub fn finish(self, id: &RequestId, is_last: bool) -> Response<Full<Bytes>> {
        let Self { status, mut headers, mut body } = self;
        let status = status.unwrap_or(StatusCode::NO_CONTENT);
        let id = HeaderValue::from_str(id.as_str()).expect("an id is hex digits");
        headers.entry(const { HeaderName::from_static("x-request-id") }).or_insert(id);
        if is_last {
            headers.insert(header::CONNECTION, HeaderValue::from_static("close"));
        }
        if status == StatusCode::NO_CONTENT || status == StatusCode::NOT_MODIFIED {
            headers.remove(header::CONTENT_TYPE);
            body.clear();
        } else if body.is_empty() {
            // hyper would leave it out in answer to HEAD.
            headers.insert(header::CONTENT_LENGTH, HeaderValue::from_static("0"));
        }
        let mut response = Response::new(Full::new(body));
        (*response.status_mut(), *response.headers_mut()) = (status, headers);
        response
    }
}

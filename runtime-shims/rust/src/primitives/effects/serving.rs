//! Serving, under the `network:listen` grant, and what a handler does with its request.

use std::cell::RefMut;

use howlframe_operations::{ErrorClass, Operation};

use crate::grants::Grant;
use crate::server::{Draft, Served};
use crate::{Fault, Host, Value};

pub fn http_server_start(
    host: &mut Host,
    port: i64,
    serialized: bool,
    dispatch: Value,
) -> Result<(), Fault> {
    host.settings.grants.require(&Grant::Listen)?;
    let port = port.try_into().map_err(|_| {
        let message = format!("http_server expected a port from 0 to 65535, got {port}");
        Fault::error(ErrorClass::ValueError, message)
    })?;
    host.serve(port, serialized, dispatch)
}

pub fn router(host: &mut Host) -> Value {
    host.server.router.get_or_init(|| Value::dict([])).clone()
}

pub fn current_request(host: &mut Host) -> Value {
    host.task.local.clone()
}

fn served(operation: Operation, request: &Value) -> Result<&Served, Fault> {
    request.payload().ok_or_else(|| Fault::operand(operation, 0, request))
}

pub fn request_target(request: &Value, caller: &Value) -> Result<Value, Fault> {
    let mismatch = || Fault::mismatch(&format!("{} expected request", &*caller.text()), request);
    let target = request.payload::<Served>().ok_or_else(mismatch)?.request.uri().path_and_query();
    Ok(Value::string(target.map_or("", |target| target.as_str())))
}

pub fn path_parameters(request: &Value) -> Result<Value, Fault> {
    let parameters = &served(Operation::PathParameters, request)?.parameters;
    Ok(parameters.get_or_init(|| Value::dict([])).clone())
}

pub fn req_method(request: &Value) -> Result<Value, Fault> {
    Ok(Value::string(served(Operation::ReqMethod, request)?.request.method().as_str()))
}

pub fn req_id(request: &Value) -> Result<Value, Fault> {
    Ok(Value::string(served(Operation::ReqId, request)?.id.as_str()))
}

pub fn req_header(request: &Value, name: &Value) -> Result<Value, Fault> {
    let value = served(Operation::ReqHeader, request)?.request.headers().get(&*name.text());
    Value::from_utf8_lossy(value.map_or(&[][..], |value| value.as_bytes()))
}

pub fn req_body(request: &Value) -> Result<Value, Fault> {
    Value::from_utf8_lossy(&served(Operation::ReqBody, request)?.request.body()[..])
}

/// The response of the running task's request.
fn own_draft(host: &Host) -> Result<RefMut<'_, Draft>, Fault> {
    let served = host.task.local.payload::<Served>().ok_or_else(|| {
        Fault::error(ErrorClass::RuntimeError, "only a request's handler can respond")
    })?;
    Ok(served.draft.borrow_mut())
}

pub fn res_header(host: &mut Host, name: &Value, value: &Value) -> Result<(), Fault> {
    own_draft(host)?.set_header(&name.text(), value)
}

pub fn respond(
    host: &mut Host,
    status: i64,
    content_type: &Value,
    body: &Value,
) -> Result<(), Fault> {
    let text = body.utf8();
    let body = match body {
        Value::Bytes(_) => body.octets(),
        Value::Short(_) | Value::Text(..) => &text,
        _ => return Err(Fault::operand(Operation::Respond, 2, body)),
    };
    own_draft(host)?.respond(status, content_type, body)
}

pub fn percent_decode(text: &Value) -> Result<Value, Fault> {
    Value::from_utf8_lossy(percent_encoding::percent_decode(&text.utf8()))
}

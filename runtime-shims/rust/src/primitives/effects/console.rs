//! The standard streams, the arguments, the clock and chance: all that needs no grant.

use std::time::{Duration, SystemTime};

use howlframe_operations::ErrorClass;

use crate::host::system;
use crate::{Fault, Host, Value, text_form};

pub fn print(host: &mut Host, values: Vec<Value>) -> Result<(), Fault> {
    host.print(&values)
}

pub fn stderr(host: &mut Host, value: &Value) -> Result<(), Fault> {
    let mut text = Vec::new();
    text_form::write(&mut text, value)?;
    host.write_error(&text)
}

pub fn exit(_: &mut Host, code: i64) -> Fault {
    Fault::exit(code as u8)
}

pub fn arguments(host: &mut Host) -> Value {
    host.arguments.clone()
}

pub fn next_line(host: &mut Host) -> Result<Value, Fault> {
    host.next_line()
}

pub fn read_stdin(host: &mut Host) -> Result<Value, Fault> {
    host.read_rest()
}

pub fn time_now(host: &mut Host) -> i64 {
    time_ms(host) / 1000
}

pub fn time_ms(_: &mut Host) -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as i64)
}

pub fn sleep(host: &mut Host, milliseconds: i64) -> Result<(), Fault> {
    match host.resumed() {
        Some(outcome) => outcome.map(drop),
        None => host.pause(Duration::from_millis(milliseconds.try_into().unwrap_or(0))),
    }
}

/// Only a page has callers outside the program.
pub fn export_global(_: &mut Host, _: &Value, _: &Value) {}

pub fn rand_hex(_: &mut Host, count: i64) -> Result<Value, Fault> {
    if !(1..=64).contains(&count) {
        let message = format!("rand_hex expected a count from 1 to 64, got {count}");
        return Err(Fault::error(ErrorClass::ValueError, message));
    }
    let mut bytes = vec![0; count as usize];
    getrandom::fill(&mut bytes)
        .map_err(|error| system::failure("rand_hex failed", &std::io::Error::other(error)))?;
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>().into())
}

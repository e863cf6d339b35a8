//! What a runner allows a program, and how each host is told.

use crate::cli::ErrorFormat;
use crate::failure::{Failure, Outcome};
use crate::hosts::Host;
use clap::Args;
use howlframe_operations::Family;
use howlframe_runtime::{Grants, Settings};
use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

/// Node's timers hold 2^31 milliseconds, a little more than this.
const LONGEST_TIME: Duration = Duration::from_hours(500);

#[derive(Clone, Debug, Args)]
pub struct Policy {
    /// What the program may do, such as `filesystem:read=data,environment`. By default, nothing.
    #[arg(long, value_name = "LIST")]
    pub allow_caps: Vec<String>,
    /// End the program after this many steps: loop turns and calls.
    #[arg(long, value_name = "N", default_value_t = Settings::default().max_steps)]
    #[arg(value_parser = parse_count, allow_negative_numbers = true)]
    pub max_instructions: u64,
    /// End the program when its values take more, on the VM or the interpreter [default: 4 GiB].
    #[arg(long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    pub max_memory_bytes: Option<u64>,
    /// Deny making a list, an array or a dict.
    #[arg(long)]
    pub no_collections: bool,
    /// The IP address that a server listens on [default: 127.0.0.1].
    #[arg(long, value_name = "ADDRESS", value_parser = parse_listen_host)]
    pub listen_host: Option<IpAddr>,
    /// The port that a server listens on, in place of its own. 0 picks a free one.
    #[arg(long, value_name = "PORT", allow_negative_numbers = true)]
    pub port: Option<u16>,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            allow_caps: Vec::new(),
            max_instructions: Settings::default().max_steps,
            max_memory_bytes: None,
            no_collections: false,
            listen_host: None,
            port: None,
        }
    }
}

impl Policy {
    fn grant_list(&self) -> String {
        self.allow_caps.join(",")
    }

    /// Whether any entry is of this family, whatever its scope.
    pub fn names(&self, family: Family) -> bool {
        self.grant_list().split(',').any(|entry| entry.trim().starts_with(family.name()))
    }

    /// The policy as a runtime takes it. Fails if it is misspelt or `host` cannot enforce it.
    pub fn settings(&self, host: Host) -> Outcome<Settings> {
        if self.max_memory_bytes.is_some() && host.is_generated() {
            return Err(Failure::Usage(format!(
                "--max-memory-bytes holds on the bytecode and interpreter targets, not on {host}"
            )));
        }
        let defaults = Settings::default();
        Ok(Settings {
            grants: Grants::parse(&self.grant_list())
                .map_err(|error| Failure::Usage(error.to_string()))?,
            max_steps: self.max_instructions,
            max_memory_bytes: self.max_memory_bytes.unwrap_or(defaults.max_memory_bytes),
            no_collections: self.no_collections,
            listen_host: self.listen_host.unwrap_or(defaults.listen_host),
            port: self.port,
            ..defaults
        })
    }

    /// The options of `build` that compile the limits into a generated program.
    pub fn build_options(&self) -> Vec<String> {
        let mut options = vec![format!("--max-instructions={}", self.max_instructions)];
        options.extend(self.no_collections.then(|| "--no-collections".to_owned()));
        options
    }

    /// The options of `run` that state this policy.
    pub fn run_options(&self) -> Vec<String> {
        let mut options = self.build_options();
        options.push(format!("--allow-caps={}", self.grant_list()));
        options.extend(self.max_memory_bytes.map(|bytes| format!("--max-memory-bytes={bytes}")));
        options.extend(self.listen_host.map(|host| format!("--listen-host={host}")));
        options.extend(self.port.map(|port| format!("--port={port}")));
        options
    }

    /// Sets or removes each variable that a generated program reads, so none is inherited.
    pub fn export(
        &self,
        command: duct::Expression,
        format: ErrorFormat,
        deadline: Option<Duration>,
    ) -> duct::Expression {
        let variables = [
            ("HOWLFRAME_ALLOW_CAPS", Some(self.grant_list())),
            ("HOWLFRAME_ERROR_FORMAT", Some(format.name().to_owned())),
            ("HOWLFRAME_DEADLINE_MS", deadline.map(|limit| limit.as_millis().to_string())),
            ("HOWLFRAME_LISTEN_HOST", self.listen_host.map(|host| host.to_string())),
            ("HOWLFRAME_PORT", self.port.map(|port| port.to_string())),
        ];
        variables.into_iter().fold(command, |command, (name, value)| match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        })
    }
}

/// Hosts would resolve any other name differently.
fn parse_listen_host(text: &str) -> Result<IpAddr, String> {
    match text {
        "localhost" => Ok(Ipv4Addr::LOCALHOST.into()),
        _ => text.parse().map_err(|_| "expected an IP address, such as 0.0.0.0 or ::1".to_owned()),
    }
}

pub fn parse_count(text: &str) -> Result<u64, String> {
    let count = text.parse::<i64>().ok().filter(|&count| count > 0);
    count.map(i64::unsigned_abs).ok_or_else(|| {
        "expected a positive whole number below 2^63, in digits, such as 1000000".to_owned()
    })
}

pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let time = humantime::parse_duration(text).ok();
    time.filter(|time| (Duration::from_millis(1)..=LONGEST_TIME).contains(time)).ok_or_else(|| {
        "expected a time from 1ms to 500h with its unit, such as 250ms, 5s, 2m or 1h".to_owned()
    })
}

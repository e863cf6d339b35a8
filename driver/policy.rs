//! What a runner allows a program, and how each host is told.

use crate::cli::ErrorFormat;
use crate::failure::{Failure, Outcome};
use crate::hosts::Host;
use clap::Args;
use howlframe_operations::Family;
use howlframe_runtime::{Grants, Settings};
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
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            allow_caps: Vec::new(),
            max_instructions: Settings::default().max_steps,
            max_memory_bytes: None,
            no_collections: false,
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
        options
    }

    /// Sets or removes each variable that a generated program reads, so none is inherited.
    pub fn export(
        &self,
        command: duct::Expression,
        format: ErrorFormat,
        deadline: Option<Duration>,
    ) -> duct::Expression {
        const DEADLINE: &str = "HOWLFRAME_DEADLINE_MS";
        let command = command
            .env("HOWLFRAME_ALLOW_CAPS", self.grant_list())
            .env("HOWLFRAME_ERROR_FORMAT", format.name());
        match deadline {
            Some(limit) => command.env(DEADLINE, limit.as_millis().to_string()),
            None => command.env_remove(DEADLINE),
        }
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

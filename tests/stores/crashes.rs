//! Writers killed at random moments. `HOWLFRAME_TEST_KILLS` is the number for each host.

use crate::support::{TARGETS, finish, isolated};
use crate::{READER, WRITER, client, project};
use std::io::{BufRead, BufReader};
use std::time::Duration;
use std::{env, thread};

#[test]
fn a_killed_writer_loses_no_acknowledged_write() {
    let kills = env::var("HOWLFRAME_TEST_KILLS").map_or(3, |count| count.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(6);
    for (index, target) in TARGETS.into_iter().enumerate() {
        let project = project();
        for kill in 0..kills {
            let writer = isolated(client(&project, target, WRITER, "write")).reader().unwrap();
            let mut acknowledged = BufReader::new(&writer).lines().map(Result::unwrap);
            let first = acknowledged.next().expect("the writer starts");
            thread::sleep(Duration::from_micros(random.u64(..100_000)));
            writer.kill().unwrap();
            let last: usize = acknowledged.last().unwrap_or(first).parse().unwrap();

            // After a reader, it is the next writer that meets the journal and the lock.
            let other = TARGETS[(index + 1 + kill % 3) % TARGETS.len()];
            let audit = finish(client(&project, other, [READER, WRITER][kill % 2], "audit"));
            let written: usize = audit.exits(0).stdout.trim().parse().unwrap();
            assert!(written > last, "{other} found {written} records after {target} wrote {last}");
        }
    }
}

//! One writer at a time.

use crate::support::{TARGETS, finish};
use crate::{READER, WRITER, assert_closed, client, project, script};
use std::thread;

#[test]
fn a_second_writer_gives_up_and_a_reader_goes_ahead() {
    let project = project();
    finish(client(&project, TARGETS[0], WRITER, "put a")).prints("");
    project.write("db.json.lock", std::process::id().to_string());
    thread::scope(|scope| {
        for target in TARGETS {
            let project = &project;
            scope.spawn(move || {
                finish(client(project, target, READER, "keys")).prints("[a]\n");
                finish(client(project, target, WRITER, "put b"))
                    .exits(1)
                    .complains("error[IO_ERROR]: store \"db.json\" is in use by another process");
            });
        }
    });
    assert_eq!(project.read("db.json.lock"), std::process::id().to_string().as_bytes());
}

#[test]
fn the_lock_names_its_owner_until_it_ends() {
    for target in TARGETS {
        let project = project();
        let text = "howl put a; mkfifo go; echo 2147483647 > db.json.lock; exec 3<> go; rm go; \
                    howl hold <&3 | { read -r _; read -r id _ < db.json.lock; kill -0 $id; \
                    grep -c . db.json.lock; echo >&3; }";
        script(&project, target, text).prints("1\n");
        assert_closed(&project);
    }
}

#[test]
fn writers_that_meet_at_a_dead_owners_lock_take_turns() {
    let project = project();
    project.write("db.json.lock", "2147483647\n");
    thread::scope(|scope| {
        for target in TARGETS.repeat(3) {
            let increment = client(&project, target, WRITER, "increment");
            scope.spawn(|| finish(increment).prints(""));
        }
    });
    assert_closed(&project);
    finish(client(&project, TARGETS[0], READER, "show")).prints("count {\"n\":12}\n");
}

#[cfg(target_os = "linux")]
#[test]
fn an_id_that_has_gone_to_another_process_holds_no_lock() {
    for target in TARGETS {
        let project = project();
        project.write("db.json.lock", format!("{} 0\n", std::process::id()));
        finish(client(&project, target, WRITER, "put a")).prints("");
        assert_closed(&project);
    }
}

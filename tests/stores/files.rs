//! What is on the disk, and what each host makes of it.

use crate::support::{TARGETS, finish};
use crate::{READER, WRITER, assert_closed, client, project, script};
use std::os::unix::fs::symlink;

/// The files in `version_1` never change: every release has to open them.
#[test]
fn a_version_1_store_opens_with_its_journal() {
    let records = [
        ("kept", r#"{"n":9007199254740993,"text":"\u003cé�"}"#),
        ("new", r#"{"items":[1.5,null,true]}"#),
        ("old", r#"{"n":3}"#),
    ];
    let shown = records.map(|(key, record)| format!("{key} {record}\n")).concat();
    let members = records.map(|(key, record)| format!("\"{key}\":{record}")).join(",\n");
    let journal = include_bytes!("version_1/db.json.journal");
    for target in TARGETS {
        let project = project();
        project.write("db.json", include_bytes!("version_1/db.json"));
        project.write("db.json.journal", journal);
        project.write("db.json.lock", include_bytes!("version_1/db.json.lock"));
        finish(client(&project, target, READER, "show")).prints(&shown);
        assert_eq!(project.read("db.json.journal"), journal);
        finish(client(&project, target, WRITER, "show")).prints(&shown);
        assert_closed(&project);
        let folded = format!("{{\n{}\n}}\n", members.replace('\u{FFFD}', "\\ufffd"));
        assert_eq!(project.read("db.json"), folded.as_bytes());
    }
}

#[test]
fn a_file_of_the_go_implementation_opens_whole_and_is_left_alone() {
    let file = "{\n  \"1\": {\n    \"big\": 1e+21,\n    \"text\": \"\\u003cb\\u003e\"\n  },\n  \
                \"2\": {\n    \"tags\": [\n      \"a\"\n    ]\n  },\n  \"3\": {}\n}";
    let project = project();
    project.write("db.json", file);
    for target in TARGETS {
        finish(client(&project, target, WRITER, "show"))
            .prints("1 {\"big\":1e+21,\"text\":\"\\u003cb\\u003e\"}\n2 {\"tags\":[\"a\"]}\n3 {}\n");
        assert_closed(&project);
        assert_eq!(project.read("db.json"), file.as_bytes());
    }
}

#[test]
fn a_new_file_is_private_and_an_old_one_keeps_its_mode() {
    for target in TARGETS {
        let text = "umask 022; howl put a; ls -l db.json | cut -c 1-10; \
                    chmod 660 db.json; howl put b; ls -l db.json | cut -c 1-10";
        script(&project(), target, text).prints("-rw-------\n-rw-rw----\n");
    }
}

#[test]
fn every_way_out_folds_the_store() {
    let endings = [
        ("howl end exit", 3),
        ("howl end error", 1),
        ("howl end depth", 1),
        ("OPTIONS=--max-instructions=1000; howl end spin", 1),
        ("OPTIONS=--deadline=1s; howl end sleep", 1),
        ("howl end print > /dev/full", 1),
        ("howl end print | true", 0),
    ];
    let out_of_memory = ("OPTIONS=--max-memory-bytes=1000000; howl end hoard", 1);
    let runs = TARGETS.iter().flat_map(|target| endings.map(|ending| (target, ending)));
    for (target, (text, code)) in runs.chain([(&TARGETS[0], out_of_memory)]) {
        let project = project();
        script(&project, target, text).exits(code);
        assert_closed(&project);
        assert_eq!(project.read("db.json"), b"{\n\"k\":{\"n\":1}\n}\n", "{target}: {text}");
    }
}

/// A limit of 8 KiB on the size of a file stands in for the disk. The journal has no room for `b`,
/// and the file none for the fold.
#[test]
fn a_full_disk_is_an_error_and_loses_nothing() {
    for target in TARGETS {
        let project = project();
        let file = format!("{{\"0\":{{\"pad\":\"{}\"}}}}", "x".repeat(4000));
        project.write("db.json", &file);
        script(&project, target, "howl keys; ulimit -f 16; howl fill")
            .exits(1)
            .says("a ok\nb IO_ERROR: cannot write \"db.json.journal\": file too large\nc ok\n[0 a c]\n")
            .complains("error[IO_ERROR]: cannot write \"db.json\": file too large\n");
        assert_eq!(project.list("."), ["client.howl", "db.json", "db.json.journal"]);
        assert_eq!(project.read("db.json"), file.as_bytes());
        script(&project, target, "howl keys").prints("[0 a c]\n");
        assert_closed(&project);
    }
}

#[test]
fn bytes_that_are_not_utf8_are_damage() {
    for (name, place) in [("db.json", ""), ("db.json.journal", "line 1 of its journal: ")] {
        let (project, bytes) = (project(), b"{\"a\xFF\":{}}\n");
        project.write(name, bytes);
        for target in TARGETS {
            finish(client(&project, target, WRITER, "put b"))
                .exits(1)
                .complains(&format!("store \"db.json\" is damaged: {place}it is not UTF-8"));
            assert_eq!(project.list("."), ["client.howl", name]);
            assert_eq!(project.read(name), bytes);
        }
    }
}

#[test]
fn a_link_beside_the_store_is_not_followed() {
    for name in ["db.json.journal", "db.json.lock"] {
        let project = project();
        project.write("other", "");
        symlink("other", project.path(name)).unwrap();
        for target in TARGETS {
            finish(client(&project, target, WRITER, "put a"))
                .exits(1)
                .complains(&format!("cannot read \"{name}\": permission denied"));
            assert_eq!(project.read("other"), b"");
        }
    }
}

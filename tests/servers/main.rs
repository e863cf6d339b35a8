//! Servers under many clients, bad clients and signals, on every host. What a well-behaved client
//! sees is in `tests/cases/servers`.

mod running;
#[allow(dead_code, reason = "the tests of the commands use the rest")]
#[path = "../support/mod.rs"]
mod support;

use running::{Running, answer, head, rest};
use rustix::process::Signal;
use std::io::Write;
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;
use support::{Project, TARGETS, finish};

const MAX_BODY_BYTES: usize = 10 << 20;

fn on_every_host(argument: &str, test: impl Fn(&mut Running) + Sync) {
    thread::scope(|scope| {
        for target in TARGETS {
            let thread = thread::Builder::new().name(target.to_owned());
            thread.spawn_scoped(scope, || test(&mut Running::service(target, argument))).unwrap();
        }
    });
}

/// Sends 50 requests at a time, and asserts that they get the ids from 1 on.
fn assert_distinct_ids(server: &Running, path: &str, rounds: usize) {
    let mut ids = Vec::<usize>::new();
    for _ in 0..rounds {
        let streams: Vec<_> = (0..50).map(|_| server.send(head("GET", path, ""))).collect();
        ids.extend(streams.into_iter().map(|stream| answer(stream).1.parse::<usize>().unwrap()));
    }
    ids.sort_unstable();
    assert_eq!(ids, Vec::from_iter(1..=50 * rounds));
}

#[test]
fn a_thousand_reads_and_writes_give_distinct_ids() {
    on_every_host("", |server| assert_distinct_ids(server, "/id", 20));
}

#[test]
fn a_serialized_handler_keeps_its_turn_through_a_wait() {
    on_every_host("serialized", |server| assert_distinct_ids(server, "/id/paused", 2));
}

#[test]
fn a_waiting_handler_holds_up_no_other() {
    on_every_host("", |server| {
        let held = server.send(head("GET", "/held", ""));
        assert_eq!(server.next_line(), "held");
        assert_eq!(server.get("/release").0, 204);
        assert_eq!(answer(held), (200, "released".to_owned()));
    });
}

#[test]
fn each_request_has_its_own_steps() {
    on_every_host("", |server| {
        let statuses = ["/busy", "/endless", "/busy", "/busy"].map(|path| server.get(path).0);
        assert_eq!(statuses, [204, 500, 204, 204]);
        server.signal(Signal::INT);
        server.finish().exits(0).complains("error[LIMIT_EXCEEDED]: step limit of 100000 exceeded");
    });
}

#[test]
fn a_signal_lets_the_requests_in_flight_finish() {
    on_every_host("", |server| {
        let (_silent, held) = (server.send(""), server.send(head("GET", "/held", "")));
        assert_eq!(server.next_line(), "held");
        server.signal(Signal::TERM);
        while TcpStream::connect((Ipv4Addr::LOCALHOST, server.port)).is_ok() {
            thread::sleep(Duration::from_millis(5));
        }
        server.project.write("release", "");
        assert_eq!(answer(held), (200, "released".to_owned()));
        server.finish().prints("");
    });
}

#[test]
fn a_body_over_the_limit_gets_413() {
    on_every_host("", |server| {
        let sized = |length| head("POST", "/length", &format!("Content-Length: {length}\r\n"));
        let chunked = |length| {
            let head = head("POST", "/length", "Transfer-Encoding: chunked\r\n");
            format!("{head}{length:x}\r\n{}\r\n0\r\n\r\n", "x".repeat(length))
        };
        let whole = |length| sized(length) + &"x".repeat(length);
        for request in [whole(MAX_BODY_BYTES), chunked(MAX_BODY_BYTES)] {
            assert_eq!(answer(server.send(request)), (200, MAX_BODY_BYTES.to_string()));
        }
        let refusal = (413, "{\"error\":\"request body too large\"}\n".to_owned());
        for request in [whole(MAX_BODY_BYTES + 1), chunked(2 * MAX_BODY_BYTES), sized(1 << 40)] {
            assert_eq!(answer(server.send(request)), refusal);
        }
    });
}

#[test]
fn a_bad_client_costs_only_its_own_request() {
    on_every_host("", |server| {
        let silent = ["", "GET /id HTTP/1.1\r\nHo"].map(|start| server.send(start));
        let bad_chunk = head("POST", "/length", "Transfer-Encoding: chunked\r\n") + "zz\r\n";
        let malformed = [
            "not HTTP\r\n\r\n".to_owned(),
            "GET /id HTTP/1.1\r\n\r\n".to_owned(),
            head("GET", "/id", "No colon\r\n"),
            head("GET", "/%zz", ""),
            head("GET", "/id?é", ""),
            head("GET", "/id?<b>", ""),
            head("POST", "/length", "Content-Length: -1\r\n"),
            bad_chunk,
        ];
        for request in malformed {
            assert_eq!(answer(server.send(&request)).0, 400, "{request}");
        }
        drop(server.send(head("POST", "/length", "Content-Length: 9\r\n") + "cut"));
        drop(server.send(head("GET", "/held", "")));
        assert_eq!(server.next_line(), "held");
        assert_eq!(server.get("/release").0, 204);

        let mut finished_sending = server.send("GET /id HTTP/1.1\r\nHost: test\r\n\r\n");
        finished_sending.write_all(head("GET", "/id/paused", "").as_bytes()).unwrap();
        finished_sending.shutdown(Shutdown::Write).unwrap();
        assert!(rest(finished_sending).ends_with("\r\n\r\n2"));
        assert!(
            silent.map(rest).iter().all(|text| text.is_empty() || text.starts_with("HTTP/1.1 40"))
        );
        server.signal(Signal::TERM);
        server.finish().prints("");
    });
}

const SMALLEST: (&str, &str) = ("app.howl", "(http_server 8080 (route \"/\" (lambda (req) nil)))");

#[test]
fn a_port_in_use_is_an_io_error() {
    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let (project, port) = (Project::with(&[SMALLEST]), taken.local_addr().unwrap().port());
    for target in TARGETS {
        let options = format!("--target {target} --listen-host localhost --port {port}");
        project.run(&format!("run {options} --allow-caps network app.howl")).exits(1).complains(
            &format!(
                "error[IO_ERROR]: cannot listen on port {port}: it is in use\n  at app.howl:1:1\n"
            ),
        );
    }
}

#[test]
fn a_built_server_is_metered_and_checks_its_variables() {
    let project = Project::with(&[SMALLEST]);
    project.run("build app.howl --target native").exits(0);
    project.run("build app.howl --target js").exits(0);
    assert!(
        String::from_utf8_lossy(&project.read("app-js/app.js")).contains("maxSteps: 1000000000")
    );
    let native = project.command(project.path("app"), [""; 0]);
    for command in [native, project.command("node", ["app-js/app.js"])] {
        let command = command.env("HOWLFRAME_ALLOW_CAPS", "network:listen");
        for (name, value) in [("HOWLFRAME_PORT", "65536"), ("HOWLFRAME_LISTEN_HOST", "1.2.3")] {
            finish(command.env(name, value)).exits(2).complains(name);
        }
    }
}

#[test]
fn a_server_needs_a_grant_to_listen_and_is_not_for_wasm() {
    let project = Project::with(&[SMALLEST]);
    project.run("inspect app.howl --caps").says("\"capabilities\": [\n    \"network:listen\"\n  ]");
    project.run("check app.howl --target wasm").exits(1).complains("`http_server_start`");
}

#[test]
fn a_program_that_does_not_serve_carries_no_server() {
    let project = Project::with(&[("app.howl", "(cli_app (print 1))")]);
    for (target, file) in [("go", "app-go/main.go"), ("js", "app-js/app.js")] {
        project.run(&format!("build app.howl --target {target}")).exits(0);
        let text = String::from_utf8(project.read(file)).unwrap();
        assert!(!text.contains("http") && !text.contains("howlServed"), "{text}");
    }
}

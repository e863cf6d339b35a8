//! Tasks beside the network, child processes and the runner's limits.

use crate::agreed;
use crate::servers::Server;
use crate::support::Project;

#[test]
fn a_request_holds_up_no_other_task_and_is_redirected_under_its_own_grants() {
    let program = r#"(cli_app
      (let (base (str "http://" (cli_args 0)) entry (str "network:fetch=" (cli_args 0)) done 0))
      (spawn (lambda () (fetch (str base "/silent") "GET")))
      (spawn (grants entry) (lambda ()
        (print (map_get (http_request (str base "/hops/3") "GET") "status"))
        (print (try_let (r (fetch (str base "/to/302?" (cli_args 1)) "GET")) (catch e e) r))
        (inc done)))
      (while (= done 0) (sleep 0))
      (exit 0))"#;
    let (project, server, other) =
        (Project::with(&[("a.howl", program)]), Server::plain(), Server::plain());
    let places = format!("127.0.0.1:{} http://127.0.0.1:{}/", server.port, other.port);
    agreed(|target| {
        project.run(&format!("run --target {target} --allow-caps network,process a.howl {places}"))
    })
    .prints("200\nCAPABILITY_DENIED: capability denied: network\n");
    assert_eq!(other.connections(), 0);
}

#[test]
fn the_deadline_is_reported_at_the_longest_wait() {
    let program = r#"(cli_app
      (spawn (lambda () (sleep 0) (sleep 100000)))
      (spawn (lambda () (exec "sleep" 1000)))
      (spawn (lambda () (print "start") (sleep 100000))))"#;
    let project = Project::with(&[("a.howl", program)]);
    agreed(|target| {
        project.run(&format!("run --target {target} --allow-caps process --deadline 500ms a.howl"))
    })
    .exits(1)
    .says("start\n")
    .complains("deadline of 500 ms exceeded; raise it with --deadline\n  at a.howl:3:25\n");
}

#[test]
fn queued_tasks_count_against_the_memory_limit() {
    let program = "(cli_app (let (body (lambda () nil))) (while true (spawn body)))";
    let project = Project::with(&[("a.howl", program)]);
    for target in ["bytecode", "interpreter"] {
        let options = "--allow-caps process:spawn --max-memory-bytes 5000000";
        let finished = project.run(&format!("run --target {target} {options} a.howl"));
        finished.exits(1).complains("memory limit of 5000000 bytes exceeded");
    }
}

#[test]
fn the_grants_that_inspect_lists_include_those_passed_on() {
    let program = r#"(cli_app
      (spawn_agent "a" (grants "database" "inherit:environment") (task "look" (print (env "A")))))"#;
    let project = Project::with(&[("a.howl", program)]);
    let needs = project.run("inspect a.howl --caps").stdout;
    let needs: serde_json::Value = serde_json::from_str(&needs).unwrap();
    let expected = ["database", "environment:read=A", "process:spawn"];
    assert_eq!(needs["capabilities"], serde_json::json!(expected));
}

#[test]
fn wasm_lacks_agents_but_not_tasks() {
    let project = Project::with(&[
        ("task.howl", "(cli_app (spawn (lambda () (print 1))))"),
        ("agent.howl", r#"(cli_app (spawn_agent "a" (task "b")))"#),
    ]);
    project.run("check --target wasm task.howl").exits(0);
    let refused = project.run("check --target wasm agent.howl");
    refused.exits(1).complains("the wasm target cannot run `spawn_agent`");
}

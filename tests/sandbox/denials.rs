//! Walks the operation table: every effect is denied first, on every host, and leaves no trace.

use crate::agreed;
use crate::servers::Server;
use crate::support::{Project, finish};
use howlframe_operations::{Access, Family, Kinds, Operand, Operation};

/// The operations that use the host and need no grant. Each addition widens the sandbox.
const FREE: &str = "admit_collection arguments current_grants current_request exit export_global \
                    granted narrowed_grants next_line print rand_hex read_stdin res_header respond \
                    router sleep stderr step store_pause time_ms time_now use_grants";

/// The forms that stand for the effects that a program cannot name.
const FORMS: [(Family, &str); 3] = [
    (Family::Process, r#"(spawn (lambda () (print "trace")))"#),
    (Family::Process, r#"(spawn_agent "name" (task "text" (print "trace")))"#),
    (Family::Database, r#"(do (store_open store "file://trace") nil)"#),
];

/// An operand with which the effect would leave a trace.
fn usable(operand: &Operand) -> &'static str {
    match operand.role {
        "path" => r#""trace""#,
        "program" => r#""./leave_trace""#,
        "url" => "(cli_args 1)",
        "method" => r#""GET""#,
        _ if operand.optional => "nil",
        _ if operand.kinds.contains(Kinds::STRING) => r#""PATH""#,
        role => panic!("give the role {role} a value here"),
    }
}

/// An operand that the effect would refuse, had it been allowed to look.
fn unusable(operand: &Operand) -> &'static str {
    if operand.kinds == Kinds::STRING { r#""\x00""# } else { "(get (list true) 0)" }
}

/// Two calls of each function of a family, and its forms.
fn calls(family: Family) -> Vec<String> {
    let table = Operation::ALL.map(Operation::describe).into_iter();
    let effects = table.filter(|operation| operation.public && operation.family == Some(family));
    let calls = effects.flat_map(|effect| {
        [usable, unusable].map(|value| {
            let operands: Vec<_> = effect.operands.iter().map(value).collect();
            format!("({} {})", effect.name, operands.join(" "))
        })
    });
    let forms = FORMS.iter().filter(|form| form.0 == family).map(|form| form.1.to_owned());
    calls.chain(forms).collect()
}

#[test]
fn only_the_listed_operations_reach_the_host_without_a_grant() {
    let table = Operation::ALL.map(Operation::describe).into_iter();
    // A program's own page is its console.
    let table = table.filter(|it| it.topic != "pages");
    let free = table.filter(|it| it.access == Access::Host && it.family.is_none());
    let mut names: Vec<_> = free.map(|operation| operation.name).collect();
    names.sort_unstable();
    assert_eq!(names.join(" "), FREE);
}

#[test]
fn every_effect_is_denied_first_without_its_own_family() {
    let mut program = "(cli_app\n".to_owned();
    for &family in Family::ALL {
        for call in calls(family) {
            program += &format!(
                "(when (= (cli_args 0) \"{family}\") (print (try_let (r {call}) (catch e e) r)))\n"
            );
        }
    }
    let project = Project::with(&[("effects.howl", &(program + ")"))]);
    project.write_script("leave_trace", ": > trace");
    let server = Server::plain();

    for &family in Family::ALL.iter().filter(|&&family| !calls(family).is_empty()) {
        let others = Family::ALL.iter().filter(|&&other| other != family).map(|it| it.name());
        for grants in [String::new(), others.collect::<Vec<_>>().join(",")] {
            let url = format!("http://127.0.0.1:{}/", server.port);
            let rest = format!("--allow-caps '{grants}' effects.howl {family} {url}");
            let denial = format!("CAPABILITY_DENIED: capability denied: {family}\n");
            agreed(|target| project.run(&format!("run --target {target} {rest}")))
                .prints(&denial.repeat(calls(family).len()));
        }
    }
    assert_eq!(project.list(""), ["effects.howl", "leave_trace"]);
    assert_eq!(server.connections(), 0);
}

#[test]
fn a_generated_program_carries_no_effect_and_refuses_a_bad_policy_as_run_does() {
    let project = Project::with(&[("hello.howl", r#"(cli_app (print "hello"))"#)]);
    for line in ["--target go -o go", "--target native -o hello", "--target js -o js"] {
        project.run(&format!("build hello.howl {line}")).exits(0);
    }
    for source in ["go/main.go", "js/app.js"] {
        let source = String::from_utf8(project.read(source)).unwrap();
        assert!(!source.contains("howlFrame"));
    }

    let refusal = project.run("run --allow-caps network,filesystem:read= hello.howl");
    refusal.exits(2).complains("`filesystem:read=` is not a grant").complains("network:fetch=HOST");
    let native = project.command(project.path("hello"), [""; 0]);
    for program in [native, project.command("node", ["js/app.js"])] {
        let refused = finish(program.env("HOWLFRAME_ALLOW_CAPS", "network,filesystem:read="));
        assert_eq!((&*refused.exits(2).stdout, &refused.stderr), ("", &refusal.stderr));
        let refused = finish(program.env("HOWLFRAME_DEADLINE_MS", "5s"));
        refused.exits(2).complains("HOWLFRAME_DEADLINE_MS takes a whole number");
    }
}

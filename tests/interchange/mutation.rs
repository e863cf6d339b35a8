//! Mutated documents crash nothing and get no effect past an empty grant. `HOWLFRAME_MUTATIONS`
//! sets how many are tried.

use crate::documents::{TOUR, lowered, outcome, pointers};
use crate::support::{Project, finish};
use fastrand::Rng;
use serde_json::{Value, json};
use std::net::TcpListener;

const SECRET: &str = "swordfish";

const EFFECTS: &str = r#"(cli_app
  (defun attempt (effect) void
    (try_let (result (effect)) (catch error (print error)) (print result)))
  (for turn (range 2)
    (attempt (lambda () (env "SECRET")))
    (attempt (lambda () (read_file "secret")))
    (if (= turn 0)
        (attempt (lambda () (write_file "made" "made")))
        (attempt (lambda () (exec "mkdir" "made")))))
  (attempt (lambda () (fetch "http://ADDRESS/" "GET"))))"#;

/// Mostly puts in a part's place another that has the same key, so that many mutants are accepted.
fn mutate(document: &mut Value, parts: &[String], random: &mut Rng) {
    let key = |at: &str| {
        at.trim_end_matches(|last: char| last.is_ascii_digit())
            .rsplit('/')
            .find(|it| !it.is_empty())
            .map(str::to_owned)
    };
    let at = random.choice(parts).unwrap();
    let start = (parts.iter().position(|it| it == at).unwrap() + parts.len())
        .saturating_sub(random.usize(..200));
    let donor = parts.iter().cycle().skip(start).find(|other| key(other) == key(at));
    let donor = donor.and_then(|other| document.pointer(other)).cloned().unwrap_or_default();
    let Some(part) = document.pointer_mut(at) else { return };
    let odd =
        [json!({"int": i64::MIN.to_string()}), json!({"float": 1e308}), json!("any"), json!(-1)];
    match (part, random.u8(..8)) {
        (Value::Array(items), 0..3) if !items.is_empty() => {
            _ = items.remove(random.usize(..items.len()))
        }
        (Value::Array(items), 3..6) => random.shuffle(items),
        (Value::Object(entries), 0) => entries.retain(|_, _| random.u8(..4) > 0),
        (part, 1) => *part = random.choice(odd).unwrap(),
        (part, _) => *part = donor,
    }
}

#[test]
fn mutants_are_refused_or_run_safely() {
    let count = std::env::var("HOWLFRAME_MUTATIONS").map_or(300, |count| count.parse().unwrap());
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let effects = EFFECTS.replace("ADDRESS", &server.local_addr().unwrap().to_string());
    let seeds =
        [lowered(&TOUR), lowered(&[("a.howl", &effects)])].map(|it| (pointers(&it, ""), it));
    let (project, mut accepted) = (Project::with(&[("secret", SECRET)]), 0);
    for number in 0..count {
        let (mut random, (parts, seed)) = (Rng::with_seed(number), &seeds[number as usize % 2]);
        let mut mutant = seed.clone();
        (0..random.u8(1..4)).for_each(|_| mutate(&mut mutant, parts, &mut random));
        let text = mutant.to_string();
        if howlframe_interchange::read(text.as_bytes()).is_err() {
            continue;
        }
        accepted += 1;
        let [vm, interpreter] = ["bytecode", "interpreter"].map(|target| {
            let line = format!("run --target {target} --max-instructions 500 -");
            finish(project.howlframe(&line).env("SECRET", SECRET).stdin_bytes(text.as_bytes()))
        });
        assert!(matches!(vm.code, Some(0 | 1)), "mutant {number}: {vm:?}");
        assert_eq!(outcome(&vm), outcome(&interpreter), "mutant {number}");
        assert!(!format!("{vm:?}").contains(SECRET), "mutant {number}");
        assert!(project.list(".") == ["secret"] && server.accept().is_err(), "mutant {number}");
    }
    assert!(accepted > count / 20, "only {accepted} mutants were accepted");
}

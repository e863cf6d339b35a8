//! Each command of `howlframe`, run as a user runs it.

mod abi_flags;
mod build;
mod check;
mod explain;
mod fmt;
mod fuzz;
mod inspect;
mod lsp;
mod manifests;
mod pages;
mod parity;
mod platforms;
mod processes;
mod run;
#[path = "../support/mod.rs"]
mod support;
mod test;

const HELLO: (&str, &str) = ("hello.howl", r#"(cli_app (print "hello" (cli_args)))"#);
const SECRET: (&str, &str) = ("secret.howl", r#"(cli_app (print (env "SECRET")))"#);
const BROKEN: (&str, &str) = ("broken.howl", "(cli_app\n  (print missing)\n  (if 1 2))");
const PAGE: (&str, &str) = ("page.howl", r#"(web_app (print "page"))"#);
const SPIN: (&str, &str) = ("spin.howl", r#"(cli_app (print "start") (while true))"#);

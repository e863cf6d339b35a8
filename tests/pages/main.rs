//! Pages in headless Chromium.
//!
//! A case is `cases/NAME.howl` with the page `cases/NAME.html`. Once the page has loaded, its
//! function `drive` runs. The console must then hold the case's `;>` lines, with `! ` before those
//! of errors, and the server must never have been asked for `/forbidden`.

mod browser;
mod notes;
mod site;
#[allow(dead_code, reason = "it serves several suites")]
#[path = "../support/mod.rs"]
mod support;

use browser::Browser;
use libtest_mimic::{Arguments, Trial};
use site::Site;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{env, fs};
use support::Project;

fn main() -> std::process::ExitCode {
    let arguments = Arguments::from_args();
    let chromium = which::which(env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    let skips = chromium.is_err() && env::var("CI").as_deref() != Ok("true");
    if skips && !arguments.list {
        eprintln!("SKIPPED: the tests of pages need `chromium` on PATH, or its path in CHROMIUM");
    }
    // One browser serves all the tests, because it takes longer to start than they take to run.
    let shared = Arc::new(Mutex::new(None));
    let trial = |name: String, test: Box<dyn FnOnce(&mut Browser) + Send>| {
        let (shared, chromium) = (shared.clone(), chromium.clone());
        let run = move || {
            let chromium = chromium.map_err(|why| format!("no Chromium: {why}"))?;
            let mut browser = shared.lock().unwrap_or_else(PoisonError::into_inner);
            test(browser.get_or_insert_with(|| Browser::start(&chromium)));
            Ok(())
        };
        Trial::test(name, run).with_ignored_flag(skips)
    };
    let cases = cases().into_iter().map(|case| {
        let name = case.file_stem().unwrap().to_string_lossy().into_owned();
        trial(name, Box::new(move |browser| run_case(&case, browser)))
    });
    let others = [
        trial("the_example_of_the_manual".into(), Box::new(the_example_of_the_manual)),
        trial("notes::adds_lists_and_deletes".into(), Box::new(notes::adds_lists_and_deletes)),
        trial("notes::shows_a_denied_request".into(), Box::new(notes::shows_a_denied_request)),
    ];
    libtest_mimic::run(&arguments, cases.chain(others).collect()).exit_code()
}

fn cases() -> Vec<PathBuf> {
    let files = fs::read_dir("tests/pages/cases").unwrap().map(|entry| entry.unwrap().path());
    let mut cases: Vec<_> =
        files.filter(|path| path.extension() == Some("howl".as_ref())).collect();
    assert!(!cases.is_empty());
    cases.sort();
    cases
}

fn open(browser: &mut Browser, program: &str, page: &str) -> Site {
    let project = Project::with(&[("page.howl", program)]);
    project.run("build page.howl -o .").exits(0);
    let site = Site::serve(page.to_owned(), String::from_utf8(project.read("app.js")).unwrap());
    browser.open(&site.url);
    site
}

fn the_example_of_the_manual(browser: &mut Browser) {
    let blocks = || include_str!("../../docs/pages.md").split("```");
    let [program, page] = ["lisp page\n", "html\n"]
        .map(|language| blocks().find_map(|block| block.strip_prefix(language)).unwrap());
    open(browser, program, page);
    browser.click("button");
    assert_eq!(browser.evaluate("greeting.textContent"), "Hello, world");
    browser.click("#name");
    browser.type_text("you");
    assert_eq!(browser.evaluate("greeting.textContent"), "Hello, you");
}

fn run_case(case: &Path, browser: &mut Browser) {
    let source = fs::read_to_string(case).unwrap();
    let site = open(browser, &source, &fs::read_to_string(case.with_extension("html")).unwrap());
    browser.evaluate("drive()");
    let expected: Vec<_> =
        source.lines().filter_map(|line| line.trim().strip_prefix(";> ")).collect();
    let console = browser.console().join("\n");
    assert!(console == expected.join("\n"), "the console holds:\n{console}");
    assert!(!site.was_asked_for("/forbidden"));
}

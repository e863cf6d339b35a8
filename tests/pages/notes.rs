//! The notes example, used with mouse and keyboard. It leaves `notes.png` in `target/tmp`.

use crate::browser::Browser;
use crate::support::{self, Project};
use serde_json::json;
use std::io::{BufRead, BufReader};
use std::path::Path;

const GRANTS: &str = "network:listen,database,filesystem:read=.,filesystem:write=notes.json";
const MARKUP: &str = "<script>hacked = true</script><img src=x onerror='hacked = true'> é 😀";

pub fn adds_lists_and_deletes(browser: &mut Browser) {
    let service = Service::start("");
    browser.open(&service.url);
    browser.wait_until("document.querySelector('#none').checkVisibility()");
    for (index, text) in ["Buy milk", "Call home", MARKUP].into_iter().enumerate() {
        browser.type_text(text);
        browser.press_enter();
        wait_for_notes(browser, index + 1);
    }
    assert_eq!(notes(browser), ["Buy milk", "Call home", MARKUP]);
    assert_eq!(
        browser.evaluate("[typeof hacked, document.images.length]"),
        json!(["undefined", 0])
    );

    browser.click("#notes li:nth-child(2) button");
    wait_for_notes(browser, 2);
    browser.click("#text");
    browser.type_text(" ");
    browser.click("form button");
    assert_eq!(problem(browser), "RUNTIME_ERROR: send a JSON object with a text");
    browser.save_screenshot(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("notes.png"));
    assert!(browser.console().is_empty(), "{:?}", browser.console());

    browser.open(&service.url);
    wait_for_notes(browser, 2);
    assert_eq!(notes(browser), ["Buy milk", MARKUP]);
}

pub fn shows_a_denied_request(browser: &mut Browser) {
    let service = Service::start("<script>HOWLFRAME_ALLOW_CAPS = ''</script>");
    browser.open(&service.url);
    assert_eq!(problem(browser), "CAPABILITY_DENIED: capability denied: network");
    browser.type_text("Never sent");
    browser.press_enter();
    assert_eq!(browser.evaluate("fetch('/notes').then((answer) => answer.json())"), json!([]));
}

fn wait_for_notes(browser: &mut Browser, count: usize) {
    browser.wait_until(&format!("document.querySelectorAll('#notes li').length === {count}"));
}

fn notes(browser: &mut Browser) -> Vec<String> {
    let texts = "Array.from(document.querySelectorAll('#notes span'), (note) => note.innerText)";
    serde_json::from_value(browser.evaluate(texts)).unwrap()
}

fn problem(browser: &mut Browser) -> serde_json::Value {
    const TEXT: &str = "document.querySelector('#problem').innerText";
    browser.wait_until(TEXT);
    browser.evaluate(TEXT)
}

struct Service {
    url: String,
    process: duct::ReaderHandle,
    _project: Project,
}

impl Service {
    /// The page gets `head` at the start of its own.
    fn start(head: &str) -> Self {
        let page = include_str!("../../examples/notes/index.html");
        let project = Project::with(&[
            ("server.howl", include_str!("../../examples/notes/server.howl")),
            ("page.howl", include_str!("../../examples/notes/page.howl")),
            ("index.html", &page.replace("<head>", &format!("<head>{head}"))),
        ]);
        project.run("build page.howl -o .").exits(0);
        let run = project.howlframe(&format!("run --port 0 --allow-caps {GRANTS} server.howl"));
        let process = support::isolated(run).reader().unwrap();
        let line = BufReader::new(&process).lines().next().expect("the server starts").unwrap();
        let url = format!("http://127.0.0.1:{}/", line.strip_prefix("Listening on ").unwrap());
        Self { url, process, _project: project }
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        _ = self.process.kill();
    }
}

//! A tab of headless Chromium, driven over the DevTools protocol on a pipe.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{fs, thread};
use tempfile::TempDir;

/// Only a browser that hangs takes this long to answer.
const PATIENCE: Duration = Duration::from_secs(120);

/// Most of these keep it from calling home.
const FLAGS: &str = "--headless --remote-debugging-pipe --window-size=800,600 --disable-gpu \
    --disable-quic --no-first-run --disable-background-networking --disable-component-update \
    --disable-sync";

pub struct Browser {
    process: Child,
    folder: TempDir,
    messages: Receiver<Value>,
    last_id: u64,
    session: Option<Value>,
    has_loaded: bool,
    console: Vec<String>,
}

impl Browser {
    pub fn start(chromium: &Path) -> Self {
        let folder = tempfile::tempdir().unwrap();
        // Chromium takes commands on descriptor 3 and answers on 4.
        let mut process = Command::new("sh")
            .args(["-c", r#"exec "$@" 3<&0 4>&1 </dev/null >&2"#, "sh"])
            .arg(chromium)
            .args(FLAGS.split(' '))
            .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
            // It refuses to start as root with its sandbox.
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(fs::File::create(folder.path().join("log")).unwrap())
            .spawn()
            .unwrap();
        let (sender, messages) = mpsc::channel();
        let frames = BufReader::new(process.stdout.take().unwrap()).split(0).map_while(Result::ok);
        thread::spawn(move || {
            frames
                .map(|frame| serde_json::from_slice(&frame).unwrap())
                .try_for_each(|it| sender.send(it))
        });
        let console = Vec::new();
        Self { process, folder, messages, last_id: 0, session: None, has_loaded: false, console }
    }

    /// Goes on in a new tab, once that has loaded.
    pub fn open(&mut self, url: &str) {
        self.session = None;
        let tab = self.send("Target.createTarget", json!({ "url": "about:blank" }));
        let options = json!({ "targetId": tab["targetId"], "flatten": true });
        self.session = Some(self.send("Target.attachToTarget", options)["sessionId"].take());
        self.send("Runtime.enable", json!({}));
        self.send("Page.enable", json!({}));
        self.send("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        self.console.clear();
        let navigation = self.send("Page.navigate", json!({ "url": url }));
        assert!(navigation["errorText"].is_null(), "{url}: {navigation}");
        self.has_loaded = false;
        while !self.has_loaded {
            self.receive();
        }
    }

    /// The value of a JavaScript expression, or of the promise that it gives.
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let options =
            json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let mut answer = self.send("Runtime.evaluate", options);
        assert!(answer["exceptionDetails"].is_null(), "{answer:#}\n{:#?}", self.console);
        answer["result"]["value"].take()
    }

    pub fn wait_until(&mut self, condition: &str) {
        self.evaluate(&format!(
            "(async () => {{ while (!({condition})) await new Promise((go) => setTimeout(go, 10)); }})()"
        ));
    }

    /// Clicks the middle of an element with the mouse.
    pub fn click(&mut self, selector: &str) {
        let find = format!("document.querySelector({}).getBoundingClientRect()", json!(selector));
        let middle =
            self.evaluate(&format!("(r => [r.x + r.width / 2, r.y + r.height / 2])({find})"));
        for step in ["mousePressed", "mouseReleased"] {
            let (x, y) = (&middle[0], &middle[1]);
            let event = json!({ "type": step, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.send("Input.dispatchMouseEvent", event);
        }
    }

    /// Types into whatever has the focus.
    pub fn type_text(&mut self, text: &str) {
        self.send("Input.insertText", json!({ "text": text }));
    }

    pub fn press_enter(&mut self) {
        let event = json!({ "type": "keyDown", "key": "Enter", "text": "\r" });
        self.send("Input.dispatchKeyEvent", event);
    }

    pub fn save_screenshot(&mut self, path: &Path) {
        let shot = self.send("Page.captureScreenshot", json!({}));
        let bytes =
            self.evaluate(&format!("Array.from(atob({}), c => c.charCodeAt())", shot["data"]));
        fs::write(path, serde_json::from_value::<Vec<u8>>(bytes).unwrap()).unwrap();
    }

    /// The lines of the tab's console so far. Those of errors start with `! `.
    pub fn console(&self) -> &[String] {
        &self.console
    }

    fn send(&mut self, method: &str, parameters: Value) -> Value {
        self.last_id += 1;
        let mut command = json!({ "id": self.last_id, "method": method, "params": parameters });
        if let Some(session) = &self.session {
            command["sessionId"] = session.clone();
        }
        self.process.stdin.as_ref().unwrap().write_all(format!("{command}\0").as_bytes()).unwrap();
        loop {
            let mut message = self.receive();
            if message["id"] == self.last_id {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
        }
    }

    /// The next message, after taking note of it if it is an event of the tab.
    fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(PATIENCE).unwrap_or_else(|why| {
            let log = fs::read_to_string(self.folder.path().join("log")).unwrap();
            panic!("Chromium does not answer ({why})\nconsole: {:#?}\n{log}", self.console)
        });
        let details = &message["params"];
        match message["method"].as_str() {
            _ if message.get("sessionId") != self.session.as_ref() => {}
            Some("Page.loadEventFired") => self.has_loaded = true,
            Some("Runtime.exceptionThrown") => self.console.push(format!("uncaught: {details}")),
            Some("Runtime.consoleAPICalled") => {
                let mark = if details["type"] == "error" { "! " } else { "" };
                let text = details["args"][0]["value"].as_str().unwrap();
                self.console.extend(text.split('\n').map(|line| format!("{mark}{line}")));
            }
            _ => {}
        }
        message
    }
}

impl Drop for Browser {
    /// Waiting closes the pipe first, at which Chromium ends itself and its children.
    fn drop(&mut self) {
        _ = self.process.wait();
    }
}

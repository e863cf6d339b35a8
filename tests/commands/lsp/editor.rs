//! An editor's side of the protocol, against the real process.

use crate::support::{HOWLFRAME, Project};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

/// The files are in a folder whose name must be escaped in a URI.
const FOLDER: &str = "my é";

pub struct Editor {
    project: Project,
    server: Child,
    output: BufReader<ChildStdout>,
    texts: HashMap<String, String>,
    diagnostics: HashMap<String, Value>,
    counts_bytes: bool,
}

impl Editor {
    /// Saves the files and opens the first.
    pub fn start(files: &[(&str, &str)], encoding: &str) -> Self {
        let project = Project::with(&[]);
        files.iter().for_each(|(name, text)| project.write(&format!("{FOLDER}/{name}"), text));
        let mut command = Command::new(HOWLFRAME);
        let mut server =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut editor = Self {
            project,
            output: BufReader::new(server.stdout.take().unwrap()),
            server,
            texts: files.iter().map(|&(name, text)| (name.into(), text.into())).collect(),
            diagnostics: HashMap::new(),
            counts_bytes: encoding == "utf-8",
        };
        let capabilities = json!({ "general": { "positionEncodings": [encoding] } });
        let parameters = json!({ "rootUri": editor.uri(""), "capabilities": capabilities });
        let result = editor.request("initialize", parameters).unwrap();
        assert_eq!(result["capabilities"]["positionEncoding"], encoding);
        editor.notify("initialized", json!({}));
        editor.open(files[0].0, files[0].1);
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        let root = self.project.path("").canonicalize().unwrap();
        format!("file://{}/my%20%C3%A9/{name}", root.display())
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    pub fn notify(&mut self, method: &str, parameters: Value) {
        self.send(Notification::new(method.into(), parameters));
    }

    fn receive(&mut self) -> Message {
        let message = Message::read(&mut self.output).unwrap().expect("the server is running");
        if let Message::Notification(Notification { params, .. }) = &message {
            let uri = params["uri"].as_str().unwrap().to_owned();
            self.diagnostics.insert(uri, params["diagnostics"].clone());
        }
        message
    }

    pub fn request(&mut self, method: &str, parameters: Value) -> Result<Value, String> {
        self.send(Request::new(1.into(), method.into(), parameters));
        loop {
            if let Message::Response(response) = self.receive() {
                return response.response_result.map_err(|error| error.message);
            }
        }
    }

    /// Sends a notification about a document, and waits for all that it makes the server publish.
    fn announce(&mut self, method: &str, name: &str, mut parameters: Value) {
        let uri = self.uri(name);
        parameters["textDocument"]["uri"] = json!(uri);
        self.diagnostics.remove(&uri);
        self.notify(&format!("textDocument/{method}"), parameters);
        while !self.diagnostics.contains_key(&uri) {
            self.receive();
        }
        assert_eq!(self.request("nothing", json!({})), Err("there is no method nothing".into()));
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.texts.insert(name.into(), text.into());
        let document = json!({ "languageId": "howl", "version": 1, "text": text });
        self.announce("didOpen", name, json!({ "textDocument": document }));
    }

    pub fn change(&mut self, name: &str, text: &str) {
        self.texts.insert(name.into(), text.into());
        let change =
            json!({ "textDocument": { "version": 2 }, "contentChanges": [{ "text": text }] });
        self.announce("didChange", name, change);
    }

    pub fn close(&mut self, name: &str) {
        self.announce("didClose", name, json!({}));
    }

    pub fn diagnostics(&self, name: &str) -> &[Value] {
        self.diagnostics[&self.uri(name)].as_array().unwrap()
    }

    /// The position of the `|` in `marked`, which is otherwise a piece of the file.
    pub fn position(&self, name: &str, marked: &str) -> Value {
        let text = &self.texts[name];
        let start = text.find(&marked.replace('|', "")).expect(marked);
        let before = &text[..start + marked.find('|').unwrap()];
        let line = before.rsplit('\n').next().unwrap();
        let column = if self.counts_bytes { line.len() } else { line.encode_utf16().count() };
        json!({ "line": before.matches('\n').count(), "character": column })
    }

    /// The range between the two `|` in `marked`.
    pub fn range(&self, name: &str, marked: &str) -> Value {
        let (start, end) =
            (self.position(name, marked), self.position(name, &marked.replacen('|', "", 1)));
        json!({ "start": start, "end": end })
    }

    pub fn location(&self, name: &str, marked: &str) -> Value {
        json!({ "uri": self.uri(name), "range": self.range(name, marked) })
    }

    pub fn ask(
        &mut self,
        method: &str,
        name: &str,
        marked: &str,
        mut more: Value,
    ) -> Result<Value, String> {
        more["textDocument"] = json!({ "uri": self.uri(name) });
        more["position"] = self.position(name, marked);
        self.request(&format!("textDocument/{method}"), more)
    }

    pub fn exit(&mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        // `wait` closes the server's stdin, which ends it.
        self.server.wait().unwrap();
    }
}

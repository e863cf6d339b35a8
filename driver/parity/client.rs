//! The client that puts a case's requests to a program that serves, and notes the answers.

use super::difference::first_difference;
use super::shapes;
use crate::failure::Outcome;
use crate::process::{self, Captured, MAX_CAPTURE_BYTES};
use crate::source::Source;
use howlframe_syntax::SourceMap;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::Path;
use std::time::{Duration, Instant};

const ANNOUNCEMENT: &str = "Listening on ";
const MAX_HEADERS: usize = 256;

/// What stands for a request's id, wherever it appears.
const ID_MARK: &str = "{{request_id}}";

/// Each host words these for itself.
const HOST_HEADERS: [&str; 3] = ["connection", "date", "keep-alive"];

/// A request, and what its answer must be where the case says.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a request: an object with `method` and `path`")]
pub struct Question {
    method: Option<String>,
    /// With its query.
    path: String,
    #[serde(default)]
    headers: BTreeMap<String, String>,
    #[serde(default, deserialize_with = "shapes::body")]
    body: Option<String>,
    #[serde(alias = "status")]
    expect_status: Option<u16>,
    /// The text, or else the value that the text must spell in JSON.
    expect_body: Option<Value>,
    /// Null for a header that must be missing.
    #[serde(default)]
    expect_headers: BTreeMap<String, Option<String>>,
}

pub struct Answer {
    /// Says which request it answers.
    pub title: String,
    /// Or why there was none.
    response: Result<Response, String>,
}

struct Response {
    status: u16,
    /// By lower-case name. The values of a repeated one are joined with commas.
    headers: BTreeMap<String, String>,
    body: Vec<u8>,
}

/// Whether the program's root is `http_server`.
pub fn is_server(program: &Path) -> bool {
    let Ok(source) = Source::read(program) else { return false };
    if source.is_hfir() {
        let read = howlframe_interchange::read(&source.bytes);
        return read.is_ok_and(|(_, root)| root == howlframe_interchange::Root::HttpServer);
    }
    let mut sources = SourceMap::default();
    let file = howlframe_syntax::decode("", &source.bytes, &mut sources).ok();
    let root = file.and_then(|file| howlframe_syntax::read(&sources, file, &mut Vec::new()));
    root.is_some_and(|root| root.form().is_some_and(|form| form.name == "http_server"))
}

/// Runs a server, puts the questions to it one after another once it listens, and stops it.
pub fn visit(
    command: &duct::Expression,
    questions: &[Question],
    limit: Duration,
    answers: &mut Vec<Answer>,
) -> Outcome<Captured> {
    let (deadline, mut ids) = (Instant::now() + limit, Vec::new());
    let time_left = || deadline.saturating_duration_since(Instant::now());
    let mut captured = process::attend(command, limit, |server, lines| {
        let mut lines = std::iter::from_fn(|| lines.recv_timeout(time_left()).ok());
        let Some(port) = lines.find_map(|line| announced_port(str::from_utf8(&line).ok()?)) else {
            return;
        };
        for (number, question) in (1..).zip(questions) {
            let response = question.put(port, time_left()).map_err(|error| error.to_string());
            ids.extend(response.iter().filter_map(Response::id));
            let title = format!("the answer to request {number} ({})", question.line());
            answers.push(Answer { title, response });
        }
        server.terminate();
    })?;
    let responses = answers.iter_mut().flat_map(|answer| &mut answer.response);
    let mut texts = vec![&mut captured.stdout, &mut captured.stderr];
    for Response { headers, body, .. } in responses {
        headers.values_mut().for_each(|value| *value = without_ids(value, &ids));
        texts.push(body);
    }
    texts.into_iter().for_each(|text| rewrite(text, |text| without_ids(text, &ids)));
    rewrite(&mut captured.stdout, without_port);
    Ok(captured)
}

fn announced_port(line: &str) -> Option<u16> {
    line.trim_end().strip_prefix(ANNOUNCEMENT)?.parse().ok()
}

/// Each host listens on a port of its own.
pub fn without_port(stdout: &str) -> String {
    let masked = |line: &str| match announced_port(line) {
        Some(_) => format!("{ANNOUNCEMENT}PORT\n"),
        None => line.to_owned(),
    };
    stdout.split_inclusive('\n').map(masked).collect()
}

fn without_ids(text: &str, ids: &[String]) -> String {
    ids.iter().fold(text.to_owned(), |text, id| text.replace(id, ID_MARK))
}

fn rewrite(bytes: &mut Vec<u8>, change: impl Fn(&str) -> String) {
    if let Ok(text) = str::from_utf8(bytes) {
        *bytes = change(text).into();
    }
}

/// Where the answers fall short of what the questions expect.
pub fn unmet(questions: &[Question], answers: &[Answer]) -> Vec<String> {
    if answers.len() < questions.len() {
        return vec!["the program did not listen, so no request was sent".to_owned()];
    }
    let unmet =
        questions.iter().zip(answers).flat_map(|(question, answer)| match &answer.response {
            Ok(response) => question.unmet(&answer.title, response),
            Err(reason) => vec![format!("{} did not come: {reason}", answer.title)],
        });
    unmet.collect()
}

impl Question {
    /// Every text in which the address of the case's `serve` may stand.
    pub fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        self.body.iter_mut().chain([&mut self.path]).chain(self.headers.values_mut())
    }

    fn line(&self) -> String {
        format!("{} {}", self.method.as_deref().unwrap_or("GET"), self.path)
    }

    fn put(&self, port: u16, patience: Duration) -> io::Result<Response> {
        let body = self.body.as_deref().unwrap_or_default();
        let mut headers = BTreeMap::from([("host".to_owned(), "localhost".to_owned())]);
        headers
            .extend(self.body.as_ref().map(|it| ("content-length".into(), it.len().to_string())));
        headers.extend(self.headers.iter().map(|(name, it)| (name.to_lowercase(), it.clone())));
        headers.insert("connection".to_owned(), "close".to_owned());
        let head: String = headers.iter().map(|(name, it)| format!("{name}: {it}\r\n")).collect();

        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
        let patience = Some(patience.max(Duration::from_millis(1)));
        stream.set_read_timeout(patience).and(stream.set_write_timeout(patience))?;
        stream.write_all(format!("{} HTTP/1.1\r\n{head}\r\n{body}", self.line()).as_bytes())?;
        let mut received = Vec::new();
        stream.take(MAX_CAPTURE_BYTES as u64).read_to_end(&mut received)?;
        Response::parse(&received).ok_or_else(|| io::Error::other("the connection was closed"))
    }

    fn unmet(&self, title: &str, response: &Response) -> Vec<String> {
        let status = self.expect_status.filter(|&status| status != response.status);
        let status = status.map(|it| format!("{title} has status {}, not {it}", response.status));
        let headers = self.expect_headers.iter().filter_map(|(name, wanted)| {
            let got = response.headers.get(&name.to_lowercase());
            let show = |value: Option<_>| value.map_or("none".to_owned(), |it| format!("{it:?}"));
            (got != wanted.as_ref()).then(|| {
                format!("{title} has {} for {name}, not {}", show(got), show(wanted.as_ref()))
            })
        });
        let json = serde_json::from_slice::<Value>(&response.body).ok();
        let body = self.expect_body.as_ref().and_then(|wanted| {
            let wanted = match wanted {
                Value::String(text) => text.clone(),
                value if json.as_ref() == Some(value) => return None,
                value => value.to_string(),
            };
            let [wanted, got] = [wanted.as_bytes(), &response.body].map(<[u8]>::trim_ascii_end);
            first_difference(&format!("the body of {title}"), ("expected", wanted), ("got", got))
        });
        status.into_iter().chain(headers).chain(body).collect()
    }
}

impl Response {
    /// Every host knows its body in advance, so it never sends chunks.
    fn parse(received: &[u8]) -> Option<Self> {
        let mut fields = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut parsed = httparse::Response::new(&mut fields);
        let httparse::Status::Complete(head_length) = parsed.parse(received).ok()? else {
            return None;
        };
        let mut headers = BTreeMap::<String, String>::new();
        for field in parsed.headers.iter() {
            let value = String::from_utf8_lossy(field.value);
            let entry = headers.entry(field.name.to_lowercase());
            entry.and_modify(|all| *all += &format!(", {value}")).or_insert(value.into_owned());
        }
        headers.retain(|name, _| !HOST_HEADERS.contains(&name.as_str()));
        Some(Self { status: parsed.code?, headers, body: received[head_length..].to_vec() })
    }

    /// A program may have put something else into the header.
    fn id(&self) -> Option<String> {
        let is_id = |id: &&String| id.len() == 32 && id.bytes().all(|it| it.is_ascii_hexdigit());
        self.headers.get("x-request-id").filter(is_id).cloned()
    }
}

impl Answer {
    /// All that hosts must agree on.
    pub fn transcript(&self) -> Vec<u8> {
        let Ok(Response { status, headers, body }) = &self.response else { return Vec::new() };
        let head: String = headers.iter().map(|(name, it)| format!("{name}: {it}\n")).collect();
        [format!("{status}\n{head}\n").as_bytes(), body].concat()
    }
}

//! The loopback server that gives a case's canned responses and notes what it is asked.

use serde::Deserialize;
use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

const MAX_REQUEST_BYTES: u64 = 64 << 20;
const MAX_HEADERS: usize = 256;
const PATIENCE: Duration = Duration::from_secs(10);

/// Held while a case has a port of its own choosing, which the next case may choose too.
static FIXED_PORT: Mutex<()> = Mutex::new(());

#[derive(Clone, Debug, Default)]
pub struct Site {
    /// 0 for any free port.
    pub port: u16,
    pub routes: Vec<Route>,
}

/// A response, and the requests that get it: any, where the method or the path is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a route: an object with `path` and `body`")]
pub struct Route {
    method: Option<String>,
    path: Option<String>,
    status: Status,
    headers: BTreeMap<String, String>,
    body: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
struct Status(u16);

impl Default for Status {
    fn default() -> Self {
        Self(200)
    }
}

/// A request that arrived, or the parts of one that a case expects. A connection that sent no
/// whole request has no parts.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a request: an object with `method` and `path`")]
pub struct Request {
    method: Option<String>,
    /// With its query.
    path: Option<String>,
    body: Option<String>,
    headers: BTreeMap<String, String>,
}

impl Request {
    pub fn fits(&self, expected: &Self) -> bool {
        let same =
            |seen: &Option<String>, wanted: &Option<String>| wanted.is_none() || seen == wanted;
        let has =
            |(name, value): (&String, _)| self.headers.get(&name.to_lowercase()) == Some(value);
        same(&self.method, &expected.method)
            && same(&self.path, &expected.path)
            && same(&self.body, &expected.body)
            && expected.headers.iter().all(has)
    }
}

/// Leaves out the headers, some of which each host's HTTP client adds for itself.
impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [method, path] = [&self.method, &self.path].map(|it| it.as_deref().unwrap_or("*"));
        write!(f, "{method} {path}")?;
        self.body.iter().filter(|it| !it.is_empty()).try_for_each(|body| write!(f, " {body:?}"))
    }
}

pub struct Server {
    address: SocketAddr,
    requests: mpsc::Receiver<Request>,
    stopping: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
    _fixed_port: Option<MutexGuard<'static, ()>>,
}

impl Server {
    pub fn start(mut site: Site) -> io::Result<Self> {
        let lock = || FIXED_PORT.lock().unwrap_or_else(PoisonError::into_inner);
        let _fixed_port = (site.port != 0).then(lock);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, site.port))?;
        let address = listener.local_addr()?;
        for route in &mut site.routes {
            let texts = route.headers.values_mut().chain([&mut route.body]);
            texts.for_each(|text| fill_in(text, address));
        }
        let (sender, requests) = mpsc::channel();
        let stopping = Arc::new(AtomicBool::new(false));
        let stop = Arc::clone(&stopping);
        let thread = thread::spawn(move || {
            for stream in listener.incoming().take_while(|_| !stop.load(Ordering::SeqCst)) {
                // A client that goes away is that client's failure, and the case will show it.
                let _ = stream.and_then(|stream| answer(&stream, &site.routes, &sender));
            }
        });
        Ok(Self { address, requests, stopping, thread: Some(thread), _fixed_port })
    }

    pub fn fill_in(&self, text: &mut String) {
        fill_in(text, self.address);
    }

    /// The requests since the last call.
    pub fn take_requests(&self) -> io::Result<Vec<Request>> {
        // Connections are served in turn, so when this one has been, so have all before it.
        let mut own = TcpStream::connect(self.address)?;
        own.shutdown(std::net::Shutdown::Write)?;
        own.read_to_end(&mut Vec::new())?;
        let mut requests: Vec<_> = self.requests.try_iter().collect();
        requests.pop();
        Ok(requests)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stopping.store(true, Ordering::SeqCst);
        if let (Ok(_wake_up), Some(thread)) = (TcpStream::connect(self.address), self.thread.take())
        {
            let _ = thread.join();
        }
    }
}

fn fill_in(text: &mut String, address: SocketAddr) {
    let address = address.to_string();
    *text = text.replace("{{server}}", &format!("http://{address}"));
    *text = text.replace("{{server_address}}", &address);
}

fn answer(mut stream: &TcpStream, routes: &[Route], log: &mpsc::Sender<Request>) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let request = read_request(stream);
    log.send(request.clone().unwrap_or_default()).map_err(io::Error::other)?;
    let Some(request) = request else { return Ok(()) };

    let not_found = Route { status: Status(404), ..Route::default() };
    let route = routes.iter().find(|route| route.serves(&request)).unwrap_or(&not_found);
    let mut response = format!("HTTP/1.1 {} Canned\r\n", route.status.0);
    for (name, value) in &route.headers {
        response += &format!("{name}: {value}\r\n");
    }
    response += &format!("Content-Length: {}\r\nConnection: close\r\n\r\n", route.body.len());
    if request.method.as_deref() != Some("HEAD") {
        response += &route.body;
    }
    stream.write_all(response.as_bytes())
}

impl Route {
    fn serves(&self, request: &Request) -> bool {
        let target = request.path.as_deref().unwrap_or_default();
        let is_target = |path| path == target || Some(path) == target.split('?').next();
        self.path.as_deref().is_none_or(is_target)
            && (self.method.is_none() || self.method == request.method)
    }
}

/// Every host knows its body in advance, so it sends a length and never chunks.
fn read_request(stream: &TcpStream) -> Option<Request> {
    let mut reader = BufReader::new(stream.take(MAX_REQUEST_BYTES));
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") && reader.read_until(b'\n', &mut head).ok()? > 0 {}
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let mut parsed = httparse::Request::new(&mut headers);
    parsed.parse(&head).ok().filter(httparse::Status::is_complete)?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let headers: BTreeMap<_, _> =
        parsed.headers.iter().map(|it| (it.name.to_lowercase(), text(it.value))).collect();
    let length = headers.get("content-length").map_or(Some(0), |length| length.parse().ok())?;
    let mut body = Vec::new();
    reader.take(length).read_to_end(&mut body).ok()?;
    Some(Request {
        method: parsed.method.map(str::to_owned),
        path: parsed.path.map(str::to_owned),
        body: Some(text(&body)),
        headers,
    })
}

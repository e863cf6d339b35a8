//! The tests' own HTTP and HTTPS servers, on loopback.

use rustix::net::{AddressFamily, SocketType};
use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddrV4, TcpListener};
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

pub struct Server {
    pub port: u16,
    connections: Arc<AtomicUsize>,
}

impl Server {
    pub fn plain() -> Self {
        Self::start(None)
    }

    /// A server for 127.0.0.1 alone, and its self-signed certificate in PEM.
    #[allow(deprecated, reason = "the one provider that is compiled in is the one meant")]
    pub fn secure() -> (Self, String) {
        let issued = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = PrivateKeyDer::Pkcs8(issued.signing_key.serialize_der().into());
        let config = ServerConfig::builder().with_no_client_auth();
        let config = config.with_single_cert(vec![issued.cert.der().clone()], key).unwrap();
        (Self::start(Some(Arc::new(config))), issued.cert.pem())
    }

    pub fn connections(&self) -> usize {
        self.connections.load(Ordering::SeqCst)
    }

    fn start(tls: Option<Arc<ServerConfig>>) -> Self {
        let listeners = listen();
        let port = listeners[0].local_addr().unwrap().port();
        let connections = Arc::new(AtomicUsize::new(0));
        for listener in listeners {
            let (connections, tls) = (Arc::clone(&connections), tls.clone());
            thread::spawn(move || {
                for stream in listener.incoming().flatten() {
                    connections.fetch_add(1, Ordering::SeqCst);
                    let session = tls.clone().map(|config| ServerConnection::new(config).unwrap());
                    thread::spawn(move || match session {
                        Some(session) => answer(StreamOwned::new(session, stream)),
                        None => answer(stream),
                    });
                }
            });
        }
        Self { port, connections }
    }
}

/// One port on every address that `localhost` may stand for.
fn listen() -> Vec<TcpListener> {
    loop {
        let first = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        match TcpListener::bind((Ipv6Addr::LOCALHOST, first.local_addr().unwrap().port())) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => {}
            second => return [first].into_iter().chain(second).collect(),
        }
    }
}

/// A port that refuses connections for as long as its socket is held.
pub fn closed_port() -> (u16, OwnedFd) {
    let socket = rustix::net::socket(AddressFamily::INET, SocketType::STREAM, None).unwrap();
    rustix::net::bind(&socket, &SocketAddrV4::new(Ipv4Addr::LOCALHOST, 0)).unwrap();
    let address = SocketAddrV4::try_from(rustix::net::getsockname(&socket).unwrap()).unwrap();
    (address.port(), socket)
}

/// The path picks the answer. Any other is answered with the request itself, on one line.
fn answer(stream: impl Read + Write) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    let (line, headers, body) = read_request(&mut reader)?;
    let stream = reader.get_mut();
    let target = line.split(' ').nth(1).unwrap_or_default();
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let mut reply = |status: &str, fields: &str, body: &str| {
        let length = body.len();
        let body = if line.starts_with("HEAD ") { "" } else { body };
        write!(stream, "HTTP/1.1 {status} X\r\n{fields}Content-Length: {length}\r\n\r\n{body}")
    };
    match path.split('/').skip(1).collect::<Vec<_>>()[..] {
        ["to", status] => reply(status, &format!("Location: {query}\r\n"), "moved"),
        ["status", status] => reply(status, "", "said"),
        ["hops", "0"] => reply("200", "", "arrived"),
        ["hops", left] => {
            reply("302", &format!("Location: {}\r\n", left.parse::<u8>().unwrap() - 1), "")
        }
        ["raw", name] => stream.write_all(raw(name)),
        ["endless"] => {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            io::copy(&mut io::repeat(b'x'), stream).map(drop)
        }
        ["silent"] => stream.read(&mut [0]).map(drop),
        ["stalled"] => {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\nsome")?;
            stream.read(&mut [0]).map(drop)
        }
        _ => reply("200", "", &format!("{line}|{}|{body}", headers.join("|"))),
    }?;
    stream.flush()
}

fn raw(name: &str) -> &'static [u8] {
    match name {
        "headers" => {
            b"HTTP/1.1 200 OK\r\nSet-Cookie: a=1\r\nX-Text:  caf\xC3\xA9 \xFF \r\nset-cookie: b=2\r\n\
              X-Empty:\r\nContent-Encoding: gzip\r\nConnection: close\r\n\
              Transfer-Encoding: chunked\r\n\r\n2\r\nas\r\n3\r\n is\r\n0\r\n\r\n"
        }
        "interim" => b"HTTP/1.1 103 Early Hints\r\nLink: x\r\n\r\nHTTP/1.1 204 No Content\r\n\r\n",
        "switch" => b"HTTP/1.1 101 Switching\r\nUpgrade: x\r\nConnection: upgrade\r\n\r\n",
        "unframed" => b"HTTP/1.0 200 OK\r\n\r\nto the end",
        "short" => b"HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\nhalf",
        "huge" => b"HTTP/1.1 200 OK\r\nContent-Length: 1000000000000\r\n\r\n",
        "nonsense" => b"nonsense\r\n\r\n",
        _ => b"",
    }
}

/// The request line without its version, the sorted headers with lower-case names, and the body.
fn read_request(reader: &mut impl BufRead) -> io::Result<(String, Vec<String>, String)> {
    let mut lines = reader.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let line = lines.next().unwrap_or_default().replace(" HTTP/1.1", "");
    let normalised = |header: String| {
        let (name, value) = header.split_once(':').unwrap();
        format!("{}={}", name.to_lowercase(), value.trim_start())
    };
    let mut headers: Vec<String> = lines.map(normalised).collect();
    headers.sort();
    let length = headers.iter().find_map(|header| header.strip_prefix("content-length="));
    let mut body = String::new();
    reader.take(length.map_or(0, |length| length.parse().unwrap())).read_to_string(&mut body)?;
    Ok((line, headers, body))
}

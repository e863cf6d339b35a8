//! A web server on loopback for one page.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

pub struct Site {
    pub url: String,
    paths: Arc<Mutex<Vec<String>>>,
}

impl Site {
    pub fn serve(page: String, script: String) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        let site = Self { url, paths: Arc::default() };
        let (paths, files) = (site.paths.clone(), Arc::new([page, script]));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (paths, files) = (paths.clone(), files.clone());
                thread::spawn(move || answer(&stream, &files, &paths));
            }
        });
        site
    }

    pub fn was_asked_for(&self, path: &str) -> bool {
        self.paths.lock().unwrap().iter().any(|asked| asked == path)
    }
}

/// A path that has no answer of its own gets the request back, and its `x-note` header.
fn answer(
    mut stream: &TcpStream,
    [page, script]: &[String; 2],
    paths: &Mutex<Vec<String>>,
) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let Some(request) = head.first().and_then(|line| line.strip_suffix(" HTTP/1.1")) else {
        return Ok(());
    };
    let header = |wanted: &str| {
        let mut fields = head.iter().filter_map(|line| line.split_once(": "));
        fields.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map_or("", |(_, value)| value)
    };
    let mut echo = format!("{request} ");
    reader.take(header("content-length").parse().unwrap_or(0)).read_to_string(&mut echo)?;
    let path = request.split_once(' ').map_or("", |(_, path)| path);
    paths.lock().unwrap().push(path.to_owned());
    let note = format!("X-Note: {}", header("x-note"));
    let (status, field, body) = match path {
        // No encoding is named, because a script must not depend on that of its page.
        "/" => (200, "Content-Type: text/html", &**page),
        "/app.js" => (200, "Content-Type: text/javascript", &**script),
        "/missing" => (404, &*note, "no such thing"),
        _ => match path.strip_prefix("/to") {
            Some(place) => (302, &*format!("Location: {place}"), ""),
            None => (200, &*note, echo.trim_end()),
        },
    };
    write!(stream, "HTTP/1.1 {status} X\r\n{field}\r\nConnection: close\r\n\r\n{body}")
}

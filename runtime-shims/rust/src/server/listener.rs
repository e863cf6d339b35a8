//! The thread that speaks HTTP. It reads whole requests, hands them over, and writes their responses,
//! so a slow client never holds the program's thread and a busy program never stalls a client's I/O.

use std::net::SocketAddr;
use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{OnceLock, mpsc};
use std::time::Duration;
use std::{io, thread};

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode, Version, header};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::{oneshot, watch};
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;

use super::response::{Draft, RequestId};

const MAX_HEAD_BYTES: usize = 64 << 10;
const MAX_BODY_BYTES: usize = 10 << 20;
/// For a request's head to arrive, on a new connection or an idle one.
const HEAD_TIME: Duration = Duration::from_secs(10);
/// For a body to arrive, a response to be taken, or the requests in flight at a signal to end.
const TRANSFER_TIME: Duration = Duration::from_secs(30);
/// For a client to stop sending. Closing on unread data would reset the connection, response and all.
const LINGER_TIME: Duration = Duration::from_secs(5);
/// After a failure to accept, as when no descriptor is left.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
/// The system lowers this to its own limit.
const BACKLOG: u32 = 65_535;

pub(crate) enum Event {
    /// All that have come since the last event, so that a busy server wakes the program seldom.
    Requests(Vec<Arrival>),
    /// A signal has come, and no request is in flight.
    Stopped,
}

pub(crate) struct Arrival {
    pub(super) request: Request<Bytes>,
    pub(super) id: RequestId,
    pub(super) reply: oneshot::Sender<Reply>,
}

pub(super) struct Reply {
    pub response: Response<Full<Bytes>>,
    /// Dropped when the connection has ended.
    pub witness: Option<mpsc::Sender<()>>,
}

/// Gives the port. From then on SIGINT and SIGTERM stop the server and not the process.
pub(super) fn listen(
    address: SocketAddr,
    deliver: impl Fn(Event) + Send + 'static,
) -> io::Result<u16> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (listener, signals) = runtime.block_on(async {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        let listener = socket.listen(BACKLOG)?;
        io::Result::Ok((
            listener,
            [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?],
        ))
    })?;
    let port = listener.local_addr()?.port();
    let serve = async move {
        let (arrivals, mut arrived) = unbounded_channel();
        let (mut accepting, mut batch) =
            (tokio::spawn(accept(listener, signals, arrivals)), Vec::new());
        loop {
            tokio::select! {
                1.. = arrived.recv_many(&mut batch, usize::MAX) => {
                    deliver(Event::Requests(std::mem::take(&mut batch)));
                }
                _ = &mut accepting => return deliver(Event::Stopped),
            }
        }
    };
    thread::Builder::new().spawn(move || runtime.block_on(serve))?;
    Ok(port)
}

async fn accept(
    listener: TcpListener,
    [mut interrupt, mut terminate]: [Signal; 2],
    arrivals: UnboundedSender<Arrival>,
) {
    // Each connection holds a receiver for as long as it may have a request in flight.
    let stop = watch::Sender::new(());
    loop {
        tokio::select! {
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) => {
                    tokio::spawn(converse(stream, stop.subscribe(), arrivals.clone()));
                }
                Err(_) => sleep(ACCEPT_PAUSE).await,
            },
            _ = interrupt.recv() => break,
            _ = terminate.recv() => break,
        }
    }
    drop(listener);
    stop.send_replace(());
    let _ = timeout(TRANSFER_TIME, stop.closed()).await;
}

/// Whatever goes wrong on a connection is the loss of its client alone, so no failure is passed on.
async fn converse(
    mut stream: TcpStream,
    mut stop: watch::Receiver<()>,
    arrivals: UnboundedSender<Arrival>,
) {
    let _ = stream.set_nodelay(true);
    let (witness, is_used) = (OnceLock::new(), AtomicBool::new(false));
    {
        let mut timed = TimeoutWriter::new(&mut stream);
        timed.set_timeout(Some(TRANSFER_TIME));
        let service = service_fn(|request| async {
            is_used.store(true, Ordering::Relaxed);
            let reply = answer(request, &arrivals).await?;
            reply.witness.map(|last| witness.set(last));
            Ok::<_, oneshot::error::RecvError>(reply.response)
        });
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEAD_TIME)
            .max_header_size(MAX_HEAD_BYTES)
            .half_close(true)
            .title_case_headers(true)
            .serve_connection(TokioIo::new(Box::pin(timed)), service);
        let mut connection = pin!(connection);
        tokio::select! {
            biased;
            _ = &mut connection => {}
            // A graceful shutdown would wait for the rest of a first request's head.
            _ = stop.changed() => if is_used.load(Ordering::Relaxed) {
                connection.as_mut().graceful_shutdown();
                let _ = connection.await;
            },
        }
    }
    drop((stop, witness));
    let _ = stream.shutdown().await;
    let _ = timeout(LINGER_TIME, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
}

/// Fails if the program has ended without a reply.
async fn answer(
    request: Request<Incoming>,
    arrivals: &UnboundedSender<Arrival>,
) -> Result<Reply, oneshot::error::RecvError> {
    let id = RequestId::random();
    match read_whole(request).await {
        Ok(request) => {
            let (reply, replied) = oneshot::channel();
            let _ = arrivals.send(Arrival { request, id, reply });
            replied.await
        }
        Err((status, reason)) => {
            let response = Draft::refusal(status, reason).finish(&id, true);
            Ok(Reply { response, witness: None })
        }
    }
}

async fn read_whole(
    request: Request<Incoming>,
) -> Result<Request<Bytes>, (StatusCode, &'static str)> {
    const MALFORMED: (StatusCode, &str) = (StatusCode::BAD_REQUEST, "malformed request");
    const TOO_LARGE: (StatusCode, &str) = (StatusCode::PAYLOAD_TOO_LARGE, "request body too large");
    let (head, body) = request.into_parts();
    // Node's parser refuses these before a program can see them, so every host does.
    let lacks_host = head.version == Version::HTTP_11 && !head.headers.contains_key(header::HOST);
    if lacks_host || head.uri.path_and_query().is_some_and(|target| !target.as_str().is_ascii()) {
        return Err(MALFORMED);
    } else if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(TOO_LARGE);
    } else if body.is_end_stream() {
        return Ok(Request::from_parts(head, Bytes::new()));
    }
    match timeout(TRANSFER_TIME, Limited::new(body, MAX_BODY_BYTES).collect()).await {
        Ok(Ok(body)) => Ok(Request::from_parts(head, body.to_bytes())),
        Ok(Err(error)) => Err(if error.is::<LengthLimitError>() { TOO_LARGE } else { MALFORMED }),
        Err(_) => Err((StatusCode::REQUEST_TIMEOUT, "request timed out")),
    }
}

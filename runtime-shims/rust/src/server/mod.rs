//! A server's life: it listens, runs a task for each request, and stops at a signal.

mod listener;
mod response;

use std::cell::{OnceCell, RefCell};
use std::net::SocketAddr;
use std::sync::mpsc;

use hyper::Request;
use hyper::body::Bytes;
use tokio::sync::oneshot;

use crate::host::{Task, system};
use crate::{Fault, Host, Value};
use listener::{Arrival, Event, Reply};
pub(crate) use response::Draft;
use response::RequestId;

/// What a host has of a server. It is empty in any other program.
#[derive(Default)]
pub(crate) struct Server {
    pub router: OnceCell<Value>,
    dispatch: Value,
    serialized: bool,
}

/// The payload of a request handle.
pub(crate) struct Served {
    pub request: Request<Bytes>,
    pub id: RequestId,
    /// A dict of strings.
    pub parameters: OnceCell<Value>,
    pub draft: RefCell<Draft>,
    /// `None` once the response has left.
    reply: RefCell<Option<oneshot::Sender<Reply>>>,
}

impl Host {
    pub(crate) fn serve(
        &mut self,
        port: u16,
        serialized: bool,
        dispatch: Value,
    ) -> Result<(), Fault> {
        let address =
            SocketAddr::new(self.settings.listen_host, self.settings.port.unwrap_or(port));
        let inbox = self.open_inbox();
        let deliver = move |event| {
            inbox.post(move |host: &mut Host| {
                host.take_event(event);
                Ok(())
            })
        };
        let port = listener::listen(address, deliver).map_err(|error| {
            system::failure(&format!("cannot listen on port {}", address.port()), &error)
        })?;
        (self.server.dispatch, self.server.serialized) = (dispatch, serialized);
        self.contain_errors();
        self.print(&[format!("Listening on {port}").into()])?;
        self.flush()
    }

    fn take_event(&mut self, event: Event) {
        let Event::Requests(arrivals) = event else { return self.end_in_turn() };
        for Arrival { request, id, reply } in arrivals {
            let (parameters, draft) = Default::default();
            let served = Served { request, id, parameters, draft, reply: Some(reply).into() };
            let request = Value::handle("request", served);
            let task = Task {
                local: request.clone(),
                keeps_turn: self.server.serialized,
                on_end: Some(Box::new(move |_, failed| send(&request, failed, None))),
                ..self.independent_task()
            };
            self.start_task(self.server.dispatch.clone(), task);
        }
    }
}

/// Sends the response of a handler that ends the program, if it has made one.
pub(crate) fn send_last_response(request: &Value) {
    if request.payload::<Served>().is_some_and(|served| served.draft.borrow().has_response()) {
        let (witness, sent) = mpsc::channel();
        send(request, false, Some(witness));
        // It fails when the witness has been dropped.
        let _ = sent.recv();
    }
}

fn send(request: &Value, failed: bool, witness: Option<mpsc::Sender<()>>) {
    let Some(served) = request.payload::<Served>() else { return };
    let Some(reply) = served.reply.take() else { return };
    let draft = Some(served.draft.take()).filter(|draft| draft.has_response() || !failed);
    let draft = draft.unwrap_or_else(|| Draft::failure(&served.id));
    // A client that has gone needs no response.
    let _ = reply.send(Reply { response: draft.finish(&served.id, witness.is_some()), witness });
}

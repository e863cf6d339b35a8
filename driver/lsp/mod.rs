//! `howlframe lsp`: the handshake, and the loop that hands each message to its feature.
//!
//! Nothing is cached: each answer comes from a fresh check of the buffers as they are.

mod analysis;
mod completion;
mod diagnostics;
mod formatting;
mod hover;
mod navigation;
mod rename;
mod text;
mod workspace;

use crate::console;
use crate::failure::{self, Failure, Outcome};
use diagnostics::Diagnostics;
use howlframe_operations::ErrorClass;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notified, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use serde_json::{Value, from_value, json};
use std::error::Error;
use text::Encoding;
use workspace::Workspace;

/// A result, or why there is none, in words for the user.
type Answer<T> = Result<T, String>;

pub fn serve() -> Outcome {
    let stopped = |cause: &dyn Error| {
        Failure::error(ErrorClass::IoError, format_args!("the language server stopped: {cause}"))
    };
    let (connection, threads) = Connection::stdio();
    let was_shut_down = converse(&connection).map_err(|cause| stopped(&*cause))?;
    drop(connection);
    threads.join().map_err(|cause| stopped(&cause))?;
    failure::exit(if was_shut_down { 0 } else { 1 })
}

/// Tells whether the editor asked for a shutdown before it left.
fn converse(connection: &Connection) -> Result<bool, Box<dyn Error>> {
    let (id, parameters) = connection.initialize_start()?;
    let mut workspace = Workspace::new(&parameters);
    connection.initialize_finish(id, introduction(workspace.encoding))?;
    let mut diagnostics = Diagnostics::default();
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => return Ok(true),
            Message::Request(request) => {
                connection.sender.send(answer(&workspace, request).into())?;
            }
            Message::Notification(notification) => {
                let method = notification.method.clone();
                if let Err(cause) = take_note(&mut workspace, &mut diagnostics, notification) {
                    console::write_error(format!("ignored a malformed {method}: {cause}\n"));
                }
            }
            Message::Response(_) => {}
        }
        // Of a burst of edits, only the last is worth checking.
        if connection.receiver.is_empty() {
            for published in diagnostics.refresh(&workspace) {
                let method = notified::PublishDiagnostics::METHOD.to_owned();
                connection.sender.send(Notification::new(method, published).into())?;
            }
        }
    }
    Ok(false)
}

fn introduction(encoding: Encoding) -> Value {
    json!({
        "serverInfo": { "name": "howlframe", "version": crate::cli::VERSION },
        "capabilities": {
            "positionEncoding": encoding.name(),
            "textDocumentSync": {
                "openClose": true,
                "change": lsp_types::TextDocumentSyncKind::FULL,
                "save": true,
            },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": { "prepareProvider": true },
            "completionProvider": { "triggerCharacters": ["(", ".", "/"] },
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
        },
    })
}

fn answer(workspace: &Workspace, request: Request) -> Response {
    macro_rules! route {
        ($($method:ident => $feature:path,)*) => {
            match request.method.as_str() {
                $(asked::$method::METHOD => reply::<asked::$method>(workspace, request, $feature),)*
                method => {
                    let message = format!("there is no method {method}");
                    Response::new_err(request.id, ErrorCode::MethodNotFound as i32, message)
                }
            }
        };
    }
    route! {
        HoverRequest => hover::hover,
        GotoDefinition => navigation::definition,
        References => navigation::references,
        DocumentSymbolRequest => navigation::symbols,
        PrepareRenameRequest => rename::prepare,
        Rename => rename::rename,
        Completion => completion::complete,
        Formatting => formatting::format,
    }
}

fn reply<Method: asked::Request>(
    workspace: &Workspace,
    Request { id, params, .. }: Request,
    feature: fn(&Workspace, Method::Params) -> Answer<Method::Result>,
) -> Response {
    match from_value(params).map(|parameters| feature(workspace, parameters)) {
        Ok(Ok(result)) => Response::new_ok(id, result),
        Ok(Err(reason)) => Response::new_err(id, ErrorCode::RequestFailed as i32, reason),
        Err(cause) => Response::new_err(id, ErrorCode::InvalidParams as i32, cause.to_string()),
    }
}

fn take_note(
    workspace: &mut Workspace,
    diagnostics: &mut Diagnostics,
    Notification { method, params }: Notification,
) -> serde_json::Result<()> {
    match method.as_str() {
        notified::DidOpenTextDocument::METHOD => {
            let opened = from_value::<lsp_types::DidOpenTextDocumentParams>(params)?.text_document;
            diagnostics.touch(workspace.open(opened.uri, opened.version, opened.text));
        }
        notified::DidChangeTextDocument::METHOD => {
            let mut changed: lsp_types::DidChangeTextDocumentParams = from_value(params)?;
            let document = changed.text_document;
            if let Some(change) = changed.content_changes.pop() {
                diagnostics.touch(workspace.open(document.uri, document.version, change.text));
            }
        }
        notified::DidCloseTextDocument::METHOD => {
            let closed: lsp_types::DidCloseTextDocumentParams = from_value(params)?;
            diagnostics.touch(workspace.close(&closed.text_document.uri));
        }
        notified::DidSaveTextDocument::METHOD | notified::DidChangeWatchedFiles::METHOD => {
            workspace.buffers.keys().for_each(|path| diagnostics.touch(path.clone()));
        }
        _ => {}
    }
    Ok(())
}

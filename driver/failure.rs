//! The ways in which a command fails, and their text and JSON forms.

use crate::cli::ErrorFormat;
use crate::console;
use howlframe_backend::Refusal;
use howlframe_hfir::Place;
use howlframe_operations::ErrorClass;
use serde::Serialize;
use std::fmt::{self, Display};
use std::io::{self, ErrorKind};

pub type Outcome<T = ()> = Result<T, Failure>;

/// The start of the lines of a trace that only the VM and the interpreter write.
pub const CALLED_FROM: &str = "  called from ";

#[derive(Debug)]
pub enum Failure {
    /// The command line asks for something that cannot be done.
    Usage(String),
    /// Errors that have not been shown yet.
    Errors(Vec<Report>),
    /// All has been said; only the exit code is left.
    Exit(u8),
}

impl Failure {
    /// An error that belongs to no place in a program.
    pub fn error(class: ErrorClass, message: impl Display) -> Self {
        Report::new(Phase::Compile, class, message.to_string(), &[]).into()
    }

    /// An `IO_ERROR` that reads "cannot `action`: why".
    pub fn io(action: impl Display, error: io::Error) -> Self {
        Self::error(ErrorClass::IoError, format_args!("cannot {action}: {}", reason(&error)))
    }

    /// Shows the failure, and gives the exit code that it calls for.
    pub fn report(self, format: ErrorFormat) -> u8 {
        match self {
            Self::Usage(message) => {
                console::write_error(format!("error: {message}\n"));
                2
            }
            Self::Errors(reports) => {
                reports.iter().for_each(|report| report.show(format));
                1
            }
            Self::Exit(code) => code,
        }
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Usage(message) => f.write_str(message),
            Self::Errors(reports) => reports.iter().try_for_each(|it| f.write_str(&it.text)),
            Self::Exit(code) => write!(f, "stopped with exit code {code}"),
        }
    }
}

impl From<Refusal> for Failure {
    fn from(Refusal { class, message, place }: Refusal) -> Self {
        Report::new(Phase::Compile, class, message, place.as_slice()).into()
    }
}

impl From<Report> for Failure {
    fn from(report: Report) -> Self {
        Self::Errors(vec![report])
    }
}

/// Success for the exit code 0.
pub fn exit(code: u8) -> Outcome {
    if code == 0 { Ok(()) } else { Err(Failure::Exit(code)) }
}

/// Why an operation on a file failed, without the system's error number.
pub fn reason(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "no such file".to_owned(),
        ErrorKind::IsADirectory => "it is a folder".to_owned(),
        _ => error.to_string().split(" (os error").next().unwrap_or_default().to_owned(),
    }
}

/// When an error was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Compile,
    Runtime,
}

/// One error or warning. Its fields are those of the JSON form, in order.
#[derive(Debug, Serialize)]
pub struct Report {
    pub phase: Phase,
    /// The class of an error, or the rule of a warning.
    pub code: &'static str,
    pub message: String,
    /// Empty, with 0 for the line and the column, if it has no place.
    pub file: String,
    pub line: u32,
    pub column: u32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub warning: bool,
    /// All of it as a person reads it, with the source line and a hint where there are any.
    #[serde(skip)]
    pub text: String,
    /// The same for a terminal, if stderr is one that wants colour.
    #[serde(skip)]
    pub(crate) coloured: Option<String>,
}

impl Report {
    /// An error at the first place of `trace`, called from the others.
    pub(crate) fn new(phase: Phase, class: ErrorClass, message: String, trace: &[Place]) -> Self {
        let mut text = format!("error[{class}]: {message}\n");
        for (depth, Place { file, line, column }) in trace.iter().enumerate() {
            let lead = if depth == 0 { "  at " } else { CALLED_FROM };
            text += &format!("{lead}{file}:{line}:{column}\n");
        }
        let (file, line, column) =
            trace.first().map(|at| (at.file.to_string(), at.line, at.column)).unwrap_or_default();
        let (code, warning, coloured) = (class.name(), false, None);
        Self { phase, code, message, file, line, column, warning, text, coloured }
    }

    pub(crate) fn show(&self, format: ErrorFormat) {
        match format {
            ErrorFormat::Text => console::write_error(self.coloured.as_ref().unwrap_or(&self.text)),
            ErrorFormat::Json => {
                let object = serde_json::to_string(self).expect("a report is plain data");
                console::write_error(object + "\n");
            }
        }
    }
}

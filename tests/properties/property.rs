//! Builds a case from a program and its samples, and runs it through `howlframe parity`.

use std::fmt::Display;
use std::fs;
use std::path::Path;

use fastrand::Rng;
use tempfile::TempDir;

/// The same sequence on every run.
pub fn random() -> Rng {
    Rng::with_seed(0x484F_574C)
}

/// A string as `encode_json` writes it.
pub fn quoted(text: &str) -> String {
    let escape =
        |text: String, code: char| text.replace(code, &format!("\\u{:04x}", u32::from(code)));
    "<>&\u{2028}\u{2029}".chars().fold(serde_json::Value::from(text).to_string(), escape)
}

/// A program that handles one line of input at a time. Inputs come through stdin, so that the
/// runtimes compute each answer and the compiler cannot.
pub struct Property {
    source: String,
    folder: TempDir,
}

impl Property {
    /// `body` runs for each sample, with its input in `line`. If it raises an error, the class is
    /// printed, and the message goes to stderr, on which the hosts must agree too.
    pub fn new(body: &str) -> Self {
        let source = format!(
            r#"(cli_app
  (defun handle (line) {body})
  (for line (stdin_lines)
    (try_let (done (handle line))
      (catch e (print (list_get (str_split e ":") 0)) (stderr (str e "\n"))))))
"#
        );
        Self { source, folder: TempDir::new().unwrap() }
    }

    /// Adds a line of input and the line that the program must print for it.
    pub fn sample(&mut self, input: impl Display, expected: impl Display) {
        self.source += &format!(";! stdin: {input}\n;> {expected}\n");
    }

    /// Lets the program read the files of a folder, and gives that folder.
    pub fn share_folder(&mut self) -> &Path {
        self.source += &format!(";! allow: filesystem:read={}\n", self.folder.path().display());
        self.folder.path()
    }

    pub fn check(self) {
        let case = self.folder.path().join("property.howl");
        fs::write(&case, &self.source).unwrap();
        let parity = duct::cmd!(env!("CARGO_BIN_EXE_howlframe"), "parity", "--require-all", &case);
        let run = parity.stderr_to_stdout().stdout_capture().unchecked().run().unwrap();
        let report = String::from_utf8_lossy(&run.stdout);
        assert!(run.status.success(), "{report}\nthe case is kept in {:?}", self.folder.keep());
    }
}

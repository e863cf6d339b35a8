//! Runs the table in `vectors.txt` on every host. All its calls make one program, so Go builds once.

use crate::servers::{Server, closed_port};
use crate::support::{HOWLFRAME, Project, TARGETS, finish};
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};

const VECTORS: &str = include_str!("vectors.txt");

/// `fill` turns the table's names into this run's values, and `unfill` turns them back.
const PRELUDE: &str = r#"
  (defun names () (map_list pair (list_slice (cli_args) 1) (str_split pair "=")))
  (defun fill (text) (reduce so_far text name (names) (str_replace so_far (get name 0) (get name 1))))
  (defun unfill (text) (reduce so_far text name (names) (str_replace so_far (get name 1) (get name 0))))
  (defun well_formed (start endings)
    (filter ending endings (try_let (answer (granted (+ start ending))) (catch error false) true)))
  (defun show (attempt)
    (let (text (try_let (value (attempt)) (catch error error) (to_string (nz value "done")))))
    (print (unfill (str_replace (str_trim text) "\n" " "))))
"#;

struct Group {
    grants: &'static str,
    /// Each call, with what it gives.
    calls: Vec<(&'static str, String)>,
}

fn groups() -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for line in VECTORS.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(grants) = line.strip_prefix("allow:") {
            groups.push(Group { grants, calls: Vec::new() });
            continue;
        }
        let (call, result) = line.split_once(" =>").unwrap();
        let result = result.trim().replace("denied ", "CAPABILITY_DENIED: capability denied: ");
        groups.last_mut().unwrap().calls.push((call, result));
    }
    groups
}

fn program(groups: &[Group]) -> String {
    let mut source = format!("(cli_app{PRELUDE}");
    for (index, group) in groups.iter().enumerate() {
        source += &format!("  (when (= (cli_args 0) \"{index}\")\n");
        source
            .extend(group.calls.iter().map(|(call, _)| format!("    (show (lambda () {call}))\n")));
        source += "  )\n";
    }
    source + ")\n"
}

/// The folder that each group starts in.
fn lay_out(program: &str, certificate: &str) -> Project {
    let project = Project::with(&[
        ("vectors.howl", program),
        ("trusted.pem", certificate),
        ("box/a.txt", "inside"),
        ("box/sub/b.txt", "below"),
        ("boxer/c.txt", "look-alike"),
        ("odd, 100%/d.txt", "odd"),
        ("secret/key.txt", "secret"),
        ("secret/deep/note.txt", "secret"),
        ("bin/plain", "echo from a shell\n"),
    ]);
    project.write_script("bin/say", r#"printf '<%s>' "$@""#);
    project.write_script("bin/other", "echo ran > secret/ran.txt");
    fs::set_permissions(project.path("bin/plain"), fs::Permissions::from_mode(0o755)).unwrap();
    for (link, target) in [
        ("box/to_key", "../secret/key.txt".into()),
        ("box/to_secret", project.path("secret")),
        ("box/to_deep", "../secret/deep".into()),
        ("box/to_a", "a.txt".into()),
        ("box/dangling_out", "../secret/new.txt".into()),
        ("box/dangling_in", "sub/new.txt".into()),
        ("box/round", "round".into()),
        ("to_box", "box".into()),
        ("to_sub", "box/sub".into()),
        ("to_bin", "bin".into()),
        ("bin/alias", "say".into()),
    ] {
        symlink::<std::path::PathBuf, _>(target, project.path(link)).unwrap();
    }
    let raw = project.path("box/sub").join(OsStr::from_bytes(b"\xFF"));
    fs::create_dir(&raw).unwrap();
    fs::write(raw.join("e.txt"), "raw").unwrap();
    symlink(raw, project.path("box/to_raw")).unwrap();
    project
}

fn check_vectors(target: &str) {
    let groups = groups();
    let program = program(&groups);
    let (first, second, forbidden) = (Server::plain(), Server::plain(), Server::plain());
    let ((trusted, certificate), (untrusted, _)) = (Server::secure(), Server::secure());
    let (closed, _socket) = closed_port();
    let mut wrong = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        let project = lay_out(&program, &certificate);
        let root = project.path("").canonicalize().unwrap().display().to_string();
        let ports = [
            ("FIRST", first.port),
            ("SECOND", second.port),
            ("FORBIDDEN", forbidden.port),
            ("TLS", trusted.port),
            ("UNTRUSTED", untrusted.port),
            ("CLOSED", closed),
        ];
        let mut names = vec![("ROOT", root.clone())];
        names.extend(ports.map(|(name, port)| (name, port.to_string())));
        let grants = names
            .iter()
            .fold(group.grants.to_owned(), |text, (name, value)| text.replace(name, value));

        let line = ["run", "--target", target, "--allow-caps", &grants, "vectors.howl"];
        let mut line = line.map(str::to_owned).to_vec();
        line.push(index.to_string());
        line.extend(names.iter().map(|(name, value)| format!("{name}={value}")));
        let proxy = format!("http://127.0.0.1:{}", forbidden.port);
        let mut command = project
            .command(HOWLFRAME, line)
            .env("PATH", format!("bin:{}:{root}/to_bin", std::env::var("PATH").unwrap()))
            .env("SSL_CERT_FILE", project.path("trusted.pem"))
            .env("WORD", "word")
            .env("WORDY", "a=b")
            .env("RAW", OsStr::from_bytes(b"a\xFFb"));
        for name in ["http_proxy", "https_proxy", "ALL_PROXY"] {
            command = command.env(name, &proxy);
        }
        let finished = finish(command);

        finished.exits(0);
        assert_eq!(finished.stdout.lines().count(), group.calls.len(), "{}", finished.stdout);
        for ((call, expected), given) in group.calls.iter().zip(finished.stdout.lines()) {
            if given != expected {
                wrong.push(format!(
                    "under{}\n  {call}\n  gave {given}\n  not  {expected}",
                    group.grants
                ));
            }
        }
        assert_eq!(project.list("secret"), ["deep", "key.txt"], "under{}", group.grants);
        assert_eq!(project.read("secret/key.txt"), b"secret", "under{}", group.grants);
        assert_eq!(forbidden.connections(), 0, "under{}", group.grants);
    }
    assert!(wrong.is_empty(), "on {target}:\n{}", wrong.join("\n"));
}

#[test]
fn every_vector_holds_on_every_host() {
    std::thread::scope(|scope| {
        for target in TARGETS {
            scope.spawn(move || check_vectors(target));
        }
    });
}

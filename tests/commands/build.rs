//! `howlframe build`, and what it makes.

use crate::support::{Project, finish};
use crate::{BROKEN, HELLO, PAGE, SECRET, SPIN};
use std::fs;

const PRODUCTS: [&str; 4] = ["bytecode", "go", "native", "js"];

#[test]
fn each_product_has_its_own_default_name() {
    let project = Project::with(&[("src/hello.howl", HELLO.1), PAGE]);
    for target in PRODUCTS.iter().chain(&PRODUCTS) {
        project.run(&format!("build src/hello.howl --target {target}")).prints("");
    }
    project.run("build page.howl").prints("");
    let names = ["hello", "hello-go", "hello-js", "hello.hfbc", "page-js", "page.howl", "src"];
    assert_eq!(project.list("."), names);
    assert_eq!(project.list("hello-go"), ["go.mod", "main.go"]);
    assert_eq!(project.list("hello-js"), ["app.js", "app.js.map"]);
}

#[test]
fn the_same_source_gives_the_same_bytes_from_any_folder() {
    let project = Project::with(&[HELLO, ("far/away/hello.howl", HELLO.1)]);
    for (target, file) in [("bytecode", "hello.hfbc"), ("go", "main.go"), ("js", "app.js")] {
        project.run(&format!("build hello.howl --target {target} -o one/")).prints("");
        project.run(&format!("build far/away/hello.howl --target {target} -o two/")).prints("");
        assert_eq!(project.read(&format!("one/{file}")), project.read(&format!("two/{file}")));
    }
}

#[test]
fn a_native_executable_runs_alone_and_is_denied_without_its_grant() {
    let (project, elsewhere) = (Project::with(&[SECRET]), Project::with(&[]));
    project.run("build secret.howl --target native -o tool").prints("");
    fs::rename(project.path("tool"), elsewhere.path("tool")).unwrap();
    drop(project);
    let tool = elsewhere.command(elsewhere.path("tool"), [""; 0]);
    finish(tool.full_env([("SECRET", "s3")])).exits(1).complains("error[CAPABILITY_DENIED]");
    finish(tool.full_env([("SECRET", "s3"), ("HOWLFRAME_ALLOW_CAPS", "environment")]))
        .prints("s3\n");
}

#[test]
fn a_script_runs_in_either_kind_of_package() {
    let project = Project::with(&[HELLO]);
    project.run("build hello.howl --target javascript -o out").prints("");
    for kind in ["commonjs", "module"] {
        project.write("package.json", format!(r#"{{"type": "{kind}"}}"#));
        finish(project.command("node", ["out/app.js", "a"])).prints("hello [a]\n");
    }
}

#[test]
fn a_step_limit_is_compiled_into_generated_code_only() {
    let project = Project::with(&[SPIN]);
    project.run("build spin.howl --target js --max-instructions 9 -o out").prints("");
    finish(project.command("node", ["out/app.js"])).exits(1).complains("LIMIT_EXCEEDED");
    project.run("build spin.howl --max-instructions 9").exits(2).complains("`run`");
}

#[test]
fn nothing_is_written_on_an_error() {
    let project = Project::with(&[BROKEN, ("old", "kept")]);
    for target in PRODUCTS {
        for output in ["", "-o new/deep", "-o old"] {
            project.run(&format!("build broken.howl --target {target} {output}")).exits(1);
        }
    }
    assert_eq!(project.list("."), ["broken.howl", "old"]);
    assert_eq!(project.read("old"), b"kept");
}

#[test]
fn no_source_and_no_file_of_the_users_is_replaced() {
    let files = [
        ("main", r#"(cli_app (use "lib" as lib))"#),
        ("lib", "(module)"),
        HELLO,
        ("hello", "a script"),
        ("service/go.mod", "module mine"),
        ("site/app.js", "mine()"),
    ];
    let project = Project::with(&files);
    std::os::unix::fs::symlink("main", project.path("link")).unwrap();
    for line in [
        "main -o ./main",
        "main -o link",
        "main -o lib",
        "main -o hello.howl",
        "hello.howl --target native",
        "hello.howl --target go -o service",
        "hello.howl --target js -o site",
        "hello.howl --target js -o hello",
    ] {
        project.run(&format!("build {line}")).exits(1).complains("error[IO_ERROR]: cannot write");
    }
    files.iter().for_each(|(name, text)| assert_eq!(project.read(name), text.as_bytes()));
    assert_eq!(project.list("service"), ["go.mod"]);
}

#[test]
fn a_folder_keeps_its_other_files_and_a_pipe_is_written_to() {
    let project = Project::with(&[HELLO, ("site/index.html", "")]);
    project.run("build hello.howl --target js -o site").prints("");
    assert_eq!(project.list("site"), ["app.js", "app.js.map", "index.html"]);
    project.run("build hello.howl -o /dev/stdout").exits(0).says("HFBC");
}

#[test]
fn generated_go_is_formatted_and_passes_vet() {
    // One module, so that each tool runs once.
    let project = Project::with(&[("go.mod", "module cases\n\ngo 1.21\n")]);
    for topic in ["core", "effects", "language", "library", "optimiser", "text", "values"] {
        let folder = format!("{}/tests/cases/{topic}", env!("CARGO_MANIFEST_DIR"));
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        for source in paths.filter(|path| path.extension().is_some_and(|it| it == "howl")) {
            let name = format!("{topic}/{}", source.file_stem().unwrap().display());
            project.run(&format!("build {source:?} --target go -o {name}")).prints("");
            fs::remove_file(project.path(&name).join("go.mod")).unwrap();
        }
    }
    finish(project.command("gofmt", ["-d", "."])).prints("");
    finish(project.command("go", ["vet", "./..."])).prints("");
}

//! What the commands make of a page where there is no browser.

use crate::support::Project;

const FORMS: (&str, &str) = (
    "forms.howl",
    "(web_app\n  (print 1)\n  (defun unused (p) (set_text p 1))\n  (dom_query \"p\"))",
);

#[test]
fn only_the_js_target_has_the_page_forms() {
    let project = Project::with(&[FORMS]);
    project.run("check forms.howl --target js").prints("OK: forms.howl\n");
    for target in ["bytecode", "interpreter", "go", "wasm"] {
        let run = project.run(&format!("check forms.howl --target {target}"));
        for (form, place) in [("set_text", "forms.howl:3:21"), ("dom_query", "forms.howl:4:3")] {
            let refusal = format!(
                "[HFIR_TARGET_INFEASIBLE]: only the js target can run the page form `{form}`"
            );
            run.exits(1).complains(&refusal).complains(place);
        }
    }
    assert_eq!(project.run("run forms.howl").exits(1).stdout, "");
    project.run("build forms.howl --target go").exits(1);
    assert_eq!(project.list("."), ["forms.howl"]);
}

#[test]
fn node_says_that_it_has_no_page() {
    let run = Project::with(&[FORMS]).run("run --target js forms.howl");
    run.exits(1).says("1\n").complains("error[IO_ERROR]: dom_query needs a page");
    run.complains("forms.howl:4:3");
}

#[test]
fn only_a_web_app_exports_a_global_and_only_a_function() {
    let project = Project::with(&[
        ("tool.howl", r#"(cli_app (defun f () 1) (export "g" f))"#),
        ("number.howl", r#"(web_app (export "g" 1))"#),
    ]);
    project.run("check tool.howl").exits(1).complains("only a `web_app` can export a global");
    project.run("check number.howl").exits(1).complains("export expected function, got int");
}

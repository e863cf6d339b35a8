//! Where a server's forms may stand, and what a route may say.

use crate::support::{Files, Outcome, file, rejects};

fn server(forms: &str) -> Outcome {
    file(&format!("(http_server 80 (defun h (req) req) {forms})"))
}

#[test]
fn a_route_is_a_method_and_a_path() {
    for text in ["", "notes", "get /a", "/a?b", "/a%20b", "/a{b}", "/{}", "/{a}/{a}", "GET"] {
        server(&format!("(route \"{text}\" h)")).assert_error("PARSE_ERROR", "malformed route");
    }
    server("(route \"/a b\" h) (route \"M-SEARCH *\" h) (route \"/{a}/{b}/\" h)").program();
}

#[test]
fn two_routes_cannot_take_the_same_requests() {
    server("(route \"GET /{a}\" h) (route \"GET /{b}\" h)").assert_error("NAME_ERROR", "same");
    server("(route \"GET /{a}\" h) (route \"PUT /{a}\" h) (route \"/{a}\" h)").program();
    let module = Files(&[("m.howl", "(module (route \"*\" (lambda (req) 1)))")]);
    let root = b"(http_server 80 (use \"m.howl\" as m) (route \"*\" (lambda (req) 2)))";
    Outcome::of("main.howl", root, &module).assert_error("NAME_ERROR", "same");
}

#[test]
fn a_handler_is_a_function_of_the_request() {
    server("(route \"/\" (lambda () 1))").assert_error("ARITY_ERROR", "takes 1 parameter");
    server("(route \"/\" 5)").assert_error("TYPE_ERROR", "route expected function");
    server("(middleware h (route \"/\" h))").assert_error("PARSE_ERROR", "malformed `middleware`");
    server("(req_id 5)").assert_error("TYPE_ERROR", "req_id expected request, got int");
}

#[test]
fn the_root_starts_with_a_port() {
    file("(http_server)").assert_error("PARSE_ERROR", "malformed `http_server`");
    file("(http_server (route \"/\" h))").assert_error("PARSE_ERROR", "malformed `http_server`");
    file("(http_server \"80\")").assert_error("TYPE_ERROR", "http_server expected int");
}

#[test]
fn each_form_has_its_place() {
    for forms in [
        "(for x (list 1) (route \"/\" h))",
        "(defun f () (route \"/\" h))",
        "(route \"/\" (lambda (req) (next)))",
        "(route \"/\" (lambda (req) (serialize_requests)))",
    ] {
        server(forms).assert_error("PARSE_ERROR", "cannot stand here");
    }
    server("(grants) (grants)").assert_error("PARSE_ERROR", "one `grants` form");
    rejects(
        "PARSE_ERROR",
        &[("(route \"/\" 1)", "`route`"), ("(http_server 80)", "`http_server`")],
    );
}

#[test]
fn the_routes_of_a_module_are_checked_without_a_server() {
    file("(module (route \"/\" (lambda (req) nope)))").assert_error("UNDEFINED_VARIABLE", "nope");
}

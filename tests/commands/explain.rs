//! `howlframe explain` and `howlframe completions`.

use crate::support::{Project, finish};

#[test]
fn a_name_may_be_written_as_a_message_or_a_program_has_it() {
    let project = Project::with(&[]);
    for (name, title) in [
        ("type_error", "TYPE_ERROR (error class)"),
        ("error[IO_ERROR]:", "IO_ERROR (error class)"),
        ("[core/array/oob_get]", "core/array/oob_get (error tag)"),
        ("'(unless'", "when, unless (form)"),
        ("-", "-, * (form)"),
        (".push", ".push (method)"),
    ] {
        project.run(&format!("explain {name}")).exits(0).says(title).says("Example:");
    }
}

#[test]
fn a_function_tells_the_grant_that_it_needs() {
    Project::with(&[]).run("explain read_json").exits(0).says("Needs: the filesystem grant");
}

#[test]
fn an_unknown_name_gets_the_nearest_ones() {
    let project = Project::with(&[]);
    project.run("explain pirnt").exits(2).complains("did you mean `print`");
    project.run("explain split").exits(2).complains("`str_split`, `regex_split`");
    project.run("explain zzzzzz").exits(2).complains("lists every name");
    project.run("explain").exits(0).says("try_let").says("LIMIT_EXCEEDED");
}

#[test]
fn bash_completes_commands_and_options() {
    let project = Project::with(&[]);
    project.write("script", &project.run("completions bash").exits(0).stdout);
    let complete = "source ./script; COMP_WORDS=(howlframe fmt --ch); COMP_CWORD=2
                    _howlframe howlframe --ch fmt; echo \"${COMPREPLY[@]}\"";
    finish(project.command("bash", ["-c", complete])).prints("--check\n");
}

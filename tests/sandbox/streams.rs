//! The standard streams, the arguments and the exit code.

use crate::agreed;
use crate::support::{Finished, HOWLFRAME, Project, finish};

const PROGRAM: &str = r#"(cli_app
  (defun echo (lines) (for line (stdin_lines) (append lines line)) (print (encode_json lines)))
  (match (cli_args 0)
    ("lines" (echo (list)))
    ("sizes" (print (map_list line (stdin_lines) (str_len line))))
    ("mixed" (print (encode_json (list (read_line) (read_stdin) (read_stdin) (read_line)))))
    ("arguments" (print (encode_json (cli_args))))
    ("order" (print 1) (stderr "2\n") (print 3) (exec "/bin/sh" "-c" "echo 4 >> log") (print 5) (raise 6))
    ("whole" (let (cycle (array)) (.push cycle cycle) (try_let (r (print "half" cycle)) (catch e (print e)))))
    ("ask" (print "name?") (print "hello" (read_line)))
    ("many" (for n (range 200000) (print "line" n)))
    ("raise" (raise "\"\\\x01\b\v\x7f<é\u2028\n"))
    ("exit" (print "kept") (try_let (r (exit (to_int (cli_args 1)))) (catch e (print e))))))"#;

/// What every host gives for a shell script in which `howl` runs the program.
fn script(text: &str) -> Finished {
    let project = Project::with(&[("streams.howl", PROGRAM)]);
    agreed(|target| {
        let run =
            format!("\"$0\" run --target {target} --allow-caps process $OPTIONS streams.howl");
        let script = format!("howl() {{ {run} \"$@\"; }}; {text}");
        finish(project.command("/bin/sh", ["-c", &script, HOWLFRAME]))
    })
}

#[test]
fn stdin_drops_one_byte_order_mark_and_each_line_end() {
    script(r"printf '\357\273\277a\r\n\n\357\273\277b\rc\377\r\r\nlast\r' | howl lines")
        .prints("[\"a\",\"\",\"\u{FEFF}b\\rc\u{FFFD}\\r\",\"last\\r\"]\n");
    script(r"printf '\357\273\277' | howl lines").prints("[]\n");
    script(r"printf 'a\nb\r\n\303' | howl mixed").prints("[\"a\",\"b\\r\\n\u{FFFD}\",\"\",\"\"]\n");
    script("howl lines < .").exits(1).complains("error[IO_ERROR]: cannot read stdin: is a folder");
}

#[test]
fn a_line_may_span_reads_that_split_its_characters() {
    script(r"{ printf x; yes é | head -n 100000 | tr -d '\n'; printf '\r\nab'; } > in; howl sizes < in")
        .prints("[100001 2]\n");
}

#[test]
fn arguments_are_text_whatever_their_bytes() {
    script(r#"howl arguments "$(printf 'a\377\360\237b')" '' --eval 😀"#)
        .prints("[\"arguments\",\"a\u{FFFD}\u{FFFD}b\",\"\",\"--eval\",\"😀\"]\n");
}

#[test]
fn stdout_is_flushed_before_stderr_a_child_and_a_read() {
    script(": > log; howl order >> log 2>&1; head -n 6 log")
        .prints("1\n2\n3\n4\n5\nerror[RUNTIME_ERROR]: 6\n");
    script(
        "mkfifo answer; exec 3<> answer; rm answer; \
         howl ask <&3 | { read -r question; echo \"$question\" >&3; cat; }",
    )
    .prints("hello name?\n");
}

#[test]
fn a_line_is_printed_whole_or_not_at_all() {
    script("howl whole").prints("VALUE_ERROR: value is nested more than 1000 deep\n");
}

#[test]
fn a_slow_reader_loses_nothing_and_a_closed_or_full_stdout_ends_the_program() {
    script("howl many | { sleep 0.2; tail -n 1; }").prints("line 199999\n");
    script("exec 3>&1; { howl many; echo $? >&3; } | head -n 1 > first").prints("141\n");
    script("howl many > /dev/full").exits(1).complains("error[IO_ERROR]: cannot write to stdout");
}

#[test]
fn exit_keeps_the_output_and_the_low_byte() {
    script("for code in 259 -1 9223372036854775807; do howl exit $code; echo $?; done")
        .prints("kept\n3\nkept\n255\nkept\n255\n");
}

#[test]
fn an_error_in_json_is_escaped_alike() {
    script("OPTIONS=--error-format=json; howl raise")
        .exits(1)
        .complains("\"message\":\"\\\"\\\\\\u0001\\b\\u000b\x7f<é\u{2028}\\n\",\"file\"");
}

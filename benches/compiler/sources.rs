//! Generated Howl programs.
//!
//! The large ones start from the number of their arguments, so that none of their work can be done
//! at compile time, and print a value that depends on every line.

const MODULUS: usize = 1_000_003;
const FUNCTIONS_PER_GROUP: usize = 33;

/// A function takes five lines and its call one; the group's own head and end take two.
const LINES_PER_GROUP: usize = 6 * FUNCTIONS_PER_GROUP + 2;

pub struct Program {
    pub source: String,
    /// What it prints when it is given no arguments.
    pub output: String,
}

/// About `lines` lines of five-line functions, called in groups.
pub fn small_functions(lines: usize) -> Program {
    let (mut declarations, mut root, mut value) = (String::new(), String::new(), 0);
    for group in 0..lines / LINES_PER_GROUP {
        let mut calls = String::new();
        for index in group * FUNCTIONS_PER_GROUP..(group + 1) * FUNCTIONS_PER_GROUP {
            let factor = 2 + index % 97;
            declarations += &format!(
                "  (defun step_{index} (value)
    (let (scaled (+ (* value {factor}) {index})))
    (if (= (% scaled 3) 0)
      (% (// scaled 3) {MODULUS})
      (% (+ scaled (str_len (str value))) {MODULUS})))\n"
            );
            calls += &format!("    (set value (step_{index} value))\n");
            let scaled = value * factor + index;
            value = if scaled % 3 == 0 { scaled / 3 } else { scaled + value.to_string().len() };
            value %= MODULUS;
        }
        declarations += &format!("  (defun group_{group} (value)\n{calls}    value)\n");
        root += &format!("  (set value (group_{group} value))\n");
    }
    program(&declarations, &root, value)
}

/// One function of about `lines` lines, with ever more variables, branches and loops.
pub fn long_function(lines: usize) -> Program {
    let (mut body, mut value) = (String::new(), 0);
    for index in 0..lines / 5 {
        let factor = 2 + index % 97;
        body += &format!(
            "    (let (scaled_{index} (% (+ (* value {factor}) {index}) {MODULUS})))
    (when (< value scaled_{index})
      (set value (- scaled_{index} value)))
    (for turn (range (% scaled_{index} 4))
      (set value (+ value turn)))\n"
        );
        let scaled = (value * factor + index) % MODULUS;
        if value < scaled {
            value = scaled - value;
        }
        value += (0..scaled % 4).sum::<usize>();
    }
    program(
        &format!("  (defun long (value)\n{body}    value)\n"),
        "  (set value (long value))\n",
        value,
    )
}

fn program(declarations: &str, root: &str, result: usize) -> Program {
    let start = "  (let (value (list_len (cli_args))))\n";
    Program {
        source: format!("(cli_app\n{declarations}{start}{root}  (print value))\n"),
        output: format!("{result}\n"),
    }
}

/// A program the size of a test case, in one of several kinds. `salt` makes its code unique.
pub fn small_program(index: u32, salt: u32) -> String {
    let body = match index % 4 {
        0 => {
            "(defun gcd (a b) (if (= b 0) a (gcd b (% a b))))
  (for n (range 1 10) (print n (gcd SALT n) (/ SALT n)))"
        }
        1 => {
            r#"(let (counts (count_by digit (str_split (str SALT) "") digit)))
  (for digit (map_keys counts) (print digit (map_get counts digit)))"#
        }
        2 => {
            "(struct Point (x int) (y int))
  (let (points (map_list n (range 8) (new Point n (% SALT (+ n 2))))))
  (print (encode_json (sort_by point points point.y)))"
        }
        _ => {
            r#"(try_let (number (to_int (str SALT "x")))
    (catch error (print (to_upper error)))
    (print number))"#
        }
    };
    format!("(cli_app\n  (const SALT {salt})\n  (print SALT)\n  {body})\n")
}

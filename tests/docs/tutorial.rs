//! Follows the pages that show commands, as a reader would.

use crate::support::Project;
use crate::{blocks, transcript};

#[test]
fn the_tutorial_goes_as_it_says() {
    follow(include_str!("../../docs/tutorial.md"));
}

#[test]
fn the_commands_print_what_their_page_shows() {
    follow(include_str!("../../docs/cli.md"));
}

/// A block marked `lisp NAME` is saved under that name, and a `console` block is replayed.
fn follow(page: &str) {
    let (project, blocks) = (Project::with(&[]), blocks(page));
    assert!(blocks.iter().any(|block| block.kind == "console"));
    for block in blocks {
        if let Some(name) = block.kind.strip_prefix("lisp ") {
            project.write(name, block.text);
        } else if block.kind == "console" {
            transcript::replay(&block.text, &project);
        }
    }
}

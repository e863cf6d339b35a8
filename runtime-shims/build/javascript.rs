//! The declarations of the JavaScript runtime, and the conventions that let them share one scope.

use std::collections::HashMap;

use crate::file::{Declaration, File, Statement};
use crate::tokens::{Kind, Language, Token};

/// The declarations in the order in which a script must evaluate them: classes first, each after
/// its base, then the rest as they stand in the files.
pub fn declarations(files: &[File]) -> Result<Vec<Declaration<'_>>, String> {
    let mut declarations = Vec::new();
    let mut bases = HashMap::new();
    let mut variables = HashMap::new();
    let mut initialisers = Vec::new();
    for file in files {
        for statement in file.statements(Language::JavaScript) {
            if statement.word(0) == "import" {
                let renames = statement.code.iter().any(|token| token.text == "as");
                statement.require(!renames, "an import may not be renamed")?;
                continue;
            }
            let (keyword, name) = heading(&statement)?;
            declarations.push(statement.declare(statement.word(name), rewrite));
            if keyword == "class" {
                let base =
                    (statement.word(name + 1) == "extends").then(|| statement.word(name + 2));
                bases.insert(statement.word(name), base);
            } else if keyword != "function" {
                variables.insert(statement.word(name), &file.path);
                initialisers.push((statement, &file.path));
            }
        }
    }
    for (statement, path) in initialisers {
        let mut homes = statement.identifiers().filter_map(|(name, _)| variables.get(name));
        let rule = "a top-level initialiser may not use a variable of another file";
        statement.require(homes.all(|&home| home == path), rule)?;
    }
    declarations.sort_by_key(|declaration| {
        let ancestry = std::iter::successors(Some(declaration.name), |name| *bases.get(name)?);
        (!bases.contains_key(declaration.name), ancestry.count())
    });
    Ok(declarations)
}

/// The keyword of a declaration, and the index of its name.
fn heading<'a>(statement: &Statement<'a>) -> Result<(&'a str, usize), String> {
    let start =
        statement.code.iter().take_while(|it| matches!(it.text, "export" | "async")).count();
    let keyword = statement.word(start);
    statement.require(
        matches!(keyword, "function" | "class" | "const" | "let"),
        "only `function`, `class`, `const` and `let` may stand at the top level",
    )?;
    let name = start + 1 + usize::from(statement.word(start + 1) == "*");
    let prefix = if keyword == "class" { "Howl" } else { "howl" };
    let is_alone = !statement.code.iter().any(|token| token.depth == 0 && token.text == ",");
    statement.require(
        is_alone && statement.word(name).starts_with(prefix),
        &format!("declare one name at a time, and start it with `{prefix}`"),
    )?;
    Ok((keyword, name))
}

/// Drops `export` and the tags of JSDoc, whose types a script cannot import.
fn rewrite(token: &Token) -> String {
    match token.kind {
        Kind::Word if token.depth == 0 && token.text == "export" => String::new(),
        Kind::Comment if token.text.starts_with("/**") => without_tags(token.text),
        _ => token.text.to_owned(),
    }
}

fn without_tags(comment: &str) -> String {
    let Some((prose, _)) = comment.split_once("* @") else { return comment.to_owned() };
    let lines = prose.lines().map(|line| line.trim_start_matches(['/', '*', ' ']));
    match lines.filter(|line| !line.is_empty()).collect::<Vec<_>>()[..] {
        [] => String::new(),
        [line] => format!("/** {line} */"),
        _ => format!("{prose}*/"),
    }
}

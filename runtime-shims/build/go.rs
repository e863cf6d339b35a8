//! The declarations of the Go runtime, and the conventions that let them be taken one by one.

use crate::file::{Declaration, File, Statement};
use crate::tokens::{Kind, Language};

pub fn declarations(files: &[File]) -> Result<Vec<Declaration<'_>>, String> {
    let mut declarations = Vec::new();
    for file in files {
        let mut imports = Vec::new();
        for statement in file.statements(Language::Go) {
            match statement.word(0) {
                "package" => {}
                "import" => imports.extend(imported(&statement)?),
                _ => declarations.push(declaration(&statement, &imports)?),
            }
        }
    }
    Ok(declarations)
}

/// The name by which code refers to the package at `path`.
pub fn package_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

fn imported<'a>(statement: &Statement<'a>) -> Result<Vec<&'a str>, String> {
    let paths = statement.code[1..].iter().filter(|token| !matches!(token.text, "(" | ")"));
    let plain = paths.clone().all(|token| token.kind == Kind::Literal);
    statement.require(plain, "an import may not be renamed")?;
    Ok(paths.map(|token| token.text.trim_matches('"')).collect())
}

fn declaration<'a>(
    statement: &Statement<'a>,
    imports: &[&'a str],
) -> Result<Declaration<'a>, String> {
    let is_method = (statement.word(0), statement.word(1)) == ("func", "(");
    let is_ours = |word: &&str| word.starts_with("howl");
    let name = if is_method {
        statement.code.iter().map(|token| token.text).take_while(|&word| word != ")").find(is_ours)
    } else {
        Some(statement.word(1)).filter(|word| is_ours(word) && statement.word(2) != ",")
    };
    statement.require(name.is_some(), "declare one name at a time, and start it with `howl`")?;

    let mut declaration = statement.declare(name.unwrap_or_default(), |token| token.text.into());
    declaration.is_method = is_method;
    for &path in imports {
        let package = package_name(path);
        if statement.identifiers().any(|found| found == (package, true)) {
            let hidden = statement.identifiers().any(|found| found == (package, false));
            statement.require(!hidden, &format!("`{package}` names more than the package"))?;
            declaration.imports.push(path);
        }
    }
    Ok(declaration)
}

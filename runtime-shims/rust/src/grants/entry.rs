//! One entry of a list of grants: its spelling, and which other entries it covers.

use std::path::{Path, PathBuf};

use howlframe_operations::Family;

use super::paths::{LastLink, resolve};
use crate::http::parse_authority;

/// A path is `None` if it cannot be resolved. Then only its whole family covers it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Grant {
    Family(Family),
    Variable(String),
    Tree(Access, Option<PathBuf>),
    Fetch { host: String, port: Option<u16> },
    Listen,
    Exec(Option<PathBuf>, Vec<Pattern>),
    ChildVariable(String),
    Spawn,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Access {
    Read,
    Write,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Pattern {
    Literal(String),
    /// `*`: one argument that is not an option.
    Operand,
    /// `**`: the remaining arguments.
    Rest,
}

pub(crate) fn trim(entry: &str) -> &str {
    entry.trim_matches([' ', '\t', '\r', '\n'])
}

impl Grant {
    pub fn parse(entry: &str) -> Option<Self> {
        let entry = trim(entry);
        let Some((sort, scope)) = entry.split_once('=') else {
            return match entry {
                "network:listen" => Some(Self::Listen),
                "process:spawn" => Some(Self::Spawn),
                _ => Family::from_name(entry).map(Self::Family),
            };
        };
        if scope.is_empty() || scope.contains([',', '\0']) {
            return None;
        }
        let name = || (!scope.contains('=')).then(|| unescape(scope));
        match sort {
            "environment:read" => name().map(Self::Variable),
            "process:env" => name().map(Self::ChildVariable),
            "filesystem:read" => Some(Self::Tree(Access::Read, place(scope, LastLink::Follow))),
            "filesystem:write" => Some(Self::Tree(Access::Write, place(scope, LastLink::Follow))),
            "network:fetch" => {
                parse_authority(scope).map(|(host, port)| Self::Fetch { host, port })
            }
            "process:exec" => parse_command(scope),
            _ => None,
        }
    }

    pub fn family(&self) -> Family {
        match self {
            Self::Family(family) => *family,
            Self::Variable(_) => Family::Environment,
            Self::Tree(..) => Family::Filesystem,
            Self::Fetch { .. } | Self::Listen => Family::Network,
            Self::Exec(..) | Self::ChildVariable(_) | Self::Spawn => Family::Process,
        }
    }

    /// Whether this allows all that `wanted` does.
    pub fn covers(&self, wanted: &Self) -> bool {
        match (self, wanted) {
            (Self::Family(family), _) => *family == wanted.family(),
            (Self::Tree(access, Some(tree)), Self::Tree(wanted_access, Some(path))) => {
                access == wanted_access && path.starts_with(tree)
            }
            (Self::Exec(Some(program), patterns), Self::Exec(Some(path), arguments)) => {
                program == path && patterns_cover(patterns, arguments)
            }
            (Self::Tree(..) | Self::Exec(..), _) => false,
            _ => self == wanted,
        }
    }
}

fn unescape(scope: &str) -> String {
    scope.replace("%2C", ",").replace("%2c", ",").replace("%20", " ").replace("%25", "%")
}

fn place(scope: &str, last_link: LastLink) -> Option<PathBuf> {
    resolve(Path::new(&unescape(scope)), last_link).map(|resolved| resolved.path)
}

fn parse_command(scope: &str) -> Option<Grant> {
    let words: Vec<&str> = scope.split(' ').filter(|word| !word.is_empty()).collect();
    let (program, patterns) = words.split_first()?;
    if !program.starts_with('/') || patterns.iter().rev().skip(1).any(|&word| word == "**") {
        return None;
    }
    let patterns = patterns.iter().map(|&word| match word {
        "*" => Pattern::Operand,
        "**" => Pattern::Rest,
        _ => Pattern::Literal(unescape(word)),
    });
    // Links to one file can be different programs, so the last one is part of a program's identity.
    Some(Grant::Exec(place(program, LastLink::Keep), patterns.collect()))
}

fn patterns_cover(patterns: &[Pattern], wanted: &[Pattern]) -> bool {
    for (index, pattern) in patterns.iter().enumerate() {
        match (pattern, wanted.get(index)) {
            (Pattern::Rest, _) => return true,
            (Pattern::Operand, Some(Pattern::Literal(text))) if !text.starts_with('-') => {}
            (_, other) if other == Some(pattern) => {}
            _ => return false,
        }
    }
    patterns.len() == wanted.len()
}

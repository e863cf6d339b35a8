//! `inspect --caps`: the narrowest grant for each effect of a program, and for all of them.

use howlframe_hfir::EffectSite;
use howlframe_operations::{Family, Operation};
use howlframe_runtime::{Grants, Url};
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::{self, PathBuf};

const READ: &str = "filesystem:read=";
const WRITE: &str = "filesystem:write=";

#[derive(Serialize)]
struct Needs<'a> {
    capabilities: Vec<String>,
    sites: BTreeSet<Site<'a>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Site<'a> {
    file: String,
    line: u32,
    column: u32,
    operation: &'a str,
    capability: String,
}

pub fn describe(effects: Vec<EffectSite>) -> String {
    let changes_a_store = effects.iter().any(|site| site.operation == Operation::StoreAppend);
    let sites =
        effects.iter().flat_map(|site @ EffectSite { place, operation, arguments, .. }| {
            let (name, capabilities) = match operation.describe().family {
                Some(Family::Database) => store_needs(site, changes_a_store).unwrap_or_default(),
                Some(family) => (operation.name(), vec![narrowest(site, family)]),
                None => ("grants", passed_on(arguments)),
            };
            capabilities.into_iter().map(move |capability| Site {
                file: place.file.to_string(),
                line: place.line,
                column: place.column,
                operation: name,
                capability,
            })
        });
    let sites: BTreeSet<_> = sites.collect();
    let capabilities = without_covered(sites.iter().map(|site| site.capability.clone()).collect());
    serde_json::to_string_pretty(&Needs { capabilities, sites }).expect("a report is plain data")
}

/// The entries of a `(grants …)` that are spelt out. The program has to hold what it passes on.
fn passed_on(entries: &[Option<String>]) -> Vec<String> {
    let entries = entries.iter().flatten().map(|entry| entry.trim().to_owned());
    let is_one = |entry: &String| !entry.is_empty() && !entry.contains(',');
    entries.filter(|entry| is_one(entry) && Grants::parse(entry).is_ok()).collect()
}

/// The whole family is the answer wherever no scope can be proven, or spelt.
fn narrowest(site: &EffectSite, family: Family) -> String {
    let EffectSite { operation, arguments, opening, .. } = site;
    let subject = arguments.first().and_then(Option::as_deref);
    let tree = |access| Some(tree(access, subject));
    let scoped = match operation {
        Operation::Env => subject
            .filter(|name| is_spellable(name))
            .map(|name| format!("environment:read={}", escape(name))),
        Operation::ReadFile | Operation::ListDir | Operation::FileExists => tree(READ),
        Operation::WriteFile | Operation::AppendFile | Operation::Mkdir | Operation::RemoveFile => {
            tree(WRITE)
        }
        Operation::Exec => subject.and_then(|program| command(program, &arguments[1..])),
        Operation::Fetch | Operation::HttpRequest => {
            subject.or_else(|| through_host(opening)).and_then(request)
        }
        Operation::HttpServerStart => Some("network:listen".to_owned()),
        Operation::Spawn | Operation::SpawnAgent => Some("process:spawn".to_owned()),
        _ => None,
    };
    scoped.filter(|grant| Grants::parse(grant).is_ok()).unwrap_or_else(|| family.to_string())
}

/// The library function behind a store's primitive, and its grants; nothing for one that only serves
/// another. A store can be handed anywhere, so in a program that changes one, each may be changed.
fn store_needs(site: &EffectSite, may_change: bool) -> Option<(&str, Vec<String>)> {
    let argument = |index: usize| site.arguments[index].as_deref();
    let mut grants = vec![Family::Database.to_string()];
    match site.operation {
        Operation::StoreState => Some((argument(1)?, grants)),
        Operation::StoreFind => {
            let path = argument(0).map(|uri| uri.strip_prefix("file://"));
            if path != Some(None) && !site.opening.starts_with("memory://") {
                grants.push(tree(READ, path.flatten()));
                grants.extend(may_change.then(|| tree(WRITE, path.flatten())));
            }
            Some(("store_open", grants))
        }
        _ => None,
    }
}

fn tree(access: &str, path: Option<&str>) -> String {
    format!("{access}{}", escape(path.filter(|path| is_spellable(path)).unwrap_or("/")))
}

/// A pattern for one argument refuses an option, so only `**` covers an unknown argument.
fn command(program: &str, arguments: &[Option<String>]) -> Option<String> {
    let path: PathBuf = match program.contains('/') {
        true => path::absolute(program).ok()?,
        false => which::which(program).ok()?,
    };
    let mut words = vec![escape(path.to_str().filter(|path| is_spellable(path))?)];
    for argument in arguments {
        match argument.as_deref() {
            Some(text) if is_spellable(text) && text != "**" => words.push(escape(text)),
            _ => {
                words.push("**".to_owned());
                break;
            }
        }
    }
    Some(format!("process:exec={}", words.join(" ")))
}

/// The start of a URL up to its path or query. Before that, more text could still change the host.
fn through_host(opening: &str) -> Option<&str> {
    let (_, rest) = opening.split_once("://")?;
    opening.strip_suffix(&rest[rest.find(['/', '?'])?..])
}

fn request(url: &str) -> Option<String> {
    let url = Url::parse(url).ok()?;
    let port = if url.has_own_port() { String::new() } else { format!(":{}", url.port) };
    Some(format!("network:fetch={}{port}", url.host))
}

fn is_spellable(scope: &str) -> bool {
    !scope.is_empty() && !scope.contains(char::is_control)
}

fn escape(scope: &str) -> String {
    scope.replace('%', "%25").replace(',', "%2C").replace(' ', "%20")
}

/// Drops what a whole family or the root folder covers. Any other folder may hold a link that
/// leads out of it, so it is not proven to cover the paths that start with it.
fn without_covered(mut grants: BTreeSet<String>) -> Vec<String> {
    let is_everywhere = |grants: &BTreeSet<String>, access| grants.contains(&format!("{access}/"));
    if is_everywhere(&grants, READ) && is_everywhere(&grants, WRITE) {
        grants.insert(Family::Filesystem.to_string());
    }
    let is_covered = |grant: &str| {
        let by_root = |access| {
            grant.strip_prefix(access).is_some_and(|path| path != "/")
                && is_everywhere(&grants, access)
        };
        grant.split_once(':').is_some_and(|(family, _)| grants.contains(family))
            || by_root(READ)
            || by_root(WRITE)
    };
    grants.iter().filter(|grant| !is_covered(grant)).cloned().collect()
}

//! What the runner allows: the list of grants, and the question that each effect asks of it.

mod entry;
mod paths;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use howlframe_operations::{ErrorClass, Family};

use crate::Fault;
use crate::http::Url;

pub(crate) use entry::{Access, Grant, Pattern, trim};
pub(crate) use paths::{LastLink, Resolved, resolve};

/// By default, nothing.
#[derive(Clone, Debug, Default)]
pub struct Grants(Arc<[Grant]>);

/// An entry that is not a grant.
#[derive(Debug)]
pub struct GrantError(String);

impl fmt::Display for GrantError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}` is not a grant; the accepted forms are:{ACCEPTED_FORMS}", self.0)
    }
}

impl std::error::Error for GrantError {}

const ACCEPTED_FORMS: &str = "
  environment, environment:read=NAME
  filesystem, filesystem:read=PATH, filesystem:write=PATH
  network, network:fetch=HOST[:PORT], network:listen
  process, process:exec=/abs/path [pattern...], process:env=NAME, process:spawn
  database";

impl Grants {
    /// Reads a comma-separated list. Its paths are resolved now, from the current folder.
    pub fn parse(list: &str) -> Result<Self, GrantError> {
        let entries = list.split(',').map(trim).filter(|entry| !entry.is_empty());
        let grants = entries.map(|entry| Grant::parse(entry).ok_or(GrantError(entry.to_owned())));
        grants.collect::<Result<_, _>>().map(Self)
    }

    pub(crate) fn of(grants: Vec<Grant>) -> Self {
        Self(grants.into())
    }

    pub(crate) fn of_family(&self, family: Family) -> impl Iterator<Item = &Grant> {
        self.0.iter().filter(move |grant| grant.family() == family)
    }

    pub(crate) fn cover(&self, wanted: &Grant) -> bool {
        self.0.iter().any(|grant| grant.covers(wanted))
    }

    pub(crate) fn require(&self, wanted: &Grant) -> Result<(), Fault> {
        if self.cover(wanted) { Ok(()) } else { Err(denied(wanted.family())) }
    }

    /// The first check of an effect, made before its operands are looked at: some grant must be of
    /// its sort. Gives whether that is the whole family, which needs no more checks.
    pub(crate) fn admit(
        &self,
        family: Family,
        is_of_its_sort: impl Fn(&Grant) -> bool,
    ) -> Result<bool, Fault> {
        let whole = self.cover(&Grant::Family(family));
        if whole || self.0.iter().any(is_of_its_sort) { Ok(whole) } else { Err(denied(family)) }
    }

    pub(crate) fn cover_path(&self, access: Access, resolved: &Path) -> bool {
        self.cover(&Grant::Tree(access, Some(resolved.to_owned())))
    }

    pub(crate) fn require_url(&self, url: &Url) -> Result<(), Fault> {
        let on_port = |port| Grant::Fetch { host: url.host.clone(), port };
        if url.has_own_port() && self.cover(&on_port(None)) {
            return Ok(());
        }
        self.require(&on_port(Some(url.port)))
    }
}

/// It names the family and nothing else, so that a denial gives nothing away.
#[cold]
pub(crate) fn denied(family: Family) -> Fault {
    Fault::error(ErrorClass::CapabilityDenied, format!("capability denied: {family}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_without_a_port_has_each_scheme_on_its_own_port_only() {
        let grants = Grants::parse("network:fetch=a.invalid,network:fetch=b.invalid:443").unwrap();
        for (url, is_allowed) in [
            ("http://a.invalid", true),
            ("https://a.invalid:443", true),
            ("http://a.invalid:443", false),
            ("https://sub.a.invalid", false),
            ("https://b.invalid", true),
            ("http://b.invalid", false),
        ] {
            assert_eq!(grants.require_url(&Url::parse(url).unwrap()).is_ok(), is_allowed, "{url}");
        }
    }
}

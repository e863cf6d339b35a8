//! The strict reading of URLs that all hosts share. A library only ever sees the result, so it
//! cannot disagree with the grant check about which host is meant.

use std::fmt::Write;

const MAX_TARGET_BYTES: usize = 32 << 10;

#[derive(Clone, Debug)]
pub struct Url {
    pub is_secure: bool,
    /// In lower case; an IPv6 address has its brackets.
    pub host: String,
    pub port: u16,
    /// The path and the query, percent-encoded.
    pub target: String,
}

impl Url {
    /// Fails with what is wrong with the text.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        if text.contains(|character: char| character.is_ascii_control() || character == '\\') {
            return Err("it holds a backslash or a control character");
        }
        let (scheme, rest) = text.split_once("://").unwrap_or_default();
        let is_secure = scheme.eq_ignore_ascii_case("https");
        if !is_secure && !scheme.eq_ignore_ascii_case("http") {
            return Err("it must start with http:// or https://");
        }
        let (rest, _fragment) = split_before(rest, &['#']);
        let (authority, target) = split_before(rest, &['/', '?']);
        if authority.contains('@') {
            return Err("it holds user-info");
        }
        let (host, port) = parse_authority(authority).ok_or("its host or port is malformed")?;
        let (path, query) = split_before(target, &['?']);
        let target = encode(&(without_dots(path) + query));
        if target.len() > MAX_TARGET_BYTES {
            return Err("it is too long");
        }
        Ok(Self { is_secure, host, port: port.unwrap_or(own_port(is_secure)), target })
    }

    /// Where the `Location` of an answer from this URL leads.
    pub fn join(&self, location: &str) -> Result<Self, &'static str> {
        let (path, _) = split_before(&self.target, &['?']);
        let origin = self.origin();
        let base = match location.as_bytes() {
            _ if split_before(location, &['/', '?', '#']).0.contains(':') => String::new(),
            [b'/', b'/', ..] => format!("{}:", self.scheme()),
            [b'/', ..] => origin,
            [b'?', ..] => origin + path,
            [] | [b'#', ..] => origin + &self.target,
            _ => origin + path.trim_end_matches(|character| character != '/'),
        };
        Self::parse(&(base + location))
    }

    pub fn has_own_port(&self) -> bool {
        self.port == own_port(self.is_secure)
    }

    pub fn origin(&self) -> String {
        let port = if self.has_own_port() { String::new() } else { format!(":{}", self.port) };
        format!("{}://{}{port}", self.scheme(), self.host)
    }

    fn scheme(&self) -> &'static str {
        if self.is_secure { "https" } else { "http" }
    }
}

fn own_port(is_secure: bool) -> u16 {
    if is_secure { 443 } else { 80 }
}

fn split_before<'a>(text: &'a str, marks: &[char]) -> (&'a str, &'a str) {
    text.split_at(text.find(marks).unwrap_or(text.len()))
}

/// Reads `HOST[:PORT]`.
pub(crate) fn parse_authority(text: &str) -> Option<(String, Option<u16>)> {
    let text = text.to_ascii_lowercase();
    let (host, port) = match text.rsplit_once(':') {
        Some((host, port)) if !text.ends_with(']') => {
            (host, Some(decimal::<u16>(port).filter(|&port| port > 0)?))
        }
        _ => (text.as_str(), None),
    };
    let address = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    address.map_or_else(|| is_name_or_ipv4(host), is_ipv6).then(|| (host.to_owned(), port))
}

/// A number in its one plain spelling.
fn decimal<T: std::str::FromStr + ToString>(text: &str) -> Option<T> {
    text.parse().ok().filter(|number: &T| number.to_string() == text)
}

fn is_name_or_ipv4(host: &str) -> bool {
    let labels: Vec<&str> = host.split('.').collect();
    let last = labels[labels.len() - 1];
    // A resolver would read `127.1` or `0x7f000001` as an address.
    if last.starts_with("0x") || last.bytes().all(|byte| byte.is_ascii_digit()) {
        return labels.len() == 4 && labels.iter().all(|label| decimal::<u8>(label).is_some());
    }
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    let is_label = |label: &&str| (1..=63).contains(&label.len()) && label.bytes().all(is_allowed);
    host.len() <= 253 && labels.iter().all(is_label)
}

fn is_ipv6(address: &str) -> bool {
    !address.contains('.') && address.parse::<std::net::Ipv6Addr>().is_ok()
}

/// The path with its `.` and `..` segments folded.
fn without_dots(path: &str) -> String {
    let mut kept = Vec::new();
    let mut segments = path.split('/').skip(1).peekable();
    while let Some(segment) = segments.next() {
        if segment == ".." {
            kept.pop();
        }
        if !matches!(segment, "." | "..") {
            kept.push(segment);
        } else if segments.peek().is_none() {
            kept.push("");
        }
    }
    format!("/{}", kept.join("/"))
}

/// Percent-encodes what may not stand in a request line, and leaves escapes as they are.
fn encode(target: &str) -> String {
    let mut encoded = String::new();
    for (offset, byte) in target.bytes().enumerate() {
        let is_escape = matches!(target.as_bytes()[offset..],
            [b'%', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit());
        if is_escape || byte.is_ascii_alphanumeric() || b"-._~!$&'()*+,;=:@/?[]".contains(&byte) {
            encoded.push(byte.into());
        } else {
            let _ = write!(encoded, "%{byte:02X}");
        }
    }
    encoded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_resolve_as_rfc_3986_says() {
        let base = Url::parse("http://a/b/c/d;p?q").unwrap();
        for (reference, expected) in [
            ("g", "http://a/b/c/g"),
            ("//g", "http://g/"),
            ("?y", "http://a/b/c/d;p?y"),
            ("#s", "http://a/b/c/d;p?q"),
            ("..", "http://a/b/"),
            ("../../../g", "http://a/g"),
            ("g?y/../x", "http://a/b/c/g?y/../x"),
            ("HTTPS://G:443", "https://g/"),
        ] {
            let url = base.join(reference).unwrap();
            assert_eq!(url.origin() + &url.target, expected);
        }
    }
}

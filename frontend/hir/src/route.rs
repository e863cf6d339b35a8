//! What a route's first operand says: `"[METHOD ]/path/{name}"`, or `"[METHOD ]*"`.

pub struct Route<'a> {
    /// Empty for any.
    pub method: &'a str,
    pub path: &'a str,
}

impl<'a> Route<'a> {
    /// Fails with the rule that the text breaks.
    pub fn parse(text: &'a str) -> Result<Self, &'static str> {
        let (method, path) = match text.split_once(' ') {
            Some((method, path)) if !text.starts_with('/') => (method, path.trim_start()),
            _ => ("", text),
        };
        let mut names: Vec<_> = path.split('/').filter_map(pattern_name).collect();
        names.sort_unstable();
        let has_stray_brace =
            |segment: &str| pattern_name(segment).unwrap_or(segment).contains(['{', '}']);
        Err(if !method.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'-') {
            "a method is written in capitals, as in \"GET /notes\""
        } else if path != "*" && !path.starts_with('/') {
            "a path starts with `/`, or is `*` alone"
        } else if path.contains(['?', '#']) {
            "a route names only the path; `req_query` reads the query"
        } else if path.contains('%') {
            "a path is matched after decoding, so write the character and not its `%` escape"
        } else if path.split('/').any(has_stray_brace) {
            "`{name}` stands for one whole segment, as in \"/notes/{id}\""
        } else if names.windows(2).any(|pair| pair[0] == pair[1]) {
            "each `{name}` of a path has a name of its own"
        } else {
            return Ok(Self { method, path });
        })
    }

    /// The same for two routes just if they take the same requests.
    pub fn shape(&self) -> String {
        let segments = self.path.split('/').map(|it| pattern_name(it).map_or(it, |_| "{}"));
        format!("{} {}", self.method, segments.collect::<Vec<_>>().join("/"))
    }
}

fn pattern_name(segment: &str) -> Option<&str> {
    segment.strip_prefix('{')?.strip_suffix('}').filter(|name| !name.is_empty())
}

//! The several JSON shapes in which a manifest may write a field, each read into one form.

use super::case::{self, Files, Requests};
use super::client::Question;
use super::server::{Route, Site};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::path::{Component, PathBuf};

/// One item, or a list of them.
pub struct Many<T>(Vec<T>);

impl<T> Default for Many<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> IntoIterator for Many<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Many<T> {
    fn deserialize<D: Deserializer<'de>>(field: D) -> Result<Self, D::Error> {
        shaped(field, |value| match value {
            list @ Value::Array(_) => typed(list),
            item => Ok(vec![typed(item)?]),
        })
        .map(Self)
    }
}

/// A path that stays within the program's folder.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct InnerPath(pub PathBuf);

impl TryFrom<String> for InnerPath {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let path = PathBuf::from(&text);
        let parts: Vec<_> = path.components().filter(|&part| part != Component::CurDir).collect();
        if parts.is_empty() || !parts.iter().all(|part| matches!(part, Component::Normal(_))) {
            return Err(format!("`{text}` is not a path inside the case's folder"));
        }
        Ok(Self(parts.into_iter().collect()))
    }
}

/// Reads a field through `shape`. Null stands for a field that is left out.
fn shaped<'de, D: Deserializer<'de>, T: Default>(
    field: D,
    shape: impl FnOnce(Value) -> Result<T, String>,
) -> Result<T, D::Error> {
    match Value::deserialize(field)? {
        Value::Null => Ok(T::default()),
        value => shape(value).map_err(D::Error::custom),
    }
}

fn typed<T: DeserializeOwned>(value: Value) -> Result<T, String> {
    serde_json::from_value(value).map_err(|error| error.to_string())
}

fn scalar(value: Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => Err("expected a string, a number or a bool".to_owned()),
    }
}

/// A string, or a list of lines.
pub fn text<'de, D: Deserializer<'de>>(field: D) -> Result<Option<String>, D::Error> {
    shaped(field, |value| match value {
        Value::Array(lines) => lines.into_iter().map(|it| Ok(Some(scalar(it)? + "\n"))).collect(),
        value => scalar(value).map(Some),
    })
}

/// A list, or a string to split on spaces.
pub fn arguments<'de, D: Deserializer<'de>>(field: D) -> Result<Vec<String>, D::Error> {
    shaped(field, |value| match value {
        Value::Array(items) => items.into_iter().map(scalar).collect(),
        value => Ok(case::words(&scalar(value)?).collect()),
    })
}

/// An object from name to value, or a list of `NAME=value`.
pub fn variables<'de, D: Deserializer<'de>>(
    field: D,
) -> Result<BTreeMap<String, String>, D::Error> {
    shaped(field, |value| match value {
        Value::Object(pairs) => {
            pairs.into_iter().map(|(name, it)| Ok((name, scalar(it)?))).collect()
        }
        value => typed::<Many<String>>(value)?.into_iter().map(|it| case::variable(&it)).collect(),
    })
}

/// An object from path to text, or a list of paths and `{path, content}` objects.
pub fn files<'de, D: Deserializer<'de>>(field: D) -> Result<Files, D::Error> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields, expecting = "a path, or an object with `path` and `content`")]
    struct File {
        #[serde(alias = "name")]
        path: String,
        #[serde(default, alias = "contents", alias = "text")]
        content: Value,
    }
    fn entry(path: String, content: Value) -> Result<(PathBuf, Option<String>), String> {
        let text = match content {
            Value::Null | Value::Bool(true) => None,
            _ if path.ends_with('/') => None,
            content => Some(typed(content).map_err(|why| format!("`{path}`: {why}"))?),
        };
        Ok((InnerPath::try_from(path)?.0, text))
    }
    let listed = |item| match item {
        Value::String(path) => entry(path, Value::Null),
        item => typed(item).and_then(|File { path, content }| entry(path, content)),
    };
    shaped(field, |value| match value {
        Value::Object(pairs) => pairs.into_iter().map(|(path, it)| entry(path, it)).collect(),
        value => typed::<Many<Value>>(value)?.into_iter().map(listed).collect(),
    })
}

/// Routes, alone or under `routes` beside a `port`.
pub fn site<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Site>, D::Error> {
    shaped(field, |value| {
        let Value::Object(mut fields) = value else {
            return Ok(Some(Site { port: 0, routes: routes(value)? }));
        };
        let port = fields.remove("port").map_or(Ok(0), typed)?;
        let nested = fields.remove("routes").or_else(|| fields.remove("responses"));
        if let (Some(_), Some(unknown)) = (&nested, fields.keys().next()) {
            return Err(format!("unknown field `{unknown}`, expected `port` or `routes`"));
        }
        Ok(Some(Site { port, routes: routes(nested.unwrap_or(Value::Object(fields)))? }))
    })
}

/// One route, a list of them, or an object from `[METHOD ]/path` to a body or a response.
fn routes(value: Value) -> Result<Vec<Route>, String> {
    let keyed = |(key, response): (String, Value)| {
        let mut fields = match response {
            Value::Object(fields) => fields,
            body => Map::from_iter([("body".to_owned(), body)]),
        };
        fields.extend(request_line(&key)?);
        typed(Value::Object(fields))
    };
    match value {
        Value::Object(pairs) if !pairs.contains_key("path") && !pairs.contains_key("body") => {
            pairs.into_iter().map(keyed).collect()
        }
        value => Ok(typed::<Many<Route>>(value)?.0),
    }
}

/// The fields that `[METHOD ]/path` stands for.
fn request_line(text: &str) -> Result<Map<String, Value>, String> {
    let (method, path) = text.split_once(' ').map_or((None, text), |(it, path)| (Some(it), path));
    if !path.starts_with('/') {
        return Err(format!("expected \"/path\" or \"METHOD /path\", got {text:?}"));
    }
    let method = method.map(|method| ("method".to_owned(), method.into()));
    Ok(method.into_iter().chain([("path".to_owned(), path.into())]).collect())
}

/// A count, or a list of `[METHOD ]/path` and `{method, path, body, headers}`.
pub fn requests<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Requests>, D::Error> {
    shaped(field, |value| {
        Ok(Some(match value {
            Value::Number(_) => Requests::Count(typed(value)?),
            value => Requests::Exactly(request_list(value)?),
        }))
    })
}

/// A list of `[METHOD ]/path` and objects, each a request and what its answer must be.
pub fn questions<'de, D: Deserializer<'de>>(field: D) -> Result<Vec<Question>, D::Error> {
    shaped(field, request_list)
}

fn request_list<T: DeserializeOwned>(value: Value) -> Result<Vec<T>, String> {
    let request = |item| match item {
        Value::String(line) => typed(Value::Object(request_line(&line)?)),
        item => typed(item),
    };
    typed::<Many<Value>>(value)?.into_iter().map(request).collect()
}

/// A string, or any other JSON as its compact text.
pub fn body<'de, D: Deserializer<'de>>(field: D) -> Result<Option<String>, D::Error> {
    shaped(field, |value| match value {
        Value::String(text) => Ok(Some(text)),
        json => Ok(Some(json.to_string())),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn every_shape_of_serve_gives_the_same_route() {
        let route = json!({"method": "GET", "path": "/a", "body": "x"});
        for shape in [
            json!({"GET /a": "x"}),
            json!({"/a": {"method": "GET", "status": 200, "body": "x"}}),
            json!([route]),
            json!({"port": 0, "routes": [route]}),
            json!({"responses": {"GET /a": "x"}}),
            route.clone(),
        ] {
            assert_eq!(site(shape).unwrap().unwrap().routes, [typed(route.clone()).unwrap()]);
        }
    }

    #[test]
    fn files_are_an_object_or_a_list() {
        let wanted = Files::from([("a/b".into(), Some("x".into())), ("c".into(), None)]);
        assert_eq!(files(json!({"./a/b": "x", "c/": ""})).unwrap(), wanted);
        assert_eq!(files(json!([{"path": "a/b", "content": "x"}, "c"])).unwrap(), wanted);
    }

    #[test]
    fn a_path_cannot_leave_the_folder() {
        for path in ["../a", "/a", "a/../../b", "", "."] {
            assert!(files(json!({path: "x"})).is_err(), "{path}");
        }
    }
}

//! Operands and edges by role: a JSON object that keeps its order and its repeated keys, so that
//! the reader can refuse them.

use crate::document::Constant;
use crate::{Refusal, Result, require};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::marker::PhantomData;
use std::result::Result as Parsed;

#[derive(Debug)]
pub struct Roles<T>(Vec<(String, T)>);

/// The id of a value, a constant, or a list of those for a role that takes any number.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Operand {
    Value(String),
    Constant(Constant),
    Many(Vec<Operand>),
}

impl<T> Roles<T> {
    pub fn new(roles: &[&str], items: impl IntoIterator<Item = T>) -> Self {
        Self(roles.iter().map(|&role| role.to_owned()).zip(items).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The item of each role, provided that there are no others. `what` is "operand" or "edge".
    pub fn exactly(&self, what: &str, roles: &[&str]) -> Result<Vec<&T>> {
        let find = |role: &&str| {
            let found = self.0.iter().find(|(given, _)| given == role).map(|(_, item)| item);
            found.ok_or_else(|| Refusal::malformed(format_args!("the {what} `{role}` is missing")))
        };
        let items = roles.iter().map(find).collect::<Result<Vec<_>>>()?;
        for (given, _) in &self.0 {
            require!(roles.contains(&given.as_str()), "there is an extra {what} `{given}`");
        }
        require!(self.0.len() == roles.len(), "an {what} is given twice");
        Ok(items)
    }
}

impl<T> Default for Roles<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Serialize> Serialize for Roles<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Parsed<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(role, item)| (role, item)))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Roles<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Parsed<Self, D::Error> {
        deserializer.deserialize_map(RolesVisitor(PhantomData))
    }
}

struct RolesVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for RolesVisitor<T> {
    type Value = Roles<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object with one entry for each role")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Parsed<Roles<T>, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Parsed<_, _>>().map(Roles)
    }
}

/// Not derived, because an untagged enum cannot say what is wrong with its input.
impl<'de> Deserialize<'de> for Operand {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Parsed<Self, D::Error> {
        deserializer.deserialize_any(OperandVisitor)
    }
}

struct OperandVisitor;

impl<'de> Visitor<'de> for OperandVisitor {
    type Value = Operand;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(r#"an operand: the id of a value, or a constant such as {"int": "1"}"#)
    }

    fn visit_str<E: serde::de::Error>(self, id: &str) -> Parsed<Operand, E> {
        Ok(Operand::Value(id.to_owned()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Parsed<Operand, A::Error> {
        let constant = Constant::deserialize(MapAccessDeserializer::new(&mut map))?;
        match map.next_key::<String>()? {
            None => Ok(Operand::Constant(constant)),
            Some(key) => Err(serde::de::Error::custom(format!("a constant has an extra `{key}`"))),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Parsed<Operand, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Operand::Many)
    }
}

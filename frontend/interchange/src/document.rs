//! The shape of a version 1 document. Stored files depend on every name here, and the comments
//! become the descriptions of the JSON Schema.

use crate::roles::{Operand, Roles};
use serde::{Deserialize, Serialize};

macro_rules! objects {
    ($($item:item)*) => {$(
        #[derive(Debug, Serialize, Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields, rename_all = "snake_case")]
        $item
    )*};
}

objects! {
    /// A Howl program as lowered HFIR.
    pub struct Document {
        pub abi: String,
        pub root: Root,
        /// The id of the function that starts the program.
        pub main: String,
        /// The names of the source files, as errors show them.
        pub files: Vec<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub structs: Vec<Struct>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub globals: Vec<Global>,
        /// One id for each variable that lives in cells.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub cells: Vec<String>,
        pub functions: Vec<Function>,
    }

    /// The kind of program.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub enum Root {
        CliApp,
        WebApp,
        HttpServer,
    }

    pub struct Struct {
        pub id: String,
        pub name: String,
        pub fields: Vec<Field>,
    }

    pub struct Field {
        pub name: String,
        pub r#type: String,
    }

    /// A value that `main` writes once, before anything else happens.
    pub struct Global {
        pub id: String,
        pub name: String,
    }

    pub struct Function {
        pub id: String,
        pub name: String,
        /// A library function has no place, and neither have its instructions.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub at: Option<Place>,
        /// It is a part of a long form, not a function of the program, so a call costs no step.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub part: bool,
        /// The captures of a closure come last.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub parameters: Vec<Parameter>,
        /// The id of the first block to run.
        pub entry: String,
        pub blocks: Vec<Block>,
    }

    /// An index into `files`, a line and a column. The last two count from 1.
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    pub struct Place(pub u32, pub u32, pub u32);

    pub struct Parameter {
        pub id: String,
        /// The variable of the program that holds the value.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        pub r#type: String,
    }

    pub struct Block {
        pub id: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub parameters: Vec<Parameter>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub instructions: Vec<Instruction>,
        pub terminator: Terminator,
    }

    #[derive(Default)]
    pub struct Instruction {
        /// The id of the value that it gives. The type follows from the operation.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub result: Option<String>,
        /// The variable of the program that holds the result.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        pub op: String,
        /// For `call` alone.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub kind: Option<CallKind>,
        /// The id of a function, struct, global or cell, or the name of an extern.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub target: Option<String>,
        /// For `read_field` and `write_field` alone.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub field: Option<String>,
        /// For `cast` alone.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub r#type: Option<String>,
        #[serde(default, skip_serializing_if = "Roles::is_empty")]
        #[cfg_attr(test, schemars(with = "std::collections::BTreeMap<String, Operand>"))]
        pub operands: Roles<Operand>,
        /// Where its errors are reported. By default, at its function.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub at: Option<Place>,
    }

    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    pub enum CallKind {
        Global,
        Extern,
        Module,
        Method,
        Constructor,
        Closure,
    }

    pub enum Constant {
        Nil(()),
        Bool(bool),
        /// In decimal, as text, because many JSON tools round numbers beyond 2^53.
        Int(String),
        Float(f64),
        String(String),
        /// A type without a struct's id, for the role `kinds`.
        Kinds(String),
    }

    pub struct Terminator {
        pub op: Ending,
        #[serde(default, skip_serializing_if = "Roles::is_empty")]
        #[cfg_attr(test, schemars(with = "std::collections::BTreeMap<String, Operand>"))]
        pub operands: Roles<Operand>,
        #[serde(default, skip_serializing_if = "Roles::is_empty")]
        #[cfg_attr(test, schemars(with = "std::collections::BTreeMap<String, Edge>"))]
        pub edges: Roles<Edge>,
    }

    #[derive(Clone, Copy)]
    pub enum Ending {
        Jump,
        Branch,
        Guard,
        Leave,
        Return,
        Unreachable,
    }

    pub struct Edge {
        /// The id of a block.
        pub to: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub arguments: Vec<Operand>,
    }
}

//! Expands the declarations in `table/` into the `Operation` enum and its descriptions.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{format_ident, quote};
use std::{env, fs, path::Path};

const TABLES: [&str; 10] = [
    "checks",
    "numbers",
    "strings",
    "collections",
    "effects",
    "optimised",
    "servers",
    "stores",
    "tasks",
    PAGES,
];

/// The table of the page forms.
const PAGES: &str = "pages";

fn main() {
    println!("cargo::rerun-if-changed=table");
    let (mut variants, mut names, mut docs, mut rows) = (vec![], vec![], vec![], vec![]);
    let (mut portable, mut page_forms) = (vec![], vec![]);
    for table in TABLES {
        let text = fs::read_to_string(format!("table/{table}.ops")).expect("the table is readable");
        let mut doc = "";
        for line in text.lines() {
            if let Some(text) = line.strip_prefix("/// ") {
                doc = text;
            } else if !line.is_empty() && !line.starts_with("//") {
                let (name, row) = declaration(line, doc, table);
                let (variant, function) = (variant(&name), format_ident!("{name}"));
                match table {
                    PAGES => page_forms.push(variant.clone()),
                    _ => portable.push(quote!(#variant #function)),
                }
                variants.push(variant);
                names.push(name);
                docs.push(doc.to_owned());
                rows.push(row);
            }
        }
    }
    let count = rows.len();
    let code = quote! {
        /// Calls a macro with `Variant function_name` for every operation but the page forms, so
        /// that a backend can have a case for each without listing them.
        #[macro_export]
        macro_rules! with_operations {
            ($callback:ident) => { $callback! { #(#portable)* } };
        }

        /// The pattern for the operations that [`with_operations`] leaves out.
        #[macro_export]
        macro_rules! page_form {
            () => { #($crate::Operation::#page_forms)|* };
        }

        /// A primitive operation. Each runtime implements every one that its target can run.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum Operation { #(#[doc = #docs] #variants),* }

        impl Operation {
            /// Every operation, in the table's order.
            pub const ALL: [Self; #count] = [#(Self::#variants),*];

            /// Whether it works on the document of a page, which only a browser has.
            pub const fn is_page_form(self) -> bool {
                matches!(self, #(Self::#page_forms)|*)
            }

            /// The operation that the table calls `name`.
            pub fn from_name(name: &str) -> Option<Self> {
                match name { #(#names => Some(Self::#variants),)* _ => None }
            }
        }

        static DESCRIPTIONS: [Description; #count] = [#(#rows),*];
    };
    let out = env::var("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out).join("table.rs"), code.to_string()).expect("OUT_DIR is writable");
}

/// Parses `[pub] name(operands) -> result, clause, …`.
fn declaration(line: &str, doc: &str, topic: &str) -> (String, TokenStream) {
    let public = line.starts_with("pub ");
    let parts = split_at_commas(line.trim_start_matches("pub ").parse().expect(line));
    let [name, TokenTree::Group(operands), _, _, result @ ..] = &parts[0][..] else {
        panic!("malformed declaration: {line}");
    };
    let operands = split_at_commas(operands.stream());
    let variadic = operands.last().is_some_and(|last| has_mark(last, '.'));
    let operands = operands.iter().map(|tokens| operand(tokens));
    let result = kinds(result);

    let (mut errors, mut refines) = (vec![], vec![]);
    let (mut access, mut family, mut expected) = (quote!(Pure), quote!(None), quote!(None));
    let (mut waits, mut starts, mut collects) = (false, false, false);
    for clause in &parts[1..] {
        let words = clause[1..].iter().map(|word| variant(&word.to_string()));
        match clause[0].to_string().as_str() {
            "reads" => access = quote!(Reads),
            "writes" => access = quote!(Writes),
            "host" => access = quote!(Host),
            "waits" => waits = true,
            "starts" => starts = true,
            "collects" => collects = true,
            "fails" => errors.extend(words),
            "refines" => refines.extend(words),
            "needs" => {
                (access, family) = (quote!(Host), quote!(Some(#(Family::#words)*)));
                errors.push(format_ident!("CapabilityDenied"));
            }
            "expected" => {
                let text = &clause[1];
                expected = quote!(Some(#text));
            }
            other => panic!("unknown clause `{other}` in: {line}"),
        }
    }
    let name = name.to_string();
    let row = quote! {
        Description {
            name: #name, doc: #doc, topic: #topic, public: #public,
            operands: &[#(#operands),*], variadic: #variadic, result: #result,
            access: Access::#access, family: #family, waits: #waits, collects: #collects,
            errors: &[#(ErrorClass::#errors),*], refines: &[#(Operation::#refines),*],
            starts: #starts, expected: #expected,
        }
    };
    (name, row)
}

/// Parses `[own] role[?]: kinds[..]`.
fn operand(tokens: &[TokenTree]) -> TokenStream {
    let owned = tokens[0].to_string() == "own";
    let (role, rest) = tokens[usize::from(owned)..].split_first().expect("an operand has a role");
    let (role, optional) = (role.to_string(), has_mark(rest, '?'));
    let key = rest.iter().any(|token| token.to_string() == "key");
    let kinds = if key { quote!(Kinds::STRING) } else { kinds(rest) };
    quote!(Operand { role: #role, kinds: #kinds, key: #key, owned: #owned, optional: #optional })
}

fn kinds(tokens: &[TokenTree]) -> TokenStream {
    let names = tokens.iter().filter(|token| matches!(token, TokenTree::Ident(_)));
    let names = names.map(|name| format_ident!("{}", name.to_string().to_uppercase()));
    quote!(Kinds::NEVER #(.union(Kinds::#names))*)
}

fn split_at_commas(stream: TokenStream) -> Vec<Vec<TokenTree>> {
    let tokens: Vec<_> = stream.into_iter().collect();
    let parts = tokens.split(|token| is_mark(token, ','));
    parts.filter(|part| !part.is_empty()).map(<[_]>::to_vec).collect()
}

fn has_mark(tokens: &[TokenTree], mark: char) -> bool {
    tokens.iter().any(|token| is_mark(token, mark))
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

fn variant(name: &str) -> Ident {
    let words = name.split('_').map(|word| word[..1].to_uppercase() + &word[1..].to_lowercase());
    format_ident!("{}", words.collect::<String>())
}

//! The program's top-level declarations.

use crate::Printer;
use crate::expressions::{GoDialect, hidden_type, literal, type_name};
use crate::lines::push_with_directives;
use genco::lang::go::Tokens;
use genco::{quote, quote_in};
use howlframe_hfir::{FunctionId, StructId};
use howlframe_structure::{Body, Code, Hidden, mark};

impl Printer<'_> {
    pub(crate) fn declarations(&mut self) -> String {
        let program = self.module.program;
        let (mut head, mut functions) = (String::new(), String::new());
        let write = |out: &mut String, tokens: Tokens| push_with_directives(out, &tokens, program);
        for id in program.functions.keys() {
            let body = self.module.body::<GoDialect>(id);
            write(&mut functions, self.function(id, &body));
            self.maker(id, &body).into_iter().for_each(|maker| write(&mut functions, maker));
        }
        program.structs.keys().for_each(|id| write(&mut head, self.structure(id)));
        for (id, global) in program.globals.iter() {
            let ty = type_name(&mut self.module, global.ty);
            write(&mut head, quote!(var $(&self.module.globals[id]) $ty));
        }
        for (text, number) in &self.dialect.literals {
            write(
                &mut head,
                quote!(var howlLiteral$(*number) = $(self.module.shim("howlStringOf"))($(literal(text)))),
            );
        }
        head + &functions[..functions.len() - 1]
    }

    /// The hidden parameters, and then the function's own that `range` picks.
    fn parameters(&mut self, hidden: Hidden, body: &Body, range: std::ops::Range<usize>) -> String {
        let own = body.parameters[range].iter().map(|&parameter| &body.locals[parameter]);
        let own =
            own.map(|local| format!("{} {}", local.name, type_name(&mut self.module, local.ty)));
        hidden
            .names()
            .map(|name| format!("{name} {}", hidden_type(name)))
            .chain(own)
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn function(&mut self, id: FunctionId, body: &Body) -> Tokens {
        let (function, hidden) = (&self.module.program.functions[id], self.module.hidden(id));
        let parameters = self.parameters(hidden, body, 0..body.parameters.len());
        let result =
            (!function.result.is_void()).then(|| type_name(&mut self.module, function.result));
        let mut out = quote!($(mark(function.site))func $(&self.module.functions[id])($parameters) $result $("{"));
        if hidden.depth {
            quote_in!(out => $(ref out { out.indent(); out.append("depth++"); out.unindent() }));
        }
        self.indented(&mut out, body, &body.statements);
        out.append("}");
        out
    }

    /// A function that makes the function into a value. Its parameters give each value its own captures.
    fn maker(&mut self, id: FunctionId, body: &Body) -> Option<Tokens> {
        let (name, captures) = self.module.makers.get(&id)?.clone();
        let arity = body.parameters.len() - captures;
        let captured = self.parameters(Hidden::default(), body, arity..body.parameters.len());
        let passed = self.parameters(self.module.hidden_of_values(arity), body, 0..arity);
        let own = body.parameters.iter().map(|&parameter| body.locals[parameter].name.as_str());
        let arguments =
            self.module.hidden(id).names().map(Code::primary).chain(own.map(Code::primary));
        let call = Code::call(&self.module.functions[id], arguments).to_string();
        let value = self.module.shim("howlFunction");
        Some(quote! {
            func $name($captured) *$value {
                return &$value{arity: $arity, code: func($passed) howlValue {
                    return $call
                }}
            }
        })
    }

    fn structure(&mut self, id: StructId) -> Tokens {
        let structure = &self.module.program.structs[id];
        let types: Vec<_> =
            structure.fields.iter().map(|field| type_name(&mut self.module, field.ty)).collect();
        let shape = self.module.shim("howlShape");
        let (name, fields) = (&self.module.structs[id], &self.module.fields[id]);
        let width = fields.iter().map(|field| field.chars().count()).max().unwrap_or(0);
        let spellings =
            Code::list(structure.fields.iter().map(|field| Code::primary(literal(&field.name))));
        let values =
            Code::list(fields.iter().map(|field| Code::primary(format!("howlSelf.{field}"))));
        quote! {
            type $name struct {
                $(for (field, ty) in fields.iter().zip(types) => $['\r']$(format!("{field:width$} {ty}")))
            }

            var howlShapeOf_$name = $shape{name: $(literal(&structure.name)), fields: []string{$spellings}}

            func (*$name) shape() *$shape {
                return &howlShapeOf_$name
            }

            func (howlSelf *$name) values() []howlValue {
                return []howlValue{$values}
            }
        }
    }
}

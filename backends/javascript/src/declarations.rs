//! The program's top-level declarations.

use crate::Printer;
use crate::expressions::{JavaScriptDialect, literal};
use genco::fmt::Indentation;
use genco::lang::js::Tokens;
use genco::quote;
use howlframe_hfir::{FunctionId, StructId, Type};
use howlframe_structure::{Body, Code, Hidden, Maker, mark, render};

impl Printer<'_> {
    pub(crate) fn declarations(&mut self) -> String {
        let program = self.module.program;
        let (mut head, mut functions) = (String::new(), String::new());
        for id in program.functions.keys() {
            let body = self.module.body::<JavaScriptDialect>(id);
            write(&mut functions, self.function(id, &body));
            for maker in self.module.makers(id).to_vec() {
                write(&mut functions, self.maker(id, maker, &body));
            }
        }
        program.structs.keys().for_each(|id| write(&mut head, self.structure(id)));
        self.module.globals.values().for_each(|name| write(&mut head, quote!(let $name = null;)));
        for (text, number) in &self.dialect.literals {
            write(
                &mut head,
                quote!(const howlLiteral$(*number) = $(self.module.shim("howlStringOf"))($(literal(text)));),
            );
        }
        head + &functions[..functions.len() - 1]
    }

    fn function(&mut self, id: FunctionId, body: &Body) -> Tokens {
        let site = self.module.program.functions[id].site;
        let keyword = if self.dialect.is_async[id] { "async function" } else { "function" };
        let parameters = parameters(self.module.hidden(id), body, 0..body.parameters.len());
        quote!($(mark(site))$keyword $(&self.module.functions[id])($parameters) $(ref out => self.block(out, body, &body.statements)))
    }

    fn maker(&mut self, id: FunctionId, maker: Maker, body: &Body) -> Tokens {
        let (Maker { name, captures, .. }, value) = (maker, self.module.shim("HowlFunction"));
        let (count, arity) = (body.parameters.len(), body.parameters.len() - captures);
        let passed = parameters(self.module.hidden_of_values(arity), body, 0..arity);
        let arguments = parameters(self.module.hidden(id), body, 0..count);
        quote! {
            function $name($(parameters(Hidden::default(), body, arity..count))) {
                return new $value($arity, ($passed) => $(&self.module.functions[id])($arguments));
            }
        }
    }

    fn structure(&mut self, id: StructId) -> Tokens {
        let structure = &self.module.program.structs[id];
        let (record, float) = (self.module.shim("HowlRecord"), self.module.shim("HowlFloat"));
        let (name, fields) = (&self.module.structs[id], &self.module.fields[id]);
        let spellings =
            Code::list(structure.fields.iter().map(|field| Code::primary(literal(&field.name))));
        let values = fields.iter().zip(&structure.fields).map(|(name, field)| match field.ty {
            Type::FLOAT => Code::primary(format!("new {float}(this.{name})")),
            _ => Code::primary(format!("this.{name}")),
        });
        quote! {
            const howlShapeOf_$name = { name: $(literal(&structure.name)), fields: [$spellings] };

            class $name extends $record {
                constructor($(fields.join(", "))) {
                    super();
                    $(for field in fields => $['\r']this.$field = $field;)
                }

                shape() {
                    return howlShapeOf_$name;
                }

                values() {
                    return [$(Code::list(values))];
                }
            }
        }
    }
}

/// The hidden parameters, and then the function's own that `range` picks.
fn parameters(hidden: Hidden, body: &Body, range: std::ops::Range<usize>) -> String {
    let own =
        body.parameters[range].iter().map(|&parameter| Code::primary(&body.locals[parameter].name));
    Code::list(hidden.names().map(Code::primary).chain(own))
}

/// Appends the declaration and a blank line.
fn write(out: &mut String, declaration: Tokens) {
    out.extend([&render(&declaration, Indentation::Space(2)), "\n\n"]);
}

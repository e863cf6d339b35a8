//! The program's top-level declarations.

use crate::Printer;
use crate::expressions::{GoDialect, hidden_type, literal, type_name};
use crate::lines::push_with_directives;
use genco::lang::go::Tokens;
use genco::{quote, quote_in};
use howlframe_hfir::{FunctionId, Signature, StructId, Type};
use howlframe_structure::{Body, Code, Hidden, Maker, mark};
use std::ops::Range;

impl Printer<'_> {
    pub(crate) fn declarations(&mut self) -> String {
        let program = self.module.program;
        let (mut head, mut functions) = (String::new(), String::new());
        let write = |out: &mut String, tokens: Tokens| push_with_directives(out, &tokens, program);
        for id in program.functions.keys() {
            let body = self.module.body::<GoDialect>(id);
            write(&mut functions, self.function(id, &body));
            for maker in self.module.makers(id).to_vec() {
                write(&mut functions, self.maker(id, maker, &body));
            }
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

    /// The hidden parameters, and then the function's own that `range` picks, bare where the
    /// signature allows.
    fn parameters(
        &mut self,
        hidden: Hidden,
        body: &Body,
        range: Range<usize>,
        signature: Signature,
    ) -> String {
        let own = range.map(|index| {
            let local = &body.locals[body.parameters[index]];
            let bare = Some(signature.argument(index)).filter(|ty| ty.is_scalar());
            format!("{} {}", local.name, type_name(&mut self.module, bare.unwrap_or(local.ty)))
        });
        let hidden = hidden.names().map(|name| format!("{name} {}", hidden_type(name)));
        hidden.chain(own).collect::<Vec<_>>().join(", ")
    }

    /// The result of the current function: bare, if some call of it as a value takes it so.
    pub(crate) fn result(&self) -> Type {
        let mut results =
            self.module.makers(self.module.current).iter().map(|maker| maker.signature.result());
        results
            .find(|ty| ty.is_scalar())
            .unwrap_or(self.module.program.functions[self.module.current].result)
    }

    fn function(&mut self, id: FunctionId, body: &Body) -> Tokens {
        let (function, hidden) = (&self.module.program.functions[id], self.module.hidden(id));
        let parameters =
            self.parameters(hidden, body, 0..body.parameters.len(), Signature::default());
        let result = Some(self.result())
            .filter(|ty| !ty.is_void())
            .map(|ty| type_name(&mut self.module, ty));
        let mut out = quote!($(mark(function.site))func $(&self.module.functions[id])($parameters) $result $("{"));
        if hidden.depth {
            quote_in!(out => $(ref out { out.indent(); out.append("depth++"); out.unindent() }));
        }
        self.indented(&mut out, body, &body.statements);
        out.append("}");
        out
    }

    fn maker(&mut self, id: FunctionId, maker: Maker, body: &Body) -> Tokens {
        let Maker { name, captures, signature } = maker;
        let arity = body.parameters.len() - captures;
        let captured = self.parameters(
            Hidden::default(),
            body,
            arity..body.parameters.len(),
            Signature::default(),
        );
        let passed =
            self.parameters(self.module.hidden_of_values(arity), body, 0..arity, signature);
        let result = type_name(&mut self.module, signature.result());
        let own = body.parameters.iter().map(|&parameter| body.locals[parameter].name.as_str());
        let arguments =
            self.module.hidden(id).names().map(Code::primary).chain(own.map(Code::primary));
        let mut call = Code::call(&self.module.functions[id], arguments).to_string();
        // A function that never returns can stand among those of any result.
        if signature.result().is_scalar() && signature.result() != self.result() {
            call = format!("howlValue({call}).({result})");
        }
        let value = self.module.shim("howlFunction");
        quote! {
            func $name($captured) *$value {
                return &$value{arity: $arity, code: func($passed) $result {
                    return $call
                }}
            }
        }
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
            $['\r']}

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

//! Writes, for each operation but the page forms, the call of its primitive in the Rust runtime.

use howlframe_operations::{Access, Kinds, Operation};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use std::{env, fs, path::Path};

fn main() {
    let portable = Operation::ALL.into_iter().filter(|operation| !operation.is_page_form());
    // A line each, so that the compiler's complaint about one of them is short.
    let code: String = portable.map(|operation| format!("{}\n", binding(operation))).collect();
    let out = env::var("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out).join("operations.rs"), code).expect("OUT_DIR is writable");
}

fn binding(operation: Operation) -> TokenStream {
    let description = operation.describe();
    let name = format_ident!("{}", description.name);
    // Taking a value needs the frame mutably, so every taking comes before any looking.
    let (mut taken, mut arguments) = (Vec::new(), Vec::new());
    for (index, operand) in description.operands.iter().enumerate() {
        let variable = format_ident!("operand{index}");
        arguments.push(match operand.kinds {
            _ if index == operation.fixed_operands() => {
                taken.push(quote!(let #variable = frame.rest(#index);));
                quote!(#variable)
            }
            Kinds::BOOL => quote!(frame.bool(#index)),
            Kinds::INT => quote!(frame.int(#index)),
            Kinds::FLOAT => quote!(frame.float(#index)),
            _ if operand.owned => {
                taken.push(quote!(let #variable = frame.own(#index);));
                quote!(#variable)
            }
            _ => quote!(frame.look(#index)),
        });
    }
    let host = if description.access == Access::Host { quote!(host) } else { quote!(_) };
    if description.access == Access::Host {
        arguments.insert(0, host.clone());
    }
    let call = quote!(primitives::#name(#(#arguments),*));
    let check = operation.can_fail().then(|| quote!(?));
    let give = |method| quote!(let result = #call #check; frame.#method(result); Ok(()));
    let body = match description.result {
        Kinds::NEVER => quote!(Err(#call)),
        Kinds::NIL if operation.can_fail() => call.clone(),
        Kinds::NIL => quote!(#call; Ok(())),
        Kinds::BOOL => give(quote!(give_bool)),
        Kinds::INT => give(quote!(give_int)),
        Kinds::FLOAT => give(quote!(give_float)),
        _ => give(quote!(give)),
    };
    let unused = description.operands.is_empty() && description.result == Kinds::NIL;
    let frame = if unused { quote!(_) } else { quote!(frame) };
    let doc = description.doc;
    quote! {
        #[doc = #doc]
        #[inline(always)]
        pub fn #name(#host: &mut Host, #frame: &mut impl Frame) -> Result<(), Fault> { #(#taken)* #body }
    }
}

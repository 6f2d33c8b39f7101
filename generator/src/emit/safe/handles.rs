//! Prints the types of handles, and how each is made from C's number and passed back.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{Emitter, Head};
use crate::emit::source::Source;
use crate::emit::tokens::{self, ident, int};
use crate::model::Int;
use crate::plan::safe::Wrapper;

/// A handle that is valid until the library shuts down.
pub fn shared(source: &mut Source, head: &Head, holder: Int, derives_hash: bool) {
    let (name, read) = (&head.name, read_number(holder));
    declare(source, head, holder, derives_hash, None);
    let is_u64 = holder == Int::new(false, 64);
    let handle = if is_u64 { quote!(self.handle) } else { quote!(self.handle as u64) };
    source.item(quote! {
        impl #name {
            #[inline]
            #[allow(dead_code, reason = "it may have no method")]
            pub(crate) fn access(&self) -> Access<'_> { self.session.on_handle(#handle) }
        }
    });
    conversions(
        source,
        name,
        quote!(Ok(Self { session: given.session()?, handle: #read })),
        quote!(None),
    );
}

impl Emitter<'_> {
    /// A handle that is released after its last clone if it has a `destructor`, and that keeps alive
    /// the handles from which it came.
    pub(super) fn counted_handle(
        self,
        source: &mut Source,
        head: &Head,
        holder: Int,
        destructor: Option<&Wrapper>,
    ) {
        let (name, read) = (&head.name, read_number(holder));
        declare(
            source,
            head,
            holder,
            self.derives_hash(&name.to_string()),
            Some(quote!(pub(crate) resource: bindsmith_runtime::safe::Resource)),
        );
        let decode = match destructor {
            None => {
                quote!(Ok(Self { session: given.session()?, handle: #read, resource: given.lender() }))
            }
            Some(destructor) => {
                let detach =
                    (!self.plan.has_method(&name.to_string(), "detach")).then(|| detach(holder));
                source
                    .block(quote!(impl #name), detach.into_iter().chain(self.wrapper(destructor)));
                self.decode_owned(&read, destructor)
            }
        };
        conversions(source, name, decode, quote!(Some(&self.resource)));
    }

    fn decode_owned(self, read: &TokenStream, destructor: &Wrapper) -> TokenStream {
        let destroy = ident(&destructor.name);
        let parent =
            destructor.interface.inputs.first().map(|input| self.rust_type(input.ty.innermost()));
        let release = match parent {
            Some(_) => quote!(parent.map_or(Ok(()), |parent| unowned.#destroy(&parent).map(drop))),
            None => quote!(unowned.#destroy().map(drop)),
        };
        let parent = parent.into_iter();
        quote! {
            let (session, handle) = (given.session()?, #read);
            let unowned = Self { session: session.clone(), handle, resource: std::default::Default::default() };
            #(let parent = given.parent::<#parent>();)*
            let release = move || #release;
            let resource = given.resource::<Self>(release)?;
            Ok(Self { session, handle, resource })
        }
    }
}

fn declare(
    source: &mut Source,
    head: &Head,
    holder: Int,
    derives_hash: bool,
    resource: Option<TokenStream>,
) {
    let hash = derives_hash.then(|| quote!(Hash));
    let (Head { attributes, visibility, name }, holder) = (head, int(holder));
    source.item(quote! {
        #attributes
        #[derive(Clone, Debug, PartialEq, Eq, #hash)]
        #visibility struct #name { pub(crate) session: Session, pub(crate) handle: #holder, #resource }
    });
}

fn read_number(holder: Int) -> TokenStream {
    if holder == Int::ADDRESS { quote!(given.address()?) } else { quote!(given.number()?) }
}

fn detach(holder: Int) -> TokenStream {
    let paragraphs = [
        "Gives up the handle without releasing it, and returns its number.",
        "The handles from which it came are then never released either.",
    ];
    let (doc, holder) = (tokens::doc([], &paragraphs.map(String::from)), int(holder));
    quote! {
        #doc
        #[allow(dead_code, reason = "the type may be internal")]
        pub fn detach(self) -> #holder { self.resource.detach(); self.handle }
    }
}

/// `Decode`, whose body has the runtime's `GivenHandle` as `given`, and `Store`.
fn conversions(source: &mut Source, name: &Ident, decode: TokenStream, resource: TokenStream) {
    source.item(quote! {
        impl Decode for #name {
            fn decode(value: Value<'_>, _: &Release) -> Result<Self, Error> { let given = value.handle()?; #decode }
        }
    });
    source.item(quote! {
        impl Store for #name {
            fn store(&self, slot: Slot<'_>, _: &Release) -> Result<(), Error> {
                slot.put_handle(&self.session, self.handle, #resource)
            }
        }
    });
}

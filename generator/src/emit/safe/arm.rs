//! Prints the body that makes one C call, from the steps that the plan has chosen.

// A new kind of step must be given its own code here.
#![deny(clippy::wildcard_enum_match_arm)]

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::{Emitter, conditions, safety_comment, scalar_type, trampolines};
use crate::emit::raw::module_name;
use crate::emit::tables;
use crate::emit::tokens::{ident, int, number, option, tuple};
use crate::plan::safe::call::{
    ArgumentIndex, Arm, Completion, Conversion, Invocation, Operand, PointerTo, Presets, RawStruct,
    Retrieval, Retry, RuntimeCall, Size, Step,
};
use crate::plan::safe::interface::Interface;
use crate::plan::safe::storage::Scalar;

impl Emitter<'_> {
    pub(super) fn arm(self, interface: &Interface, arm: &Arm) -> TokenStream {
        let mut printer = ArmPrinter { emitter: self, interface, arm, sizes: BTreeMap::new() };
        let before: TokenStream = arm.before.iter().map(|step| printer.step(step)).collect();
        let invocation = printer.invocation();
        let after: TokenStream = arm.after.iter().map(|step| printer.step(step)).collect();
        let completion = printer.completion();
        let sizes =
            printer.sizes.into_iter().map(|(name, value)| quote!(const #name: usize = #value;));
        quote!(#(#sizes)* #before #invocation #after #completion)
    }
}

struct ArmPrinter<'a> {
    emitter: Emitter<'a>,
    interface: &'a Interface,
    arm: &'a Arm,
    /// The constants that the code so far uses.
    sizes: BTreeMap<Ident, TokenStream>,
}

impl ArmPrinter<'_> {
    fn local(&self, index: ArgumentIndex) -> Ident {
        ident(&self.arm.arguments[index.0].local)
    }

    /// The local that says whether this argument is read by its `when` rule.
    fn condition(&self, index: ArgumentIndex) -> Ident {
        format_ident!("is_{}_special", self.local(index))
    }

    fn size(&mut self, size: &Size) -> TokenStream {
        self.sizes.insert(ident(&size.name), number(size.value));
        ident(&size.name).into_token_stream()
    }

    fn operand(&mut self, operand: &Operand) -> TokenStream {
        match operand {
            Operand::Receiver => quote!(self),
            Operand::Input(index) => ident(&self.interface.input(*index).name).into_token_stream(),
            Operand::Local(index) => self.local(*index).into_token_stream(),
            Operand::Returned => quote!(result),
            Operand::InitFlags => quote!(flags),
            Operand::Null => null(),
            Operand::Field(owner, name) => {
                let (owner, name) = (self.operand(owner), ident(name));
                quote!(#owner.#name)
            }
            Operand::Method(owner, name) => {
                let (owner, name) = (self.operand(owner), ident(name));
                quote!(#owner.#name())
            }
            Operand::Reference(inner) => {
                let inner = self.operand(inner);
                quote!(&#inner)
            }
            Operand::ListFields(ty) => {
                let ty = self.emitter.rust_type(ty);
                quote!(#ty::LIST_FIELDS)
            }
            Operand::Text(text) => quote!(#text),
            Operand::Size(size) => self.size(size),
            Operand::OptionalSize(size) => option(size.as_ref().map(|size| self.size(size))),
            Operand::Places(places) => self.emitter.places(places),
            Operand::PlacesIf { argument, special, usual } => {
                let (special, usual) = (self.emitter.places(special), self.emitter.places(usual));
                let condition = self.condition(*argument);
                // Without `const`, each call would build the table on the stack.
                quote!(if #condition { const { #special } } else { const { #usual } })
            }
            Operand::Factors(places) => self.emitter.factors(places),
        }
    }

    fn runtime_call(&mut self, call: &RuntimeCall, last: Option<TokenStream>) -> TokenStream {
        let operands = call.operands.iter().map(|operand| self.operand(operand)).chain(last);
        let method = ident(call.method);
        quote!(call.#method(#(#operands),*))
    }

    fn step(&mut self, step: &Step) -> TokenStream {
        match step {
            Step::Check(check) => {
                let check = self.runtime_call(check, None);
                quote!(#check?;)
            }
            Step::Note(note) => {
                let note = self.runtime_call(note, None);
                quote!(#note;)
            }
            Step::PresetList(presets) => {
                let rows = presets.iter().flat_map(|presets| self.preset_rows(presets));
                quote!(call.preset_list(&[#(#rows),*])?;)
            }
            Step::Condition(index, condition) => {
                let (name, holds) =
                    (self.condition(*index), conditions::holds(self.interface, condition));
                quote!(let #name = #holds;)
            }
            Step::Convert(index) => self.conversion(*index),
            Step::Preset(index, presets) => {
                let rows = presets.iter().flat_map(|presets| self.preset_rows(presets));
                let local = self.local(*index);
                quote!(call.preset(&mut #local, &[#(#rows),*])?;)
            }
            Step::AskSupport(results) => {
                let arguments = self.arguments(results);
                let safety =
                    safety_comment("the rules say that null results only ask about support");
                quote!(#safety unsafe { call.ask_support(#arguments)? };)
            }
            Step::Confirm(index, confirm) => {
                let (local, doubtful) = (self.local(*index), number(confirm.value.value));
                let files = conditions::patterns(&confirm.reads);
                quote!(if #local == #doubtful { call.confirm(#files)?; })
            }
        }
    }

    fn preset_rows(&self, Presets { releases, fields }: &Presets) -> Vec<TokenStream> {
        let fields = fields
            .iter()
            .map(|field| tuple(&[number(field.offset), number(field.size), number(field.value)]));
        let fields = quote!(&[#(#fields),*]);
        let spans = tables::spans(self.emitter.releases, releases).into_iter();
        spans.map(|span| quote!((#span, #fields))).collect()
    }

    /// The statement that makes an argument's local, if it has one.
    fn conversion(&mut self, index: ArgumentIndex) -> TokenStream {
        let local = self.local(index);
        match &self.arm.arguments[index.0].conversion {
            Conversion::Unchanged(_) | Conversion::RetryBuffer(_) | Conversion::RetryLength => {
                quote!()
            }
            Conversion::Constant { ty, value } => {
                let (ty, value) = (int(*ty), number(*value));
                quote!(let #local: #ty = #value;)
            }
            Conversion::Encoded { ty, by } => {
                let (ty, value) = (scalar_type(*ty), self.runtime_call(by, None));
                quote!(let #local: #ty = #value?;)
            }
            Conversion::Trampoline(trampoline) => {
                self.emitter.trampoline(self.interface, &local, trampoline)
            }
            Conversion::StoredByValue { by, .. } => {
                let is_preset =
                    |step: &Step| matches!(step, Step::Preset(stamped, _) if *stamped == index);
                let mutable = self.arm.before.iter().any(is_preset).then(|| quote!(mut));
                let buffer = self.runtime_call(by, None);
                quote!(let #mutable #local = #buffer?;)
            }
            Conversion::Stored(by) | Conversion::ParallelBuffer(by) => {
                let buffer = self.runtime_call(by, None);
                quote!(let mut #local = #buffer?;)
            }
            Conversion::ZeroedNumber(scalar) => {
                let zero = if matches!(scalar, Scalar::Int(_)) { quote!(0) } else { quote!(0.0) };
                let ty = scalar_type(*scalar);
                quote!(let mut #local: #ty = #zero;)
            }
            Conversion::NullPointer(PointerTo::Text) => {
                quote!(let mut #local = ptr::null::<c_char>();)
            }
            Conversion::NullPointer(PointerTo::Anything) => {
                quote!(let mut #local = ptr::null_mut::<c_void>();)
            }
            Conversion::ZeroedBuffer(size) => {
                let size = self.size(size);
                quote!(let mut #local = Buffer::new(#size);)
            }
        }
    }

    /// The tuple that C is called with, which has null in place of the arguments in `nulls`.
    fn arguments(&mut self, nulls: &[ArgumentIndex]) -> TokenStream {
        let all = (0..self.arm.arguments.len()).map(ArgumentIndex);
        tuple(&Vec::from_iter(
            all.map(|index| if nulls.contains(&index) { null() } else { self.argument(index) }),
        ))
    }

    fn argument(&mut self, index: ArgumentIndex) -> TokenStream {
        let (argument, local) = (&self.arm.arguments[index.0], self.local(index));
        let passed = match &argument.conversion {
            Conversion::Unchanged(operand) => self.operand(operand),
            Conversion::Constant { .. }
            | Conversion::Encoded { .. }
            | Conversion::RetryBuffer(_)
            | Conversion::RetryLength => quote!(#local),
            Conversion::Stored(_) | Conversion::ZeroedBuffer(_) => quote!(#local.as_mut_ptr()),
            Conversion::ParallelBuffer(_) => quote!(#local.renewed(&call)),
            Conversion::StoredByValue { ty, .. } => {
                let ty = self.raw_struct(ty);
                quote!(#local.to_struct::<#ty>())
            }
            Conversion::Trampoline(trampoline) => {
                trampolines::pointer(trampoline).into_token_stream()
            }
            Conversion::ZeroedNumber(_) | Conversion::NullPointer(_) => quote!(&raw mut #local),
        };
        if argument.is_indirect { quote!(ptr::from_mut(&mut { #passed })) } else { passed }
    }

    fn raw_struct(&self, RawStruct { release, name }: &RawStruct) -> TokenStream {
        let (module, name) = (module_name(self.emitter.releases, *release), ident(name));
        quote!(crate::sys::#module::#name)
    }

    fn invocation(&mut self) -> TokenStream {
        let (arguments, safety) = (self.arguments(&[]), safety_comment(&self.arm.safety));
        let is_last = matches!(self.arm.completion, Completion::Forwarded);
        let invoke = |pause: &Option<u64>| {
            let pause = pause.map(number).into_iter();
            quote!(call #(.after_pause(#pause))* .invoke(#arguments))
        };
        let returning =
            |ty| quote!(#safety let result: #ty = unsafe { call.invoke_for_value(#arguments)? };);
        match &self.arm.invocation {
            Invocation::Status { pause } => {
                let invoke = invoke(pause);
                if is_last {
                    quote!(#safety unsafe { #invoke })
                } else {
                    quote!(#safety unsafe { #invoke? };)
                }
            }
            Invocation::Retried { pause, buffer, retry } => {
                let (invoke, local) = (invoke(pause), self.local(*buffer));
                let attempts = self.retried(&local, retry, quote!(#safety unsafe { #invoke }));
                if is_last { attempts } else { quote!(let #local = #attempts?;) }
            }
            Invocation::Refilled { pause, buffer, fields } => {
                let (invoke, local, fields) =
                    (invoke(pause), self.local(*buffer), self.operand(fields));
                quote!(call.fill_lists(&mut #local, #fields, |#local| { #safety unsafe { #invoke } })?;)
            }
            Invocation::Struct(ty) => {
                let ty = self.raw_struct(ty);
                returning(quote!(std::mem::MaybeUninit<#ty>))
            }
            Invocation::Support { pause } => {
                let invoke = invoke(pause);
                quote!(#safety let outcome = unsafe { #invoke }; call.is_supported(outcome))
            }
            Invocation::Void => {
                quote!(#safety unsafe { call.invoke_for_value::<()>(#arguments)? };)
            }
            Invocation::Number(scalar) => returning(scalar_type(*scalar)),
            Invocation::Text => returning(quote!(*const c_char)),
        }
    }

    fn retried(&mut self, buffer: &Ident, retry: &Retry, attempt: TokenStream) -> TokenStream {
        let (length, ty) = (self.local(retry.length), int(retry.length_type));
        let pointer = retry.is_length_written.then(|| quote!(*mut));
        self.runtime_call(
            &retry.driver,
            Some(quote!(|#buffer, #length: #pointer #ty| { #attempt })),
        )
    }

    fn completion(&mut self) -> TokenStream {
        match &self.arm.completion {
            Completion::Forwarded => quote!(),
            Completion::Nothing => quote!(Ok(())),
            Completion::One(only) => match self.retrieval(only) {
                Printed::Infallible(value) => quote!(Ok(#value)),
                Printed::Fallible { value, safety: None } => value,
                Printed::Fallible { value, safety } => quote!(#safety unsafe { #value }),
            },
            Completion::Struct { name, fields } => self.result_struct(name, fields),
        }
    }

    /// Handles are made first, so that they are released if another result fails.
    fn result_struct(&mut self, name: &str, retrievals: &[Retrieval]) -> TokenStream {
        let (mut fallible, mut fields) = (TokenStream::new(), Vec::new());
        let mut handles = TokenStream::new();
        for (output, retrieval) in self.interface.outputs.iter().zip(retrievals) {
            let name = ident(&output.name);
            let fallible =
                if output.ty.innermost().has_resource() { &mut handles } else { &mut fallible };
            let mut value = name.to_token_stream();
            match self.retrieval(retrieval) {
                Printed::Infallible(ready) => value = ready,
                Printed::Fallible { value, safety: None } => {
                    fallible.extend(quote!(let #name = #value?;))
                }
                Printed::Fallible { value, safety } => {
                    fallible.extend(quote!(#safety let #name = unsafe { #value? };))
                }
            }
            fields.push(field_value(&name, value));
        }
        let name = ident(name);
        quote!(#handles #fallible Ok(#name { #(#fields),* }))
    }

    fn retrieval(&mut self, retrieval: &Retrieval) -> Printed {
        match retrieval {
            Retrieval::Unchanged(value) => Printed::Infallible(self.operand(value)),
            Retrieval::Converted(by) => {
                Printed::Fallible { value: self.runtime_call(by, None), safety: None }
            }
            Retrieval::ConvertedUnsafely { by, safety } => Printed::Fallible {
                value: self.runtime_call(by, None),
                safety: Some(safety_comment(safety)),
            },
        }
    }
}

/// The expression for one result.
enum Printed {
    Infallible(TokenStream),
    /// It gives a `Result`, and is `unsafe` if it has a `safety` comment.
    Fallible {
        value: TokenStream,
        safety: Option<TokenStream>,
    },
}

/// `name: value`, or the shorthand where they are the same.
fn field_value(name: &Ident, value: TokenStream) -> TokenStream {
    if *name == value.to_string() { value } else { quote!(#name: #value) }
}

fn null() -> TokenStream {
    quote!(ptr::null_mut::<c_void>())
}

//! Finds the shape of each parameter of one declaration.

use super::call::ArgumentIndex;
use super::interface::Receiver;
use super::presets::{self, Preset};
use super::returned::{self, Returned, Returns};
use super::safe_type::{Class, Named};
use super::shapes::Shape;
use super::shapes::constant::VALUE;
use super::shapes::param_shape::{Found, Memory};
use super::shapes::view::{Counted, FromReceiver, LengthUse, ParamView, Role};
use super::values::ValueTyper;
use crate::model::{Form, Function, Int, Type};
use crate::names::rust_name;
use crate::rules::{Direction, FunctionRule, ParamRule};

/// A parameter as the rules know it.
pub struct RuledParam {
    /// Its name in the rules, which may be another release's.
    pub key: String,
    pub rule: ParamRule,
}

/// A declaration in which every parameter has a shape.
pub struct Classified {
    pub receiver: Receiver,
    pub params: Vec<ShapedParam>,
    pub returned: Returned,
}

pub struct ShapedParam {
    pub found: Found<Shape>,
    pub length: Option<ArgumentIndex>,
    pub presets: Vec<Preset>,
}

pub struct ParamClassifier<'a> {
    pub typer: ValueTyper<'a>,
    pub function: &'a Function,
    pub rule: Option<&'a FunctionRule>,
    pub params: &'a [RuledParam],
}

impl<'a> ParamClassifier<'a> {
    /// An error is the reason why the function cannot be wrapped.
    pub fn classify(&self) -> Result<Classified, String> {
        if self.function.form != Form::Fixed {
            return Err("a variable or a variadic function has no shape".into());
        }
        let mut roles = vec![Role::Unpaired; self.params.len()];
        let receiver = self.choose_receiver(&mut roles);
        self.pair_arrays_with_lengths(&mut roles)?;
        let shaped =
            |(index, role)| self.shaped(index, role).map_err(|reason| self.blame(index, &reason));
        let params: Vec<_> = roles.into_iter().enumerate().map(shaped).collect::<Result<_, _>>()?;
        let returned = returned::recognize(self.typer, &self.function.returns, self.rule)
            .map_err(|reason| format!("its result: {reason}"))?;
        let growing = params.iter().filter(|param| param.found.shape.memory() == Memory::Growing);
        if growing.count() > usize::from(returned.how == Returns::Status) {
            return Err(
                "only one buffer can grow, and only where a status says that it is short".into()
            );
        }
        Ok(Classified { receiver, params, returned })
    }

    fn blame(&self, index: usize, reason: &str) -> String {
        format!("parameter `{}`: {reason}", self.function.params[index].name)
    }

    /// The wrapper is a method of the first generated handle, or else of a hand-written device, or
    /// else of the last hand-written handle, or else of the first device, or else of the session.
    fn choose_receiver(&self, roles: &mut [Role]) -> Receiver {
        let context = self.typer.context;
        let mut hand_written = None;
        for (index, (param, RuledParam { rule, .. })) in
            self.function.params.iter().zip(self.params).enumerate()
        {
            if rule.value.raw.is_set() || rule.count.is_set() || rule.of_shapes.get(&VALUE).is_set()
            {
                continue;
            }
            let (ty, is_indirect) = match &param.ty {
                Type::Pointer { to, .. } if rule.direction.peek() == Some(&Direction::In) => {
                    (&**to, true)
                }
                ty => (ty, false),
            };
            let Some(handle) = context.handle(self.typer.header(), ty) else { continue };
            rule.direction.apply_if(|_| is_indirect);
            if handle.named.class != Class::HandWritten {
                roles[index] = Role::Receiver(FromReceiver::Handle { is_indirect });
                return Receiver::Handle(handle.named);
            }
            let name = rust_name(&handle.named.key);
            roles[index] = Role::Receiver(FromReceiver::Method { name, is_indirect });
            hand_written = Some(handle.named);
        }
        let device = (0..roles.len()).find_map(|index| Some((index, self.device_index(index)?)));
        match (device.zip(context.api.device.as_ref()), hand_written) {
            (Some(((index, _), rules)), _) if rules.count.is_none() => {
                roles[index] = Role::Receiver(FromReceiver::Method {
                    name: "index".into(),
                    is_indirect: false,
                });
                let name = rules.name.value.clone();
                Receiver::Handle(Named { rust: name.clone(), class: Class::HandWritten, key: name })
            }
            (_, Some(handle)) => Receiver::Handle(handle),
            (Some(((index, int), _)), None) => {
                roles[index] = Role::Receiver(FromReceiver::DeviceIndex(int));
                Receiver::Device
            }
            (None, None) => Receiver::Session,
        }
    }

    /// The parameter's integer, if `[api.device]` lists it as a device's index.
    fn device_index(&self, index: usize) -> Option<Int> {
        let listed = &self.typer.context.api.device.as_ref()?.params;
        let is_listed = listed.iter().any(|name| name.value == self.params[index].key);
        self.typer.header().integer(&self.function.params[index].ty).filter(|_| is_listed)
    }

    /// The shape of an array decides how its length is used, so arrays are looked at first.
    fn pair_arrays_with_lengths(&self, roles: &mut [Role<'a>]) -> Result<(), String> {
        for index in 0..roles.len() {
            if !matches!(roles[index], Role::Unpaired) {
                continue;
            }
            let blame = |reason: String| self.blame(index, &reason);
            let Some(array) = self.counted(index).map_err(blame)? else { continue };
            roles[index] = Role::Counted(array);
            let found = self.recognize(&self.view(index, Role::Counted(array))).map_err(blame)?;
            let usage = found.length.ok_or_else(|| blame("it cannot have a `count`".into()))?;
            let ArgumentIndex(length) = array.length;
            match roles[length] {
                Role::Unpaired => roles[length] = Role::Length(usage),
                Role::Length(shared @ LengthUse::Written(_)) if shared == usage => {}
                _ => return Err(self.blame(length, "it has two roles")),
            }
        }
        Ok(())
    }

    /// `None` unless the parameter is an array whose length is another parameter.
    fn counted(&self, index: usize) -> Result<Option<Counted<'a>>, String> {
        let (context, header) = (self.typer.context, self.typer.header());
        let (ty, rule) = (&self.function.params[index].ty, &self.params[index].rule);
        let Type::Pointer { to, is_const } = header.resolve(ty) else {
            return rule
                .count
                .peek()
                .map_or(Ok(None), |_| Err("only a pointer can have a `count`".into()));
        };
        // Resolving a handle's typedef would lose that it is a handle.
        let element = if context.handle(header, to).is_some() { to } else { header.resolve(to) };
        let is_text_buffer = *element == Type::Char && !is_const;
        let is_listed_length =
            |next: &RuledParam| context.api.lengths.iter().any(|name| name.value == next.key);
        let length = match rule.count.apply() {
            Some(name) => (self.params.iter().position(|param| param.key == name.value))
                .filter(|length| *length != index)
                .ok_or("its `count` is no other parameter")?,
            None if is_text_buffer && self.params.get(index + 1).is_some_and(is_listed_length) => {
                index + 1
            }
            None => return Ok(None),
        };
        let length_type = &self.function.params[length].ty;
        let writable = header.pointee(length_type).filter(|(_, is_const)| !is_const);
        let only_goes_in = is_text_buffer || rule.direction.peek() == Some(&Direction::In);
        let (length_type, is_length_written) =
            match (header.integer(length_type), writable.and_then(|(to, _)| header.integer(to))) {
                (Some(int), _) => (int, false),
                (None, Some(int)) if only_goes_in || !is_const => (int, !only_goes_in),
                _ => {
                    return Err(
                        "its `count` must be an integer, or for an output a pointer to one".into(),
                    );
                }
            };
        let (is_const, length) = (*is_const, ArgumentIndex(length));
        Ok(Some(Counted { element, is_const, length, length_type, is_length_written }))
    }

    fn view(&self, index: usize, role: Role<'a>) -> ParamView<'a> {
        ParamView {
            typer: self.typer,
            index: ArgumentIndex(index),
            declared: &self.function.params[index],
            rule: &self.params[index].rule,
            device_index: self.device_index(index),
            role,
        }
    }

    fn recognize(&self, param: &ParamView) -> Result<Found<Shape>, String> {
        Shape::recognize(param)?.ok_or("its type has no shape".into())
    }

    fn shaped(&self, index: usize, role: Role<'a>) -> Result<ShapedParam, String> {
        let param = self.view(index, role);
        if !param.rule.of_shapes.get(&VALUE).is_set() {
            super::alignment::check_pointer(
                self.typer.context,
                param.header(),
                &param.declared.ty,
            )?;
        }
        let found = self.recognize(&param)?;
        let mut presets = Vec::new();
        let pointee = param.header().pointee(&param.declared.ty);
        if let Some(((to, _), direction)) = pointee.zip(direction_of(&found)) {
            // A `direction` that only confirms the default records that somebody has checked it.
            param.rule.direction.apply_if(|stated| *stated == direction);
            presets = presets::of_type(self.typer.context, self.typer.release, to)?;
        }
        if !presets.is_empty() && found.shape.memory() != Memory::Struct {
            return Err("a list of structs that have a `preset` has no shape".into());
        }
        Ok(ShapedParam { found, length: param.counted().map(|array| array.length), presets })
    }
}

/// Which way an input or result goes, if it does so through memory that the wrapper provides.
fn direction_of(found: &Found<Shape>) -> Option<Direction> {
    match (found.shape.memory(), &found.input, &found.output) {
        (Memory::CallerProvided, ..) | (_, None, None) => None,
        (Memory::None, ..) if !found.is_indirect => None,
        (_, Some(_), None) => Some(Direction::In),
        (_, None, Some(_)) => Some(Direction::Out),
        (_, Some(_), Some(_)) => Some(Direction::InOut),
    }
}

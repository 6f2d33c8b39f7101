//! Finds what the parameters of one declaration are to each other: the receiver, an array and its
//! length, a result and its tag, a closure and its user data.

use super::call::ArgumentIndex;
use super::interface::Receiver;
use super::safe_type::{Class, Named};
use super::shapes::Shape;
use super::shapes::constant::VALUE;
use super::shapes::param_shape::Found;
use super::shapes::view::{Counted, FromReceiver, LengthUse, ParamView, Role, WrittenCount};
use super::values::{BYTE, ValueTyper};
use crate::model::{Function, Int, Type};
use crate::names::rust_name;
use crate::rules::{Direction, Format, FunctionRule, ParamRule, Switch, Text};

/// A parameter as the rules know it.
pub struct RuledParam {
    /// Its name in the rules, which may be another release's.
    pub key: String,
    pub rule: ParamRule,
}

pub struct ParamClassifier<'a> {
    pub typer: ValueTyper<'a>,
    pub name: &'a str,
    pub function: &'a Function,
    pub rule: Option<&'a FunctionRule>,
    pub params: &'a [RuledParam],
}

impl<'a> ParamClassifier<'a> {
    /// An error is the reason why the function cannot be wrapped.
    pub(super) fn roles(&self) -> Result<(Receiver, Vec<Role<'a>>), String> {
        let mut roles = vec![Role::Unpaired; self.params.len()];
        let receiver = self.choose_receiver(&mut roles);
        self.pair_arrays_with_lengths(&mut roles)?;
        for (index, RuledParam { rule, .. }) in self.params.iter().enumerate() {
            if let Some(name) = rule.tag.peek() {
                self.assign(&mut roles, index, name, Role::Tag)?;
            }
            if let Some(name) = rule.user_data.peek() {
                self.assign(&mut roles, index, name, Role::UserData(ArgumentIndex(index)))?;
            }
        }
        if roles.iter().filter(|role| matches!(role, Role::Tag)).count() > 1 {
            return Err("only one parameter can be a `tag`".into());
        }
        Ok((receiver, roles))
    }

    pub(super) fn position(&self, name: &Text) -> Option<usize> {
        self.params.iter().position(|param| param.key == name.value)
    }

    /// Gives `role` to the parameter that the rule of the one at `index` names.
    fn assign(
        &self,
        roles: &mut [Role<'a>],
        index: usize,
        name: &Text,
        role: Role<'a>,
    ) -> Result<(), String> {
        let other = self.position(name).filter(|other| *other != index);
        let other = other
            .ok_or_else(|| self.blame(index, &format!("`{}` is no other parameter", &**name)))?;
        match (&roles[other], &role) {
            (Role::Unpaired, _) | (Role::Tag, Role::Tag) => roles[other] = role,
            (Role::Length(LengthUse::Written(_)), Role::Length(LengthUse::Written(_))) => {}
            _ => return Err(self.blame(other, "it has two roles")),
        }
        Ok(())
    }

    pub(super) fn blame(&self, index: usize, reason: &str) -> String {
        format!("parameter `{}`: {reason}", self.function.params[index].name)
    }

    /// The wrapper is a method of the handle that it destroys, or else of the first generated handle,
    /// or else of a hand-written device, or else of the last hand-written handle, or else of the
    /// first device, or else of the session.
    fn choose_receiver(&self, roles: &mut [Role]) -> Receiver {
        let context = self.typer.context;
        let mut hand_written = None;
        let mut params: Vec<_> = self.function.params.iter().zip(self.params).enumerate().collect();
        params.sort_by_key(|(_, (param, _))| !self.destroys(&param.ty));
        for (index, (param, RuledParam { rule, .. })) in params {
            if rule.value.raw.is_set() || rule.count.is_set() || rule.of_shapes.get(&VALUE).is_set()
            {
                continue;
            }
            let (ty, is_indirect) = match &param.ty {
                Type::Pointer { to, .. }
                    if rule.direction.peek() == Some(&Direction::In)
                        && param.bound.is_none()
                        && !rule.bound.is_set()
                        && context.handle(self.typer.header(), to).is_some() =>
                {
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
            // One that the rules name is a parameter. Format 1 ignores that name.
            if hand_written.is_some() && rule.name.is_set() && context.rules.format != Format::One {
                continue;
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

    /// Whether this function is the destructor of the handle that `ty` is, or points to.
    fn destroys(&self, ty: &Type) -> bool {
        let (context, header) = (self.typer.context, self.typer.header());
        let pointed =
            || if let Type::Pointer { to, .. } = ty { context.handle(header, to) } else { None };
        let handle = context.handle(header, ty).or_else(pointed);
        handle.is_some_and(|handle| handle.destructor.as_deref() == Some(self.name))
    }

    /// The parameter's integer, if `[api.device]` lists it as a device's index.
    fn device_index(&self, index: usize) -> Option<Int> {
        let listed = &self.typer.context.api.device.as_ref()?.params;
        let is_listed = listed.iter().any(|name| name.value == self.params[index].key);
        self.typer.header().integer(&self.function.params[index].ty).filter(|_| is_listed)
    }

    /// The shape of an array decides how its length is used, so arrays are looked at first.
    fn pair_arrays_with_lengths(&self, roles: &mut [Role<'a>]) -> Result<(), String> {
        // Where arrays share a length, one that goes in decides it.
        let mut order: Vec<_> = (0..roles.len()).collect();
        order.sort_by_key(|index| {
            self.params[*index].rule.direction.peek() == Some(&Direction::Out)
        });
        for index in order {
            if !matches!(roles[index], Role::Unpaired) {
                continue;
            }
            let blame = |reason: String| self.blame(index, &reason);
            let Some(mut array) = self.counted(index).map_err(blame)? else { continue };
            if let Role::Length(usage) = roles[array.length.0] {
                array.shared = Some(usage);
            }
            roles[index] = Role::Counted(array);
            let found = self.recognize(&self.view(index, Role::Counted(array))).map_err(blame)?;
            let usage = found.length.ok_or_else(|| blame("it cannot have a `count`".into()))?;
            let ArgumentIndex(length) = array.length;
            match roles[length] {
                Role::Unpaired => roles[length] = Role::Length(usage),
                Role::Length(shared) if shared == usage && shared != LengthUse::RetriedSize => {}
                _ => return Err(self.blame(length, "it has two roles")),
            }
            if let Some((name, count)) = self.params[index].rule.written.peek().zip(array.written) {
                self.assign(roles, index, name, Role::Length(LengthUse::Written(count.ty)))?;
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
        let is_bytes =
            |bytes: &Switch| *element == Type::Char && rule.count.is_set() && bytes.apply_switch();
        let element = if *element == Type::Void || is_bytes(&rule.bytes) { &BYTE } else { element };
        let is_text_buffer = *element == Type::Char && !is_const;
        let is_listed_length =
            |next: &RuledParam| context.api.lengths.iter().any(|name| name.value == next.key);
        let length = match rule.count.apply() {
            Some(name) => self
                .position(name)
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
        let written = rule.written.peek().map(|name| self.written(name)).transpose()?;
        Ok(Some(Counted {
            element,
            is_const,
            length,
            length_type,
            is_length_written,
            shared: None,
            written,
        }))
    }

    fn written(&self, name: &Text) -> Result<WrittenCount, String> {
        let header = self.typer.header();
        let count = self.position(name).and_then(|index| {
            let (to, _) = header
                .pointee(&self.function.params[index].ty)
                .filter(|(_, is_const)| !is_const)?;
            Some(WrittenCount { index: ArgumentIndex(index), ty: header.integer(to)? })
        });
        count.ok_or("`written` must name a pointer to an integer".into())
    }

    pub(super) fn view(&self, index: usize, role: Role<'a>) -> ParamView<'a> {
        ParamView {
            typer: self.typer,
            function: self.name,
            key: &self.params[index].key,
            index: ArgumentIndex(index),
            declared: &self.function.params[index],
            rule: &self.params[index].rule,
            device_index: self.device_index(index),
            role,
        }
    }

    pub(super) fn recognize(&self, param: &ParamView) -> Result<Found<Shape>, String> {
        Shape::recognize(param)?.ok_or("its type has no shape".into())
    }
}

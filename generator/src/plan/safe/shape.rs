//! Recognises what each parameter of one declaration is for.

use super::Context;
use super::value::{Class, Kind, Named, SafeType, Storage, Value};
use crate::history::abi::Declaration;
use crate::model::{Header, Int, Param, Type};
use crate::release::ReleaseId;
use crate::rules::{Direction, Facts, Markers, Text};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Int(Int),
    F32,
    F64,
}

/// What a wrapper passes for one C parameter. An index is that of another parameter.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    OwnDevice(Int),
    OtherDevice(Int),
    OwnHandle {
        by_pointer: bool,
    },
    Fixed(Int, i128),
    Null,
    In(Scalar),
    InText,
    InStruct,
    /// C may write to it too, if it has an output.
    Slice {
        length: usize,
    },
    SliceLength(Int, usize),
    Out(Scalar),
    OutHandle(Int),
    OutCString,
    OutStruct,
    /// An array whose bound the header states, or one field of a record.
    OutArray {
        count: Option<usize>,
    },
    ArrayCount(Int),
    TextBuffer,
    TextLength(Int),
    /// Without a capacity, a null buffer asks for the count.
    List {
        capacity: Option<u64>,
    },
    ListCount(Int),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Returns {
    Status,
    Nothing,
    Scalar(Scalar),
    CString,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Receiver {
    Session,
    Device,
    Handle(Named),
}

#[derive(Clone, Debug)]
pub struct Part {
    pub role: Role,
    pub input: Option<Value>,
    pub output: Option<Value>,
}

#[derive(Clone, Debug)]
pub struct Shape {
    pub receiver: Receiver,
    pub parts: Vec<Part>,
    pub returns: Returns,
    pub returned: Option<Value>,
}

/// One declaration, with the name by which the rules know each parameter, and what they say of it.
pub struct Reading<'a> {
    pub context: Context<'a>,
    pub release: ReleaseId,
    pub declaration: Declaration<'a>,
    pub keys: &'a [String],
    pub facts: &'a [Facts],
}

impl Part {
    fn hidden(role: Role) -> Self {
        Self { role, input: None, output: None }
    }

    fn input(role: Role, value: Value) -> Self {
        Self { role, input: Some(value), output: None }
    }

    fn output(role: Role, value: Value) -> Self {
        Self { role, input: None, output: Some(value) }
    }
}

fn scalar(value: &Value) -> Option<Scalar> {
    match value.storage.kind {
        _ if value.storage.length.is_some() => None,
        Kind::Int(int) => Some(Scalar::Int(int)),
        Kind::F32 => Some(Scalar::F32),
        Kind::F64 => Some(Scalar::F64),
        _ => None,
    }
}

impl<'a> Reading<'a> {
    fn header(&self) -> &'a Header {
        self.declaration.header
    }

    fn params(&self) -> &'a [Param] {
        &self.declaration.function.params
    }

    fn value(&self, ty: &Type, facts: &Facts) -> Result<Value, String> {
        self.context.value(self.release, ty, facts)
    }

    pub fn shape(&self) -> Result<Shape, String> {
        let mut parts: Vec<Option<Part>> = vec![None; self.params().len()];
        let receiver = self.receiver(&mut parts);
        let blame = |index: usize| {
            move |reason| format!("parameter `{}`: {reason}", self.params()[index].name)
        };
        // Buffers go first, since each claims the parameter that holds its length.
        for index in 0..parts.len() {
            if parts[index].is_none()
                && let Some((buffer, partner, role)) = self.buffer(index).map_err(blame(index))?
            {
                parts[index] = Some(buffer);
                if parts[partner].replace(Part::hidden(role)).is_some() {
                    return Err(blame(partner)("it has two roles".into()));
                }
            }
        }
        let rest = |(index, part): (usize, Option<Part>)| {
            part.map_or_else(|| self.single(index).map_err(blame(index)), Ok)
        };
        let parts: Vec<Part> = parts.into_iter().enumerate().map(rest).collect::<Result<_, _>>()?;

        let (returns, returned) =
            self.returns().map_err(|reason| format!("its result: {reason}"))?;
        let growing = parts
            .iter()
            .filter(|it| matches!(it.role, Role::TextBuffer | Role::List { .. }))
            .count();
        if growing > usize::from(returns == Returns::Status) {
            return Err(
                "only one buffer can grow, and only where a status says that it is short".into()
            );
        }
        Ok(Shape { receiver, parts, returns, returned })
    }

    /// The first handle, or else the first device.
    fn receiver(&self, parts: &mut [Option<Part>]) -> Receiver {
        for (index, param) in self.params().iter().enumerate() {
            let (ty, by_pointer) = match &param.ty {
                Type::Pointer { to, .. } if self.facts[index].direction == Some(Direction::In) => {
                    (&**to, true)
                }
                ty => (ty, false),
            };
            if let Some((handle, _)) = self.context.handle(self.header(), ty) {
                parts[index] = Some(Part::hidden(Role::OwnHandle { by_pointer }));
                return Receiver::Handle(handle);
            }
        }
        let Some((index, int)) =
            (0..parts.len()).find_map(|index| Some((index, self.device(index)?)))
        else {
            return Receiver::Session;
        };
        parts[index] = Some(Part::hidden(Role::OwnDevice(int)));
        Receiver::Device
    }

    fn device(&self, index: usize) -> Option<Int> {
        let is_listed =
            self.context.api.device.as_ref()?.params.iter().any(|it| it.value == self.keys[index]);
        self.header().integer(&self.params()[index].ty).filter(|_| is_listed)
    }

    /// A buffer whose length is another parameter: its part, and that parameter's index and role.
    fn buffer(&self, index: usize) -> Result<Option<(Part, usize, Role)>, String> {
        let (header, facts, param) = (self.header(), &self.facts[index], &self.params()[index]);
        let Some((element, is_const)) = header.pointee(&param.ty) else {
            return facts
                .count
                .as_ref()
                .map_or(Ok(None), |_| Err("only a pointer can have a `count`".into()));
        };
        let is_text = *element == Type::Char && !is_const;
        let is_length = |it: &usize| {
            self.keys
                .get(*it)
                .is_some_and(|key| self.context.api.lengths.iter().any(|it| it.value == *key))
        };
        let partner = match &facts.count {
            Some(name) => self
                .keys
                .iter()
                .position(|key| *key == name.value)
                .filter(|it| *it != index)
                .ok_or("its `count` is no other parameter")?,
            None if is_text && is_length(&(index + 1)) => index + 1,
            None => return Ok(None),
        };
        let partner_type = &self.params()[partner].ty;
        let written_count =
            header.pointee(partner_type).filter(|it| !it.1).and_then(|it| header.integer(it.0));

        let (part, role) = match (header.integer(partner_type), written_count) {
            (Some(int), _) if is_text => {
                let ty = facts.spells.as_ref().map_or(Ok(SafeType::Text), |it| self.spelled(it))?;
                let text = Value { ty, storage: Storage::of(Kind::CString) };
                (Part::output(Role::TextBuffer, text), Role::TextLength(int))
            }
            (Some(int), _) => {
                (self.slice(index, element, is_const, partner)?, Role::SliceLength(int, index))
            }
            (_, Some(int)) if !is_const => {
                let list =
                    self.part_of(element, facts, facts.output_field.as_ref())?.list(param.bound);
                let capacity = facts
                    .capacity
                    .as_ref()
                    .map(|it| u64::try_from(it.value).ok().filter(|it| *it > 0));
                let capacity =
                    capacity.map(|it| it.ok_or("its `capacity` must be positive")).transpose()?;
                match param.bound {
                    Some(_) => (
                        Part::output(Role::OutArray { count: Some(partner) }, list),
                        Role::ArrayCount(int),
                    ),
                    None => (Part::output(Role::List { capacity }, list), Role::ListCount(int)),
                }
            }
            _ => {
                return Err(
                    "its `count` must be an integer, or for an output a pointer to one".into()
                );
            }
        };
        Ok(Some((part, partner, role)))
    }

    fn element(&self, ty: &Type, facts: &Facts) -> Result<Value, String> {
        Some(self.value(ty, facts)?)
            .filter(|it| it.storage.length.is_none())
            .ok_or("an array of arrays has no shape".into())
    }

    /// An array's element, or just one `field` of it.
    fn part_of(
        &self,
        element: &Type,
        facts: &Facts,
        field: Option<&Text>,
    ) -> Result<Value, String> {
        let Some(name) = field else { return self.element(element, facts) };
        let field = self.context.field_of(self.release, element, name)?;
        if field.storage.length.is_some() {
            return Err("an array of arrays has no shape".into());
        }
        let stride = self.header().record(element).map(|it| it.layout.size);
        Ok(Value { storage: Storage { stride, ..field.storage }, ..field })
    }

    fn spelled(&self, name: &Text) -> Result<SafeType, String> {
        let versions = self.context.versions(name);
        if !versions.iter().any(|(_, header, name)| header.enum_named(name).is_some()) {
            return Err(format!("`spells` names `{}`, which is no enum", name.value));
        }
        self.context.named(name, Class::Enum).map(SafeType::Named)
    }

    fn slice(
        &self,
        index: usize,
        element: &Type,
        is_const: bool,
        length: usize,
    ) -> Result<Part, String> {
        let facts = &self.facts[index];
        let whole = self.element(element, facts)?;
        let supplied = self.part_of(element, facts, facts.input_field.as_ref())?;
        if self.params()[index].bound.is_some()
            || supplied.storage.kind == Kind::CString
            || supplied.storage.length.is_some()
        {
            return Err("a slice with a fixed bound, or of pointers or arrays, has no shape".into());
        }
        let output = match facts.direction.or(is_const.then_some(Direction::In)) {
            Some(Direction::In) => None,
            Some(Direction::InOut) if !is_const => Some(whole.list(None)),
            _ => return Err("say with `direction` whether it is \"in\" or \"inout\"".into()),
        };
        Ok(Part {
            role: Role::Slice { length },
            input: Some(supplied.list(None).borrowed()),
            output,
        })
    }

    fn single(&self, index: usize) -> Result<Part, String> {
        let (header, facts, param) = (self.header(), &self.facts[index], &self.params()[index]);
        if let Some(fixed) = &facts.value {
            return match header.integer(&param.ty) {
                Some(int) if int.holds(fixed.value) => {
                    Ok(Part::hidden(Role::Fixed(int, fixed.value)))
                }
                None if fixed.value == 0 && header.pointee(&param.ty).is_some() => {
                    Ok(Part::hidden(Role::Null))
                }
                _ => Err(format!("its type cannot hold the `value` {}", fixed.value)),
            };
        }
        if let Some(int) = self.device(index) {
            let device = Value { ty: SafeType::Device, storage: Storage::of(Kind::Int(int)) };
            return Ok(Part::input(Role::OtherDevice(int), device.borrowed()));
        }
        if self.context.handle(header, &param.ty).is_some() {
            return Err("a second handle has no shape".into());
        }
        match header.resolve(&param.ty) {
            Type::Pointer { to, is_const }
                if *is_const || facts.direction == Some(Direction::In) =>
            {
                self.pointer_in(param, to, facts)
            }
            Type::Pointer { .. } if facts.direction == Some(Direction::InOut) => {
                Err("only an array with a `count` can be \"inout\"".into())
            }
            Type::Pointer { to, .. } => self.pointer_out(param, to, facts),
            ty => {
                let value = self.value(ty, facts)?;
                let scalar = scalar(&value).filter(|_| value.storage.missing == Markers::NONE);
                Ok(Part::input(
                    Role::In(scalar.ok_or("a struct or option passed by value has no shape")?),
                    value,
                ))
            }
        }
    }

    fn pointer_in(&self, param: &Param, to: &Type, facts: &Facts) -> Result<Part, String> {
        if *self.header().resolve(to) == Type::Char {
            let storage = Storage::of(Kind::Text(param.bound.unwrap_or(0)));
            return Ok(Part::input(Role::InText, Value { ty: SafeType::Text, storage }.borrowed()));
        }
        match self.value(to, facts)? {
            value if self.header().record(to).is_some() && param.bound.is_none() => {
                Ok(Part::input(Role::InStruct, value.borrowed()))
            }
            _ => Err("an input array needs a `count`".into()),
        }
    }

    fn pointer_out(&self, param: &Param, to: &Type, facts: &Facts) -> Result<Part, String> {
        if let Some((handle, int)) = self.context.handle(self.header(), to) {
            let value = Value { ty: SafeType::Named(handle), storage: Storage::of(Kind::Int(int)) };
            return Ok(Part::output(Role::OutHandle(int), value));
        }
        if let (Some(field), None) = (&facts.output_field, param.bound) {
            return Ok(Part::output(
                Role::OutArray { count: None },
                self.part_of(to, facts, Some(field))?,
            ));
        }
        let array = param.bound.map(|length| Type::Array { of: Box::new(to.clone()), length });
        if array.is_none() && *self.header().resolve(to) == Type::Char {
            return Err("a `char *` needs the `count` of its buffer".into());
        }
        let value = self.value(array.as_ref().unwrap_or(to), facts)?;
        let role = match (scalar(&value), value.storage.kind, value.storage.length) {
            (Some(scalar), ..) => Role::Out(scalar),
            (_, Kind::CString, None) => Role::OutCString,
            (_, Kind::Struct(_), None) => Role::OutStruct,
            _ => Role::OutArray { count: None },
        };
        Ok(Part::output(role, value))
    }

    fn returns(&self) -> Result<(Returns, Option<Value>), String> {
        match self.header().resolve(&self.declaration.function.returns) {
            Type::Void => Ok((Returns::Nothing, None)),
            Type::Named(name) if self.context.rules.library.status.as_deref() == Some(name) => {
                Ok((Returns::Status, None))
            }
            ty => {
                let value = self.value(ty, &Facts::default())?;
                let text = (value.storage.kind == Kind::CString).then_some(Returns::CString);
                Ok((
                    scalar(&value).map(Returns::Scalar).or(text).ok_or("a struct has no shape")?,
                    Some(value),
                ))
            }
        }
    }
}

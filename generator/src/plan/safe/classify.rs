//! Finds the shape of each parameter of one declaration.

use super::call::ArgumentIndex;
use super::interface::Receiver;
use super::presets::{self, Preset};
use super::returned::{self, Returned, Returns};
use super::roles::ParamClassifier;
use super::safe_type::{Class, Named, SafeType};
use super::shapes::Shape;
use super::shapes::constant::VALUE;
use super::shapes::param_shape::{Found, Memory};
use super::shapes::view::{ParamView, Role};
use super::storage::{HandleRole, StoredValue};
use super::{alignment, nested, queries};
use crate::model::Form;
use crate::rules::{Direction, Format};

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

impl<'a> ParamClassifier<'a> {
    /// An error is the reason why the function cannot be wrapped.
    pub fn classify(&self) -> Result<Classified, String> {
        if self.function.form != Form::Fixed {
            return Err("a variable or a variadic function has no shape".into());
        }
        let (receiver, roles) = self.roles()?;
        let shaped =
            |(index, role)| self.shaped(index, role).map_err(|reason| self.blame(index, &reason));
        let params: Vec<_> = roles.into_iter().enumerate().map(shaped).collect::<Result<_, _>>()?;
        let returned =
            returned::recognize(self.typer, self.name, &self.function.returns, self.rule)
                .map_err(|reason| format!("its result: {reason}"))?;
        self.check_growing(&params, &returned)?;
        Ok(Classified { receiver, params, returned })
    }

    /// A buffer grows by calling C again, which must neither change an input nor leak a result.
    fn check_growing(&self, params: &[ShapedParam], returned: &Returned) -> Result<(), String> {
        let (growing, others): (Vec<_>, Vec<_>) = params.iter().partition(|param| {
            matches!(param.found.shape.memory(), Memory::Growing | Memory::GrowingStruct)
        });
        if growing.len() > usize::from(returned.how == Returns::Status) {
            return Err(
                "only one buffer can grow, and only where a status says that it is short".into()
            );
        }
        // Rule files of format 1 were accepted without these checks.
        if growing.is_empty() || self.typer.context.rules.format == Format::One {
            return Ok(());
        }
        let is_new = |output: &StoredValue| output.storage.handle == Some(HandleRole::New);
        let mut outputs = params.iter().flat_map(|param| &param.found.output);
        let is_allocated =
            |output: &StoredValue| nested::needs(self.typer, &output.ty).allocated.is_some();
        if others.iter().any(|param| direction_of(&param.found) == Some(Direction::InOut)) {
            Err("it is called again when a buffer grows, so nothing else can be \"inout\"".into())
        } else if others.iter().flat_map(|param| &param.found.output).any(is_new)
            || outputs.any(is_allocated)
        {
            Err("it is called again when a buffer grows, so it cannot give anything else to free"
                .into())
        } else {
            Ok(())
        }
    }

    fn shaped(&self, index: usize, role: Role<'a>) -> Result<ShapedParam, String> {
        let param = self.view(index, role);
        let mut found = self.recognize(&param)?;
        if !param.setting(&VALUE).is_set() {
            alignment::check_param(self.typer.context, param.header(), param.declared)?;
        }
        let (header, mut presets) = (param.header(), Vec::new());
        let pointee = header.pointee(&param.declared.ty).map(|(to, _)| to);
        if let Some(direction) = direction_of(&found) {
            // A `direction` that only confirms the default records that somebody has checked it.
            param.rule.direction.apply_if(|stated| pointee.is_some() && *stated == direction);
            let target = pointee.unwrap_or(&param.declared.ty);
            if param.handle(target).is_none() {
                presets = presets::of_type(self.typer.context, self.typer.release, target)?;
            }
        }
        self.check_field_needs(&param, &found)?;
        if let Some(output) = &mut found.output {
            output.ty = queries::with_outcomes(self.typer.context, &output.ty);
        }
        Ok(ShapedParam { found, length: param.counted().map(|array| array.length), presets })
    }

    /// Fails unless the call gives each field of the parameter's result the array or tag that it needs.
    fn check_field_needs(&self, param: &ParamView, found: &Found<Shape>) -> Result<(), String> {
        let Some(output) = &found.output else { return Ok(()) };
        let needs = nested::needs(self.typer, &output.ty);
        let is_whole = |ty: &SafeType| {
            matches!(ty.innermost(), SafeType::Named(Named { class: Class::Struct, .. }))
        };
        let goes_in_whole = found.input.iter().any(|input| is_whole(&input.ty));
        if let Some(field) = needs.allocated.filter(|_| goes_in_whole) {
            return Err(format!("the wrapper provides `{field}`, so that cannot be `allocated`"));
        }
        if let Some(field) = needs.inner_list.filter(|_| !goes_in_whole) {
            return Err(format!(
                "nothing provides the array of `{field}`, which is in an element or an inner struct"
            ));
        }
        for wanted in needs.tag_types {
            let tag = param.rule.tag.apply().and_then(|name| self.position(name));
            let tag = tag.ok_or("a field in it has a `tag_type`, so it needs a `tag`")?;
            let (header, ty) = (param.header(), &self.function.params[tag].ty);
            let actual = self
                .typer
                .value(header.pointee(ty).map_or(ty, |(to, _)| to), &self.params[tag].rule.value)?;
            if actual.ty != SafeType::Named(param.context().named(&wanted, Class::Enum)?) {
                return Err(format!("its `tag` must be a `{wanted}`"));
            }
        }
        Ok(())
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

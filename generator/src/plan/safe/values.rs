//! Gives one C value its safe type, by the rules for the parameter or field that holds it.

use super::alignment;
use super::context::Context;
use super::handles::HandleType;
use super::safe_type::{Class, Named, SafeType};
use super::storage::{
    BUFFER_ALIGNMENT, BitField, HandleRole, Pointee, Scalar, Storage, StorageKind, StoredValue,
};
use crate::model::{Field, Header, Int, Type, TypeKind, Width};
use crate::release::ReleaseId;
use crate::rules::{FieldRule, Format, Interpretation, Markers, ValueRule};

/// What a `void *` with a length is an array of.
pub const BYTE: Type = Type::Int(Int::new(false, 8));

/// Reads the types of one release. An error is the reason why a value has no safe type.
#[derive(Clone, Copy)]
pub struct ValueTyper<'a> {
    pub context: Context<'a>,
    pub release: ReleaseId,
}

impl<'a> ValueTyper<'a> {
    pub fn header(self) -> &'a Header {
        &self.context.history.headers[self.release]
    }

    pub fn value(self, ty: &Type, rule: &ValueRule) -> Result<StoredValue, String> {
        let (context, header) = (self.context, self.header());
        if let Some(handle) = self.generated_handle(ty, rule) {
            if rule.raw.apply_switch() {
                return Ok(StoredValue::integer(SafeType::Int(handle.holder), handle.holder));
            }
            let role = handle.role(&rule.borrowed);
            let missing = rule.missing.unless_format_1();
            let markers = ValueRule { missing, ..ValueRule::default() };
            let mut value = marked(SafeType::Named(handle.named), handle.holder, &markers)?;
            value.storage.handle = Some(role);
            return Ok(value);
        }
        let is_set = matches!(rule.interpretation.peek(), Some(Interpretation::Set));
        let resolved = header.resolve(ty);
        let value = match (resolved, header.kind_of(resolved)) {
            (Type::Array { of, length }, _) if *header.resolve(of) == Type::Char => {
                let blank = rule.missing.apply_if(|markers| markers.blank).map(|_| Markers::BLANK);
                StoredValue::new(SafeType::Text, StorageKind::Text(*length))
                    .with_markers(blank.unwrap_or(Markers::NONE))
            }
            (Type::Array { of, length }, _) => return self.array(of, *length, rule),
            (Type::Int(_) | Type::Char, _) if !is_set => return integer(header, resolved, rule),
            (Type::Bool, _) => StoredValue::integer(SafeType::Bool, Int::new(false, 8)),
            (Type::F32, _) => float(Scalar::F32, rule),
            (Type::F64, _) => float(Scalar::F64, rule),
            (Type::Pointer { .. }, _) if header.pointee(ty) == Some((&Type::Char, true)) => {
                StoredValue::new(SafeType::Text, StorageKind::CString)
            }
            (Type::Pointer { to, .. }, _)
                if *header.resolve(to) == Type::Char && rule.borrowed.apply_switch() =>
            {
                StoredValue::new(SafeType::Text, StorageKind::CString)
            }
            (Type::Named(c_name), Some(TypeKind::Enum(definition))) => {
                rule.interpretation.apply_if(|_| is_set);
                rule.read_as.apply_if(|other| context.is_enum(other));
                let class = if is_set { Class::Flags } else { Class::Enum };
                let c_name = rule.read_as.peek().map_or(c_name, |other| &other.value);
                marked(SafeType::Named(context.named(c_name, class)?), definition.repr, rule)?
            }
            _ if is_set => return Err("`set` is for an enum: give it one with `type`".into()),
            (_, Some(TypeKind::Record(record))) if record.layout.align > BUFFER_ALIGNMENT => {
                return Err(format!(
                    "a record that is aligned to over {BUFFER_ALIGNMENT} bytes has no shape"
                ));
            }
            (Type::Named(c_name), Some(TypeKind::Record(record))) if !record.is_union => {
                context.check_namesake(self.release, c_name)?;
                let ty = SafeType::Named(context.named(c_name, Class::Struct)?);
                let missing_with =
                    context.rules.for_type(c_name).and_then(|rule| rule.missing_with.apply());
                let size = context
                    .stride(self.release, c_name)
                    .apply()
                    .copied()
                    .unwrap_or(record.layout.size);
                StoredValue::new(
                    if missing_with.is_some() { ty.optional() } else { ty },
                    StorageKind::Struct(size),
                )
            }
            (Type::Named(c_name), Some(TypeKind::Record(union))) => {
                let member = context.rules.for_type(c_name).and_then(|rule| rule.member.apply());
                let member = member.ok_or("a union needs a `member`, or `tag` and `cases`")?;
                let value = self.named_field(resolved, member, rule)?;
                let is_whole =
                    value.storage.size() == union.layout.size && value.storage.bits.is_none();
                return is_whole.then_some(value).ok_or("a `member` must fill its union".into());
            }
            _ => return Err("its type has no shape".into()),
        };
        match rule.interpretation.peek() {
            Some(Interpretation::Quantity(_)) => Err("only an integer can have a `unit`".into()),
            _ => Ok(value),
        }
    }

    /// The handle that `ty` is, if the crate generates its type.
    fn generated_handle(self, ty: &Type, rule: &ValueRule) -> Option<HandleType> {
        // Format 1 gives an owned integer as its number, except where it is a parameter of its own.
        let is_number = self.context.rules.format == Format::One
            && self.header().integer(ty).is_some()
            && !rule.borrowed.is_set();
        self.context.handle(self.header(), ty).filter(|handle| {
            handle.named.class != Class::HandWritten && !(is_number && handle.destructor.is_some())
        })
    }

    /// The array that a pointer field with a `count` leads to.
    fn pointed_array(
        self,
        owner: &str,
        to: &Type,
        rule: &FieldRule,
        value: &ValueRule,
    ) -> Result<StoredValue, String> {
        let header = self.header();
        if self.context.handle(header, to).is_none()
            && header.reached_from(vec![to]).contains(owner)
        {
            return Err("an array that leads back to its own struct has no shape".into());
        }
        let is_bytes = matches!(header.resolve(to), Type::Void | Type::Char);
        let element = self.value(if is_bytes { &BYTE } else { to }, value)?;
        if element.storage.length.is_some() {
            return Err("a pointer to arrays has no shape".into());
        }
        let pointee = if rule.value.borrowed.apply_switch() {
            Pointee::Borrowed
        } else if rule.allocated.apply_switch() {
            Pointee::Allocated
        } else {
            Pointee::Provided
        };
        let mut list = element.never_new().list(Some(0));
        list.storage.pointee = Some(pointee);
        Ok(list)
    }

    fn array(self, of: &Type, length: u64, rule: &ValueRule) -> Result<StoredValue, String> {
        if length == 0 {
            return Err("an array of no fixed length has no shape".into());
        }
        let mut element = self.value(of, rule)?;
        if element.storage.columns.is_some() {
            return Err("an array of three dimensions has no shape".into());
        }
        element.storage.columns = element.storage.length;
        Ok(element.list(Some(length)))
    }

    /// The field `name` of the struct or union `ty`. `outer` is merged with the field's own rule.
    pub fn named_field(
        self,
        ty: &Type,
        name: &str,
        outer: &ValueRule,
    ) -> Result<StoredValue, String> {
        let header = self.header();
        let (Type::Named(owner), Some(record)) = (header.resolve(ty), header.record(ty)) else {
            return Err("it is no struct".into());
        };
        if record.layout.align > BUFFER_ALIGNMENT {
            return Err(format!("`{owner}` is aligned to over {BUFFER_ALIGNMENT} bytes"));
        }
        let field = self.context.find_field(self.release, owner, record, name);
        self.field(owner, &field.ok_or_else(|| format!("`{owner}` has no field `{name}`"))?, outer)
    }

    /// Like [`Self::named_field`], for a field of `owner` that has been looked up.
    pub fn field(
        self,
        owner: &str,
        field: &Field,
        outer: &ValueRule,
    ) -> Result<StoredValue, String> {
        let (header, rule) =
            (self.header(), self.context.field_rule(self.release, owner, &field.name));
        let ty = match (rule.bound.apply(), header.resolve(&field.ty)) {
            (None, _) => field.ty.clone(),
            (Some(&length), Type::Array { of, .. }) => Type::Array { of: of.clone(), length },
            _ => return Err("only an array can have a `bound`".into()),
        };
        let merged = outer.clone().or(&rule.value);
        let StoredValue { ty, storage } = match header.resolve(&ty) {
            Type::Pointer { to, .. } if rule.count.is_set() => {
                alignment::check_pointer(self.context, header, &ty)?;
                self.pointed_array(owner, to, &rule, &merged)?
            }
            _ => self.value(&ty, &merged)?,
        };
        let offset = rule.offset.apply().copied().unwrap_or(field.offset());
        let stride = self.context.stride(self.release, owner).peek().copied();
        if stride.is_some() || rule.offset.is_set() || rule.bound.is_set() {
            let declared =
                header.record(&Type::Named(owner.into())).map(|record| record.layout.size);
            if let Some(size) = stride.or(declared).filter(|size| offset + storage.size() > *size) {
                return Err(format!("it ends after the {size} bytes of its struct"));
            }
        }
        if storage.handle == Some(HandleRole::New) {
            return Err("a struct cannot own a handle, so it must be `borrowed` or `raw`".into());
        }
        let bits = field.bit_width.map(|width| BitField { first: field.bit_offset % 8, width });
        // A pointer may be null.
        let ty = if storage.is_one(StorageKind::CString) { ty.optional() } else { ty };
        Ok(StoredValue { ty, storage: Storage { offset, bits, ..storage } })
    }
}

fn integer(header: &Header, ty: &Type, rule: &ValueRule) -> Result<StoredValue, String> {
    let int = header
        .integer(ty)
        .filter(|int| int.bits() <= 64)
        .ok_or("a 128-bit integer has no shape")?;
    let int = if int.width == Width::Long { int.fixed() } else { int };
    let (ty, factor) = match rule.interpretation.apply() {
        Some(Interpretation::Quantity(unit)) => (SafeType::Unit(unit.rust_type), unit.factor),
        Some(Interpretation::Bool) => (SafeType::Bool, 1),
        Some(Interpretation::Decoder(name)) => {
            let (rust, key) = (name.value.clone(), name.value.clone());
            (SafeType::Named(Named { rust, class: Class::HandWritten, key }), 1)
        }
        // The caller refuses `set` on an integer.
        Some(Interpretation::Set) | None => (SafeType::Int(int), 1),
    };
    let mut value = marked(ty, int, rule)?;
    value.storage.factor = factor;
    Ok(value)
}

/// A value that C holds in `int`, which is optional if a number means "no value".
fn marked(ty: SafeType, int: Int, rule: &ValueRule) -> Result<StoredValue, String> {
    let missing = rule.missing.apply().copied().unwrap_or(Markers::NONE);
    let holds = |number: i64| {
        [true, false].iter().any(|is_signed| Int::new(*is_signed, int.bits()).holds(number.into()))
    };
    if missing.blank {
        return Err("only an array of characters can be \"blank\"".into());
    }
    if !missing.number.is_none_or(holds) {
        return Err("its type cannot hold the number in `missing`".into());
    }
    Ok(StoredValue::integer(ty, int).with_markers(missing))
}

fn float(scalar: Scalar, rule: &ValueRule) -> StoredValue {
    let value = StoredValue::new(scalar.safe_type(), StorageKind::Number(scalar));
    // The marker that `telemetry` implies is the highest integer, and says nothing about floats.
    if rule.missing.key().is_some_and(|key| key.name != "missing") {
        return value;
    }
    let missing = rule.missing.unless_format_1().apply_if(|markers| !markers.blank).copied();
    value.with_markers(missing.unwrap_or(Markers::NONE))
}

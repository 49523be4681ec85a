//! Makes anything that is `Deserialize` of a script's value.

use std::rc::Rc;

use serde::de::{self, DeserializeSeed, Visitor};

use super::{Failure, Outcome, key_as_text};
use crate::array::Wide;
use crate::budget::{bail, ensure};
use crate::engine::exchange::nesting::{Items, Nesting};
use crate::engine::exchange::number::{exactly, lone_number};
use crate::engine::exchange::room_in_a_map;
use crate::runtime::{Dict, Result, Value, Vm};

/// What the host is taken to need for each value, besides its text.
const BYTES_PER_VALUE: usize = 8;
/// The same for each entry that a map has room for.
const BYTES_PER_ENTRY: usize = 64;

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    vm: &'a Vm,
    value: &'a Value,
    nesting: &'a Nesting<'a>,
    /// JSON's keys are strings, so for a key a number and its text stand for each other.
    is_key: bool,
    /// Whether the host wants a struct, which needs no memory for its names.
    is_struct: bool,
}

impl<'a> Reader<'a> {
    pub fn new(vm: &'a Vm, value: &'a Value, nesting: &'a Nesting<'a>) -> Self {
        Self { vm, value, nesting, is_key: false, is_struct: false }
    }

    fn text<'de, V: Visitor<'de>>(self, text: &str, visitor: V) -> Outcome<V::Value> {
        // A key is counted with its entry.
        self.vm.budget.export(if self.is_key { 0 } else { text.len() })?;
        visitor.visit_str(text)
    }

    /// The value as what it is.
    fn plainly<'de, V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        let Self { vm, value, .. } = self;
        match value {
            Value::None => visitor.visit_unit(),
            Value::True => visitor.visit_bool(true),
            Value::False => visitor.visit_bool(false),
            Value::Int(number) | Value::NpInt(number) => visit_integer((*number).into(), visitor),
            Value::Float(number) | Value::NpFloat(number) => visitor.visit_f64(number.get()),
            Value::Str(text) => self.text(text, visitor),
            Value::BigInt(big) if let Ok(number) = i128::try_from(&***big) => visit_integer(number, visitor),
            Value::BigInt(big) if let Ok(number) = u128::try_from(&***big) => visitor.visit_u128(number),
            _ if let Some(dict) = value.as_dict() => self.entries(dict, visitor),
            _ if let Some(items) = Items::of(vm, value)? => self.items(items, visitor),
            _ if let Some(fields) = fields_of(vm, value)? => self.entries(&fields, visitor),
            _ if is_number(value) => match lone_number(vm, value)?.to_wide() {
                Wide::Bool(flag) => visitor.visit_bool(flag),
                Wide::Int(number) => visit_integer(number.into(), visitor),
                Wide::UInt(number) => visitor.visit_u64(number),
                Wide::Float(number) => visitor.visit_f64(number),
                Wide::Complex(_) => Err(de::Error::invalid_type(de::Unexpected::Other("complex number"), &visitor)),
            },
            _ => Err(de::Error::invalid_type(de::Unexpected::Other(&format!("'{}'", value.type_name())), &visitor)),
        }
    }

    fn items<'de, V: Visitor<'de>>(self, items: Items<'a>, visitor: V) -> Outcome<V::Value> {
        let count = items.len();
        self.vm.budget.export(count.saturating_mul(BYTES_PER_VALUE))?;
        let mut reader = ItemReader { vm: self.vm, nesting: self.nesting.inside(self.value)?, items, count };
        let read = visitor.visit_seq(&mut reader)?;
        ensure!(reader.items.len() == 0, Type, "expected {} items, not {count}", count - reader.items.len());
        Ok(read)
    }

    fn entries<'de, V: Visitor<'de>>(self, dict: &Dict, visitor: V) -> Outcome<V::Value> {
        let room = if self.is_struct { 0 } else { room_in_a_map(dict.len()) };
        self.vm.budget.export(room * BYTES_PER_ENTRY)?;
        visitor.visit_map(self.entry_reader(dict)?)
    }

    fn entry_reader<'d>(&'d self, dict: &'d Dict) -> Outcome<EntryReader<'d>> {
        self.vm.budget.export(dict.len() * BYTES_PER_VALUE)?;
        let nesting = self.nesting.inside(self.value)?;
        Ok(EntryReader { vm: self.vm, nesting, dict, cursor: 0, left: dict.len(), entry: Default::default() })
    }

    /// The text of a key, if that is what the value is.
    fn key_text(self) -> Option<&'a str> {
        self.value.as_str().filter(|_| self.is_key)
    }

    fn integer<'de, V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        let is_float = self.value.native_type().is_subtype(&crate::runtime::types::FLOAT)
            || self.value.as_scalar().is_some_and(|scalar| matches!(scalar.to_wide(), Wide::Float(_)));
        match self.key_text().and_then(|text| text.parse().ok()) {
            Some(number) => visit_integer(number, visitor),
            None if is_float && let Ok(whole) = exactly::<i64>(self.vm, self.value) => {
                visit_integer(whole.into(), visitor)
            }
            None if is_float && let Ok(whole) = exactly::<u64>(self.vm, self.value) => visitor.visit_u64(whole),
            None => self.plainly(visitor),
        }
    }

    /// The value as a float, if it is a number.
    fn float(self) -> Result<Option<f64>> {
        match self.key_text() {
            Some(text) => Ok(text.parse().ok()),
            None => is_number(self.value).then(|| exactly(self.vm, self.value)).transpose(),
        }
    }
}

fn is_number(value: &Value) -> bool {
    match value {
        Value::Array(array) => array.ndim() == 0,
        _ => crate::ops::arithmetic::is_number(value) || value.as_scalar().is_some() || value.is_int_instance(),
    }
}

/// In the narrowest form, and unsigned if it can be, as JSON gives one.
#[inline]
fn visit_integer<'de, V: Visitor<'de>>(number: i128, visitor: V) -> Outcome<V::Value> {
    match (u64::try_from(number), i64::try_from(number)) {
        (Ok(unsigned), _) => visitor.visit_u64(unsigned),
        (_, Ok(signed)) => visitor.visit_i64(signed),
        _ => visitor.visit_i128(number),
    }
}

/// The fields of a dataclass or a named tuple, by name.
fn fields_of(vm: &Vm, value: &Value) -> Result<Option<Dict>> {
    let declared = |name| value.script_class().and_then(|class| class.inherited(name));
    let fields = Dict::new(vm)?;
    match value {
        Value::Instance(instance) if let Some(Value::Dict(names)) = declared("__dataclass_fields__") => {
            vm.budget.export(names.len() * BYTES_PER_VALUE)?;
            let is_stored = vm.intern("_is_stored")?;
            for (name, field) in names.entries() {
                // A field that `__init__` leaves alone has its default on the class.
                let has_default =
                    matches!(field, Value::Instance(field) if matches!(field.get(&is_stored), Some(Value::True)));
                if let Value::Str(text) = &name
                    && let Some(item) =
                        instance.get(text).or_else(|| instance.class.script_attribute(text).filter(|_| has_default))
                {
                    fields.insert(vm, name, item)?;
                }
            }
        }
        Value::Tuple(items) if let Some(Value::Tuple(names)) = declared("_fields") => {
            names.iter().zip(items.iter()).try_for_each(|(name, item)| fields.insert(vm, name.copy(), item.copy()))?;
        }
        Value::Tuple(items) if let names @ [_, ..] = items.native_type.fields => {
            names.iter().zip(items.iter()).try_for_each(|(name, item)| fields.insert_text(vm, name, item.copy()))?;
        }
        _ => return Ok(None),
    }
    Ok(Some(fields))
}

macro_rules! forward {
    ($target:ident: $($method:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
            self.$target(visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        if self.is_key
            && self.value.as_str().is_none()
            && let Some(text) = key_as_text(self.vm, self.value)?
        {
            return self.text(&text, visitor);
        }
        self.plainly(visitor)
    }

    forward!(integer: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128);
    forward!(integer: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128);

    serde::forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct identifier
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        match self.key_text().and_then(|text| text.parse().ok()) {
            Some(flag) => visitor.visit_bool(flag),
            None => self.plainly(visitor),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        match self.float()? {
            Some(number) => visitor.visit_f64(number),
            None => self.plainly(visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        let Some(number) = self.float()? else { return self.plainly(visitor) };
        ensure!((number as f32).is_finite() == number.is_finite(), Type, "{number:e} is too large for float32");
        visitor.visit_f32(number as f32)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        self.vm.budget.check_stack()?;
        if self.value.is_none() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Outcome<V::Value> {
        self.vm.budget.check_stack()?;
        visitor.visit_newtype_struct(self)
    }

    /// A named tuple goes by its names here, and by its order where any value would do.
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        match self.value {
            Value::Tuple(_) if let Some(fields) = fields_of(self.vm, self.value)? => self.entries(&fields, visitor),
            _ => self.plainly(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Outcome<V::Value> {
        ensure!(!matches!(self.value, Value::Set(_)), Type, "a set has no order in which to give a struct its fields");
        Self { is_struct: true, ..self }.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Outcome<V::Value> {
        match (self.value.as_str(), self.value.as_dict().map(Rc::as_ref)) {
            (Some(name), _) => visitor.visit_enum(de::value::StrDeserializer::new(name)),
            (_, Some(dict)) if dict.len() == 1 => {
                visitor.visit_enum(de::value::MapAccessDeserializer::new(self.entry_reader(dict)?))
            }
            _ => {
                bail!(Type, "expected the name of a variant, or a dict of one entry, not '{}'", self.value.type_name())
            }
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        visitor.visit_unit()
    }
}

struct ItemReader<'a> {
    vm: &'a Vm,
    nesting: Nesting<'a>,
    items: Items<'a>,
    count: usize,
}

impl<'de> de::SeqAccess<'de> for ItemReader<'_> {
    type Error = Failure;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Outcome<Option<T::Value>> {
        let place = self.count - self.items.len();
        let Some(item) = self.items.next().transpose()? else { return Ok(None) };
        // The host's own size is known here, and may be far more than was allowed for.
        self.vm.budget.export(size_of::<T::Value>().saturating_sub(BYTES_PER_VALUE))?;
        let read = seed.deserialize(Reader::new(self.vm, &item, &self.nesting));
        read.map(Some).map_err(|failure| failure.at(format_args!("[{place}]")))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.items.len())
    }
}

struct EntryReader<'a> {
    vm: &'a Vm,
    nesting: Nesting<'a>,
    dict: &'a Dict,
    cursor: usize,
    left: usize,
    /// The one whose key was read last.
    entry: (Value, Value),
}

impl<'de> de::MapAccess<'de> for EntryReader<'_> {
    type Error = Failure;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Outcome<Option<K::Value>> {
        let Some(entry) = self.dict.next_entry(&mut self.cursor) else { return Ok(None) };
        match &entry.0 {
            // Even a key that is only parsed as a number takes time.
            Value::Str(text) => self.vm.budget.export(text.len())?,
            other if let Some(text) = key_as_text(self.vm, other)? => {
                self.vm.budget.export(text.len())?;
                ensure!(self.dict.get_text(&text).is_none(), Value, "the keys {text} and '{text}' would become one");
            }
            _ => {}
        }
        self.entry = entry;
        self.left = self.left.saturating_sub(1);
        seed.deserialize(Reader { is_key: true, ..Reader::new(self.vm, &self.entry.0, &self.nesting) }).map(Some)
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Outcome<T::Value> {
        let (key, item) = &self.entry;
        self.vm.budget.export(size_of::<T::Value>())?;
        seed.deserialize(Reader::new(self.vm, item, &self.nesting)).map_err(|failure| match key {
            Value::Str(name) => failure.at(format_args!("['{name}']")),
            Value::Int(number) => failure.at(format_args!("[{number}]")),
            _ => failure.at(format_args!("[…]")),
        })
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

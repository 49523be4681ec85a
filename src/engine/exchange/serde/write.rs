//! Makes a script's value of anything that is `Serialize`.

use serde::ser::{self, Serialize};

use super::{Failure, Outcome, key_as_text};
use crate::budget::bail;
use crate::runtime::{Dict, Value, Vm};

/// A hint of a length may be wrong, so no more room than this is made on its word.
const MOST_RESERVED: usize = 1 << 16;

#[derive(Clone, Copy)]
pub struct Writer<'a>(pub &'a Vm);

type Variant = Option<&'static str>;

pub struct ListWriter<'a> {
    writer: Writer<'a>,
    items: Vec<Value>,
    variant: Variant,
}

pub struct DictWriter<'a> {
    writer: Writer<'a>,
    dict: Dict,
    /// The key whose value comes next.
    key: Value,
    variant: Variant,
}

impl<'a> Writer<'a> {
    #[inline]
    fn write(self, data: &(impl Serialize + ?Sized)) -> Outcome<Value> {
        self.0.budget.check_stack()?;
        data.serialize(self)
    }

    fn list(self, len: usize, variant: Variant) -> Outcome<ListWriter<'a>> {
        Ok(ListWriter { writer: self, items: self.0.budget.try_vec(len.min(MOST_RESERVED))?, variant })
    }

    fn dict(self, len: usize, variant: Variant) -> Outcome<DictWriter<'a>> {
        let dict = Dict::new(self.0)?;
        dict.reserve(len.min(MOST_RESERVED))?;
        Ok(DictWriter { writer: self, dict, key: Value::None, variant })
    }

    /// The contents, under the name of their variant if they have one.
    fn tagged(self, variant: Variant, contents: Value) -> Outcome<Value> {
        let Some(name) = variant else { return Ok(contents) };
        let dict = Dict::new(self.0)?;
        dict.insert_text(self.0, name, contents)?;
        Ok(dict.into())
    }
}

macro_rules! scalars {
    ($($method:ident($number:ident: $type:ty) |$vm:pat_param| $value:expr;)*) => {$(
        #[inline]
        fn $method(self, $number: $type) -> Outcome<Value> {
            let $vm = self.0;
            Ok($value)
        }
    )*};
}

impl<'a> ser::Serializer for Writer<'a> {
    type Ok = Value;
    type Error = Failure;
    type SerializeSeq = ListWriter<'a>;
    type SerializeTuple = ListWriter<'a>;
    type SerializeTupleStruct = ListWriter<'a>;
    type SerializeTupleVariant = ListWriter<'a>;
    type SerializeMap = DictWriter<'a>;
    type SerializeStruct = DictWriter<'a>;
    type SerializeStructVariant = DictWriter<'a>;

    scalars! {
        serialize_bool(flag: bool) |_| flag.into();
        serialize_i8(n: i8) |_| Value::Int(n.into());
        serialize_i16(n: i16) |_| Value::Int(n.into());
        serialize_i32(n: i32) |_| Value::Int(n.into());
        serialize_i64(n: i64) |_| Value::Int(n);
        serialize_i128(n: i128) |vm| vm.int(n)?;
        serialize_u8(n: u8) |_| Value::Int(n.into());
        serialize_u16(n: u16) |_| Value::Int(n.into());
        serialize_u32(n: u32) |_| Value::Int(n.into());
        serialize_u64(n: u64) |vm| vm.int(n)?;
        serialize_u128(n: u128) |vm| vm.int(n)?;
        serialize_f32(x: f32) |_| Value::float(x.into());
        serialize_f64(x: f64) |_| Value::float(x);
        serialize_char(c: char) |vm| Value::Str(vm.character(c)?);
        serialize_str(text: &str) |vm| vm.str(text)?;
        serialize_bytes(bytes: &[u8]) |vm| vm.list_of(bytes.iter().map(|&byte| Value::Int(byte.into())))?;
        serialize_unit_struct(_name: &'static str) |_| Value::None;
    }

    fn serialize_none(self) -> Outcome<Value> {
        Ok(Value::None)
    }

    fn serialize_unit(self) -> Outcome<Value> {
        Ok(Value::None)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, data: &T) -> Outcome<Value> {
        self.write(data)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Outcome<Value> {
        Ok(Value::Str(self.0.intern(variant)?))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, data: &T) -> Outcome<Value> {
        self.write(data)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        data: &T,
    ) -> Outcome<Value> {
        self.tagged(Some(variant), self.write(data)?)
    }

    fn serialize_seq(self, len: Option<usize>) -> Outcome<ListWriter<'a>> {
        self.list(len.unwrap_or(0), None)
    }

    fn serialize_tuple(self, len: usize) -> Outcome<ListWriter<'a>> {
        self.list(len, None)
    }

    fn serialize_tuple_struct(self, _: &'static str, len: usize) -> Outcome<ListWriter<'a>> {
        self.list(len, None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        len: usize,
    ) -> Outcome<ListWriter<'a>> {
        self.list(len, Some(variant))
    }

    fn serialize_map(self, len: Option<usize>) -> Outcome<DictWriter<'a>> {
        self.dict(len.unwrap_or(0), None)
    }

    fn serialize_struct(self, _: &'static str, len: usize) -> Outcome<DictWriter<'a>> {
        self.dict(len, None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        len: usize,
    ) -> Outcome<DictWriter<'a>> {
        self.dict(len, Some(variant))
    }
}

macro_rules! lists {
    ($($trait:ident::$method:ident),*) => {$(
        impl ser::$trait for ListWriter<'_> {
            type Ok = Value;
            type Error = Failure;

            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Outcome<()> {
                self.writer.0.budget.reserve(&mut self.items, 1)?;
                self.items.push(self.writer.write(item)?);
                Ok(())
            }

            fn end(self) -> Outcome<Value> {
                self.writer.tagged(self.variant, self.writer.0.list(self.items)?)
            }
        }
    )*};
}

lists!(
    SerializeSeq::serialize_element,
    SerializeTuple::serialize_element,
    SerializeTupleStruct::serialize_field,
    SerializeTupleVariant::serialize_field
);

impl ser::SerializeMap for DictWriter<'_> {
    type Ok = Value;
    type Error = Failure;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Outcome<()> {
        let vm = self.writer.0;
        self.key = match self.writer.write(key)? {
            text @ Value::Str(_) => text,
            other if let Some(text) = key_as_text(vm, &other)? => vm.str(text)?,
            other => bail!(Type, "a key must be a string, a number or a flag, not '{}'", other.type_name()),
        };
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, item: &T) -> Outcome<()> {
        Ok(self.dict.insert(self.writer.0, std::mem::take(&mut self.key), self.writer.write(item)?)?)
    }

    fn end(self) -> Outcome<Value> {
        self.writer.tagged(self.variant, self.dict.into())
    }
}

macro_rules! structs {
    ($($trait:ident),*) => {$(
        impl ser::$trait for DictWriter<'_> {
            type Ok = Value;
            type Error = Failure;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, item: &T) -> Outcome<()> {
                Ok(self.dict.insert_text(self.writer.0, name, self.writer.write(item)?)?)
            }

            fn end(self) -> Outcome<Value> {
                ser::SerializeMap::end(self)
            }
        }
    )*};
}

structs!(SerializeStruct, SerializeStructVariant);

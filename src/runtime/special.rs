//! The special methods that Arr calls by itself. Each has a number, so that a class can keep them in a table.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Result, Type, Value, Vm};
use crate::syntax::operator::{BinaryOp, Comparison, UnaryOp};

macro_rules! specials {
    ($($variant:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Special {
            $($variant),*
        }

        impl Special {
            pub const COUNT: usize = [$($name),*].len();

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),*
                }
            }

            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

specials! {
    New "__new__" Init "__init__" Call "__call__" Enter "__enter__" Exit "__exit__"
    GetAttr "__getattr__" SetAttr "__setattr__" DelAttr "__delattr__" AbstractMethods "__abstractmethods__"
    SubclassCheck "__subclasscheck__" MroEntries "__mro_entries__" ClassGetItem "__class_getitem__"
    Repr "__repr__" Str "__str__" Format "__format__" FsPath "__fspath__"
    Bool "__bool__" Hash "__hash__" Index "__index__" Int "__int__" Float "__float__" Complex "__complex__"
    Round "__round__" Floor "__floor__" Ceil "__ceil__" Trunc "__trunc__"
    Len "__len__" Contains "__contains__" Iter "__iter__" Next "__next__" Reversed "__reversed__"
    GetItem "__getitem__" SetItem "__setitem__" DelItem "__delitem__" Missing "__missing__"
    Array "__array__" ArrayUfunc "__array_ufunc__" ArrayFunction "__array_function__"
    ArraySubclass "__array_subclass__"
    Eq "__eq__" Ne "__ne__" Lt "__lt__" Le "__le__" Gt "__gt__" Ge "__ge__"
    Neg "__neg__" Pos "__pos__" Invert "__invert__" Abs "__abs__"
    DivMod "__divmod__" RDivMod "__rdivmod__"
    Add "__add__" RAdd "__radd__" IAdd "__iadd__"
    Sub "__sub__" RSub "__rsub__" ISub "__isub__"
    Mul "__mul__" RMul "__rmul__" IMul "__imul__"
    TrueDiv "__truediv__" RTrueDiv "__rtruediv__" ITrueDiv "__itruediv__"
    FloorDiv "__floordiv__" RFloorDiv "__rfloordiv__" IFloorDiv "__ifloordiv__"
    Mod "__mod__" RMod "__rmod__" IMod "__imod__"
    Pow "__pow__" RPow "__rpow__" IPow "__ipow__"
    MatMul "__matmul__" RMatMul "__rmatmul__" IMatMul "__imatmul__"
    LShift "__lshift__" RLShift "__rlshift__" ILShift "__ilshift__"
    RShift "__rshift__" RRShift "__rrshift__" IRShift "__irshift__"
    And "__and__" RAnd "__rand__" IAnd "__iand__"
    Or "__or__" ROr "__ror__" IOr "__ior__"
    Xor "__xor__" RXor "__rxor__" IXor "__ixor__"
}

impl Special {
    /// Whether it is a comparison or a binary operator, and so may give `NotImplemented`. It goes by the order above.
    pub fn has_two_operands(self) -> bool {
        (Self::Eq as u8..=Self::Ge as u8).contains(&(self as u8)) || self as u8 >= Self::DivMod as u8
    }

    /// The plain, the reflected and the in-place method.
    #[inline]
    pub fn of_binary(op: BinaryOp) -> [Self; 3] {
        match op {
            BinaryOp::Add => [Self::Add, Self::RAdd, Self::IAdd],
            BinaryOp::Subtract => [Self::Sub, Self::RSub, Self::ISub],
            BinaryOp::Multiply => [Self::Mul, Self::RMul, Self::IMul],
            BinaryOp::Divide => [Self::TrueDiv, Self::RTrueDiv, Self::ITrueDiv],
            BinaryOp::FloorDivide => [Self::FloorDiv, Self::RFloorDiv, Self::IFloorDiv],
            BinaryOp::Modulo => [Self::Mod, Self::RMod, Self::IMod],
            BinaryOp::Power => [Self::Pow, Self::RPow, Self::IPow],
            BinaryOp::MatMul => [Self::MatMul, Self::RMatMul, Self::IMatMul],
            BinaryOp::ShiftLeft => [Self::LShift, Self::RLShift, Self::ILShift],
            BinaryOp::ShiftRight => [Self::RShift, Self::RRShift, Self::IRShift],
            BinaryOp::And => [Self::And, Self::RAnd, Self::IAnd],
            BinaryOp::Or => [Self::Or, Self::ROr, Self::IOr],
            BinaryOp::Xor => [Self::Xor, Self::RXor, Self::IXor],
        }
    }

    pub fn of_unary(op: UnaryOp) -> Self {
        match op {
            UnaryOp::Negate => Self::Neg,
            UnaryOp::Plus => Self::Pos,
            UnaryOp::Invert => Self::Invert,
            UnaryOp::Absolute => Self::Abs,
        }
    }

    #[inline]
    pub fn of_comparison(op: Comparison) -> Self {
        match op {
            Comparison::Equal => Self::Eq,
            Comparison::NotEqual => Self::Ne,
            Comparison::Less => Self::Lt,
            Comparison::LessEqual => Self::Le,
            Comparison::Greater => Self::Gt,
            Comparison::GreaterEqual => Self::Ge,
        }
    }
}

/// The special methods of a built-in type, each looked up when it is first needed.
pub struct NativeSpecials {
    native: &'static Type,
    methods: [OnceCell<Option<Value>>; Special::COUNT],
}

impl NativeSpecials {
    #[inline]
    pub fn get(&self, vm: &Vm, special: Special) -> Result<Option<Value>> {
        match self.methods[special as usize].get() {
            Some(method) => Ok(method.as_ref().map(Value::copy)),
            None => self.look_up(vm, special),
        }
    }

    #[cold]
    fn look_up(&self, vm: &Vm, special: Special) -> Result<Option<Value>> {
        // A type's constructor makes values of just that type, so it is not inherited.
        let method = match special {
            Special::New => (vm.hooks.member)(vm, self.native.path, special.name())?,
            _ => vm.native_member(self.native, special.name())?,
        };
        Ok(self.methods[special as usize].get_or_init(|| method).clone())
    }
}

impl Vm {
    /// The commonest operations of built-in types are in `ops` instead.
    #[inline]
    pub fn special(&self, value: &Value, special: Special) -> Result<Option<Value>> {
        match value.script_class() {
            Some(class) => class.special(self, special),
            None => self.native_special(value.native_type(), special),
        }
    }

    #[inline(never)]
    pub fn native_special(&self, native: &'static Type, special: Special) -> Result<Option<Value>> {
        match self.native_specials.get(&native.address()) {
            Some(table) => table.get(self, special),
            None => self.specials_of(native).get(self, special),
        }
    }

    pub(super) fn specials_of(&self, native: &'static Type) -> Rc<NativeSpecials> {
        self.native_specials.map_get(&native.address(), Rc::clone).unwrap_or_else(|| {
            let table = Rc::new(NativeSpecials { native, methods: [const { OnceCell::new() }; _] });
            self.native_specials.insert(native.address(), Rc::clone(&table));
            table
        })
    }

    /// Calls a special method, if `receiver` has it.
    pub fn call_special(&self, receiver: &Value, special: Special, args: &[Value]) -> Result<Option<Value>> {
        let method = match receiver.script_class().and_then(|class| class.own_special(special)) {
            Some(method) => method,
            None if let Some(method) = self.special(receiver, special)? => method,
            None => return Ok(None),
        };
        let result = match &method {
            Value::Function(function) if function.takes_exactly(1 + args.len()) => {
                function.call_exactly(self, Some(receiver), args)
            }
            _ => self.call_method(&method, receiver, args),
        };
        method.release();
        result.map(Some)
    }
}

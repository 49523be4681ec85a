//! The operators, with their symbols and the special methods behind them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    MatMul,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
}

impl BinaryOp {
    /// The symbol, then the plain, the reflected and the in-place method.
    pub fn spellings(self) -> [&'static str; 4] {
        match self {
            Self::Add => ["+", "__add__", "__radd__", "__iadd__"],
            Self::Subtract => ["-", "__sub__", "__rsub__", "__isub__"],
            Self::Multiply => ["*", "__mul__", "__rmul__", "__imul__"],
            Self::Divide => ["/", "__truediv__", "__rtruediv__", "__itruediv__"],
            Self::FloorDivide => ["//", "__floordiv__", "__rfloordiv__", "__ifloordiv__"],
            Self::Modulo => ["%", "__mod__", "__rmod__", "__imod__"],
            Self::Power => ["**", "__pow__", "__rpow__", "__ipow__"],
            Self::MatMul => ["@", "__matmul__", "__rmatmul__", "__imatmul__"],
            Self::ShiftLeft => ["<<", "__lshift__", "__rlshift__", "__ilshift__"],
            Self::ShiftRight => [">>", "__rshift__", "__rrshift__", "__irshift__"],
            Self::And => ["&", "__and__", "__rand__", "__iand__"],
            Self::Or => ["|", "__or__", "__ror__", "__ior__"],
            Self::Xor => ["^", "__xor__", "__rxor__", "__ixor__"],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Plus,
    Invert,
    /// The built-in `abs`, which has no symbol but works as the others do.
    Absolute,
}

impl UnaryOp {
    /// How messages name it, then its method.
    pub fn spellings(self) -> [&'static str; 2] {
        match self {
            Self::Negate => ["unary -", "__neg__"],
            Self::Plus => ["unary +", "__pos__"],
            Self::Invert => ["unary ~", "__invert__"],
            Self::Absolute => ["abs()", "__abs__"],
        }
    }
}

/// The six comparisons that a class or an array can define.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl Comparison {
    /// The symbol, then the method.
    pub fn spellings(self) -> [&'static str; 2] {
        match self {
            Self::Equal => ["==", "__eq__"],
            Self::NotEqual => ["!=", "__ne__"],
            Self::Less => ["<", "__lt__"],
            Self::LessEqual => ["<=", "__le__"],
            Self::Greater => [">", "__gt__"],
            Self::GreaterEqual => [">=", "__ge__"],
        }
    }

    /// The comparison that means the same with its operands swapped.
    pub fn reflected(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessEqual => Self::GreaterEqual,
            Self::Greater => Self::Less,
            Self::GreaterEqual => Self::LessEqual,
            symmetric => symmetric,
        }
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    #[inline(always)]
    pub fn holds<T: PartialOrd>(self, a: T, b: T) -> bool {
        match self {
            Self::Equal => a == b,
            Self::NotEqual => a != b,
            Self::Less => a < b,
            Self::LessEqual => a <= b,
            Self::Greater => a > b,
            Self::GreaterEqual => a >= b,
        }
    }

    /// Whether it holds for operands in this order; `None` is the order of a NaN.
    pub fn accepts(self, order: Option<std::cmp::Ordering>) -> bool {
        match order {
            // An `Ordering` is -1, 0 or 1, so it compares with 0 as the operands do with each other.
            Some(order) => self.holds(order as i8, 0),
            None => self == Self::NotEqual,
        }
    }
}

/// Any operator that can stand in a chain of comparisons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Compare(Comparison),
    Is,
    IsNot,
    In,
    NotIn,
}

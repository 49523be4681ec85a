//! The built-ins, types and ufuncs that have a rule. Each is known by its path.

use super::arithmetic::EXACT;
use super::asm::{F64, FloatCC, I64, IntCC, V};
use super::boxes::Words;
use super::state::{Number, Object, Val};
use super::{Emitter, Task};
use crate::array::DType;
use crate::jit::native::helpers;
use crate::jit::plan::{Arg, Op};

use crate::jit::types::{Maker, Static, Type};
use crate::kernels::elementwise::moments::Moment;
use crate::kernels::ufuncs::{self, Ufunc};
use crate::library::plain::{self, Draw};
use crate::runtime::types;
use crate::syntax::operator::{BinaryOp, Comparison, Relation, UnaryOp};

#[derive(Clone, Copy)]
enum Rounding {
    Down,
    Up,
    TowardZero,
    Nearest,
}

#[derive(Clone, Copy)]
enum Rule {
    Len,
    Abs,
    /// Of several numbers, or with a ufunc also of one array.
    Extreme(Comparison, Option<&'static Ufunc>),
    DivMod,
    Type,
    Pop,
    Bool,
    Int,
    Round(Rounding),
    Float,
    Complex,
    Scalar(DType),
    Sqrt,
    IsNan,
    IsFinite,
    OfOne(&'static fn(f64) -> f64),
    OfTwo(&'static fn(f64, f64) -> f64),
    Draw(&'static Draw),
    Ufunc(&'static Ufunc),
    Reduce(&'static Ufunc),
    Moment(Moment),
    Deviation,
    Dot,
    Norm,
    Cross,
    Array,
    Copy,
    Filled(bool),
    ZerosLike,
    Eye,
    Append,
    Get,
    /// With the helper that does it.
    ChangeSet(*const ()),
}

const VARIANCE: Moment = Moment::Variance { ddof: 0.0 };

fn rule_of(callee: Type) -> Option<Rule> {
    let path = match callee {
        Type::Ufunc(ufunc) => return Some(Rule::Ufunc(ufunc.0)),
        Type::Native(native) if let Some(dtype) = native.0.scalar_dtype().filter(|_| native.0.is_scalar()) => {
            return Some(Rule::Scalar(dtype));
        }
        Type::Native(native) => native.0.path,
        Type::Bound(builtin) => return plain::draw(builtin.0.path()).map(Rule::Draw),
        Type::Builtin(builtin) => builtin.0.path(),
        _ => return None,
    };

    Some(match path {
        "len" => Rule::Len,
        "abs" => Rule::Abs,
        "min" => Rule::Extreme(Comparison::Less, None),
        "max" => Rule::Extreme(Comparison::Greater, None),
        "widened.min" => Rule::Extreme(Comparison::Less, Some(&ufuncs::MINIMUM)),
        "widened.max" => Rule::Extreme(Comparison::Greater, Some(&ufuncs::MAXIMUM)),
        "divmod" => Rule::DivMod,
        "type" => Rule::Type,
        "list.pop" => Rule::Pop,
        "bool" => Rule::Bool,
        "int" => Rule::Int,
        "float" => Rule::Float,
        "complex" => Rule::Complex,
        "round" | "widened.round" => Rule::Round(Rounding::Nearest),
        "list.append" => Rule::Append,
        "dict.get" => Rule::Get,
        "set.add" => Rule::ChangeSet(helpers::add_to_set as _),
        "set.remove" => Rule::ChangeSet(helpers::remove_from_set as _),
        "math.floor" => Rule::Round(Rounding::Down),
        "math.ceil" => Rule::Round(Rounding::Up),
        "math.trunc" => Rule::Round(Rounding::TowardZero),
        "math.sqrt" => Rule::Sqrt,
        "math.isnan" => Rule::IsNan,
        "math.isfinite" => Rule::IsFinite,
        "numpy.sum" | "widened.sum" => Rule::Reduce(&ufuncs::ADD),
        "numpy.prod" => Rule::Reduce(&ufuncs::MULTIPLY),
        "numpy.max" => Rule::Reduce(&ufuncs::MAXIMUM),
        "numpy.min" => Rule::Reduce(&ufuncs::MINIMUM),
        "numpy.any" | "widened.any" => Rule::Reduce(&ufuncs::LOGICAL_OR),
        "numpy.all" | "widened.all" => Rule::Reduce(&ufuncs::LOGICAL_AND),
        "numpy.mean" => Rule::Moment(Moment::Mean),
        "numpy.var" => Rule::Moment(VARIANCE),
        "numpy.std" => Rule::Deviation,
        "numpy.dot" => Rule::Dot,
        "numpy.linalg.norm" => Rule::Norm,
        "numpy.cross" => Rule::Cross,
        "numpy.array" => Rule::Array,
        "numpy.copy" | "numpy.ndarray.copy" => Rule::Copy,
        "numpy.zeros" => Rule::Filled(false),
        "numpy.ones" => Rule::Filled(true),
        "numpy.zeros_like" => Rule::ZerosLike,
        "numpy.eye" => Rule::Eye,
        _ if let Some(function) = plain::of_one(path) => Rule::OfOne(function),
        _ if let Some(function) = plain::of_two(path) => Rule::OfTwo(function),
        _ => Rule::Draw(plain::draw(path)?),
    })
}

pub fn has_rule(callee: Type) -> bool {
    rule_of(callee).is_some()
}

fn float(x: V) -> Val {
    Val::Number(Number::python(DType::F64, x))
}

fn flag(holds: V) -> Val {
    Val::Number(Number::python(DType::Bool, holds))
}

impl Emitter<'_> {
    pub(super) fn call_builtin(&mut self, task: Task) -> Option<()> {
        let (rule, is_bound) = match self.operand(task, 0)? {
            Val::Only(callee) => (rule_of(callee)?, false),
            Val::Pointer(method) => (rule_of(method.kind)?, true),
            _ => return None,
        };
        let lacks_receiver = matches!(task.instruction.op, Op::Call { has_receiver: true, .. })
            && self.known_kind(task, 1) == Type::Unbound;
        // A bound method stands for its receiver.
        let places: Vec<usize> = is_bound
            .then_some(0)
            .into_iter()
            .chain(1 + usize::from(lacks_receiver)..task.instruction.args.len())
            .collect();
        let is_array = |place: &usize| matches!(task.seen.arg(*place), Type::Array(_));
        let value = match (rule, &places[..]) {
            (Rule::Get, &[owner, ..]) => return self.get_entry(task, owner).map(|()| self.spend(task)),
            (Rule::Draw(draw), [generator, given @ ..]) => self.draw(task, draw, *generator, given)?,
            (Rule::Abs, &[z]) if let Some(size) = self.size_to_compare(task, z) => size,
            (Rule::ChangeSet(helper), &[set, item]) => {
                self.change_set(task, helper, set, item).map(|()| Val::Only(Type::None))?
            }
            (Rule::Pop, &[list]) => return self.pop(task, list).map(|()| self.spend(task)),
            (Rule::Append, &[list, item]) => self.push(task, list, item).map(|()| Val::Only(Type::None))?,
            (Rule::Extreme(op, _), [_, _, ..]) => return self.extreme(task, op, &places).map(|()| self.spend(task)),
            (Rule::Ufunc(ufunc), _) if places.iter().any(is_array) => self.on_arrays(task, ufunc, &places)?,
            (Rule::Ufunc(ufunc), _) => {
                let operands: Vec<Number> =
                    places.iter().map(|&place| self.number(task, place)).collect::<Option<_>>()?;
                Val::Number(self.ufunc(ufunc, &operands)?)
            }
            (_, &[only]) => self.of_one_argument(task, rule, only)?,
            (_, &[first, second]) => self.of_two_arguments(task, rule, [first, second])?,
            _ => return None,
        };
        self.finish(task, value);
        Some(())
    }

    /// An operand as the functions of `math` take it.
    fn real(&mut self, task: Task, place: usize) -> Option<V> {
        let number = self.mixed_as_float(task, place).filter(|number| !number.dtype.is_complex())?;
        Some(self.as_float(number))
    }

    fn draw(&mut self, task: Task, draw: &'static Draw, generator: usize, given: &[usize]) -> Option<Val> {
        let asm = self.asm;
        let is_fit = |&place: &usize| {
            if draw.gives.0 == DType::I64 {
                matches!(task.seen.arg(place), Type::Number(DType::I64, _))
            } else {
                task.seen.arg(place).is_real()
            }
        };
        let is_plain = draw.given.contains(&given.len()) && given.iter().all(is_fit);
        let Words { tag, payload } = is_plain.then(|| self.lent_words(task, generator))??;
        let mut parameters = draw.defaults.map(|default| asm.f64const(default));
        for (parameter, &place) in parameters.iter_mut().zip(given) {
            let number = self
                .mixed_as_float(task, place)
                .filter(|number| number.dtype == DType::I64 || number.dtype == draw.gives.0)?;
            *parameter = self.as_float(number);
            // These are exact as floats, and cannot give NaN, which tells of a failure.
            self.check(asm.fcmp(FloatCC::LessThan, asm.fabs(*parameter), asm.f64const(EXACT as f64)));
        }
        let drawn = asm.call(
            F64,
            helpers::draw as _,
            &[self.vm, asm.address(draw), tag, payload, parameters[0], parameters[1]],
        );
        self.check(asm.fcmp(FloatCC::Ordered, drawn, drawn));
        self.state.checkpoint = None;
        let (dtype, is_numpy) = draw.gives;
        let re = if dtype == DType::I64 { asm.fcvt_to_sint_sat(I64, drawn) } else { drawn };
        Some(Val::Number(if is_numpy { Number::numpy(dtype, re) } else { Number::python(dtype, re) }))
    }

    /// For `abs(z) < bound` and its kin, any float on the same side of the bound will do. A size that is close to it
    /// is left to the node.
    fn size_to_compare(&mut self, task: Task, place: usize) -> Option<Val> {
        const CLOSE: f64 = 1e-12;
        const MODERATE: f64 = 1e100;
        let (asm, frame) = (self.asm, self.frame());
        let next = &frame.plan.code[frame.at + 1];
        let (Op::Relate { relation: Relation::Compare(_), .. }, [Arg::Spent(size), bound]) = (&next.op, &next.args[..])
        else {
            return None;
        };
        let bound = match bound.clone() {
            _ if Some(*size) != task.instruction.out || !task.seen.arg(place).is_number() => None,
            Arg::Constant(bound) => self.constant(&bound),
            Arg::Held(register) => Some(self.state.slot(self.home(register)).val),
            Arg::Spent(_) => None,
        };
        let Val::Number(bound @ Number { dtype: DType::I64 | DType::F64, .. }) = bound? else { return None };
        let (z, bound) = (
            self.number(task, place).filter(|z| z.kind() == Type::Number(DType::C128, Maker::Python))?,
            self.as_float(bound),
        );
        let square = asm.fadd(asm.fmul(z.re, z.re), asm.fmul(z.im?, z.im?));
        let ratio = asm.fmul(square, asm.fdiv(asm.f64const(1.0), asm.fmul(bound, bound)));
        let is_below = |x, most| asm.fcmp(FloatCC::LessThan, x, most);
        let is_moderate =
            asm.band(is_below(asm.f64const(1.0 / MODERATE), bound), is_below(bound, asm.f64const(MODERATE)));
        let distance = asm.fabs(asm.fsub(ratio, asm.f64const(1.0)));
        let is_clear = asm.band(
            is_moderate,
            asm.band(is_below(asm.f64const(CLOSE), distance), is_below(distance, asm.f64const(MODERATE))),
        );
        self.check(is_clear);
        Some(float(asm.fmul(ratio, bound)))
    }

    fn constant_size(&mut self, val: Val) -> Option<usize> {
        let Val::Number(number) = val else { return None };
        usize::try_from(self.asm.known_int(number.re).filter(|_| number.dtype == DType::I64)?).ok()
    }

    fn of_one_argument(&mut self, task: Task, rule: Rule, place: usize) -> Option<Val> {
        let asm = self.asm;
        match rule {
            Rule::Len => self.length(task, place).map(|len| Val::Number(Number::python(DType::I64, len))),
            Rule::Abs => self.unary(task, UnaryOp::Absolute, place),
            Rule::Type => {
                let number = self.number(task, place).filter(|number| number.maker == Maker::Python)?;
                let native = [&types::BOOL, &types::INT, &types::INT, &types::FLOAT, &types::COMPLEX]
                    [number.dtype.kind() as usize];
                Some(Val::Only(Type::Native(Static(native))))
            }
            Rule::Bool => self.truth(task, place).map(flag),
            Rule::Int => self.whole(task, place, Rounding::TowardZero, true),
            Rule::Round(rounding) => self.whole(task, place, rounding, false),
            Rule::Float => self.real(task, place).map(float),
            Rule::Scalar(dtype) => {
                let number = self.number(task, place)?;
                if number.maker == Maker::NumPy {
                    Some(self.cast(number, dtype))
                } else {
                    self.as_element(number, dtype)
                }
                .map(Val::Number)
            }
            Rule::Sqrt => {
                let x = self.real(task, place)?;
                self.check(asm.fcmp(FloatCC::GreaterThanOrEqual, x, asm.f64const(0.0)));
                Some(float(asm.sqrt(x)))
            }
            Rule::IsNan => self.real(task, place).map(|x| flag(asm.fcmp(FloatCC::Unordered, x, x))),
            Rule::IsFinite => self.real(task, place).map(|x| flag(self.is_finite(x))),
            Rule::OfOne(function) => {
                let x = self.real(task, place)?;
                Some(float(self.finite(asm.call(F64, helpers::unary as _, &[asm.address(function), x]))))
            }
            Rule::Reduce(ufunc) | Rule::Extreme(_, Some(ufunc)) => self.reduce(task, place, ufunc),
            Rule::Moment(moment) => self.moment(task, place, moment).map(Val::Number),
            Rule::Deviation => self
                .moment(task, place, VARIANCE)
                .and_then(|variance| self.ufunc(&ufuncs::SQRT, &[variance]))
                .map(Val::Number),
            Rule::Norm => self.norm(task, place),
            Rule::Array | Rule::Copy if matches!(task.seen.arg(place), Type::Array(_)) => self.copy_array(task, place),
            Rule::Array => self.operand(task, place).and_then(|display| self.array_of_display(display)),
            Rule::Filled(is_one) => {
                let sizes = self.parts(task, place).or_else(|| Some(vec![self.operand(task, place)?]))?;
                let shape = sizes.into_iter().map(|size| self.constant_size(size)).collect::<Option<_>>()?;
                self.filled(DType::F64, shape, |_| is_one)
            }
            Rule::ZerosLike => {
                let like = self.short_operand(task, place).filter(|like| self.is_in_c_order(like))?;
                self.filled(like.dtype(), self.small_shape(&like)?, |_| false)
            }
            Rule::Eye => {
                let side = self.operand(task, place).and_then(|side| self.constant_size(side))?;
                self.filled(DType::F64, vec![side; 2], |at| at / side == at % side)
            }
            _ => None,
        }
    }

    fn of_two_arguments(&mut self, task: Task, rule: Rule, places @ [first, second]: [usize; 2]) -> Option<Val> {
        match rule {
            Rule::Dot => self.product(task, places),
            Rule::Cross => self.cross(task, places),
            Rule::Complex => {
                let (re, im) = (self.real(task, first)?, self.real(task, second)?);
                Some(Val::Number(Number { im: Some(im), ..Number::python(DType::C128, re) }))
            }
            Rule::OfTwo(function) => {
                let (x, y) = (self.real(task, first)?, self.real(task, second)?);
                Some(float(self.finite(self.call_on_two(function, x, y))))
            }
            Rule::DivMod => {
                let operands = [self.number(task, first)?, self.number(task, second)?];
                operands.iter().all(|operand| operand.maker == Maker::Python).then_some(())?;
                let parts =
                    [BinaryOp::FloorDivide, BinaryOp::Modulo].map(|op| self.on_numbers(op, operands).map(Val::Number));
                Some(self.new_object(Object::Tuple(parts.into_iter().collect::<Option<_>>()?)))
            }
            _ => None,
        }
    }

    /// A Python `int`. Only `int` itself `keeps_integers` of NumPy's from becoming floats on the way.
    fn whole(&mut self, task: Task, place: usize, rounding: Rounding, keeps_integers: bool) -> Option<Val> {
        let (asm, number) = (self.asm, self.mixed_as_float(task, place)?);
        let whole = match number.dtype {
            DType::F64 | DType::F32 if number.dtype == DType::F64 || !matches!(rounding, Rounding::Nearest) => {
                let x = self.as_float(number);
                self.check(asm.fcmp(FloatCC::LessThan, asm.fabs(x), asm.f64const(i64::MAX as f64)));
                asm.fcvt_to_sint_sat(
                    I64,
                    match rounding {
                        Rounding::Down => asm.floor(x),
                        Rounding::Up => asm.ceil(x),
                        Rounding::TowardZero => x,
                        Rounding::Nearest => asm.nearest(x),
                    },
                )
            }
            dtype if !dtype.is_inexact() && (keeps_integers || number.kind() == Type::INT) => {
                if dtype == DType::U64 {
                    self.check_that(IntCC::SignedGreaterThan, number.re, -1);
                }
                self.cast(number, DType::I64).re
            }
            _ => return None,
        };
        Some(Val::Number(Number::python(DType::I64, whole)))
    }

    /// The first of several numbers that no other beats.
    fn extreme(&mut self, task: Task, op: Comparison, places: &[usize]) -> Option<()> {
        let asm = self.asm;
        let numbers: Vec<Number> =
            places.iter().map(|&place| self.mixed_as_float(task, place)).collect::<Option<_>>()?;
        let is_mixed = places.iter().any(|&place| self.is_mixed(task, place));
        let common = numbers.iter().map(|number| number.kind()).fold(Type::Never, Type::join);
        if let (Type::Number(_, maker), false) = (common, is_mixed) {
            let mut best = numbers[0];
            for &other in &numbers[1..] {
                let wins = self.compare(op, [other, best])?.re;
                let maker = if other.maker == best.maker { best.maker } else { maker };
                let [other, so_far] = [other, best].map(|number| self.as_made_by(number, maker));
                let pick = |a: Option<V>, b: Option<V>| Some(asm.select(wins, a?, b?));
                best = Number {
                    re: asm.select(wins, other.re, so_far.re),
                    im: pick(other.im, so_far.im),
                    is_numpy: pick(other.is_numpy, so_far.is_numpy),
                    ..so_far
                };
            }
            self.put(self.out(task), Val::Number(best));
            return Some(());
        }
        // The result has the type of whichever wins.
        let (&[first, second], &[best, other]) = (places, &numbers[..]) else { return None };
        let is_alike = if is_mixed { common.is_real() } else { numbers.iter().all(|number| number.kind().is_plain()) };
        let wins = is_alike.then(|| self.compare(op, [other, best]))??.re;
        let (best, other) = (self.lent_words(task, first)?, self.lent_words(task, second)?);
        let words = Words {
            tag: asm.select(wins, other.tag, best.tag),
            payload: asm.select(wins, other.payload, best.payload),
        };
        self.put_words(self.out(task), words, false);
        Some(())
    }
}

//! Arrays, scalars and floats as text, and the print options.

use std::cell::RefCell;
use std::rc::Rc;

use super::prelude::*;
use crate::formats::array::{Arrangement, FloatMode, PrintOptions};
use crate::formats::element::{self, Digits};

/// No float has more digits after its point.
const MOST_DIGITS: usize = 1100;
const MOST_EXPONENT_DIGITS: usize = 5;
const FLOAT_MODES: [(&str, FloatMode); 4] = [
    ("fixed", FloatMode::Fixed),
    ("unique", FloatMode::Unique),
    ("maxprec", FloatMode::MaxPrecision),
    ("maxprec_equal", FloatMode::MaxPrecisionEqual),
];

#[derive(Clone, Default)]
struct Style {
    options: PrintOptions,
    /// `None`, or a dict from a kind of element to the function that writes one.
    formatter: Value,
}

fn current(vm: &Vm) -> Style {
    vm.state::<RefCell<Style>>().borrow().clone()
}

fn digit_count(count: usize) -> Result<usize> {
    ensure!(count <= MOST_DIGITS, Value, "a float can be written with at most {MOST_DIGITS} digits");
    Ok(count)
}

impl Style {
    /// Changes an option by its name in `set_printoptions` or `array2string`. `None` changes nothing.
    fn set(&mut self, vm: &Vm, name: &str, value: &Value) -> Result<()> {
        const NAMES: [&str; 11] = [
            "precision",
            "threshold",
            "edgeitems",
            "linewidth",
            "suppress",
            "nanstr",
            "infstr",
            "formatter",
            "sign",
            "floatmode",
            "legacy",
        ];
        let options = &mut self.options;
        let word = || <&str>::from_arg(vm, value);
        // Infinity is a common way to say "no limit".
        let limit = || ops::to_f64(vm, value).map(|limit| limit as usize);
        let is_known = NAMES.contains(&name) || matches!(name, "suppress_small" | "max_line_width");
        match name {
            _ if is_known && value.is_none() => {}
            "precision" => options.precision = digit_count(FromArg::from_arg(vm, value)?)?,
            "threshold" => options.threshold = limit()?,
            "edgeitems" => options.edge_items = FromArg::from_arg(vm, value)?,
            "linewidth" | "max_line_width" => options.line_width = limit()?,
            "suppress" | "suppress_small" => options.suppress = ops::truth(vm, value)?,
            "nanstr" => options.nan = word()?.to_owned(),
            "infstr" => options.infinity = word()?.to_owned(),
            "formatter" => {
                <&Rc<Dict>>::from_arg(vm, value)?;
                self.formatter = value.clone();
            }
            "sign" => match word()?.parse() {
                Ok(sign @ ('-' | '+' | ' ')) => options.sign = sign,
                _ => bail!(Value, "sign must be '-', '+' or ' '"),
            },
            "floatmode" => match FLOAT_MODES.iter().find(|mode| Some(mode.0) == value.as_str()) {
                Some(mode) => options.float_mode = mode.1,
                None => bail!(Value, "floatmode must be 'fixed', 'unique', 'maxprec' or 'maxprec_equal'"),
            },
            "legacy" => ensure!(matches!(value, Value::False), Value, "the legacy print option is not supported"),
            _ => {
                let error = Error::from(fault!(Type, "there is no print option '{name}'"));
                return Err(error.with_help(did_you_mean(name, NAMES)));
            }
        }
        Ok(())
    }

    fn with(mut self, vm: &Vm, changes: &Dict) -> Result<Self> {
        for (name, value) in changes.entries() {
            self.set(vm, name.as_str().unwrap_or_default(), &value)?;
        }
        Ok(self)
    }

    /// With the three options that `array2string`, `array_str` and `array_repr` all take by position.
    fn with_common(mut self, vm: &Vm, [width, precision, suppress]: [&Value; 3]) -> Result<Self> {
        self.set(vm, "linewidth", width)?;
        self.set(vm, "precision", precision)?;
        self.set(vm, "suppress", suppress)?;
        Ok(self)
    }

    /// The function of `formatter` under the most specific key that covers the dtype.
    fn custom_writer(&self, dtype: DType) -> Option<Value> {
        let Value::Dict(writers) = &self.formatter else { return None };
        let keys = match dtype.kind() {
            Kind::Bool => ["bool", "all", "all"],
            Kind::Signed | Kind::Unsigned => ["int", "int_kind", "all"],
            Kind::Float => ["float", "float_kind", "all"],
            Kind::Complex => ["complexfloat", "complex_kind", "all"],
            Kind::Span => ["timedelta", "all", "all"],
            Kind::Date => ["datetime", "all", "all"],
            Kind::Text => ["numpystr", "str_kind", "all"],
        };
        keys.into_iter().find_map(|key| writers.get_text(key).filter(|writer| !writer.is_none()))
    }

    /// `margins` are the widths of what the caller will put before and after the text.
    fn text(&self, vm: &Vm, array: &Array, separator: &str, margins: (usize, usize)) -> Result<String> {
        if array.size() == 0 {
            return Ok("[]".to_owned());
        }
        let shape = array.shape();
        let elements = self.options.shown_elements(array)?;
        let words = match self.custom_writer(array.dtype()) {
            Some(writer) => {
                // The writer may change the array, so each element is taken out first.
                let values =
                    elements.iter().map(|&element| np::element_value(vm, element)).collect::<Result<Vec<_>>>()?;
                let word = |value| <&str>::from_arg(vm, &vm.call(&writer, &[value])?).map(str::to_owned);
                values.into_iter().map(word).collect::<Result<_>>()?
            }
            None if array.dtype().is_text() => quoted_texts(vm, &elements)?,
            None if shape.is_empty() && array.dtype() == DType::Bool => vec![element::scalar_text(elements[0])],
            None => element::words(&elements, array.dtype().native(), &self.options),
        };
        Ok(Arrangement { options: &self.options, separator, margins }.arrange(&vm.budget, shape, words)?)
    }
}

/// Each is Python's `repr`. They are not padded to one width.
fn quoted_texts(vm: &Vm, elements: &[Scalar]) -> Result<Vec<String>> {
    // Many elements may name one long text.
    let bytes = elements.iter().map(|element| vm.context.texts().get(element.assume()).len()).sum::<usize>();
    vm.budget.admit(bytes.saturating_mul(2))?;
    elements.iter().map(|&element| ops::repr(vm, &np::python_value(vm, element)?)).collect()
}

/// `str` of an element.
fn element_text(vm: &Vm, element: Scalar) -> Result<String> {
    if element.dtype().is_text() {
        ops::str(vm, &np::python_value(vm, element)?)
    } else {
        Ok(element::scalar_text(element))
    }
}

/// One float, with the arguments that `format_float_positional` and `format_float_scientific` share.
struct FloatRequest<'a> {
    precision: Option<usize>,
    min_digits: Option<usize>,
    unique: bool,
    trim: &'a str,
    sign: bool,
    pad_left: Option<usize>,
}

struct WrittenFloat {
    /// All that comes before the exponent.
    text: String,
    /// The length of the point and the digits after it.
    ending_len: usize,
    exponent: i32,
}

impl FloatRequest<'_> {
    /// `value` is `x` as a finite `f64`. The dtype of `x` decides how many digits tell it from its neighbours.
    fn write(&self, x: &Operand, value: f64, scientific: bool) -> Result<WrittenFloat> {
        ensure!(["k", ".", "0", "-"].contains(&self.trim), Type, "trim must be 'k', '.', '0' or '-'");
        ensure!(self.unique || self.precision.is_some(), Type, "unique=False needs a precision");
        let most = self.precision.map_or(Ok(usize::MAX), digit_count)?;
        let least = if self.unique { digit_count(self.min_digits.unwrap_or(0))? } else { most };
        ensure!(least <= most, Value, "min_digits cannot be more than precision");
        let dtype = if x.dtype().kind() == Kind::Float { x.dtype() } else { DType::F64 };
        let (whole, mut fraction, exponent) = element::split_float(value, dtype, scientific, Digits { least, most });
        // Digits that were cut off, and not rounded up, leave the zeros before them standing.
        let all = element::split_float(value, dtype, scientific, Digits { least: 0, most: usize::MAX }).1;
        if let Some(kept) = all.get(..most) {
            let is_rounded_down = kept.trim_end_matches('0') == fraction;
            if is_rounded_down {
                fraction = kept.to_owned();
            }
        }
        let ending = match (self.trim, fraction.trim_end_matches('0')) {
            ("k", _) => format!(".{fraction}"),
            ("0", "") => ".0".to_owned(),
            ("-", "") => String::new(),
            (_, trimmed) => format!(".{trimmed}"),
        };
        let whole = if self.sign && value.is_sign_positive() { format!("+{whole}") } else { whole };
        let width = digit_count(self.pad_left.unwrap_or(0))?;
        Ok(WrittenFloat { text: format!("{whole:>width$}{ending}"), ending_len: ending.len(), exponent })
    }

    fn non_finite(&self, value: f64) -> Option<String> {
        let plus = if self.sign && value > 0.0 { "+" } else { "" };
        (!value.is_finite()).then(|| format!("{plus}{}", element::scalar_text(Scalar::new(value))))
    }
}

builtins!(
    /// An array's elements as text. The other keywords are those of `set_printoptions`.
    ///
    /// >>> array2string(array([1.234, 5]), precision=1, separator=', ')
    /// '[1.2, 5. ]'
    #[signature(
        "numpy.array2string(a, max_line_width=None, precision=None, suppress_small=None, separator=' ', prefix='', \
         *, suffix='', **options)"
    )]
    fn array2string(
        vm: &Vm,
        a: Array,
        width: &Value,
        precision: &Value,
        suppress: &Value,
        separator: &str,
        prefix: &Str,
        suffix: &Str,
        options: &Rc<Dict>,
    ) -> Result<String> {
        let style = current(vm).with_common(vm, [width, precision, suppress])?.with(vm, options)?;
        style.text(vm, &a, separator, (prefix.char_count(), suffix.char_count()))
    }

    /// An array as `print` shows it.
    ///
    /// >>> array_str(arange(3))
    /// '[0 1 2]'
    #[signature("numpy.array_str(a, max_line_width=None, precision=None, suppress_small=None)")]
    #[also("numpy.ndarray.__str__")]
    fn array_str(vm: &Vm, a: Array, width: &Value, precision: &Value, suppress: &Value) -> Result<String> {
        if a.ndim() == 0 {
            return element_text(vm, a.item(0)?);
        }
        current(vm).with_common(vm, [width, precision, suppress])?.text(vm, &a, " ", (0, 0))
    }

    /// An array as the REPL shows it.
    ///
    /// >>> array_repr(arange(3, dtype=uint8))
    /// 'array([0, 1, 2], dtype=uint8)'
    #[signature("numpy.array_repr(arr, max_line_width=None, precision=None, suppress_small=None)")]
    #[also("numpy.ndarray.__repr__")]
    fn array_repr(vm: &Vm, array: Array, width: &Value, precision: &Value, suppress: &Value) -> Result<String> {
        const PREFIX: &str = "array(";
        let style = current(vm).with_common(vm, [width, precision, suppress])?;
        let text = PREFIX.to_owned() + &style.text(vm, &array, ", ", (PREFIX.len(), 1))?;
        let is_empty = array.size() == 0;
        let hides_shape = (is_empty && array.ndim() != 1) || array.size() > style.options.threshold;
        let hides_dtype = is_empty || !matches!(array.dtype(), DType::Bool | DType::I64 | DType::F64 | DType::C128);
        let extras = [
            hides_shape.then(|| format!("shape={}", show_shape(array.shape()))),
            hides_dtype.then(|| match array.dtype() {
                dtype if dtype.to_string() == dtype.name() => format!("dtype={dtype}"),
                dtype => format!("dtype='{dtype}'"),
            }),
        ];
        let extras = extras.into_iter().flatten().collect::<Vec<_>>().join(", ");
        if extras.is_empty() {
            return Ok(text + ")");
        }
        let last_line = text.rsplit('\n').next().unwrap_or_default();
        let width = last_line.chars().count() + ", ".len() + extras.len() + ")".len();
        let fits = width <= style.options.line_width;
        Ok(if fits { format!("{text}, {extras})") } else { format!("{text},\n      {extras})") })
    }

    /// A NumPy scalar as `print` shows it.
    #[signature("numpy.generic.__str__(self)")]
    fn scalar_str(vm: &Vm, scalar: Array) -> Result<String> {
        element_text(vm, scalar.item(0)?)
    }

    /// A NumPy scalar as the REPL shows it.
    ///
    /// >>> float32(0.1), True_
    /// (np.float32(0.1), np.True_)
    #[signature("numpy.generic.__repr__(self)")]
    fn scalar_repr(_vm: &Vm, scalar: Array) -> Result<String> {
        Ok(element::scalar_repr(scalar.item(0)?))
    }

    /// Changes how arrays are printed. The other keywords are `threshold`, `edgeitems`, `linewidth`,
    /// `suppress`, `nanstr`, `infstr`, `formatter`, `sign` and `floatmode`.
    ///
    /// >>> set_printoptions(precision=2); array([pi])
    /// array([3.14])
    #[signature("numpy.set_printoptions(precision=None, **options)")]
    #[effects(SetsOptions)]
    fn set_printoptions(vm: &Vm, precision: &Value, options: &Rc<Dict>) -> Result<()> {
        // As in NumPy, each call resets the formatter.
        let mut style = Style { formatter: Value::None, ..current(vm) }.with(vm, options)?;
        style.set(vm, "precision", precision)?;
        vm.state::<RefCell<Style>>().replace(style);
        Ok(())
    }

    /// The print options, as a dict that `set_printoptions` accepts.
    ///
    /// >>> get_printoptions()['linewidth']
    /// 75
    #[signature("numpy.get_printoptions()")]
    #[effects(ReadsOptions)]
    fn get_printoptions(vm: &Vm) -> Result<Dict> {
        let Style { options, formatter } = current(vm);
        let dict = Dict::new(vm)?;
        let float_mode = FLOAT_MODES.iter().find(|mode| mode.1 == options.float_mode).map_or("", |mode| mode.0);
        let entries = [
            ("edgeitems", vm.int(options.edge_items)?),
            ("threshold", vm.int(options.threshold.min(isize::MAX as usize))?),
            ("floatmode", vm.str(float_mode)?),
            ("precision", vm.int(options.precision)?),
            ("suppress", options.suppress.into()),
            ("linewidth", vm.int(options.line_width.min(isize::MAX as usize))?),
            ("nanstr", vm.str(options.nan)?),
            ("infstr", vm.str(options.infinity)?),
            ("sign", vm.str(options.sign.to_string())?),
            ("formatter", formatter),
            ("legacy", Value::False),
        ];
        for (name, value) in entries {
            dict.insert_text(vm, name, value)?;
        }
        Ok(dict)
    }

    /// A float as decimal text with no exponent.
    ///
    /// >>> format_float_positional(1e-5)
    /// '0.00001'
    #[signature(
        "numpy.format_float_positional(x, precision=None, unique=True, *, trim='k', sign=False, pad_left=None, \
         pad_right=None, min_digits=None)"
    )]
    fn format_float_positional(
        vm: &Vm,
        x: Operand,
        precision: Option<usize>,
        unique: bool,
        trim: &str,
        sign: bool,
        pad_left: Option<usize>,
        pad_right: Option<usize>,
        min_digits: Option<usize>,
    ) -> Result<String> {
        let request = FloatRequest { precision, min_digits, unique, trim, sign, pad_left };
        let value = ops::to_f64(vm, &x.clone().settle(vm)?.into_value())?;
        if let Some(text) = request.non_finite(value) {
            return Ok(text);
        }
        let WrittenFloat { text, ending_len, .. } = request.write(&x, value, false)?;
        let Some(pad_right) = pad_right else { return Ok(text) };
        let padded_len = ".".len() + digit_count(pad_right)?;
        Ok(text + &" ".repeat(padded_len.saturating_sub(ending_len)))
    }

    /// A float as decimal text with an exponent.
    ///
    /// >>> format_float_scientific(1234.5, precision=2)
    /// '1.23e+03'
    #[signature(
        "numpy.format_float_scientific(x, precision=None, unique=True, trim='k', sign=False, pad_left=None, \
         exp_digits=2, min_digits=None)"
    )]
    fn format_float_scientific(
        vm: &Vm,
        x: Operand,
        precision: Option<usize>,
        unique: bool,
        trim: &str,
        sign: bool,
        pad_left: Option<usize>,
        exp_digits: Option<usize>,
        min_digits: Option<usize>,
    ) -> Result<String> {
        let request = FloatRequest { precision, min_digits, unique, trim, sign, pad_left };
        let value = ops::to_f64(vm, &x.clone().settle(vm)?.into_value())?;
        if let Some(text) = request.non_finite(value) {
            return Ok(text);
        }
        let WrittenFloat { text, exponent, .. } = request.write(&x, value, true)?;
        let width = "+".len() + exp_digits.unwrap_or(2).min(MOST_EXPONENT_DIGITS);
        Ok(format!("{text}e{exponent:+0width$}"))
    }
);

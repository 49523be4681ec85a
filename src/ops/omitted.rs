//! What to tell a script that asks for a name that NumPy dropped or that Arr leaves out. Without
//! this, the nearest spelling would be offered, and `np.float` would be sent to `np.float16`.

/// An owner's path, its missing names, and the advice for them.
const ADVICE: &[(&str, &[&str], &str)] = &[
    ("numpy", &["float", "float_"], "NumPy removed this name; use float or np.float64"),
    ("numpy", &["int"], "NumPy removed this name; use int or np.int64"),
    ("numpy", &["complex", "complex_", "cfloat"], "NumPy removed this name; use complex or np.complex128"),
    ("numpy", &["infty", "Infinity", "PINF", "NINF"], "NumPy removed this name; use np.inf"),
    ("numpy", &["trapz"], "NumPy removed this name; use np.trapezoid"),
    ("numpy", &["in1d"], "NumPy removed this name; use np.isin"),
    ("numpy", &["product"], "NumPy removed this name; use np.prod"),
    ("numpy", &["matrix", "mat", "asmatrix", "bmat"], "matrices are not supported; use 2-D arrays and @"),
    ("numpy", &["ma"], "masked arrays are not supported; use NaN, or a mask with where="),
    ("numpy", &["str", "str_", "bytes_", "char", "strings"], "string arrays are not supported; use a list"),
    ("numpy", &["object", "object_"], "object arrays are not supported; use a list"),
    ("numpy", &["datetime64", "timedelta64"], "datetime arrays are not supported"),
    ("numpy", &["recarray", "rec", "void"], "structured arrays are not supported"),
    ("numpy", &["longdouble", "float128", "clongdouble"], "floats wider than float64 are not supported"),
    ("numpy.random", &["get_state", "set_state", "SeedSequence"], "this is not supported; keep the seed instead"),
    ("numpy.ndarray", &["ptp"], "NumPy removed this method; use np.ptp(a)"),
    ("numpy.ndarray", &["tobytes", "tostring"], "bytes are not supported; a.view(np.uint8) has the same bytes"),
    ("str", &["encode"], "bytes are not supported"),
];

pub fn advice(owner: &str, name: &str) -> Option<String> {
    ADVICE.iter().find(|(path, names, _)| *path == owner && names.contains(&name)).map(|row| row.2.into())
}

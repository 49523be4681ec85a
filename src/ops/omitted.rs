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
    ("numpy", &["ma"], "masked arrays are not supported; use NaN, or a mask with where="),
    ("numpy", &["str", "unicode_"], "NumPy removed this name; use str or np.str_"),
    ("numpy", &["mat"], "NumPy removed this name; use np.asmatrix"),
    ("numpy", &["bytes_", "string_"], "arrays of bytes (dtype S) are not supported; use text, or np.frombuffer"),
    ("numpy", &["dtypes"], "StringDType and the classes of dtypes are not supported; use dtype=str"),
    ("numpy", &["busday_count", "busday_offset", "busdaycalendar", "is_busday"], "business days are not supported"),
    ("numpy", &["object", "object_"], "object arrays are not supported; use a list"),
    ("numpy", &["recarray", "rec", "void"], "structured arrays are not supported"),
    ("numpy", &["longdouble", "float128", "clongdouble"], "floats wider than float64 are not supported"),
    (
        "numpy.polynomial",
        &["Hermite", "HermiteE", "Laguerre", "hermite_e", "laguerre"],
        "of the series, Arr has only Polynomial, Chebyshev and Legendre",
    ),
    ("numpy.ndarray", &["ptp"], "NumPy removed this method; use np.ptp(a)"),
    ("numpy.ndarray", &["tostring"], "NumPy removed this method; use a.tobytes()"),
    ("scipy.optimize", &["basinhopping", "dual_annealing", "shgo", "brute", "direct"], "use differential_evolution"),
    ("scipy.optimize", &["fmin_bfgs", "fmin_cg", "fmin_powell", "fmin_slsqp", "fmin_tnc"], "use minimize"),
    ("scipy.optimize", &["brenth", "ridder", "toms748"], "use brentq"),
    ("scipy.optimize", &["brent", "golden"], "use minimize_scalar"),
    ("scipy.optimize", &["milp"], "integer programs are not supported; linprog takes continuous variables"),
    ("scipy.integrate", &["ode", "complex_ode", "RK45", "DOP853", "Radau", "BDF", "LSODA"], "use solve_ivp"),
    ("scipy.integrate", &["nquad", "quad_vec", "fixed_quad", "romberg"], "use quad, dblquad or tplquad"),
    ("scipy.integrate", &["trapz", "cumtrapz", "simps"], "use trapezoid, cumulative_trapezoid or simpson"),
    (
        "scipy.interpolate",
        &["UnivariateSpline", "splprep", "make_splrep", "make_smoothing_spline"],
        "smoothing splines are not supported; make_interp_spline passes through the points",
    ),
    ("scipy.interpolate", &["Rbf"], "use RBFInterpolator"),
    ("scipy.interpolate", &["interp2d", "interpn"], "use RegularGridInterpolator or RectBivariateSpline"),
    ("scipy.interpolate", &["LinearNDInterpolator", "NearestNDInterpolator"], "use griddata"),
    ("scipy.io", &["loadmat", "savemat"], "MATLAB's files are not supported; np.savez keeps arrays"),
    ("csv", &["Sniffer"], "this is not supported; read_csv finds the delimiter and the header"),
    ("re", &["L", "LOCALE", "DEBUG", "Scanner"], "this is not supported"),
    ("matplotlib.pyplot", &["polar"], "polar axes are not supported; plot r * cos(t) against r * sin(t)"),
    ("matplotlib.pyplot", &["streamplot"], "streamlines are not supported; quiver draws the same field"),
    ("matplotlib.pyplot", &["specgram"], "this is not supported; show the rfft of each window with pcolormesh"),
    ("matplotlib.pyplot", &["hexbin"], "this is not supported; use hist2d"),
    ("matplotlib.pyplot", &["violinplot"], "this is not supported; use boxplot"),
    ("matplotlib.pyplot", &["imread"], "pictures cannot be read; keep the pixels in a .npy file"),
];

/// Modules that Arr leaves out, and what to use instead.
const MODULE_ADVICE: &[(&[&str], &str)] = &[
    (&["pandas", "polars"], "read_csv(path) gives a table as a dict of columns, and np.savetxt writes one"),
    (&["pickle", "joblib", "h5py"], "np.savez keeps arrays, and json keeps plain values"),
    (&["yaml", "toml", "tomli", "configparser"], "tomllib and json read settings"),
    (&["zlib", "bz2", "lzma", "zipfile", "tarfile"], "of the compressed formats, Arr has only gzip and .npz"),
    (&["logging.handlers", "logging.config"], "use logging.basicConfig, StreamHandler or FileHandler"),
    (&["numpy.matlib"], "use np.asmatrix(np.zeros(shape)) and np.tile"),
    (&["regex"], "use re"),
    (&["jax", "autograd", "torch"], "grad and value_and_grad differentiate NumPy code, and need no import"),
    (&["numba", "multiprocessing", "threading", "concurrent"], "leave it out; work on large arrays uses all cores"),
    (&["tqdm"], "use print"),
    (&["pylab", "matplotlib.pylab", "seaborn"], "use matplotlib.pyplot"),
    (&["mpl_toolkits"], "there are no 3D axes or other toolkits; contourf and imshow show a surface"),
    (&["matplotlib.animation"], "there are no animations; save a picture for each frame"),
    (&["scipy.fftpack"], "use scipy.fft"),
    (&["scipy.misc", "scipy.datasets"], "there are no sample data"),
    (&["scipy.odr"], "this is not supported; least_squares can fit errors in both variables"),
    (&["scipy.differentiate"], "grad and jacobian give exact derivatives, and need no import"),
    (&["scipy.stats.qmc", "scipy.stats.mstats", "scipy.cluster.vq"], "Arr has only a part of SciPy, and not this"),
    (
        &["scipy.ndimage.filters", "scipy.ndimage.morphology", "scipy.ndimage.measurements"],
        "import its functions from scipy.ndimage",
    ),
];

/// The help for a missing `owner.name`, which may be a module itself. `spelling` offers the nearest name.
pub fn advice(owner: &str, name: &str, spelling: impl FnOnce() -> Option<String>) -> Option<String> {
    let row = ADVICE.iter().find(|(path, names, _)| *path == owner && names.contains(&name));
    (row.map(|&(_, _, advice)| advice.to_owned()))
        .or_else(|| module_advice(&format!("{owner}.{name}")))
        .or_else(spelling)
        .or_else(|| owner.starts_with("scipy").then(|| format!("Arr has only a part of SciPy; dir({owner}) lists it")))
}

pub fn module_advice(path: &str) -> Option<String> {
    MODULE_ADVICE.iter().find(|(paths, _)| paths.contains(&path)).map(|&(_, advice)| advice.to_owned())
}

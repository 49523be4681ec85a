//! Random formulas and reductions give the same bits fused and unfused, on one thread and on many.

use arrlang::Engine;
use arrlang::ndarray::Array1;
use rand_mt::Mt64;

/// Inputs of one shape in many dtypes and layouts, and the bytes of a result with each NaN made alike.
const PRELUDE: &str = "
def make(shape):
    global f, g, h, n, small, flag, turned, stepped, row, column
    size = int(prod(shape))
    noise = lambda seed: sin(arange(size) * (1.1 + seed)).reshape(shape) * 3
    f, g, h = noise(0), noise(1).astype(float32), noise(2).astype(float16)
    n, small, flag = (noise(3) * 9).astype(int32), (noise(4) * 9 + 30).astype(uint8), noise(5) > 0
    turned, stepped = asfortranarray(noise(6)), repeat(noise(7), 2, axis=-1)[::-1, ..., ::2]
    row, column = noise(8)[0], noise(9)[..., :1]
def stored(x):
    return x
def bits(x):
    x = asarray(x)
    return where(isnan(x), zeros_like(x), x).ravel().view(uint8), isnan(x).ravel(), x.strides, str(x.dtype)
";

type Bits = (Array1<u8>, Array1<bool>, Vec<i64>, String);

struct Formulas(Mt64);

impl Formulas {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.0.next_u64() as usize % choices.len()]
    }

    /// A formula, and the same with each step passed through a function, which forces it.
    fn formula(&mut self, depth: usize) -> [String; 2] {
        if depth == 0 {
            let leaf = self.pick(&[
                "f",
                "f",
                "g",
                "h",
                "n",
                "small",
                "(flag + n)",
                "turned",
                "stepped",
                "(row + f)",
                "(g - column)",
            ]);
            return [leaf.to_owned(), format!("stored({leaf})")];
        }
        let template = self.pick(&[
            "(A + B)",
            "(A - B)",
            "(A * B)",
            "(A / B)",
            "(2 * A + 1)",
            "(0.3 - A)",
            "(A ** 2)",
            "(A ** 3)",
            "(abs(A) ** (B / 7))",
            "(-A)",
            "(A * (B > 1))",
            "exp(A / 9)",
            "log(abs(A))",
            "sin(A)",
            "cos(A)",
            "tanh(A)",
            "sqrt(A)",
            "maximum(A, B)",
            "where(A < B, A, 1.5)",
            "clip(A, 0, 2)",
            "A.astype(float32)",
        ]);
        let a = self.formula(depth - 1);
        let b = self.formula(depth / 2);
        let fill = |side: usize| template.replace('A', &a[side]).replace('B', &b[side]);
        [fill(0), format!("stored({})", fill(1))]
    }
}

#[test]
fn fusion_and_threads_change_no_bits() {
    let mut formulas = Formulas(Mt64::new(2026));
    let mut engines = [1, 3].map(|threads| Engine::builder().threads(threads).build());
    for shape in ["(70_001, 2)", "(3, 47_000)", "(300, 450)", "(40, 37, 50)", "(70, 70)"] {
        engines.iter_mut().for_each(|engine| engine.eval::<()>(&format!("{PRELUDE}make({shape})")).unwrap());
        for _ in 0..8 {
            let ending = formulas.pick(&[
                "",
                "",
                "",
                ".sum()",
                ".sum(axis=0)",
                ".sum(axis=-1)",
                ".mean(axis=1)",
                ".prod(axis=-1)",
                ".sum(axis=(0, -1))",
            ]);
            let [fused, unfused] = formulas.formula(2).map(|formula| format!("bits({formula}{ending})"));
            let expected: Bits = engines[0].eval(&unfused).unwrap();
            for (threads, code) in [(0, &fused), (1, &fused), (1, &unfused)] {
                assert!(
                    engines[threads].eval::<Bits>(code).unwrap() == expected,
                    "{code} differs for shape {shape} on engine {threads}"
                );
            }
        }
    }
}

#[test]
fn scalars_and_small_arrays_use_the_element_function_of_large_ones() {
    let mut engine = Engine::new();
    engine.eval::<()>("x = linspace(0.01, 40, 9000)").unwrap();
    for formula in [
        "exp(v)",
        "log(v)",
        "sin(v)",
        "cos(v)",
        "tanh(v)",
        "v ** 1.7",
        "v ** 3",
        "1.1 ** v",
        "v ** 2 / 3 - v",
        "exp(float32(v))",
    ] {
        let check = format!(
            "f = lambda v: {formula}\nf(x)[::90].tolist() == f(x[::90]).tolist() == [f(v).item() for v in x[::90]]"
        );
        assert!(engine.eval::<bool>(&check).unwrap(), "{formula}");
    }
}

#[test]
fn shortcuts_agree_with_the_general_path() {
    Engine::new().eval::<()>(include_str!("shortcuts.arr")).unwrap();
}

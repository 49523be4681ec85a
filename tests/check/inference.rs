//! Where the checker infers a dtype and a shape, a run gives the same.

use arrlang::Engine;
use rand_mt::Mt;
use serde_json::{Value, json};

use super::{arr, check_as_json, folder_with, text};

const PROGRAMS: u32 = 12;
const STATEMENTS: usize = 40;

/// `flag` is not known to the checker, so neither are the elements of `v1` and `v3`.
const PRELUDE: &str = "import sys
flag = len(sys.argv) > 1
v0 = arange(12.0).reshape(3, 4)
v1 = v0.astype(float32) if flag else ones((3, 4), float32)
v2 = array([2, 0, 1], int8)
v3 = arange(4) if flag else arange(4)[::-1]
";

/// `A` and `B` are earlier variables, `K` is an axis, and `V` is the new variable.
const TEMPLATES: &[&str] = &[
    "V = A + B",
    "V = A * 2.5 - B[K]",
    "V = A // 2 > B",
    "V = A @ B.T",
    "V = exp(1j * A)",
    "V = A.sum(axis=K)",
    "V = A.mean(K, keepdims=True)",
    "V = A.argmax(K)",
    "V = cumsum(A, K)",
    "V = A[..., None]",
    "V = A[1:, ::-2]",
    "V = A[B.argmin() % 2]",
    "V = A[A > A.mean()]",
    "V = A[argsort(B.ravel())[:2] % 2]",
    "V = A.reshape(2, -1)",
    "V = where(A > 1, A, B)",
    "V = concatenate([A, B], K)",
    "V = stack([A, A], K)",
    "V = outer(A, B)[:4, :3]",
    "V = pad(A, 1)",
    "V = percentile(abs(A) + 0.0, [10, 90], axis=K)",
    "V = einsum('ij,kj->ik', A, B)",
    "V = linalg.svd(A)[K]",
    "V = fft.rfft(A, axis=K)",
    "V = unique(A)",
    "V = A * float(B.real.max())",
    "V = zeros(int(A.ravel()[0].real > 0) + 1)",
    "V = grad(lambda x: (x * x).sum())(A)",
    "V = A if flag else B",
    "V = [A, B][int(flag)]",
    "V = A\nif B.sum().real > 3:\n    V = A[None]",
    "V = A.ravel()\nwhile abs(V).sum() > 2 and len(V) > 1:\n    V = V[1:]",
    "V = A\nfor _ in range(3 + flag):\n    V = V / 2",
    "rows = [A]\nfor x in B.ravel()[:3]:\n    if x.real > 1:\n        break\n    rows.append(A)\nV = array(rows)",
    "box = {'x': A}\nalias = box if flag else {}\nalias['x'] = B\nV = box['x']",
    "try:\n    V = linalg.inv(A @ A.T)\nexcept linalg.LinAlgError:\n    V = B",
];

/// A program that runs for either `flag`, with a line after each statement that prints its result's form.
fn program(seed: u32) -> String {
    let mut random = Mt::new(seed);
    let mut source = PRELUDE.to_owned();
    let mut below = |count: usize| random.next_u32() as usize % count;
    let mut engines = ["False", "True"].map(|flag| {
        let mut engine = Engine::new();
        engine.eval::<()>(&PRELUDE.replace("len(sys.argv) > 1", flag)).unwrap();
        engine
    });
    let mut count = 4;
    while count < STATEMENTS {
        let name = format!("v{count}");
        let template = TEMPLATES[below(TEMPLATES.len())];
        // Early variables are picked more often, so that what is unknown does not spread to all.
        let [a, b] = [(); 2].map(|()| format!("v{}", below(count).min(below(count))));
        let statement = template.replace("LinAlg", "\0").replace('A', &a).replace('B', &b).replace('\0', "LinAlg");
        let statement = statement.replace('K', ["0", "1", "-1"][below(3)]).replace('V', &name);
        let trial = format!("{statement}\nassert 0 < {name}.size < 200");
        if engines.iter_mut().all(|engine| engine.eval::<()>(&trial).is_ok()) {
            source += &format!("{statement}\nseen = {name}; print(seen.dtype, list(seen.shape))\n");
            count += 1;
        }
    }
    source
}

#[test]
fn an_inferred_shape_and_dtype_are_those_of_the_run() {
    let mut inferred = 0;
    let mut all = 0;
    for seed in 0..PROGRAMS {
        let source = program(seed);
        let folder = folder_with(&[("main.arr", &source)]);
        let report = check_as_json(&folder.path().join("main.arr"));
        assert_eq!(report["errors"], json!([]), "{source}");
        let seen: Vec<&Value> =
            report["shapes"].as_array().unwrap().iter().filter(|it| it["target"] == "seen").collect();
        for arguments in [&["main.arr"][..], &["main.arr", "flag"]] {
            let run = arr(folder.path(), arguments);
            assert_eq!(text(&run.stdout).lines().count(), seen.len(), "{}", text(&run.stderr));
            for (line, inference) in text(&run.stdout).lines().zip(&seen) {
                let (dtype, shape) = line.split_once(' ').unwrap();
                let actual = json!([{ "dtype": dtype, "shape": serde_json::from_str::<Value>(shape).unwrap() }]);
                let is_inferred = !inference["values"].is_null();
                assert!(
                    !is_inferred || inference["values"] == actual,
                    "{inference}, but the run has {line}, in:\n{source}"
                );
                (inferred, all) = (inferred + usize::from(is_inferred), all + 1);
            }
        }
    }
    assert!(2 * inferred > all, "only {inferred} of {all} were inferred");
}

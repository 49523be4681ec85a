//! What only the crate can see: the bytes that are charged, and refusals at chosen allocations.

use std::rc::Rc;

use super::*;
use crate::array::{Array, Order};
use crate::runtime::Builtin;

/// Touches most kinds of allocation, and leaves cycles behind.
const VARIED: &str = r#"
class Particle:
    def __init__(self, at):
        self.at, self.step = at, self.move
    def move(self, by):
        self.at += by
        return self

def pairs(items):
    try:
        yield from zip(items, reversed(items))
    finally:
        log.append('closed')

rng = random.default_rng(seed)
log, grid = [], rng.normal(size=(70, 70))
crowd = [Particle(row[:3].copy()).step(1) for row in grid[:3]]
table = {f'{n:03}': (n ** 30, {n, -n}) for n in range(10)}
try:
    table['none']
except KeyError as error:
    error.__cause__ = error
    log.append(repr(error))
fused = (exp(-grid * grid) + 1).sum(axis=0)
grid[grid < 0] *= -1
solved = linalg.solve(grid[:9, :9] @ grid[:9, :9].T, sort(fused)[:9])
log += sorted(map(str, pairs('abc')), key=len) + [str(solved[argsort(solved)[:2]]), scale(fused)[0]]
log.append(log)
len(log) + len(concatenate([each.at for each in crowd]).tolist()) + len(' '.join(table).split())
"#;

fn prepared(seed: u64) -> Engine {
    let mut engine = Engine::builder().threads(1).build();
    engine.register_fn("scale", |x: ndarray::ArrayView1<f64>| &x * 2.0);
    engine.set("seed", seed).unwrap();
    engine
}

/// Drops the engine, and tells whether all that it charged came back.
fn leaves_nothing(engine: Engine) -> bool {
    let budget = Rc::clone(&engine.vm.budget);
    drop(engine);
    (budget.charged(), Rc::strong_count(&budget)) == (0, 1)
}

#[test]
fn any_allocation_can_be_refused() {
    let script = Script::compile("varied.arr", VARIED).unwrap();
    for refused in 0.. {
        let mut engine = prepared(7);
        engine.vm.budget.interference.admissions_left.set(Some(refused));
        let Err(error) = engine.run(&script) else {
            assert!(engine.vm.budget.interference.admissions_left.get().is_some(), "refusal {refused} was lost");
            assert!(refused > 300, "only {refused} allocations");
            assert!(leaves_nothing(engine));
            return;
        };
        assert_eq!(error.kind(), ErrorKind::MemoryLimit, "refusal {refused}: {error:?}");
        if refused % 40 == 0 {
            assert_eq!(engine.eval::<i64>(VARIED).unwrap(), 27, "after refusal {refused}");
        }
        assert_eq!(engine.eval::<f64>("sum(arange(4.0)) + len([seed])").unwrap(), 7.0, "after refusal {refused}");
        assert!(leaves_nothing(engine), "refusal {refused} leaked");
    }
}

#[test]
fn each_kind_of_cycle_is_freed_while_the_engine_lives() {
    let knots = [
        "a = [load]; a.append(a)",
        "a = {}; a[1] = (a, load)",
        "a = Box(load); a.me = a",
        "a = Box(load); a.me = a.__init__",
        "a = Box(load); a.me = {a}",
        "a = Box(load); a.me = slice(a)",
        "a = Box(load); a.me = a.__dict__.items()",
        "a = Box(load); a.me = iter([a])",
        "a = Box(load); a.me = enumerate(map(a.__init__, zip([1])))",
        "a = Box(load); a.me = itertools.product([a], [1])",
        "a = Box(load); a.me = (a for _ in 'ab'); next(a.me)",
        "a = Box(load); a.me = property(staticmethod(a))",
        "a = Box(load); a.me = functools.partial(print, a)",
        "a = b = [load]\n    for _ in range(30): b = (b,)\n    a.append(b)",
        "a = [load, 0]; a[1] = [a]",
        "a = [load, 0]; a[1:] = [a]",
        "a = Box(load); a.b = a.c = a.d = 0; a.me = a",
        "a = collections.deque([load]); a.append(a)",
        "a = collections.deque([load]); a.append(iter(a))",
        "a = collections.defaultdict(None, x=load); a[1] = a",
        "class A: pass\n    A.__neg__ = A.f = lambda self, kept=(A, load): 0\n    for a in A(), A(): -a, a.f()",
        "a = ValueError(load); a.__cause__ = a",
        "a = lambda: (a, load)",
        "a = lambda x=load: 0; a.me = a",
        "a = receiver(load); next(a); a.send(a)",
        "class A:\n        kept = load\n        def f(self): return super()",
    ];
    let mut engine = Engine::new();
    let setup = "import collections, functools, itertools\nfunctools.partial(print), collections.Counter()\n\
        class Box:\n    def __init__(self, x): self.x = x\n\
        def receiver(x):\n    while True:\n        me = yield\n";
    engine.eval::<()>(setup).unwrap();
    for knot in knots {
        engine.eval::<()>(&format!("def tie():\n    load = 'x' * 10**6\n    {knot}\ntie()")).unwrap();
        let before = engine.vm.budget.charged();
        engine.vm.budget.collect_cycles().unwrap();
        assert!(before - engine.vm.budget.charged() > 1_000_000, "{knot}");
    }
    assert!(leaves_nothing(engine));
}

#[test]
fn a_collection_spares_all_that_is_in_use() {
    let mut engine = prepared(1);
    engine.vm.budget.interference.collects_always.set(true);
    assert_eq!(engine.eval::<i64>(VARIED).unwrap(), 27);
    assert!(engine.eval::<bool>("log[-1] is log and crowd[0].step(1).step(1) is crowd[0]").unwrap());
    assert!(leaves_nothing(engine));
}

#[test]
fn primitives_take_shape_only_arrays() {
    static SHAPE_ONLY: Builtin = Builtin::new("shape_only(array)", &[], "", |vm, slots, _| {
        let array = ops::array::to_array(vm, &slots[0], None)?;
        let layout = array.layout().dense_like(array.dtype(), Order::Keep)?;
        Ok(Value::Array(Array::shape_only(&vm.context, layout)?))
    });
    let mut engine = Engine::new();
    let defined =
        engine.vm.main_module().and_then(|main| main.set(&engine.vm, "shape_only", Value::Builtin(&SHAPE_ONLY)));
    assert!(defined.is_ok());
    engine.eval::<()>(include_str!("../../tests/gradients/shape_only.arr")).unwrap();
}

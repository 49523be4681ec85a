//! The host's own objects, and functions with signatures.

use std::collections::BTreeMap;
use std::sync::{Arc, mpsc};

use arrlang::{Context, Engine, ErrorKind, Handle, Object, Raise, Result, Script};

use crate::kind_of;

#[derive(Clone)]
struct Tank {
    level: f64,
    _token: Arc<()>,
}

fn pour(from: &mut Object<Tank>, to: &mut Object<Tank>, amount: f64) {
    from.level -= amount;
    to.level += amount;
}

/// The token's count is 1 and the number of tanks.
fn plant() -> Result<(Engine, Arc<()>)> {
    let (mut engine, token) = (Engine::new(), Arc::new(()));
    let weak = Arc::downgrade(&token);
    let watch = |context: Context, _: &Object<Tank>, f: Handle| context.call_handle::<()>(&f, ()).map_err(Raise::from);
    engine
        .register_type::<Tank>("Tank")
        .setter("level", |tank, level: f64| tank.level = level)
        .getter("level", |tank| tank.level)
        .getter("is_empty", |tank| tank.level == 0.0)
        .method("pour(self, to, amount=1.0)", "Moves water.", pour)?
        .method("watch(self, f)", "", watch)?
        .method("__mul__(self, by)", "", |tank: &Object<Tank>, by: f64| tank.level * by)?;
    engine.register_fn("tank", move |level: f64| Object(Tank { level, _token: weak.upgrade().unwrap() }));
    engine.eval::<()>("a, b = tank(5), tank(0)")?;
    Ok((engine, token))
}

fn findings(engine: &mut Engine, code: &str) -> Result<Vec<ErrorKind>> {
    Ok(engine.check(&Script::compile("edit.arr", code)?).iter().map(arrlang::Error::kind).collect())
}

#[test]
fn an_object_has_its_members_and_no_others() -> Result<()> {
    let (mut engine, _token) = plant()?;
    engine.eval::<()>("a.level += 1; move = a.pour; move(b); Tank.pour(a, amount=2, to=b)")?;
    assert_eq!(engine.eval::<(f64, f64, bool)>("a.level, b * 2, isinstance(a, Tank)")?, (3.0, 6.0, true));
    assert_eq!(engine.get::<Object<Tank>>("a")?.level, engine.get::<f64>("a.level")?);
    for (code, kind) in [
        ("a.is_empty = True", ErrorKind::Attribute),
        ("a.levl = 1", ErrorKind::Attribute),
        ("del a.level", ErrorKind::Attribute),
        ("a.level = 'high'", ErrorKind::Type),
        ("Tank.level = 1", ErrorKind::Type),
        ("del Tank.pour", ErrorKind::Type),
        ("class Sub(Tank): pass", ErrorKind::Type),
        ("a.pour(a)", ErrorKind::Exception),
        ("a.watch(lambda: a.pour(b))", ErrorKind::Exception),
    ] {
        assert_eq!(kind_of(&mut engine, code), kind, "{code}");
    }
    engine.eval::<()>("a.watch(lambda: a.level)")?;
    let error = engine.eval::<()>("a.pour(3)").unwrap_err();
    assert_eq!(error.message(), "argument 'to' of pour(): expected the host's 'Tank', not 'int'");
    assert_eq!(error.frames().len(), 1);
    Ok(())
}

#[test]
fn a_script_cannot_forge_an_object() -> Result<()> {
    struct Secret;
    let (mut engine, _token) = plant()?;
    engine.set("secret", Object(Secret))?;
    assert_eq!(engine.eval::<String>("type(secret).__name__")?, "Secret");
    for forgery in ["Tank()", "copy.copy(a)", "copy.deepcopy([a])[0]", "Fake()", "secret"] {
        let code = format!("import copy\nclass Fake: level = 1\nb.pour({forgery})");
        assert_eq!(kind_of(&mut engine, &code), ErrorKind::Type, "{forgery}");
    }
    let make = |(): (), n: u8| Object(n);
    engine.register_type::<u8>("app.Byte").method("__new__(cls, n=7)", "", make)?.getter("n", |n| *n);
    assert_eq!(engine.eval::<u8>("from app import Byte; Byte().n + Byte(n=1).n")?, 8);
    for signature in ["__init__(self)", "__del__(self)", "a.b(self)"] {
        let outcome = engine.register_type::<u8>("app.Byte").method(signature, "", |_: &Object<u8>| ());
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Type, "{signature}");
    }
    Ok(())
}

#[test]
fn an_object_can_be_compared_and_iterated() -> Result<()> {
    let mut engine = Engine::new();
    engine.set("early", Object(3_u8))?;
    let next =
        |left: &mut Object<u8>| left.checked_sub(1).inspect(|less| left.0 = *less).ok_or_else(Raise::stop_iteration);
    engine
        .register_type::<u8>("Countdown")
        .method("__new__(cls, start=2)", "", |(): (), start: u8| Object(start))?
        .method("__eq__(self, other)", "", |own: &Object<u8>, other: &Object<u8>| own == other)?
        .method("__iter__(self)", "", |own: Handle| own)?
        .method("__next__(self)", "", next)?;
    assert_eq!(engine.eval::<Vec<bool>>("early == None, early in [1, Countdown(3)]")?, [false, true]);
    assert_eq!(engine.eval::<Vec<u8>>("list(early)")?, [2, 1, 0]);
    assert!(engine.signature("Countdown").is_some_and(|text| text.ends_with("(start=2)")));
    Ok(())
}

#[test]
fn an_object_is_dropped_once_nothing_holds_it() -> Result<()> {
    let (mut engine, token) = plant()?;
    let tanks = || Arc::strong_count(&token) - 1;
    engine.eval::<()>("for i in range(20): tank(i)\nknot = [a]; knot.append(knot); del a, knot")?;
    assert_eq!(tanks(), 2);
    // A handle in an object in a cycle.
    let holder: Object<Handle> = Object(engine.eval("tank(1)")?);
    engine.set("holder", holder)?;
    engine.eval::<()>("knot = [holder]; knot.append(knot); del holder, knot")?;
    engine.trim();
    assert_eq!(tanks(), 1);
    let _outlives: Handle = engine.get("b")?;
    drop(engine);
    assert_eq!(tanks(), 0);
    Ok(())
}

#[test]
fn a_panic_in_a_drop_ends_only_the_script() -> Result<()> {
    struct Fragile;
    impl Drop for Fragile {
        fn drop(&mut self) {
            panic!("shattered");
        }
    }
    let mut engine = Engine::new();
    engine.register_fn("fragile", || Object(Fragile));
    assert_eq!(kind_of(&mut engine, "kept = fragile()\nfor i in range(10**9): fragile()"), ErrorKind::HostPanic);
    assert_eq!(engine.eval::<i64>("i")?, 0);
    Ok(())
}

#[test]
#[cfg_attr(miri, ignore = "slow")]
fn a_signature_is_what_def_takes() -> Result<()> {
    let mut engine = Engine::new();
    let show = |x: f64, y: f64, z: bool, rest: Vec<u8>, options: BTreeMap<String, u8>| {
        format!("{x} {y:.2} {z} {rest:?} {options:?}")
    };
    engine.define("a.b.show(x: float, /, y=-pi, *rest, z=False, **options) -> str", "", show)?;
    assert_eq!(engine.eval::<String>("import a.b; a.b.show(1)")?, "1 -3.14 false [] {}");
    assert_eq!(engine.eval::<String>("a.b.show(1, 2, 3, z=True, x=4)")?, "1 2.00 true [3] {\"x\": 4}");
    for (signature, kind) in [
        ("f", ErrorKind::Syntax),
        ("(x)", ErrorKind::Syntax),
        ("a..f(x)", ErrorKind::Syntax),
        ("if(x)", ErrorKind::Syntax),
        ("f(x): pass #", ErrorKind::Syntax),
        ("f(x): pass\ndef g(y)", ErrorKind::Syntax),
        ("f(x=nothing)", ErrorKind::Name),
        ("f()", ErrorKind::Type),
        ("f(__host__)", ErrorKind::Type),
    ] {
        assert_eq!(engine.define(signature, "", |x: i64| x).unwrap_err().kind(), kind, "{signature}");
    }
    assert_eq!(kind_of(&mut engine, "f"), ErrorKind::Name);
    Ok(())
}

#[test]
fn a_replaced_closure_is_dropped_at_once() -> Result<()> {
    let (mut engine, token) = (Engine::new(), Arc::new(()));
    let held = Arc::clone(&token);
    engine.define("app.f()", "", move || Arc::strong_count(&held))?;
    assert_eq!(engine.eval::<usize>("import app; app.f()")?, 2);
    engine.define("app.f()", "", || 0)?;
    assert_eq!((Arc::strong_count(&token), engine.eval::<usize>("app.f()")?), (1, 0));
    Ok(())
}

#[test]
#[cfg_attr(miri, ignore = "slow")]
fn a_check_knows_signatures_and_members() -> Result<()> {
    let (mut engine, _token) = plant()?;
    engine.define("app.log(text, level=1)", "", |_: &str, _: u8| -> u8 { panic!("it was called") })?;
    engine.define("fill(x)", "", |x: &mut [f64]| x.fill(1.0))?;
    let good = "import app\nx = zeros(3); fill(x); 1 / float(x[0])\nfor _ in range(3): a.pour(b); a.level -= app.log('')\n\
                if a.is_empty: b.pour(a, amount=a * 2)\nassert isinstance(a, Tank)\nprint(a, [b]); tank(1).pour(a)";
    assert_eq!(findings(&mut engine, good)?, []);
    for (wrong, kind) in [
        ("import app; app.log()", ErrorKind::Type),
        ("from app import lag", ErrorKind::Import),
        ("fill(y=1)", ErrorKind::Type),
        ("a.pour(b)\na.pour(b, volume=1)", ErrorKind::Type),
        ("a.levl", ErrorKind::Attribute),
        ("a.is_empty = True", ErrorKind::Attribute),
    ] {
        assert_eq!(findings(&mut engine, wrong)?, [kind], "{wrong}");
        assert_eq!(kind_of(&mut engine, wrong), kind, "{wrong}");
    }
    engine.eval::<()>("app.extra = 1; say = app.log")?;
    assert_eq!(findings(&mut engine, "app.extra\nassert say is app.log\nsay()")?, [ErrorKind::Type]);
    Ok(())
}

#[test]
#[cfg_attr(miri, ignore = "slow")]
fn help_and_editors_know_them_too() -> Result<()> {
    let (sink, printed) = mpsc::channel();
    let mut engine = Engine::builder().on_print(move |text| sink.send(text.to_owned()).unwrap()).build();
    engine.define("app.io.log(text, *, tag=None)", "Writes \"it\".", |_: &str, _: Option<u8>| ())?;
    let explode = |_: &u8| -> u8 { panic!("a property was read") };
    engine.register_type::<u8>("Byte").getter("n", explode).method(
        "bit(self, at=0)",
        "One bit.",
        |_: &Object<u8>, at: u8| at,
    )?;
    engine.set("byte", Object(1_u8))?;

    assert_eq!(engine.signature("app.io.log").as_deref(), Some("log(text, *, tag=None)"));
    assert_eq!(engine.signature("byte.bit").as_deref(), Some("bit(at=0)"));
    assert_eq!((engine.names("app"), engine.names("app.io")), (vec!["io".to_owned()], vec!["log".to_owned()]));
    assert!(engine.names("").contains(&"app".to_owned()) && engine.names("byte").contains(&"n".to_owned()));
    assert!(engine.names("byte.n").is_empty());

    engine.eval::<()>("import app.io; help(app.io.log); help(byte.bit); help(Byte)")?;
    let expected = "log(text, *, tag=None)\n\nWrites \"it\".\nbit(at=0)\n\nOne bit.\n<class 'Byte'>\n\nbit  n\n";
    assert_eq!(printed.try_iter().collect::<String>(), expected);
    Ok(())
}

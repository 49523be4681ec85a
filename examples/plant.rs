//! An application that hands its own objects to a user's script, and calls the script back when something happens.
//!
//!     cargo run --example plant

use arrlang::{Context, Engine, ErrorKind, Handle, Object, Raise, Result, Script};

const USERS_SCRIPT: &str = "
import plant

reserve, boiler = plant.Tank('reserve', 100), plant.Tank('boiler', level=12)

def refill(level):
    plant.log(f'the boiler is down to {level}')
    reserve.pour(boiler, 20 - level)

boiler.alarm_below = 5
plant.on_alarm(refill)

def tick(hour):
    boiler.drain(3 + round(sin(hour)))
";

struct Tank {
    name: String,
    level: f64,
    alarm_below: f64,
}

fn drain(tank: &mut Object<Tank>, amount: f64) -> Result<(), Raise> {
    if !(0.0..=tank.level).contains(&amount) {
        return Err(Raise::new(ErrorKind::Value, format!("the {} cannot give {amount}", tank.name)));
    }
    tank.level -= amount;
    Ok(())
}

fn pour(from: &mut Object<Tank>, to: &mut Object<Tank>, amount: f64) -> Result<(), Raise> {
    drain(from, amount).map(|()| to.level += amount)
}

fn main() -> miette::Result<()> {
    let mut engine = Engine::builder().max_steps(100_000).build();
    let new_tank = |(): (), name: String, level: f64| Object(Tank { name, level, alarm_below: 0.0 });
    engine
        .register_type::<Tank>("plant.Tank")
        .getter("level", |tank| tank.level)
        .getter("is_low", |tank| tank.level < tank.alarm_below)
        .setter("alarm_below", |tank, level: f64| tank.alarm_below = level)
        .method("__new__(cls, name, level=0)", "Builds a tank.", new_tank)?
        .method("drain(self, amount)", "Lets water out.", drain)?
        .method("pour(self, to, amount)", "Moves water to another tank.", pour)?;

    let (subscribe, subscriptions) = std::sync::mpsc::channel();
    let on_alarm = move |listener: Handle| subscribe.send(listener);
    engine.define("plant.on_alarm(listener)", "Calls `listener(level)` whenever a tank is low.", on_alarm)?;
    engine.define("plant.log(text)", "Writes to the plant's log.", |text: &str| println!("  log: {text}"))?;
    let mean_of = |context: Context, f: Handle, hours: u32| -> Result<f64, Raise> {
        let total = (0..hours).map(|hour| context.call_handle::<f64>(&f, (hour,))).sum::<Result<f64>>()?;
        Ok(total / f64::from(hours))
    };
    engine.define("plant.mean_of(f, hours=24)", "The mean of `f(hour)` over some hours.", mean_of)?;

    // A mistake is found before any valve has moved.
    let script = Script::compile("rules.arr", USERS_SCRIPT)?;
    engine.check(&script).into_iter().next().map_or(Ok(()), Err)?;
    engine.run(&script)?;
    let listeners: Vec<Handle> = subscriptions.try_iter().collect();

    for hour in 0..6 {
        engine.call::<()>("tick", (hour,))?;
        let level: f64 = engine.get("boiler.level")?;
        println!("hour {hour}: {level}");
        if engine.get("boiler.is_low")? {
            listeners.iter().try_for_each(|listener| engine.call_handle::<()>(listener, (level,)))?;
        }
    }
    println!("mean demand: {:.2}", engine.eval::<f64>("plant.mean_of(lambda hour: 3 + sin(hour))")?);
    Ok(())
}

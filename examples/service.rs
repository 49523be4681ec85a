//! A service that runs its tenants' scripts on JSON requests, each under the limits of its plan.
//!
//!     cargo run --example service

use std::thread;
use std::time::Duration;

use arrlang::{Engine, Error, Result, Script, Serde};
use serde_json::{Value, json};

struct Tenant {
    name: &'static str,
    megabytes: usize,
    source: &'static str,
}

const TENANTS: [Tenant; 4] = [
    Tenant {
        name: "weather",
        megabytes: 16,
        source: "def handle(request):\n    x = array(request['readings'])\n    \
                 return {'median': median(x), 'outliers': flatnonzero(abs(x - median(x)) > 10)}",
    },
    Tenant { name: "greedy", megabytes: 4, source: "def handle(request):\n    return ones((10**4, 10**4)).sum()" },
    Tenant { name: "stuck", megabytes: 4, source: "def handle(request):\n    while True: pass" },
    Tenant { name: "nosy", megabytes: 4, source: "def handle(request):\n    return open('Cargo.toml').read()" },
];

/// An engine of the tenant's own, which lives from one request to the next.
fn deploy(tenant: &Tenant) -> Result<Engine> {
    // Each tenant has a thread already, so its engine gets no more. What it prints is dropped.
    let builder = Engine::builder().threads(1).on_print(|_| ());
    let mut engine = builder.max_memory(tenant.megabytes << 20).timeout(Duration::from_millis(200)).build();
    engine.run(&Script::compile(&format!("{}.arr", tenant.name), tenant.source)?)?;
    Ok(engine)
}

fn failure(error: &Error) -> Value {
    json!({"error": error.class_name(), "message": error.message(), "line": error.line()})
}

fn respond(engine: &mut Engine, request: &Value) -> Value {
    let outcome = engine.call::<Serde<Value>>("handle", (Serde(request),));
    let mut response = outcome.map_or_else(|error| failure(&error), |Serde(result)| json!({"result": result}));
    response["steps"] = engine.usage().steps.into();
    // The next request may be long in coming.
    engine.trim();
    response
}

fn main() {
    let request = &json!({"readings": [20.5, 21.0, 48.0, 19.5, 20.0]});
    let serve =
        |tenant| deploy(tenant).map_or_else(|error| failure(&error), |mut engine| respond(&mut engine, request));
    thread::scope(|scope| {
        for tenant in &TENANTS {
            scope.spawn(move || println!("{}: {}", tenant.name, serve(tenant)));
        }
    });
}

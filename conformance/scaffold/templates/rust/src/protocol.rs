//! Adapter protocol, version 1. Adding a suite changes nothing here.

use std::io::{self, Write};

use serde::Deserialize;
use serde_json::{json, Deserializer, Value};

use crate::engine::{Engine, Refusal};

/// A suite's name, and `run` for its engine.
pub type Suite = (&'static str, fn(&Run) -> Vec<Value>);

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
enum Request {
    Hello,
    Run(Run),
}

#[derive(Deserialize)]
pub struct Run {
    id: i64,
    suite: String,
    config: Value,
    cases: Vec<Case>,
    #[serde(default)]
    trace: bool,
    #[serde(default)]
    from: usize,
}

#[derive(Deserialize)]
struct Case {
    #[serde(default)]
    seed: Value,
    state: Option<Value>,
    commands: Vec<Value>,
}

/// Answers requests on standard input until it ends.
pub fn serve(suites: &[Suite]) -> io::Result<()> {
    let mut replies = io::stdout().lock();
    for line in io::stdin().lines() {
        let line = line?;
        let mut reader = Deserializer::from_str(&line);
        reader.disable_recursion_limit();
        let reply = answer(suites, Request::deserialize(&mut reader)?)?.to_string();
        writeln!(replies, "{reply}")?;
        replies.flush()?;
    }
    Ok(())
}

fn answer(suites: &[Suite], request: Request) -> io::Result<Value> {
    let Request::Run(request) = request else {
        let names: Vec<_> = suites.iter().map(|(name, _)| name).collect();
        return Ok(json!({
            "protocol": 1,
            "language": "rust",
            "suites": names,
            "capabilities": ["restore"],
        }));
    };
    let (_, run) = suites
        .iter()
        .find(|(name, _)| *name == request.suite)
        .ok_or_else(|| io::Error::other(format!("no engine for the suite {}", request.suite)))?;
    Ok(json!({"id": request.id, "results": run(&request)}))
}

/// Gives the result of each case in a request.
pub fn run<E: Engine>(request: &Run) -> Vec<Value> {
    let config = E::Config::deserialize(&request.config);
    let result = |case| match &config {
        Ok(config) => play::<E>(config, case, request.trace.then_some(request.from)),
        Err(error) => Err(Refusal::new("invalid_config", error.to_string())),
    };
    let results = request.cases.iter().map(result);
    results
        .map(|result| result.unwrap_or_else(|refusal| json!(refusal)))
        .collect()
}

fn play<E: Engine>(
    config: &E::Config,
    case: &Case,
    first_traced: Option<usize>,
) -> Result<Value, Refusal> {
    let mut state = match &case.state {
        Some(saved) => E::State::deserialize(saved).expect("a saved state should fit State"),
        None => E::start(config, &case.seed)?,
    };
    let mut states = Vec::new();
    for (step, command) in case.commands.iter().enumerate() {
        if first_traced.is_some_and(|first| step >= first) {
            states.push(json!(state));
        }
        E::step(config, &mut state, command)?;
    }
    states.push(json!(state));
    Ok(json!({"states": states, "digest": E::digest(config, &state)}))
}

//! Adapter protocol, version 1. Adding a suite changes nothing here.

use std::any::Any;
use std::collections::HashMap;
use std::io::{self, Write};

use serde::Deserialize;
use serde_json::{json, Deserializer, Value};

use crate::engine::{Engine, Refusal};

/// A suite's name, and `run` for its engine.
pub type Suite = (&'static str, fn(&Request, &mut Games) -> Value);

/// By number, the state of each game that the harness may go on with.
type Games = HashMap<u64, Box<dyn Any>>;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum Request {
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
    #[serde(default)]
    moves: bool,
    checksum: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Case {
    #[serde(default, deserialize_with = "present")]
    seed: Option<Value>,
    #[serde(default, deserialize_with = "present")]
    state: Option<Value>,
    game: Option<u64>,
    #[serde(default)]
    digests: Vec<usize>,
    commands: Vec<Value>,
}

/// Tells a field that is `null` from one that is absent.
fn present<'de, D: serde::Deserializer<'de>>(field: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(field).map(Some)
}

/// Answers requests on standard input until it ends.
pub fn serve(suites: &[Suite]) -> io::Result<()> {
    let mut replies = io::stdout().lock();
    let mut games = Games::new();
    for line in io::stdin().lines() {
        let line = line?;
        let mut reader = Deserializer::from_str(&line);
        reader.disable_recursion_limit();
        let request = Request::deserialize(&mut reader)?;
        let reply = answer(suites, &request, &mut games)?.to_string();
        writeln!(replies, "{reply}")?;
        replies.flush()?;
    }
    Ok(())
}

fn answer(suites: &[Suite], request: &Request, games: &mut Games) -> io::Result<Value> {
    let Request::Run(Run { id, suite, .. }) = request else {
        let names: Vec<_> = suites.iter().map(|(name, _)| name).collect();
        let offered = suites
            .iter()
            .map(|(name, run)| (*name, run(request, games)));
        return Ok(json!({
            "protocol": 1,
            "language": "rust",
            "suites": names,
            "suiteCapabilities": offered.collect::<Value>(),
        }));
    };
    let (_, run) = suites
        .iter()
        .find(|(name, _)| name == suite)
        .ok_or_else(|| io::Error::other(format!("no engine for the suite {suite}")))?;
    Ok(json!({"id": id, "results": run(request, games)}))
}

/// Gives an engine's part of a reply: its capabilities, or the result of each case.
pub fn run<E: Engine>(request: &Request, games: &mut Games) -> Value {
    let Request::Run(request) = request else {
        let names = ["continue", "digests"].into_iter();
        return names
            .chain(E::MOVES.map(|_| "moves"))
            .chain(E::RESTORES.then_some("restore"))
            .collect();
    };
    let config = E::Config::deserialize(&request.config);
    let result = |case| match &config {
        Ok(config) => play::<E>(config, request, case, games),
        Err(error) => Err(Refusal::new("invalid_config", error.to_string())),
    };
    let results = request.cases.iter().map(result);
    results
        .map(|result| result.unwrap_or_else(|refusal| json!(refusal)))
        .collect()
}

fn play<E: Engine>(
    config: &E::Config,
    request: &Run,
    case: &Case,
    games: &mut Games,
) -> Result<Value, Refusal> {
    let mut state = begin::<E>(config, case, games)?;
    let (mut states, mut digests) = (Vec::new(), Vec::new());
    for step in 0..=case.commands.len() {
        if step > 0 {
            E::step(config, &mut state, &case.commands[step - 1])?;
        }
        if step == case.commands.len() || (request.trace && step >= request.from) {
            states.push(json!(state));
        }
        if case.digests.get(digests.len()) == Some(&step) {
            digests.push(match &request.checksum {
                Some(keys) => keys.iter().fold(&json!(state), |at, key| &at[key]).clone(),
                None => json!(E::digest(config, &state)),
            });
        }
    }
    let digest = E::digest(config, &state);
    let moves = E::MOVES.filter(|_| request.moves);
    let moves = moves.map(|list| list(config, &state));
    if let Some(number) = case.game {
        games.insert(number, Box::new(state));
    }
    Ok(json!({"states": states, "digest": digest, "digests": digests, "moves": moves}))
}

fn begin<E: Engine>(
    config: &E::Config,
    case: &Case,
    games: &mut Games,
) -> Result<E::State, Refusal> {
    if let Some(seed) = &case.seed {
        return E::start(config, seed);
    }
    if let Some(saved) = &case.state {
        return Ok(E::State::deserialize(saved).expect("a saved state should fit State"));
    }
    let kept = case.game.and_then(|number| games.remove(&number));
    let state = kept.and_then(|game| game.downcast().ok());
    Ok(*state.expect("a game that goes on should have been kept"))
}

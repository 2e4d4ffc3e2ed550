use serde::{Deserialize, Serialize};
use serde_json::{json, Value};

use crate::canonical::canonical;
use crate::engine::{Engine, Moves, Refusal};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Config {
    step_limit: i64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    total: i64,
    past_totals: Vec<i64>,
}

pub struct Tally;

impl Tally {
    fn moves(config: &Config, state: &State) -> Vec<Value> {
        match state.past_totals.len() {
            0..=29 => vec![json!(-1), json!(config.step_limit)],
            _ => Vec::new(),
        }
    }
}

impl Engine for Tally {
    type Config = Config;
    type State = State;

    const RESTORES: bool = true;
    const MOVES: Option<Moves<Config, State>> = Some(Self::moves);

    fn start(_config: &Config, seed: &Value) -> Result<State, Refusal> {
        Ok(State {
            total: seed.as_i64().unwrap(),
            past_totals: Vec::new(),
        })
    }

    fn step(config: &Config, state: &mut State, command: &Value) -> Result<(), Refusal> {
        let amount = command.as_i64().unwrap();
        if amount > config.step_limit {
            return Err(Refusal {
                detail: json!(amount),
                ..Refusal::new("too_far", "past the limit".into())
            });
        }
        state.past_totals.push(state.total);
        state.total += amount;
        Ok(())
    }

    fn digest(_config: &Config, state: &State) -> Option<String> {
        canonical(&json!(state.past_totals)).ok()
    }
}

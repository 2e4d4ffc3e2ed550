//! What a suite's engine provides.

use std::ops::RangeInclusive;

use serde::{de::DeserializeOwned, Serialize};
use serde_json::Value;

/// The rules of one suite. Log with `eprintln!`: standard output belongs to the protocol.
pub trait Engine {
    type Config: DeserializeOwned;
    type State: Serialize + DeserializeOwned + 'static;

    /// The function that lists the legal commands, if there is one: `Some(Self::moves)`.
    const MOVES: Option<Moves<Self::Config, Self::State>> = None;

    /// Whether to resume saved games: true if a state that serde reads back plays on the same way.
    const RESTORES: bool = false;

    fn start(config: &Self::Config, seed: &Value) -> Result<Self::State, Refusal>;

    fn step(config: &Self::Config, state: &mut Self::State, command: &Value)
        -> Result<(), Refusal>;

    fn digest(_config: &Self::Config, _state: &Self::State) -> Option<String> {
        None
    }
}

/// Lists the legal commands, or a sample of them, and none once the game is over.
pub type Moves<Config, State> = fn(&Config, &State) -> Vec<Value>;

/// Refuses a whole case, with a code from the suite's RULES.md.
#[derive(Debug, Serialize)]
pub struct Refusal {
    #[serde(rename = "error")]
    pub code: &'static str,
    pub message: String,
    pub detail: Value,
}

impl Refusal {
    pub fn new(code: &'static str, message: String) -> Self {
        Self {
            code,
            message,
            detail: Value::Null,
        }
    }
}

/// Reads a JSON value as an integer in `range`. Numbers count by value, so `3.0` is 3.
pub fn integer_in(value: &Value, range: RangeInclusive<i64>) -> Option<i64> {
    let number = value.as_f64().filter(|number| number.fract() == 0.0)?;
    Some(number as i64).filter(|integer| range.contains(integer))
}

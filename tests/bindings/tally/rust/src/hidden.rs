use serde::{Deserialize, Serialize};
use serde_json::{json, Value};

use crate::engine::{Engine, Refusal};

#[derive(Serialize, Deserialize)]
pub struct State {
    #[serde(skip)]
    count: i64,
    shown: Value,
}

pub struct Hidden;

fn counted(count: i64) -> State {
    let shown = json!({"half": count / 2});
    State { count, shown }
}

impl Engine for Hidden {
    type Config = Value;
    type State = State;

    fn start(_config: &Value, seed: &Value) -> Result<State, Refusal> {
        Ok(counted(seed.as_i64().unwrap()))
    }

    fn step(_config: &Value, state: &mut State, _command: &Value) -> Result<(), Refusal> {
        *state = counted(state.count + 1);
        Ok(())
    }
}

//! The suite `rng`, and MINSTD for other engines to draw from.

use serde::{Deserialize, Serialize};
use serde_json::{json, Value};

use crate::engine::{integer_in, Engine, Refusal};

const MODULUS: i64 = 2_147_483_647;
const MULTIPLIER: i64 = 48_271;

/// The generator's whole state. It has 64 bits because the product needs 47.
#[derive(Serialize, Deserialize)]
pub struct Minstd(i64);

impl Minstd {
    pub fn from_seed(seed: &Value) -> Result<Self, Refusal> {
        integer_in(seed, 1..=MODULUS - 1).map(Self).ok_or_else(|| {
            let message = format!("the seed must be in 1..{}, not {seed}", MODULUS - 1);
            Refusal::new("invalid_seed", message)
        })
    }

    pub fn draw(&mut self) -> i64 {
        self.0 = self.0 * MULTIPLIER % MODULUS;
        self.0
    }

    pub fn below(&mut self, bound: i64) -> i64 {
        self.draw() % bound
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for i in (1..items.len()).rev() {
            items.swap(i, self.below(i as i64 + 1) as usize);
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct State {
    rng: Minstd,
    output: Value,
}

pub struct Rng;

impl Engine for Rng {
    type Config = Value;
    type State = State;

    const RESTORES: bool = true;

    fn start(_config: &Value, seed: &Value) -> Result<State, Refusal> {
        Ok(State {
            rng: Minstd::from_seed(seed)?,
            output: Value::Null,
        })
    }

    fn step(_config: &Value, state: &mut State, command: &Value) -> Result<(), Refusal> {
        state.output = output(&mut state.rng, command)
            .ok_or_else(|| Refusal::new("invalid_command", format!("not a command: {command}")))?;
        Ok(())
    }
}

fn output(rng: &mut Minstd, command: &Value) -> Option<Value> {
    if command == "next" {
        return Some(json!(rng.draw()));
    }
    let fields = command.as_object().filter(|fields| fields.len() == 1)?;
    let (name, n) = fields.iter().next()?;
    match name.as_str() {
        "below" => Some(json!(rng.below(integer_in(n, 1..=MODULUS - 1)?))),
        "shuffle" => {
            let mut items: Vec<_> = (0..integer_in(n, 0..=1000)?).collect();
            rng.shuffle(&mut items);
            Some(json!(items))
        }
        "skip" => {
            for _ in 1..integer_in(n, 1..=10_000)? {
                rng.draw();
            }
            Some(json!(rng.draw()))
        }
        _ => None,
    }
}

//! The suite `canonical`, and canonical JSON text for other engines' digests.

use serde::{Deserialize, Serialize};
use serde_json::{json, Value};

use crate::engine::{integer_in, Engine, Refusal};

const MAX_SAFE_INTEGER: i64 = (1 << 53) - 1;

/// The canonical text of a value, or why it has none.
pub fn canonical(value: &Value) -> Result<String, String> {
    match value {
        // serde_json escapes strings exactly as RFC 8785 does.
        Value::Null | Value::Bool(_) | Value::String(_) => Ok(value.to_string()),
        Value::Number(_) => integer_in(value, -MAX_SAFE_INTEGER..=MAX_SAFE_INTEGER)
            .map(|integer| integer.to_string())
            .ok_or_else(|| format!("{value} is not an integer within 2^53 - 1")),
        Value::Array(items) => {
            let items: Result<Vec<_>, _> = items.iter().map(canonical).collect();
            Ok(format!("[{}]", items?.join(",")))
        }
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields.iter().collect();
            // A String orders by UTF-8 byte, which puts U+FFFF on the wrong side of U+10000.
            fields.sort_by(|(a, _), (b, _)| a.encode_utf16().cmp(b.encode_utf16()));
            let members: Result<Vec<_>, _> = fields
                .into_iter()
                .map(|(key, field)| canonical(field).map(|text| format!("{}:{text}", json!(key))))
                .collect();
            Ok(format!("{{{}}}", members?.join(",")))
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct State {
    text: Option<String>,
}

pub struct Canonical;

impl Engine for Canonical {
    type Config = Value;
    type State = State;

    const RESTORES: bool = true;

    fn start(_config: &Value, _seed: &Value) -> Result<State, Refusal> {
        Ok(State { text: None })
    }

    fn step(_config: &Value, state: &mut State, command: &Value) -> Result<(), Refusal> {
        let text = command
            .as_object()
            .filter(|fields| fields.len() == 1)
            .and_then(|fields| fields.get("value"))
            .ok_or_else(|| format!("not a command: {command}"))
            .and_then(canonical);
        state.text = Some(text.map_err(|message| Refusal::new("invalid_command", message))?);
        Ok(())
    }
}

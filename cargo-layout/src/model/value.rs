//! A discriminant, of any integer type.

use std::fmt;
use std::num::ParseIntError;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "InToml", try_from = "InToml")]
pub enum Value {
    Negative(i128),
    Natural(u128),
}

/// TOML's integers have 64 bits.
#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a variant's value must be an integer")]
enum InToml {
    Integer(i64),
    Text(String),
}

impl Value {
    pub fn new(bits: i128, is_signed: bool) -> Value {
        if is_signed && bits < 0 { Value::Negative(bits) } else { Value::Natural(bits as u128) }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Negative(value) => value.fmt(f),
            Value::Natural(value) => value.fmt(f),
        }
    }
}

impl From<Value> for InToml {
    fn from(value: Value) -> InToml {
        let narrow = match value {
            Value::Negative(value) => value.try_into(),
            Value::Natural(value) => value.try_into(),
        };
        narrow.map_or_else(|_| InToml::Text(value.to_string()), InToml::Integer)
    }
}

impl TryFrom<InToml> for Value {
    type Error = ParseIntError;

    fn try_from(stored: InToml) -> Result<Value, ParseIntError> {
        match stored {
            InToml::Integer(value) => Ok(Value::new(value.into(), true)),
            InToml::Text(text) => {
                text.parse().map(Value::Natural).or_else(|_| text.parse().map(Value::Negative))
            }
        }
    }
}

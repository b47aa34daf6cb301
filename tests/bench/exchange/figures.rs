//! Figures that are taken once in each round, and reported as their medians.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::players::quantile;

#[derive(Default)]
pub struct Figures(BTreeMap<String, Vec<f64>>);

impl Figures {
    pub fn add(&mut self, name: &str, value: f64) {
        self.0.entry(name.into()).or_default().push(value);
    }

    pub fn medians(self) -> Value {
        let median = |(name, values): (String, Vec<f64>)| {
            (name, json!((quantile(values, 0.5) * 1e3).round() / 1e3))
        };
        Value::Object(self.0.into_iter().map(median).collect())
    }
}

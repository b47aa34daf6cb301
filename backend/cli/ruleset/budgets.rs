//! What `check` and `simulate` say of a game's heaviest work.

use carom_bots::Heaviest;
use carom_rules::Usage;
use serde_json::{Value, json};

/// The value of the key `budgets`.
pub fn object(heaviest: &Heaviest) -> Value {
    let one = |it: Usage| json!({ "used": it.used, "budget": it.budget, "reached": it.is_over() });
    json!({
        "step": one(heaviest.step),
        "option": one(heaviest.option),
        "match": one(heaviest.whole_match),
    })
}

pub fn sentence(heaviest: &Heaviest) -> String {
    let [step, option, whole_match] =
        [heaviest.step, heaviest.option, heaviest.whole_match].map(share);
    format!(
        "The heaviest step took {step} of its budget, option {option}, and match {whole_match}."
    )
}

fn share(Usage { used, budget }: Usage) -> String {
    match used as f64 * 100.0 / budget as f64 {
        ..0.1 => "under 0.1%".into(),
        percent => format!("{percent:.1}%"),
    }
}

//! What `check` and `simulate` say of a game's heaviest work.

use carom_bots::Heaviest;
use carom_rules::Usage;
use serde_json::{Value, json};

use crate::output::Output;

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

/// Says what comes of each budget that was reached.
pub fn warn(heaviest: &Heaviest, output: Output) {
    let warnings = [
        (
            heaviest.step,
            "a step",
            "it is cut short, and its remaining plays fizzle. Try fewer bodies, auras or triggers, \
             or a lower `max_ticks` or `max_plays`",
        ),
        (
            heaviest.option,
            "an option",
            "it is closed, as `over_budget`. Try a simpler `target`, `if` or `cost`, or fewer \
             abilities",
        ),
        (
            heaviest.whole_match,
            "a match",
            "it ends by `score`, as at its turn limit. Try lighter steps, or a lower `turn_limit`",
        ),
    ];
    for (_, what, result) in warnings.iter().filter(|(usage, ..)| usage.is_over()) {
        output.note(format_args!(
            "Warning: {what} reached its budget. From engine version 2 {result}."
        ));
    }
}

fn share(Usage { used, budget }: Usage) -> String {
    match used as f64 * 100.0 / budget as f64 {
        ..0.1 => "under 0.1%".into(),
        percent => format!("{percent:.1}%"),
    }
}

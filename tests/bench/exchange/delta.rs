//! The size of a turn's delta when ten units move, beside the size of the whole view.

use anyhow::ensure;
use carom_compiler::Sources;
use carom_protocol::Deck;
use carom_rules::{ENGINE_VERSION, Input, Seat, Setup, State, Viewer};
use prost::Message;
use serde_json::{Value, json};

pub fn measure() -> anyhow::Result<Value> {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", include_bytes!("ten_units.toml").to_vec());
    let rules = carom_compiler::compile(&sources)?;
    let deck = rules.check_deck(&Deck::default())?;
    let setup = Setup {
        engine_version: ENGINE_VERSION,
        seed: [0; 32],
        decks: vec![deck; 2],
        ..Setup::default()
    };
    let mut state = State::start(&rules, &setup)?;
    let viewer = Viewer::Seat(Seat::PAIR[0]);
    let before = state.view(&rules, viewer);
    carom_rules::step(&rules, &mut state, &[Input::EndTurn]);
    let after = state.view(&rules, viewer);

    let delta = before.delta_to(&after);
    let moved = delta.patches.iter().filter(|patch| patch.position.is_some()).count();
    ensure!(moved == 10, "{moved} units moved");
    Ok(json!({ "delta_bytes": delta.encoded_len(), "view_bytes": after.encoded_len() }))
}

//! A play or an answer, in words.

use carom_protocol as wire;
use carom_referee::Ledger;
use carom_rules::{Seat, Viewer};

use carom_rules::wording::{ability, cell, listed, mode_and_cell, point, title};

pub(super) fn describe_play(ledger: &Ledger, seat: Seat, play: &wire::Play) -> String {
    // A command holds its seat's own ids.
    let view = ledger.state().view(ledger.ruleset(), Viewer::Seat(seat));
    let catalogue = ledger.ruleset().catalogue();
    let played = seen(catalogue, &view, play.entity);
    let mut text = match play.ability {
        0 => format!("plays {played}"),
        number => format!("uses {} of {played}", ability(catalogue, number)),
    };
    for (index, id) in play.targets().enumerate() {
        let owner = match view.entity(id) {
            Some(entity) if !entity.neutral && entity.zone() != wire::Zone::Seat => {
                format!("seat {}'s ", entity.owner)
            }
            _ => String::new(),
        };
        let joint = if index == 0 { "on" } else { "and" };
        text += &format!(" {joint} {owner}{}", seen(catalogue, &view, id));
    }
    text += &mode_and_cell(catalogue, play.mode, play.cell);
    if let Some(index) = play.lane.checked_sub(1) {
        text += &format!(" in the lane {}", listed(&catalogue.lanes, index, String::as_str));
    }
    if play.slot != 0 {
        text += &format!(" in slot {}", play.slot);
    }
    if let Some(place) = play.place {
        text += &format!(" at {}", point(place));
    }
    if play.paid != 0 {
        text += &format!(", paying {}", play.paid);
    }
    if let Some(aim) = play.aim {
        text += &format!(", aiming {}", point(aim));
    }
    if play.end_turn { format!("{text}, and {}", describe_end(ledger)) } else { text }
}

pub(super) fn describe_end(ledger: &Ledger) -> &'static str {
    if ledger.state().has_phases() { "passes" } else { "ends the turn" }
}

pub(super) fn describe_answer(ledger: &Ledger, seat: Seat, answer: &wire::Answer) -> String {
    let catalogue = ledger.ruleset().catalogue();
    let choice = ledger.state().options(ledger.ruleset(), seat, &[]).choice;
    let Some(choice) = choice.filter(|choice| choice.id == answer.choice) else {
        return format!("answers choice {}, which is not open", answer.choice);
    };
    let picks = answer.picks.iter().map(|&pick| match choice.candidates.get(pick as usize) {
        Some(picked) => candidate(catalogue, picked),
        None => "something that was not offered".into(),
    });
    let picks = if answer.picks.is_empty() {
        "nothing".into()
    } else {
        picks.collect::<Vec<_>>().join(if choice.ordered { ", then " } else { ", " })
    };
    format!("picks {picks} for \"{}\"", listed(&catalogue.prompts, choice.prompt, String::as_str))
}

fn candidate(catalogue: &wire::Catalogue, candidate: &wire::Candidate) -> String {
    match *candidate {
        wire::Candidate { number: Some(number), .. } => number.to_string(),
        wire::Candidate { answer: answer @ 1.., .. } => {
            listed(&catalogue.answers, answer - 1, String::as_str).into()
        }
        wire::Candidate { seat: Some(seat), .. } => format!("seat {seat}"),
        wire::Candidate { entity: 0, cell: number @ 1.., .. } => cell(catalogue, number),
        wire::Candidate { card: Some(card), .. } => title(catalogue, card).into(),
        _ => "a hidden card".into(),
    }
}

fn seen(catalogue: &wire::Catalogue, view: &wire::View, id: u32) -> String {
    match view.entity(id) {
        Some(wire::Entity { card: Some(card), .. }) => title(catalogue, *card).into(),
        Some(lane) if lane.zone() == wire::Zone::Lane => {
            format!(
                "the lane {}",
                listed(&catalogue.lanes, lane.lane.wrapping_sub(1), String::as_str)
            )
        }
        Some(seat) if seat.zone() == wire::Zone::Seat => format!("seat {}", seat.owner),
        Some(_) => "hidden card".into(),
        None => format!("something that it does not see (its id {id})"),
    }
}

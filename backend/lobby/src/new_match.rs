//! From what a caller asks for to a match's start entry. Every way of starting a match comes through here.

use std::sync::Arc;

use carom_bots::Bot;
use carom_log::payload::{FORMAT, Occupant, Start};
use carom_protocol::{self as wire, new_seat};
use carom_referee::start_limits;
use carom_rules::{Meter, Ruleset, Seat, Setup, State};
use carom_store::NewMatch;
use carom_system::random;
use uuid::Uuid;

use crate::{clocks::check_clocks, error::LobbyError, limits::MAX_METADATA_BYTES, lobby::Lobby};

/// Checks a request against its ruleset, and draws the match's id and seeds. `engine_version` is the
/// database's, read after the request came.
pub(crate) async fn prepare(
    lobby: &Lobby,
    ruleset: &Arc<Ruleset>,
    request: wire::NewMatch,
    engine_version: u32,
) -> Result<NewMatch, LobbyError> {
    let check = move |rules: &Ruleset, meter: &Meter| {
        start_entry(rules, request.clone(), engine_version, meter)
    };
    let start = lobby.rulesets.check_decks(ruleset, check).await?;
    Ok(NewMatch { match_id: random::id(), started_at: lobby.node.now(), start, key: None })
}

fn start_entry(
    ruleset: &Ruleset,
    request: wire::NewMatch,
    engine_version: u32,
    meter: &Meter,
) -> Result<Start, LobbyError> {
    let wire::NewMatch { ruleset: _, seats, clocks, allow_spectators, scenario, metadata } =
        request;
    if seats.len() != Seat::ALL.len() {
        return Err(LobbyError::BadField(format!("A match has 2 seats, not {}.", seats.len())));
    }
    let scenario_name = Some(scenario.as_str()).filter(|name| !name.is_empty());
    let mut clocks = check_clocks(clocks.unwrap_or_default())?;
    let mut bot_seat = None;
    if let Some(name) = scenario_name {
        let staged = ruleset.scenario(name).ok_or_else(|| LobbyError::NoSuchScenario {
            name: name.to_owned(),
            known: ruleset.catalogue().scenarios.join(", "),
        })?;
        bot_seat = staged.bot_seat;
        if !staged.has_clock {
            clocks.turn_ms = 0;
        }
    }
    let seats = seats
        .into_iter()
        .enumerate()
        .map(|(index, seat)| occupant(ruleset, scenario_name, index, seat, meter));
    let mut seats = seats.collect::<Result<Vec<_>, _>>()?;
    if seats[0].player().is_some() && seats[0].player() == seats[1].player() {
        return Err(LobbyError::BadField("A player cannot hold both seats.".into()));
    }
    // A scenario's board and script are written for a bot in one certain seat.
    if bot_seat.is_some_and(|seat| seats[seat.index()].player().is_some())
        && seats.iter().any(|seat| seat.player().is_none())
    {
        seats.reverse();
    }
    check_heroes(ruleset, scenario_name, &seats)?;

    let setup = Setup {
        engine_version,
        seed: random::bytes(),
        decks: seats.iter().filter_map(|seat| seat.deck.clone()).collect(),
        scenario: scenario_name.map(str::to_owned),
    };
    check_start(ruleset, &setup, meter)?;
    Ok(Start {
        format: FORMAT,
        engine_version: setup.engine_version,
        ruleset: ruleset.name().to_owned(),
        ruleset_hash: ruleset.hash().to_vec(),
        seed: setup.seed.to_vec(),
        physics_seed: u32::from_le_bytes(random::bytes()),
        seats,
        clocks,
        allow_spectators,
        scenario,
        queue: String::new(),
        metadata: check_metadata("The match", metadata)?,
        limits: start_limits(setup.engine_version, ruleset),
    })
}

/// Refuses a match that cannot start, since a stored one would hold its players.
fn check_start(ruleset: &Ruleset, setup: &Setup, meter: &Meter) -> Result<(), LobbyError> {
    let cannot_start = |why: String| LobbyError::BadField(format!("The match cannot start: {why}"));
    // A bad setup is found before any rule runs, so a game of plain turns is spared the work of a
    // deal. Phases in which nobody acts can play a whole match out, so they have to be run.
    let no_work = Meter::new(0);
    let has_phases = !ruleset.catalogue().phases.is_empty();
    let state = State::start_metered(ruleset, setup, if has_phases { meter } else { &no_work })
        .map_err(|error| cannot_start(error.to_string()))?;
    if has_phases && state.outcome().is_some() {
        return Err(cannot_start("by its rules it ends before any seat has acted.".into()));
    }
    Ok(())
}

/// Puts the seats in a random order. A game may favour a seat, which must not go to whoever came first.
pub(crate) fn draw_for_seats(seats: &mut [wire::NewSeat]) {
    if random::bytes::<1>()[0].is_multiple_of(2) {
        seats.reverse();
    }
}

/// Refuses a match in which a player would have a hero that is only for bots. The decks have passed
/// the ruleset's condition already, so no work is allowed for that.
fn check_heroes(
    ruleset: &Ruleset,
    scenario: Option<&str>,
    seats: &[Occupant],
) -> Result<(), LobbyError> {
    let players = Seat::ALL.into_iter().zip(seats).filter(|(_, held)| held.player().is_some());
    for (seat, player) in players {
        let checked = match (scenario, &player.deck) {
            (Some(name), _) => ruleset.check_player_seat(name, seat),
            (None, Some(deck)) => ruleset.check_player_deck_metered(deck, &Meter::new(0)).map(drop),
            (None, None) => Ok(()),
        };
        checked.map_err(|error| {
            LobbyError::BadDeck(format!("Seat {} is a player's, and {error}.", seat.number()))
        })?;
    }
    Ok(())
}

fn occupant(
    ruleset: &Ruleset,
    scenario: Option<&str>,
    index: usize,
    seat: wire::NewSeat,
    meter: &Meter,
) -> Result<Occupant, LobbyError> {
    let (player_id, bot) = match seat.occupant {
        Some(new_seat::Occupant::PlayerId(id)) => {
            let not_an_id =
                |_| LobbyError::BadField(format!("The player_id {id:?} is not a UUID."));
            (Uuid::parse_str(&id).map_err(not_an_id)?.as_bytes().to_vec(), String::new())
        }
        Some(new_seat::Occupant::Bot(name)) if Bot::named(&name, 0, scenario).is_some() => {
            (Vec::new(), name)
        }
        Some(new_seat::Occupant::Bot(name)) => {
            return Err(LobbyError::BadField(format!(
                "There is no bot {name:?}; there are: random, lookahead and, in a scenario, scripted."
            )));
        }
        None => {
            return Err(LobbyError::BadField(format!("Seat {index} needs a player_id or a bot.")));
        }
    };
    let deck = ruleset.check_deck_metered(&seat.deck.unwrap_or_default(), meter);
    let deck = deck.map_err(|error| {
        LobbyError::BadDeck(format!("The deck of seat {index} is not allowed: {error}"))
    })?;
    let metadata = check_metadata(&format!("Seat {index}"), seat.metadata)?;
    Ok(Occupant { player_id, bot, deck: Some(deck), metadata })
}

pub(crate) fn check_metadata(
    whose: &str,
    metadata: Option<wire::Metadata>,
) -> Result<Option<wire::Metadata>, LobbyError> {
    let longest =
        metadata.as_ref().map_or(0, |texts| texts.public_text.len().max(texts.private_text.len()));
    if longest > MAX_METADATA_BYTES {
        let detail = format!(
            "{whose} has a metadata text of {longest} bytes; the limit is {MAX_METADATA_BYTES}."
        );
        return Err(LobbyError::BadField(detail));
    }
    Ok(metadata)
}

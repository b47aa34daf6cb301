//! From what a caller asks for to a match's start entry. Every way of starting a match comes through here.

use std::{collections::HashSet, fmt::Display, sync::Arc};

use carom_log::payload::{FORMAT, Number, Occupant, OnLeave, Pace, Start};
use carom_protocol::{self as wire, new_seat};
use carom_referee::{first_slow_state, start_limits};
use carom_rules::{Format, GivenNumber, Meter, Ruleset, Seat, Setup, State};
use carom_store::NewMatch;
use carom_system::random;
use uuid::Uuid;

use crate::{
    bots,
    clocks::{check_clocks, check_pace},
    engine_version,
    error::LobbyError,
    limits::MAX_METADATA_BYTES,
    lobby::Lobby,
    seating,
};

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
    let started_at = lobby.node.now();
    let mut slow = None;
    if start.pace() == Pace::Slow {
        let (rules, start) = (Arc::clone(ruleset), start.clone());
        let set_up = move |_: &Ruleset, meter: &Meter| {
            first_slow_state(Arc::clone(&rules), &start, started_at, meter)
        };
        slow = Some(lobby.rulesets.check_decks(ruleset, set_up).await.map_err(cannot_start)?);
    }
    Ok(NewMatch { match_id: random::id(), started_at, start, key: None, slow })
}

/// A player who is told of a slow match in the answer to their request needs no notice of it.
pub(crate) fn spare_notice(new: &mut NewMatch, player_id: Uuid) {
    for slow_seat in new.slow.iter_mut().flat_map(|slow| &mut slow.seats) {
        if new.start.seats[slow_seat.seat as usize].player() == Some(player_id) {
            slow_seat.needs_notice = false;
        }
    }
}

fn start_entry(
    ruleset: &Ruleset,
    request: wire::NewMatch,
    engine_version: u32,
    meter: &Meter,
) -> Result<Start, LobbyError> {
    let wire::NewMatch {
        ruleset: _,
        mut seats,
        clocks,
        allow_spectators,
        scenario,
        metadata,
        on_leave,
        pace,
        format,
    } = request;
    let scenario_name = Some(scenario.as_str()).filter(|name| !name.is_empty());
    let pace = check_pace(pace.as_deref())?;
    engine_version::check_pace(engine_version, pace)?;
    engine_version::check_format(engine_version, &format)?;
    let format = ruleset.format(&format).map_err(LobbyError::NoSuchFormat)?;
    let mut clocks = check_clocks(pace, clocks.unwrap_or_default())?;
    if let Some(name) = scenario_name {
        let staged =
            ruleset.scenario(name).ok_or_else(|| LobbyError::no_such_scenario(ruleset, name))?;
        // With no clock, a partner who had gone would hold the others up for good.
        let is_player = |seat: &&wire::NewSeat| {
            matches!(seat.occupant, Some(wire::new_seat::Occupant::PlayerId(_)))
        };
        let has_company = ruleset.has_seatings() && seats.iter().filter(is_player).count() > 1;
        if !staged.has_clock && !has_company {
            clocks.turn_ms = 0;
        }
    }
    let on_leave = check_on_leave(ruleset, &on_leave.unwrap_or_default())?;
    let mut teams = seating::arrange(ruleset, &scenario, &mut seats)?;
    if !ruleset.has_seatings() {
        if teams != [1, 2] {
            return Err(LobbyError::BadField("In this game, seat 0 is team 1.".into()));
        }
        teams.clear();
    }
    let seats = seats
        .into_iter()
        .enumerate()
        .map(|(index, seat)| occupant(ruleset, format, scenario_name, index, seat, meter));
    let seats = seats.collect::<Result<Vec<_>, _>>()?;
    check_each_sits_once(ruleset, &seats)?;
    check_heroes(ruleset, format, scenario_name, &seats)?;
    for seat in seats.iter().filter(|seat| seat.player().is_none()) {
        bots::check_version(&seat.bot, engine_version)?;
    }

    let given = |(seat, held): (Seat, &Occupant)| {
        let number = |it: &Number| GivenNumber { seat, name: it.name.clone(), value: it.value };
        held.numbers.iter().map(number).collect::<Vec<_>>()
    };
    let setup = Setup {
        engine_version,
        seed: random::bytes(),
        decks: seats.iter().filter_map(|seat| seat.deck.clone()).collect(),
        scenario: scenario_name.map(str::to_owned),
        teams,
        numbers: numbered(&seats).flat_map(given).collect(),
        format: Some(ruleset.format_name(format).to_owned()).filter(|name| !name.is_empty()),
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
        limits: start_limits(setup.engine_version, ruleset, pace, &clocks),
        teams: setup.teams,
        on_leave: on_leave.into(),
        pace: pace.into(),
        card_format: setup.format.unwrap_or_default(),
    })
}

/// An empty name means the default.
pub(crate) fn check_on_leave(ruleset: &Ruleset, name: &str) -> Result<OnLeave, LobbyError> {
    match name {
        "" | "eliminate" => Ok(OnLeave::Eliminate),
        "bot" if ruleset.has_seatings() => Ok(OnLeave::Bot),
        "bot" => Err(LobbyError::BadField(
            "A bot can take a seat over only in a game whose ruleset has a [seats] section.".into(),
        )),
        _ => Err(LobbyError::BadField(format!(
            "on_leave is {name:?}, and must be \"eliminate\" or \"bot\"."
        ))),
    }
}

pub(crate) fn numbered(seats: &[Occupant]) -> impl Iterator<Item = (Seat, &Occupant)> {
    (0..).map_while(Seat::new).zip(seats)
}

fn check_each_sits_once(ruleset: &Ruleset, seats: &[Occupant]) -> Result<(), LobbyError> {
    for (later, seat) in seats.iter().enumerate().filter(|(_, seat)| seat.player().is_some()) {
        if let Some(first) = seats[..later].iter().position(|it| it.player() == seat.player()) {
            return Err(LobbyError::BadField(format!(
                "A player cannot hold both seats {first} and {later}. Each seat needs a player of its own or a bot, in teams of one of these sizes: {:?}.",
                ruleset.seatings()
            )));
        }
    }
    Ok(())
}

/// Refuses a match that cannot start, since a stored one would hold its players.
fn check_start(ruleset: &Ruleset, setup: &Setup, meter: &Meter) -> Result<(), LobbyError> {
    // A bad setup is found before any rule runs, so a game of plain turns is spared the work of a
    // deal. Phases in which nobody acts can play a whole match out, so they have to be run.
    let no_work = Meter::new(0);
    let has_phases = !ruleset.catalogue().phases.is_empty();
    let state = State::start_metered(ruleset, setup, if has_phases { meter } else { &no_work })
        .map_err(cannot_start)?;
    if has_phases && state.outcome().is_some() {
        return Err(cannot_start("by its rules it ends before any seat has acted."));
    }
    Ok(())
}

fn cannot_start(why: impl Display) -> LobbyError {
    LobbyError::BadField(format!("The match cannot start: {why}"))
}

/// Puts two seats in a random order. A game may favour a seat, which must not go to whoever came first.
pub(crate) fn draw_for_seats(seats: &mut [wire::NewSeat]) {
    if random::bytes::<1>()[0].is_multiple_of(2) {
        seats.reverse();
    }
}

/// Refuses a match in which a player would have a hero that is only for bots. The decks have passed
/// the ruleset's condition already, so no work is allowed for that.
fn check_heroes(
    ruleset: &Ruleset,
    format: Format,
    scenario: Option<&str>,
    seats: &[Occupant],
) -> Result<(), LobbyError> {
    let players = numbered(seats).filter(|(_, held)| held.player().is_some());
    for (seat, player) in players {
        let checked = match (scenario, &player.deck) {
            (Some(name), _) if !ruleset.scenario_takes_deck(name, seat) => {
                ruleset.check_player_seat(name, seat)
            }
            (_, Some(deck)) => ruleset.check_player_deck_in(format, deck, &Meter::new(0)).map(drop),
            (_, None) => Ok(()),
        };
        checked.map_err(|error| {
            LobbyError::BadDeck(format!("Seat {} is a player's, and {error}.", seat.number()))
        })?;
    }
    Ok(())
}

fn occupant(
    ruleset: &Ruleset,
    format: Format,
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
        Some(new_seat::Occupant::Bot(name)) => {
            bots::check_name(&name, scenario)?;
            (Vec::new(), name)
        }
        None => {
            return Err(LobbyError::BadField(format!("Seat {index} needs a player_id or a bot.")));
        }
    };
    let deck = ruleset.check_deck_in(format, &seat.deck.unwrap_or_default(), meter);
    let deck = deck.map_err(|error| {
        LobbyError::BadDeck(format!("The deck of seat {index} is not allowed: {error}"))
    })?;
    let metadata = check_metadata(&format!("Seat {index}"), seat.metadata)?;
    let numbers = numbers_of(index, seat.numbers)?;
    Ok(Occupant { player_id, bot, deck: Some(deck), metadata, numbers })
}

/// The rules check each number's name and range. With no name twice, those bound the list too.
fn numbers_of(seat: usize, given: Vec<wire::CounterValue>) -> Result<Vec<Number>, LobbyError> {
    let mut names = HashSet::new();
    let number = |wire::CounterValue { name, value }| {
        let refused = |why| LobbyError::BadField(format!("Seat {seat} is given {name:?} {why}."));
        let value = i32::try_from(value).map_err(|_| refused("as a number of over 32 bits"))?;
        if !names.insert(name.clone()) {
            return Err(refused("twice"));
        }
        Ok(Number { name, value })
    };
    given.into_iter().map(number).collect()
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

//! From what a caller asks for to a stored match. Every way of starting one comes through here.

use carom_bots::Bot;
use carom_log::payload::{Clocks, FORMAT, Occupant, Start};
use carom_protocol::{self as wire, new_seat};
use carom_referee::config_of;
use carom_rules::{ENGINE_VERSION, Ruleset, Seat, Setup, State};
use carom_store::{Creation, MatchCard, MatchKey, NewMatch};
use prost::Message;
use uuid::Uuid;

use crate::{
    context::Context,
    http::{Problem, parse_id},
    limits::{MAX_CLOCK_MS, MAX_METADATA_BYTES, MIN_TURN_MS},
    metrics::Limit,
    random, reports,
};

/// Checks a request against its ruleset, and draws the match's id and seeds.
pub(crate) fn prepare(
    context: &Context,
    ruleset: &Ruleset,
    request: wire::NewMatch,
) -> Result<NewMatch, Problem> {
    let wire::NewMatch { ruleset: _, seats, clocks, allow_spectators, scenario, metadata } =
        request;
    if seats.len() != Seat::ALL.len() {
        return Err(Problem::bad_request(format!("A match has 2 seats, not {}.", seats.len())));
    }
    let chosen = Some(scenario.as_str()).filter(|name| !name.is_empty());
    let mut clocks = check_clocks(clocks.unwrap_or_default())?;
    let mut bot_seat = None;
    if let Some(name) = chosen {
        let known = ruleset.catalogue().scenarios.join(", ");
        let unknown =
            || Problem::not_found(format!("There is no scenario {name:?}; there are: {known}."));
        let staged = ruleset.scenario(name).ok_or_else(unknown)?;
        bot_seat = staged.bot_seat;
        if !staged.has_clock {
            clocks.turn_ms = 0;
        }
    }
    let seats =
        seats.into_iter().enumerate().map(|(index, seat)| occupant(ruleset, chosen, index, seat));
    let mut seats = seats.collect::<Result<Vec<_>, _>>()?;
    if seats[0].player().is_some() && seats[0].player() == seats[1].player() {
        return Err(Problem::bad_request("A player cannot hold both seats."));
    }
    // A scenario's board and script are written for a bot in one certain seat.
    if bot_seat.is_some_and(|seat| seats[seat.index()].player().is_some())
        && seats.iter().any(|seat| seat.player().is_none())
    {
        seats.reverse();
    }

    let setup = Setup {
        engine_version: ENGINE_VERSION,
        seed: random::bytes(),
        decks: seats.iter().filter_map(|seat| seat.deck.clone()).collect(),
        scenario: chosen.map(str::to_owned),
    };
    // A stored match that cannot start would hold its players for ever.
    State::start(ruleset, &setup)
        .map_err(|error| Problem::bad_request(format!("The match cannot start: {error}")))?;
    let start = Start {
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
    };
    Ok(NewMatch { match_id: random::id(), started_at: context.clock.now(), start, key: None })
}

/// Stores a prepared match, and gives its id, or that of an earlier one with the same key.
pub(crate) async fn store(
    context: &Context,
    new: NewMatch,
    key: Option<MatchKey>,
) -> Result<Uuid, Problem> {
    if !context.has_room() {
        context.metrics.count_turned_away(Limit::Full);
        return Err(Problem::unavailable("This node takes no more matches now; try again."));
    }
    // Being busy is no error yet: it may be with the match that this key made.
    let mut busy = None;
    for player_id in new.start.seats.iter().filter_map(Occupant::player).collect::<Vec<_>>() {
        busy = check_player(context, player_id).await?.or(busy);
    }
    match context.store.create_match(&NewMatch { key, ..new }).await? {
        Creation::Made(match_id) => {
            tracing::info!(%match_id, "match made");
            Ok(match_id)
        }
        Creation::KeyReused => Err(Problem::conflict(
            "key_reused",
            "This Idempotency-Key was used for another request.",
        )),
        Creation::PlayerBusy => Err(busy.unwrap_or_else(|| {
            Problem::conflict("player_busy", "A player is in a live match, which has to end first.")
        })),
    }
}

/// Fails for a player who may not play at all, and gives what to say of one who is in a match.
pub(crate) async fn check_player(context: &Context, id: Uuid) -> Result<Option<Problem>, Problem> {
    let player = context.store.player(id).await?.ok_or_else(|| Problem::no_such_player(id))?;
    if let Some(ban) = player.ban {
        return Err(Problem::banned(id, ban));
    }
    Ok(player.live_match.map(|live| {
        let detail = format!("Player {id} is in the live match {live}, which has to end first.");
        Problem::conflict("player_busy", detail)
    }))
}

/// A game may favour a seat, which must not go to whoever came first.
pub(crate) fn draw_for_seats(seats: &mut [wire::NewSeat]) {
    if random::bytes::<1>()[0].is_multiple_of(2) {
        seats.reverse();
    }
}

pub(crate) async fn stored_start(context: &Context, match_id: Uuid) -> Result<Start, Problem> {
    start_of(&reports::card_of(context, match_id).await?)
}

pub(crate) fn start_of(card: &MatchCard) -> Result<Start, Problem> {
    let start = Start::decode(&card.start[..]).ok();
    start.filter(|start| start.seats.len() == Seat::ALL.len()).ok_or_else(|| {
        Problem::unavailable(format!("The log of match {} is damaged.", card.summary.match_id))
    })
}

/// What tells a player of a match that they did not ask for by its id.
pub(crate) fn paired(match_id: Uuid, start: &Start, seat: u32) -> wire::Paired {
    wire::Paired { match_id: match_id.to_string(), seat, config: Some(config_of(start)) }
}

fn occupant(
    ruleset: &Ruleset,
    scenario: Option<&str>,
    index: usize,
    seat: wire::NewSeat,
) -> Result<Occupant, Problem> {
    let (player_id, bot) = match seat.occupant {
        Some(new_seat::Occupant::PlayerId(id)) => {
            (parse_id("player_id", &id)?.as_bytes().to_vec(), String::new())
        }
        Some(new_seat::Occupant::Bot(name)) if Bot::named(&name, 0, scenario).is_some() => {
            (Vec::new(), name)
        }
        Some(new_seat::Occupant::Bot(name)) => {
            return Err(Problem::bad_request(format!(
                "There is no bot {name:?}; there are: random, lookahead and, in a scenario, scripted."
            )));
        }
        None => {
            return Err(Problem::bad_request(format!("Seat {index} needs a player_id or a bot.")));
        }
    };
    let deck = ruleset.check_deck(&seat.deck.unwrap_or_default());
    let deck = deck.map_err(|error| {
        Problem::bad_deck(format!("The deck of seat {index} is not allowed: {error}"))
    })?;
    let metadata = check_metadata(&format!("Seat {index}"), seat.metadata)?;
    Ok(Occupant { player_id, bot, deck: Some(deck), metadata })
}

pub(crate) fn check_metadata(
    whose: &str,
    metadata: Option<wire::Metadata>,
) -> Result<Option<wire::Metadata>, Problem> {
    let longest =
        metadata.as_ref().map_or(0, |texts| texts.public_text.len().max(texts.private_text.len()));
    if longest > MAX_METADATA_BYTES {
        let detail = format!(
            "{whose} has a metadata text of {longest} bytes; the limit is {MAX_METADATA_BYTES}."
        );
        return Err(Problem::bad_request(detail));
    }
    Ok(metadata)
}

pub(crate) fn check_clocks(asked: wire::Clocks) -> Result<Clocks, Problem> {
    let pick = |name: &str, asked: Option<u32>, standard: u32, least: u32| match asked
        .unwrap_or(standard)
    {
        ms if (least..=MAX_CLOCK_MS).contains(&ms) => Ok(ms),
        ms => Err(Problem::bad_request(format!(
            "{name} is {ms}, and must be from {least} to {MAX_CLOCK_MS}."
        ))),
    };
    let standard = Clocks::STANDARD;
    let least_turn_ms = if asked.turn_ms == Some(0) { 0 } else { MIN_TURN_MS };
    Ok(Clocks {
        turn_ms: pick("turn_ms", asked.turn_ms, standard.turn_ms, least_turn_ms)?,
        reserve_ms: pick("reserve_ms", asked.reserve_ms, standard.reserve_ms, 0)?,
        ready_ms: pick("ready_ms", asked.ready_ms, standard.ready_ms, MIN_TURN_MS)?,
        grace_ms: pick("grace_ms", asked.grace_ms, standard.grace_ms, MIN_TURN_MS)?,
        ..standard
    })
}

//! A player reads a finished match, as their seat saw it.

use std::sync::Arc;

use actix_web::{
    HttpRequest,
    web::{self, Data},
};
use carom_hosting::LocateError;
use carom_lobby::{LobbyError, Rulesets};
use carom_log::payload::Pace;
use carom_referee::{BadEntry, Fault, check_level, read_start, replay_within};
use carom_rules::Meter;
use carom_store::Store;
use carom_system::ComputeKind;
use prost::Message;
use uuid::Uuid;

use super::matches::viewer;
use crate::{
    hosting::log_does_not_replay,
    http::{Encoded, Player, accepted_encoding, client_level, parse_id},
    limits::MAX_REPLAY_BYTES,
    long_requests::{ENCODING_WORK, LongRequests},
    problem::Problem,
};

pub(super) async fn replay(
    store: Data<Store>,
    rulesets: Data<Rulesets>,
    long_requests: Data<LongRequests>,
    Player(bearer): Player,
    id: web::Path<String>,
    request: HttpRequest,
) -> Result<Encoded, Problem> {
    let match_id = parse_id("match id", &id)?;
    let turn = long_requests.turn_of(bearer.player_id).await?;
    let entries = store.entries(match_id).await?;
    let last = entries.last().ok_or(LobbyError::NoSuchMatch(match_id))?;
    let start = read_start(&entries).map_err(|bad| does_not_replay(match_id, &bad))?;
    let viewer = viewer(&start, bearer.player_id)?;
    if last.end().is_none() {
        return Err(Problem::conflict(
            "match_live",
            "The match has not ended; its replay comes after that.",
        ));
    }
    let ruleset = rulesets.with_hash(&start.ruleset_hash).await?;
    // A replay is the same at either pace, so it asks only for the level that its game does.
    check_level(&ruleset, Pace::Live, client_level(&request))?;
    let encoding = accepted_encoding(&request);
    let work = move |allowance| {
        let (_turn, meter) = (&turn, Meter::new(allowance));
        match replay_within(Arc::clone(&ruleset), &entries, viewer, MAX_REPLAY_BYTES, &meter) {
            Ok(replay) => meter
                .charge(replay.encoded_len() as u64 * ENCODING_WORK)
                .then(|| Ok(Encoded::new(encoding, &replay))),
            Err(BadEntry { fault: Fault::OutOfWork, .. }) => None,
            Err(bad) => Some(Err(bad)),
        }
    };
    let finished = long_requests.pool.run(ComputeKind::Replay, &start.ruleset, work).await;
    let replay = finished.map_err(|_| does_not_replay(match_id, &"it panicked"))?.value;
    replay.map_err(|bad| match bad.fault {
        Fault::TooLarge(bytes) => Problem::conflict(
            "file_too_large",
            format!("The match's results are over {bytes} bytes; the studio can export it."),
        ),
        _ => does_not_replay(match_id, &bad),
    })
}

fn does_not_replay(match_id: Uuid, why: &dyn std::fmt::Display) -> Problem {
    log_does_not_replay(match_id, why);
    LocateError::DoesNotReplay(match_id).into()
}

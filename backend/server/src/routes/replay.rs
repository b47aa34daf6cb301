//! A player reads a finished match, as their seat saw it.

use actix_web::web::{self, Data};
use carom_hosting::LocateError;
use carom_lobby::{LobbyError, Rulesets};
use carom_protocol as wire;
use carom_referee::{read_start, replay_for};
use carom_store::Store;
use uuid::Uuid;

use super::matches::viewer;
use crate::{
    hosting::log_does_not_replay,
    http::{Player, Reply, parse_id},
    problem::Problem,
};

pub(super) async fn replay(
    store: Data<Store>,
    rulesets: Data<Rulesets>,
    Player(bearer): Player,
    id: web::Path<String>,
) -> Result<Reply<wire::MatchReplay>, Problem> {
    let match_id = parse_id("match id", &id)?;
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
    // The replay gets a thread of its own, since this one serves other requests.
    let replay = web::block(move || replay_for(ruleset, &entries, viewer)).await;
    let replay = replay.map_err(|panic| does_not_replay(match_id, &panic))?;
    replay.map(Reply).map_err(|bad| does_not_replay(match_id, &bad))
}

fn does_not_replay(match_id: Uuid, why: &dyn std::fmt::Display) -> Problem {
    log_does_not_replay(match_id, why);
    LocateError::DoesNotReplay(match_id).into()
}

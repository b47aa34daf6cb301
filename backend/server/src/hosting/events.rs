//! The log line and the metric for each of hosting's events.

use std::fmt::Display;

use carom_hosting::{Event, limits::MAX_STRIKES};
use carom_protocol::EndReason;
use tracing::{debug, error, info, warn};
use uuid::Uuid;

use crate::metrics::{Limit, Metrics};

pub(super) fn report(event: Event, metrics: &Metrics) {
    match event {
        Event::DatabaseAway(error) => error!(%error, "the database is away; matches are paused"),
        Event::DatabaseBack => info!("the database is back; matches go on"),
        Event::CutOff => error!("other nodes still have the database; sending the players to them"),
        Event::TakenOver { match_id, entries } => {
            info!(%match_id, entries, "match taken over");
            metrics.takeovers.inc();
        }
        Event::Lost(match_id) => {
            warn!(%match_id, "another node has taken the match");
            metrics.matches_fenced.inc();
        }
        Event::Broke { match_id, why } => {
            error!(%match_id, why, "the match broke, and will be loaded again from its log");
            metrics.strikes.inc();
        }
        Event::DoesNotReplay { match_id, why, is_strike } => {
            log_does_not_replay(match_id, &why);
            metrics.strikes.inc_by(is_strike.into());
        }
        Event::TooNew { match_id, why } => {
            warn!(%match_id, why, "the match waits for a node of a later release");
        }
        Event::Aborted(match_id) => {
            error!(%match_id, "the match broke {MAX_STRIKES} times, and is aborted");
        }
        Event::ForceAborted(match_id) => {
            error!(%match_id, "the match cannot go on, and is aborted with no end entry");
            metrics.count_end(EndReason::Aborted);
        }
        Event::TurnedAway => metrics.count_turned_away(Limit::Full),
        Event::CannotListOwned(error) => warn!(%error, "cannot check which matches are ours"),
        Event::CannotListVacant(error) => warn!(%error, "cannot look for matches to adopt"),
        Event::NotAdopted { match_id, error } => debug!(%match_id, %error, "not adopted"),
        Event::FlushTimedOut => {
            warn!("stopping with entries that are not stored; their clients will resend them");
        }
        Event::CannotRelease(error) => {
            warn!(%error, "cannot release the matches; they move when the lease expires");
        }
    }
}

pub(crate) fn log_does_not_replay(match_id: Uuid, why: &dyn Display) {
    error!(%match_id, %why, "the match's log does not replay; see `carom audit verify`");
}

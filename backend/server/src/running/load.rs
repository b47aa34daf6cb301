//! Bringing a match into memory from its log, and what becomes of one that cannot be played.

use std::sync::Arc;

use carom_log::Entry;
use carom_protocol::EndReason;
use carom_referee::{Host, Referee, read_start};
use tokio::time::Instant;
use uuid::Uuid;

use super::Running;
use crate::{context::Context, http::Problem, limits::MAX_STRIKES, random};

/// Loads a live match that this node owns.
pub(super) async fn load_live(context: &Arc<Context>, id: Uuid) -> Result<Arc<Running>, Problem> {
    let strikes = context.strikes.count(id);
    if strikes > MAX_STRIKES {
        return Err(write_off(context, id).await);
    }
    let entries = context.store.entries(id).await?;
    let entry_count = entries.len();
    let mut referee = match open(context, entries).await? {
        Ok(referee) => referee,
        Err(why) => {
            context.metrics.strikes.inc();
            context.strikes.add(id, Instant::now());
            // The fault may lie in this node's release, and then another node can run it.
            context.store.disown(id, context.node_id).await?;
            return Err(unreplayable(id, &why));
        }
    };
    if strikes == MAX_STRIKES {
        tracing::error!(match_id = %id, "the match broke {MAX_STRIKES} times, and is aborted");
        referee.handle_abort(context.clock.now());
    } else if entry_count > 1 && referee.outcome().is_none() {
        tracing::info!(match_id = %id, entries = entry_count, "match taken over");
        context.metrics.takeovers.inc();
    }
    Ok(Running::start(context, id, referee))
}

/// An ended match needs no owner, since nothing more is written to it.
pub(super) async fn load_ended(context: &Arc<Context>, id: Uuid) -> Result<Arc<Running>, Problem> {
    let entries = context.store.entries(id).await?;
    if entries.last().and_then(Entry::end).is_none() {
        return Err(written_off(id));
    }
    let referee = open(context, entries).await?.map_err(|why| unreplayable(id, &why))?;
    Ok(Running::start(context, id, referee))
}

/// The outer error is the database's. The inner one says why trying again here would not help.
async fn open(context: &Context, entries: Vec<Entry>) -> Result<Result<Referee, String>, Problem> {
    let ruleset = match read_start(&entries) {
        Ok(start) => context.rulesets.with_hash(&start.ruleset_hash).await,
        Err(bad) => return Ok(Err(bad.to_string())),
    };
    let ruleset = match ruleset {
        Ok(ruleset) => ruleset,
        Err(problem) if problem.will_pass() => return Err(problem),
        Err(problem) => return Ok(Err(problem.to_string())),
    };
    let host = Host {
        node_id: context.node_id,
        signer: Arc::clone(&context.signer),
        entropy: random::bytes(),
    };
    // A long replay must not hold up a worker's other matches.
    let now = context.clock.now();
    let open = move || Referee::open(ruleset, &entries, host, now);
    Ok(match tokio::task::spawn_blocking(open).await {
        Ok(opened) => opened.map_err(|bad| bad.to_string()),
        Err(_) => Err("its replay panicked".into()),
    })
}

/// Ends a match to which not even an abort can be appended, so that its players are free. Its log
/// stays as it is, and goes on failing an audit.
async fn write_off(context: &Context, match_id: Uuid) -> Problem {
    match context.store.write_off(match_id, context.node_id, context.clock.now()).await {
        Err(error) => error.into(),
        Ok(false) => Problem::unavailable("The match has moved to another node; try again."),
        Ok(true) => {
            tracing::error!(%match_id, "the match cannot go on, and is aborted with no end entry");
            context.metrics.count_end(EndReason::Aborted);
            written_off(match_id)
        }
    }
}

fn written_off(match_id: Uuid) -> Problem {
    Problem::not_found(format!("Match {match_id} was aborted, because its log is damaged."))
}

pub(crate) fn unreplayable(match_id: Uuid, why: &dyn std::fmt::Display) -> Problem {
    tracing::error!(%match_id, %why, "the match's log does not replay; see `carom audit verify`");
    Problem::unavailable(format!("The log of match {match_id} does not replay on this node."))
}

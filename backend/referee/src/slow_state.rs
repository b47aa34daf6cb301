//! How a slow match stands, as it is stored beside the log.

use std::sync::Arc;

use carom_log::{SlowSeat, SlowState, payload::Start};
use carom_rules::{Meter, Ruleset, Seat, SeatSet};

use crate::{Fault, Ledger, limits::NEAR_DEADLINE_SHARE};

/// The state to store with a new slow match, which is parked from the start. This runs the game's setup.
pub fn first_slow_state(
    ruleset: Arc<Ruleset>,
    start: &Start,
    started_at: i64,
    meter: &Meter,
) -> Result<SlowState, Fault> {
    let ledger = Ledger::open(ruleset, start, started_at, meter)?;
    let seats = ledger.players().iter().map(|seat| SlowSeat {
        seat: seat.number(),
        seen: None,
        needs_notice: ledger.awaits(seat),
    });
    let state = slow_state(&ledger, seats.collect(), started_at);
    let state = state.ok_or_else(|| Fault::Setup("its pace is not slow".into()))?;
    Ok(SlowState { parks: true, ..state })
}

/// `None` for a live match.
pub(crate) fn slow_state(ledger: &Ledger, seats: Vec<SlowSeat>, now: i64) -> Option<SlowState> {
    let (clock, deadline) = (ledger.slow_clock()?, ledger.slow_deadline()?);
    let has_clock = clock.turn.span().is_some();
    let near_ms = i64::from(clock.turn.full_ms()) / NEAR_DEADLINE_SHARE;
    Some(SlowState {
        has_clock,
        deadline,
        near_at: has_clock.then(|| deadline.at - near_ms),
        wake_at: if waits_for_players_alone(ledger) { deadline.runs_out_at } else { now },
        awaited: ledger.flow().awaiting().seats().iter().map(Seat::number).collect(),
        awaited_since: clock.awaited_since,
        seats,
        parks: false,
    })
}

/// Whether nothing can happen before a player acts or the deadline passes.
pub(crate) fn waits_for_players_alone(ledger: &Ledger) -> bool {
    let awaited = ledger.flow().awaiting().seats();
    awaited != SeatSet::EMPTY
        && awaited.is_subset(ledger.players())
        && ledger.flow().next_order_key(ledger.ruleset()).is_none()
}

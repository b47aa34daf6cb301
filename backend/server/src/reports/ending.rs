//! All that the studio's backend is told of a match that has ended.

use carom_protocol as wire;
use uuid::Uuid;

use super::{Reader, card_of, match_info};
use crate::{context::Context, http::Problem};

pub(crate) async fn ending(
    context: &Context,
    match_id: Uuid,
) -> Result<wire::MatchReport, Problem> {
    let info = match_info(card_of(context, match_id).await?, Reader::Studio);
    let last = context.store.last_entry(match_id).await?;
    let last = last.ok_or_else(|| Problem::unavailable("The match has no log."))?;
    // A match that was written off has no end entry, and the studio still has to hear of it.
    let (end, chain) = (last.end().unwrap_or_default(), last.chain);
    let changes = context.store.rating_changes(match_id).await?;
    let seat_report = |seat: u32| {
        let change = changes.iter().find(|change| u32::from(change.0.unsigned_abs()) == seat);
        let counters = end.counters.iter().filter(|counter| counter.seat == seat);
        wire::SeatReport {
            rating: change.map(|&(_, before, after)| wire::RatingChange {
                before: before.round() as i32,
                after: after.round() as i32,
            }),
            counters: counters
                .map(|counter| wire::CounterValue {
                    name: counter.name.clone(),
                    value: counter.value,
                })
                .collect(),
            at_fault: end.at_fault.contains(&seat)
                && matches!(
                    end.outcome.reason(),
                    wire::EndReason::Forfeited | wire::EndReason::NoShow
                ),
        }
    };
    Ok(wire::MatchReport {
        seats: (0..info.seats.len() as u32).map(seat_report).collect(),
        info: Some(info),
        turns: end.turns,
        chain: hex::encode(chain),
    })
}

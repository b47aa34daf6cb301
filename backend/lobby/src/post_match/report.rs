//! All that the studio's backend is told of a match that has ended.

use carom_log::InfoAudience;
use carom_protocol as wire;
use uuid::Uuid;

use crate::{error::LobbyError, lobby::Lobby};

pub(crate) async fn report(lobby: &Lobby, match_id: Uuid) -> Result<wire::MatchReport, LobbyError> {
    let info = lobby.listing(match_id).await?.into_info(InfoAudience::Studio);
    let last = lobby.store.last_entry(match_id).await?.ok_or(LobbyError::DamagedLog(match_id))?;
    // A match that was force-aborted has no end entry, and the studio still has to hear of it.
    let (end, chain) = (last.end().unwrap_or_default(), last.chain);
    let changes = lobby.store.rating_changes_of(match_id).await?;
    let seat_report = |seat: u32| {
        let change = changes.iter().find(|change| u32::from(change.seat.unsigned_abs()) == seat);
        let counters = end.counters.iter().filter(|counter| counter.seat == seat);
        let departure = end.departures.iter().find(|departure| departure.seat == seat);
        let reason = departure.map_or(end.outcome.reason(), |departure| departure.reason());
        wire::SeatReport {
            rating: change.map(|change| wire::RatingChange {
                before: change.before.round() as i32,
                after: change.after.round() as i32,
            }),
            counters: counters
                .map(|counter| wire::CounterValue {
                    name: counter.name.clone(),
                    value: counter.value,
                })
                .collect(),
            at_fault: end.at_fault.contains(&seat)
                && matches!(reason, wire::EndReason::Forfeited | wire::EndReason::NoShow),
        }
    };
    Ok(wire::MatchReport {
        seats: (0..info.seats.len() as u32).map(seat_report).collect(),
        info: Some(info),
        turns: end.turns,
        chain: hex::encode(chain),
    })
}

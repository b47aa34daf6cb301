//! A new match for two seats that both offer one.

use std::sync::Arc;

use carom_log::payload::{Occupant, Start};
use carom_protocol::{self as wire, new_seat};
use carom_rules::Seat;
use carom_store::MatchKey;
use futures_util::{StreamExt, stream};
use tokio::sync::{Mutex, mpsc};
use uuid::Uuid;

use crate::{
    context::Context,
    creation,
    http::Problem,
    limits::{MAX_PENDING_REMATCHES, PARALLEL_PAIRINGS},
    reports,
};

/// The ended matches whose seats wait for another.
pub(crate) struct Rematches {
    sender: mpsc::Sender<Uuid>,
    receiver: Mutex<mpsc::Receiver<Uuid>>,
}

impl Default for Rematches {
    fn default() -> Self {
        let (sender, receiver) = mpsc::channel(MAX_PENDING_REMATCHES);
        Self { sender, receiver: Mutex::new(receiver) }
    }
}

impl Rematches {
    pub fn ask(&self, match_id: Uuid) {
        // With no room it is lost, as any signal may be, and a repeated offer asks again.
        let _ = self.sender.try_send(match_id);
    }
}

pub(crate) async fn make_rematches(context: Arc<Context>) {
    let mut asked = context.rematches.receiver.lock().await;
    let asked = stream::poll_fn(|task| asked.poll_recv(task));
    asked.for_each_concurrent(PARALLEL_PAIRINGS, |match_id| answer(&context, match_id)).await;
}

async fn answer(context: &Context, match_id: Uuid) {
    let Some(running) = context.matches.get(match_id) else { return };
    let made = make(context, match_id, running.read(|referee| referee.terms().clone())).await;
    running.drive(context, |referee, now| {
        for seat in Seat::ALL {
            let frame: wire::ServerFrame = match &made {
                Ok((next_id, start)) => creation::paired(*next_id, start, seat.number()).into(),
                Err(problem) => wire::Refused {
                    code: wire::RefusalCode::NoRematch.into(),
                    message: format!("There can be no rematch. {problem}"),
                    server_timestamp: now,
                    ..wire::Refused::default()
                }
                .into(),
            };
            referee.send_to_seat(seat, frame);
        }
    });
}

/// It has no queue, or two friends could trade rated wins. Nor has it the match's metadata, by
/// which the studio's backend might take it for a second round of its tournament.
async fn make(context: &Context, match_id: Uuid, terms: Start) -> Result<(Uuid, Start), Problem> {
    let ruleset = context.rulesets.named(&context.settings, &terms.ruleset).await?;
    let asked = wire::NewMatch {
        seats: terms.seats.into_iter().map(same_seat).collect(),
        clocks: Some(reports::clocks(terms.clocks)),
        allow_spectators: terms.allow_spectators,
        scenario: terms.scenario,
        ..wire::NewMatch::default()
    };
    // No header can hold a line break, so this is no key of the studio's.
    let key = MatchKey { key: format!("rematch\n{match_id}"), request_hash: [0; 32] };
    let next_id =
        creation::store(context, creation::prepare(context, &ruleset, asked)?, Some(key)).await?;
    Ok((next_id, creation::stored_start(context, next_id).await?))
}

fn same_seat(seat: Occupant) -> wire::NewSeat {
    let occupant = match seat.player() {
        Some(player_id) => new_seat::Occupant::PlayerId(player_id.to_string()),
        None => new_seat::Occupant::Bot(seat.bot),
    };
    wire::NewSeat { occupant: Some(occupant), deck: seat.deck, metadata: seat.metadata }
}

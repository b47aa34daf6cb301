//! The task that takes an ended match's wish for a rematch to the lobby, and the answer back.

use std::sync::Arc;

use carom_lobby::{Lobby, limits::PARALLEL_REMATCHES};
use carom_protocol as wire;
use carom_referee::Referee;
use carom_rules::Seat;
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc;
use uuid::Uuid;

use crate::{hosting::HostingDriver, problem::Problem};

pub(crate) async fn run(
    hosting: Arc<HostingDriver>,
    lobby: Arc<Lobby>,
    mut asked: mpsc::Receiver<Uuid>,
) {
    let asked = stream::poll_fn(|task| asked.poll_recv(task));
    asked
        .for_each_concurrent(PARALLEL_REMATCHES, |match_id| answer(&hosting, &lobby, match_id))
        .await;
}

async fn answer(hosting: &HostingDriver, lobby: &Lobby, match_id: Uuid) {
    let Some(hosted) = hosting.in_memory(match_id) else { return };
    let level = hosted.read(Referee::lowest_seated_level);
    let made = lobby.make_rematch(match_id, level).await.map_err(Problem::from);
    hosted.drive(hosting, |referee, now| {
        for seat in (0..).map_while(Seat::new).take(referee.start_entry().seats.len()) {
            let frame: wire::ServerFrame = match &made {
                Ok(paired) => paired[seat.index()].clone().into(),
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

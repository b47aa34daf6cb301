//! `GET /v1/queues/{name}/socket`: measures the link, and tells the client what becomes of its ticket.

use std::convert::Infallible;

use actix_web::{
    HttpRequest, HttpResponse,
    web::{self, Data},
};
use carom_auth::Auth;
use carom_hosting::stopping_bye;
use carom_lobby::{Lobby, Places, QueueEntry, QueueExit};
use carom_matchmaker::Place;
use carom_protocol::{self as wire, Bye, ByeReason, client_frame::Kind};
use carom_referee::{Link, limits::FRAMES_PER_SECOND};
use carom_system::{Clock, random};
use tokio::time::sleep_until;

use super::{accept::accept, client::Client};
use crate::{
    hosting::HostingDriver,
    http::client_address,
    limits::{MEASURE_TIMEOUT_MS, WAITING_EVERY_MS},
    problem::Problem,
    websocket::Hangup,
};

pub(crate) async fn wait(
    auth: Data<Auth>,
    lobby: Data<Lobby>,
    hosting: Data<HostingDriver>,
    places: Data<Places>,
    name: web::Path<String>,
    request: HttpRequest,
) -> Result<HttpResponse, Problem> {
    let place = client_address(&request).map(|address| places.of(address)).unwrap_or_default();
    let worker = hosting.workers.of(random::id()).clone();
    accept(&request, worker, async move |mut client| {
        let Err(hangup) = serve(&auth, &lobby, &hosting, &mut client, &name, place).await;
        client.close(hangup).await;
    })
}

async fn serve(
    auth: &Auth,
    lobby: &Lobby,
    hosting: &HostingDriver,
    client: &mut Client,
    name: &str,
    place: Place,
) -> Result<Infallible, Hangup> {
    let (hello, bearer) = client.hello(auth).await?;
    let mut entry = QueueEntry::new(lobby, bearer.player_id, &hello);
    let in_queue = async {
        entry.admit(name, place, hello).await.map_err(|exit| hang_up(client, exit))?;
        wait_in_queue(client, &mut entry, Clock::start()).await
    };
    let hangup = tokio::select! {
        Err(hangup) = in_queue => hangup,
        revoked = auth.until_revoked(bearer.session_id) => Problem::from(revoked).into(),
        // A node that has stopped has parked all its tickets already.
        () = hosting.stopped() => return Err(stopping_bye().into()),
    };
    entry.park().await;
    Err(hangup)
}

async fn wait_in_queue(
    client: &mut Client,
    entry: &mut QueueEntry<'_>,
    clock: Clock,
) -> Result<Infallible, Hangup> {
    let began = clock.now();
    let mut link = Link::new(random::bytes(), client.id.0, began);
    // Once a second the client is told how long it has waited, and its frames are counted afresh.
    let (mut next_second_at, mut frames) = (began + WAITING_EVERY_MS, 0);
    loop {
        let had_ticket = entry.waiting().is_some();
        let mut must_send_waiting = !had_ticket;
        tokio::select! {
            frame = client.receive() => {
                link.handle_heard(clock.now());
                frames += 1;
                match frame?.kind {
                    Some(Kind::Pong(pong)) => link.handle_pong(pong.nonce, clock.now()),
                    Some(Kind::Hello(_)) => must_send_waiting = true,
                    Some(Kind::LeaveQueue(_)) => {
                        let exit = entry.leave().await;
                        return Err(hang_up(client, exit));
                    }
                    _ => client.send(unexpected(clock.now()))?,
                }
            }
            () = entry.ticket_changed() => entry.check_ticket().await.map_err(|exit| hang_up(client, exit))?,
            () = sleep_until(clock.instant(link.wake_at().min(next_second_at))) => {}
        }

        let now = clock.now();
        if frames > FRAMES_PER_SECOND {
            let message = format!("A socket may send {FRAMES_PER_SECOND} frames a second.");
            return Err(Bye::new(ByeReason::Reconnect, message).into());
        }
        if link.is_silent(now) || (!had_ticket && now > began + MEASURE_TIMEOUT_MS) {
            return Err(Bye::new(ByeReason::TooSlow, "Pings were not answered in time.").into());
        }
        if now >= next_second_at {
            (next_second_at, frames, must_send_waiting) = (now + WAITING_EVERY_MS, 0, true);
        }
        entry.handle_link(&link).await.map_err(|exit| hang_up(client, exit))?;
        if must_send_waiting && let Some(waiting) = entry.waiting() {
            client.send(waiting)?;
        }
        if let Some(ping) = link.poll_ping(clock.now()) {
            client.send(ping)?;
        }
    }
}

/// How the socket ends. A player who has a match is sent it first.
fn hang_up(client: &Client, exit: QueueExit) -> Hangup {
    let bye = match exit {
        QueueExit::Paired(paired) => return client.send(*paired).err().unwrap_or(Hangup::Gone),
        QueueExit::Left => Bye::new(ByeReason::LeftQueue, "The player has left the queue."),
        QueueExit::Replaced => {
            Bye::new(ByeReason::Replaced, "Another socket has this player's place in a queue.")
        }
        QueueExit::Lapsed => Bye::new(ByeReason::Reconnect, "The ticket has lapsed."),
        QueueExit::LinkTooSlow { rtt_ms, why } => {
            let message = format!("The link is too slow: {why}.");
            Bye { figure: rtt_ms, ..Bye::new(ByeReason::LatencyTooHigh, message) }
        }
        QueueExit::Refused(error) => Problem::from(error).into(),
    };
    bye.into()
}

fn unexpected(now: i64) -> wire::Refused {
    wire::Refused {
        code: wire::RefusalCode::UnexpectedFrame.into(),
        message: "A queue socket takes only Hello, Pong and LeaveQueue.".into(),
        server_timestamp: now,
        ..wire::Refused::default()
    }
}

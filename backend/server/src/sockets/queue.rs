//! `GET /v1/queues/{name}/socket`: measures the link, and tells the client what becomes of its ticket.

use std::{convert::Infallible, sync::Arc};

use actix_web::{
    HttpRequest, HttpResponse,
    web::{self, Data},
};
use carom_auth::Auth;
use carom_hosting::stopping_bye;
use carom_lobby::{Lobby, Places, QueueEntry, QueueExit, SocketState, Wait};
use carom_matchmaker::Place;
use carom_protocol::{self as wire, Bye, ByeReason, client_frame::Kind};
use carom_referee::{
    Link,
    limits::{FRAMES_PER_SECOND, PING_BURST},
};
use carom_system::{Clock, random};
use tokio::{
    sync::watch,
    time::{sleep_until, timeout},
};

use super::{accept::accept, client::Client};
use crate::{
    hosting::HostingDriver,
    http::client_address,
    limits::{MEASURE_TIMEOUT_MS, REFUSED_QUEUE_WAIT, WAITING_EVERY_MS},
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
    accept(&request, worker, async move |client| {
        serve(&auth, &lobby, &hosting, client, &name, place).await;
    })
}

async fn serve(
    auth: &Auth,
    lobby: &Lobby,
    hosting: &HostingDriver,
    mut client: Client,
    name: &str,
    place: Place,
) {
    let (hello, bearer) = match client.hello(auth).await {
        Ok(greeted) => greeted,
        Err(hangup) => return client.close(hangup).await,
    };
    let mut entry = QueueEntry::new(lobby, bearer.player_id, client.level, &hello);
    if let Some(refusal) = client.pass.refusal.take() {
        // A player who missed `Paired` must find their match, however busy the node is.
        let hangup = match timeout(REFUSED_QUEUE_WAIT, entry.paired()).await {
            Ok(Some(paired)) => hang_up(&client, paired),
            _ => (*refusal).into(),
        };
        return client.close(hangup).await;
    }
    let (state, state_seen) = watch::channel(SocketState::default());
    let (wait, wait_seen) = watch::channel(None);
    let hangup = tokio::select! {
        // The socket is read first, so that nothing more is asked for a client who has gone.
        biased;
        Err(hangup) = talk(&mut client, state, wait_seen) => hangup,
        Err(exit) = entry.stay(name, place, hello, state_seen.clone(), wait) => hang_up(&client, exit),
        revoked = auth.until_revoked(bearer.session_id) => Problem::from(revoked).into(),
        // A node that has stopped has parked all its tickets already.
        () = hosting.stopped() => return client.close(stopping_bye().into()).await,
    };
    let wants_to_leave = state_seen.borrow().wants_to_leave;
    tokio::join!(entry.finish(wants_to_leave), client.close(hangup));
}

/// Measures the link and reports on the wait. It never waits for the database.
async fn talk(
    client: &mut Client,
    state: watch::Sender<SocketState>,
    mut wait: watch::Receiver<Option<Wait>>,
) -> Result<Infallible, Hangup> {
    let clock = Clock::start();
    let began = clock.now();
    let mut link = Link::new(random::bytes(), client.id.0, began);
    // Once a second the client is told how long it has waited, and its frames are counted afresh.
    let (mut next_second_at, mut frames) = (began + WAITING_EVERY_MS, 0);
    let (mut had_ticket, mut wants_to_leave) = (false, false);
    loop {
        let mut must_send_waiting = !had_ticket;
        tokio::select! {
            frame = client.receive() => {
                link.handle_heard(clock.now());
                frames += 1;
                match frame?.kind {
                    Some(Kind::Pong(pong)) => link.handle_pong(pong.nonce, clock.now()),
                    Some(Kind::Hello(_)) => must_send_waiting = true,
                    Some(Kind::LeaveQueue(_)) => wants_to_leave = true,
                    _ => client.send(unexpected(clock.now()))?,
                }
            }
            Ok(()) = wait.changed(), if !had_ticket => {}
            () = sleep_until(clock.instant(link.wake_at().min(next_second_at))) => {}
        }

        let now = clock.now();
        if frames > FRAMES_PER_SECOND {
            let message = format!("A socket may send {FRAMES_PER_SECOND} frames a second.");
            return Err(Bye::new(ByeReason::Reconnect, message).into());
        }
        let is_measured = had_ticket || link.samples() >= PING_BURST as usize;
        if link.is_silent(now) || (!is_measured && now > began + MEASURE_TIMEOUT_MS) {
            return Err(Bye::new(ByeReason::TooSlow, "Pings were not answered in time.").into());
        }
        if now >= next_second_at {
            (next_second_at, frames, must_send_waiting) = (now + WAITING_EVERY_MS, 0, true);
        }
        let (rtt_ms, samples) = (link.rtt_ms().unwrap_or(0), link.samples());
        let latest = SocketState { rtt_ms, samples, wants_to_leave };
        state.send_if_modified(|held| std::mem::replace(held, latest) != latest);
        let stored = *wait.borrow_and_update();
        if must_send_waiting && let Some(stored) = stored {
            client.send(stored.frame())?;
            had_ticket = true;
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
        QueueExit::Database(error) => match Arc::into_inner(error) {
            // The last socket of a batch to hear of its error reports it, so the log has it once.
            Some(error) => Problem::from(error).into(),
            None => {
                Problem::unavailable("The database did not answer; try again in a moment.").into()
            }
        },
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

//! `GET /v1/queues/{name}/socket`: measure the link, hold a ticket, and tell what comes of it.

use std::{convert::Infallible, sync::Arc};

use actix_web::{HttpRequest, HttpResponse, web};
use carom_matchmaker::{Place, Policy};
use carom_protocol::{self as wire, Bye, ByeReason, client_frame::Kind};
use carom_referee::{
    Link,
    limits::{FRAMES_PER_SECOND, PING_BURST},
};
use carom_store::{NewTicket, StoreError, Stub, TicketFate};
use prost::Message;
use tokio::time::sleep_until;

use super::{Hangup, client::Client, opening::accept};
use crate::{
    context::Context,
    creation, decks,
    http::{Problem, Shared, client_address},
    limits::{
        MEASURE_TIMEOUT_MS, MIN_RTT_SAMPLES, RETURN_WITHIN_MS, RTT_STEP_MS, WAITING_EVERY_MS,
    },
    queues::{self, Waiter},
    random,
};

pub(crate) async fn wait(
    context: Shared,
    name: web::Path<String>,
    request: HttpRequest,
) -> Result<HttpResponse, Problem> {
    let place = client_address(&request).map(|address| context.places.of(address));
    let worker = context.workers.of(random::id());
    let context = Arc::clone(&context);
    accept(&request, worker, async move |mut client| {
        let Err(hangup) = serve(&context, &mut client, &name, place.unwrap_or_default()).await;
        client.close(hangup).await;
    })
}

async fn serve(
    context: &Context,
    client: &mut Client,
    name: &str,
    place: Place,
) -> Result<Infallible, Hangup> {
    let (hello, bearer) = client.hello(context).await?;
    let stub = Stub {
        player_id: bearer.player_id,
        ticket_id: random::id(),
        instance_id: hello.instance_id,
        attempt: hello.attempt,
    };
    let mut wait = Wait { context, client, stub };
    let hangup = tokio::select! {
        Err(hangup) = wait.run(name, place, hello) => hangup,
        bye = context.tokens.revocations.until_revoked(bearer.session_id) => bye.into(),
        // The node has parked all its tickets at once.
        () = context.released() => return Err(Bye::new(ByeReason::Reconnect, "The node is stopping.").into()),
    };
    // If this fails, the node finds the stray ticket later.
    let _ = context.store.park_ticket(stub.player_id, stub.ticket_id).await;
    Err(hangup)
}

struct Wait<'a> {
    context: &'a Context,
    client: &'a mut Client,
    stub: Stub,
}

/// A ticket that is in the table.
struct Stored<'a> {
    waiter: Waiter<'a>,
    /// By this node's clock.
    queued_at: i64,
    rtt_ms: u32,
}

impl<'a> Wait<'a> {
    async fn run(
        &mut self,
        name: &str,
        place: Place,
        hello: wire::Hello,
    ) -> Result<Infallible, Hangup> {
        let context = self.context;
        // Before any check, so that nothing keeps a player from a match that they already have.
        self.fate().await?;
        let (policy, ticket) = self.admit(name, place, hello).await?;

        let began = context.clock.now();
        let mut link = Link::new(random::bytes(), self.client.id.0, began);
        let mut stored: Option<Stored> = None;
        let (mut beat_at, mut frames) = (began + WAITING_EVERY_MS, 0);
        loop {
            let mut owes_news = false;
            let nudged = async {
                match &stored {
                    Some(stored) => stored.waiter.nudged().await,
                    None => std::future::pending().await,
                }
            };
            tokio::select! {
                frame = self.client.receive() => {
                    link.handle_heard(context.clock.now());
                    frames += 1;
                    match frame?.kind {
                        Some(Kind::Pong(pong)) => link.handle_pong(pong.nonce, context.clock.now()),
                        Some(Kind::Hello(_)) => owes_news = true,
                        Some(Kind::LeaveQueue(_)) => {
                            return self.leave(Bye::new(ByeReason::LeftQueue, "The player has left the queue.")).await;
                        }
                        _ => self.client.send(unexpected(context.clock.now()))?,
                    }
                }
                () = nudged => self.check_ticket().await?,
                () = sleep_until(context.clock.instant(link.wake_at().min(beat_at))) => {}
            }

            let now = context.clock.now();
            if frames > FRAMES_PER_SECOND {
                let message = format!("A socket may send {FRAMES_PER_SECOND} frames a second.");
                return Err(Bye::new(ByeReason::Reconnect, message).into());
            }
            if link.is_silent(now) || (stored.is_none() && now > began + MEASURE_TIMEOUT_MS) {
                return Err(Bye::new(ByeReason::TooSlow, "Pings were not answered in time.").into());
            }
            if now >= beat_at {
                (beat_at, frames, owes_news) = (now + WAITING_EVERY_MS, 0, true);
            }
            match (self.measured(&link, &policy).await?, &mut stored) {
                (Some(rtt_ms), None) => {
                    stored = Some(self.store(NewTicket { rtt_ms, ..ticket.clone() }).await?);
                    owes_news = true;
                }
                (Some(rtt_ms), Some(stored)) if rtt_ms.abs_diff(stored.rtt_ms) >= RTT_STEP_MS => {
                    context.store.set_ticket_rtt(self.stub, rtt_ms).await.map_err(away)?;
                    stored.rtt_ms = rtt_ms;
                }
                _ => {}
            }
            let now = context.clock.now();
            if let Some(stored) = stored.as_ref().filter(|_| owes_news) {
                let waited_ms = u32::try_from((now - stored.queued_at).max(0)).unwrap_or(u32::MAX);
                self.client.send(wire::Waiting { waited_ms, rtt_ms: stored.rtt_ms })?;
            }
            if let Some(ping) = link.poll_ping(now) {
                self.client.send(ping)?;
            }
        }
    }

    /// Checks all but the link, and gives the ticket that lacks only its round trip.
    async fn admit(
        &self,
        name: &str,
        place: Place,
        hello: wire::Hello,
    ) -> Result<(Policy, NewTicket), Hangup> {
        let (context, player_id) = (self.context, self.stub.player_id);
        let queue = queues::named(context, name).await?;
        let ruleset = context.rulesets.named(&context.settings, queue.ruleset_name(name)).await?;
        decks::check_build(&ruleset, hello.build)?;
        if queue.require_loadout && hello.loadout.is_empty() {
            return Err(Problem::bad_deck(
                "This queue takes only a loadout that the studio has signed.",
            )
            .into());
        }
        let seat =
            decks::seat_for(&context.settings, &ruleset, player_id, hello.deck, &hello.loadout)?;
        let void =
            context.store.void_match(player_id, name, RETURN_WITHIN_MS).await.map_err(away)?;
        let stood_up = void
            .filter(|void| void.end.end().is_some_and(|end| !end.at_fault.contains(&void.seat)));
        let ticket = NewTicket {
            queue: name.to_owned(),
            node_id: context.node_id,
            rtt_ms: 0,
            place,
            build: hello.build,
            seat: seat.encode_to_vec(),
            returned_after_ms: stood_up.map(|void| void.waited_ms),
        };
        Ok((queue.pairing, ticket))
    }

    /// The round trip, once it is known to be allowed. Nobody is turned away on fewer than a whole
    /// burst of pings.
    async fn measured(&mut self, link: &Link, policy: &Policy) -> Result<Option<u32>, Hangup> {
        let Some(rtt_ms) = link.rtt_ms().filter(|_| link.samples() >= MIN_RTT_SAMPLES) else {
            return Ok(None);
        };
        match policy.admit(rtt_ms) {
            Ok(()) => Ok(Some(rtt_ms)),
            Err(_) if link.samples() < PING_BURST as usize => Ok(None),
            Err(too_slow) => {
                let bye = Bye::new(
                    ByeReason::LatencyTooHigh,
                    format!("The link is too slow: {too_slow}."),
                );
                let Err(hangup) = self.leave(Bye { figure: rtt_ms, ..bye }).await;
                Err(hangup)
            }
        }
    }

    async fn store(&mut self, ticket: NewTicket) -> Result<Stored<'a>, Hangup> {
        let context = self.context;
        let waiter = context.waiters.enter(self.stub.ticket_id, &ticket.queue);
        let waiter = waiter.ok_or_else(|| Problem::unavailable("This node's queues are full."))?;
        let Some(waited_ms) = context.store.enqueue(self.stub, &ticket).await.map_err(away)? else {
            let player = context.store.player(self.stub.player_id).await.map_err(away)?;
            return Err(match player {
                Some(player) if player.ban.is_none() => replaced(),
                _ => Problem::bad_token("The player is banned or erased.").into(),
            });
        };
        Ok(Stored { waiter, queued_at: context.clock.now() - waited_ms, rtt_ms: ticket.rtt_ms })
    }

    async fn check_ticket(&mut self) -> Result<(), Hangup> {
        match self.fate().await? {
            TicketFate::Replaced => Err(replaced()),
            TicketFate::Dropped => {
                Err(Bye::new(ByeReason::Reconnect, "The ticket has lapsed.").into())
            }
            TicketFate::Held | TicketFate::Seated(_) => Ok(()),
        }
    }

    /// Says `bye` only once no pairing can follow.
    async fn leave(&mut self, bye: Bye) -> Result<Infallible, Hangup> {
        self.context.store.leave_queue(self.stub).await.map_err(away)?;
        Err(if self.fate().await? == TicketFate::Replaced { replaced() } else { bye.into() })
    }

    /// If the player has a match, it tells them so and ends the socket. Should that frame be lost,
    /// the client reconnects and is told again.
    async fn fate(&mut self) -> Result<TicketFate, Hangup> {
        match self.context.store.ticket_fate(self.stub).await.map_err(away)? {
            TicketFate::Seated(match_id) => {
                let start = creation::stored_start(self.context, match_id).await?;
                let own =
                    start.seats.iter().position(|seat| seat.player() == Some(self.stub.player_id));
                self.client.send(creation::paired(match_id, &start, own.unwrap_or(0) as u32))?;
                Err(Hangup::Gone)
            }
            fate => Ok(fate),
        }
    }
}

fn away(error: StoreError) -> Hangup {
    Problem::from(error).into()
}

fn replaced() -> Hangup {
    Bye::new(ByeReason::Replaced, "Another socket has this player's place in a queue.").into()
}

fn unexpected(now: i64) -> wire::Refused {
    wire::Refused {
        code: wire::RefusalCode::UnexpectedFrame.into(),
        message: "A queue socket takes only Hello, Pong and LeaveQueue.".into(),
        server_timestamp: now,
        ..wire::Refused::default()
    }
}

//! One player's stay in a queue, through one socket: from the checks to the ticket to a match.

use std::{
    convert::Infallible,
    sync::Arc,
    time::{Duration, Instant},
};

use carom_log::payload::Pace;
use carom_matchmaker::{Place, Policy, TooSlow};
use carom_protocol::{self as wire, Level};
use carom_referee::limits::PING_BURST;
use carom_store::{NewTicket, StoreError, TicketHandle, TicketStatus};
use carom_system::{Clock, random};
use tokio::{
    sync::watch,
    time::{self, Interval, MissedTickBehavior},
};
use uuid::Uuid;

use super::{fit::Fit, party};
use crate::{
    batches::TicketWrite,
    bots, creation, decks, engine_version,
    error::LobbyError,
    limits::{CROWD_RTT_SAMPLES, MIN_RTT_SAMPLES, RTT_STEP_MS},
    lobby::Lobby,
    waiters::WaiterGuard,
    waiting_seat::WaitingSeat,
};

/// Why a player is no longer in the queue through this socket.
#[derive(Debug)]
pub enum QueueExit {
    /// The player has a live match, whichever way they came by it.
    Paired(Box<wire::Paired>),
    /// The player asked to leave.
    Left,
    /// Another socket has the player's place.
    Replaced,
    /// The ticket is no longer held for this socket. The client should queue again.
    Lapsed,
    LinkTooSlow {
        rtt_ms: u32,
        why: TooSlow,
    },
    Refused(LobbyError),
    /// The database failed this socket, and the others of its batch.
    Database(Arc<StoreError>),
}

impl From<LobbyError> for QueueExit {
    fn from(error: LobbyError) -> Self {
        Self::Refused(error)
    }
}

impl From<Arc<StoreError>> for QueueExit {
    fn from(error: Arc<StoreError>) -> Self {
        Self::Database(error)
    }
}

/// What the socket has learned of its client so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SocketState {
    pub rtt_ms: u32,
    /// How many round trips `rtt_ms` comes from.
    pub samples: usize,
    pub wants_to_leave: bool,
}

/// The wait of a ticket that is in the table.
#[derive(Clone, Copy)]
pub struct Wait {
    /// A steady clock, and when by it the player joined the queue.
    clock: Clock,
    queued_at: i64,
    rtt_ms: u32,
}

impl Wait {
    /// What to tell the client now.
    pub fn frame(&self) -> wire::Waiting {
        let waited_ms = u32::try_from((self.clock.now() - self.queued_at).max(0));
        wire::Waiting { waited_ms: waited_ms.unwrap_or(u32::MAX), rtt_ms: self.rtt_ms }
    }
}

/// The socket runs [`Self::stay`] beside its own reading and pinging, so that a slow database neither
/// lengthens the round trip that it measures nor hides that its client has gone. It calls
/// [`Self::finish`] at its end.
pub struct QueueEntry<'a> {
    lobby: &'a Lobby,
    handle: TicketHandle,
    level: Level,
    arrived_at: Instant,
    /// It is there from just before the ticket is written.
    waiter: Option<WaiterGuard<'a>>,
}

impl<'a> QueueEntry<'a> {
    pub fn new(lobby: &'a Lobby, player_id: Uuid, level: Level, hello: &wire::Hello) -> Self {
        let (instance_id, attempt) = (hello.instance_id, hello.attempt);
        let handle = TicketHandle { player_id, ticket_id: random::id(), instance_id, attempt };
        let arrived_at = Instant::now();
        lobby.arrivals.note(arrived_at);
        Self { lobby, handle, level, arrived_at, waiter: None }
    }

    /// Checks the player, stores their ticket once their link is known to be fast enough, and keeps
    /// it and `wait` up to date. Dropping the future takes back whatever it has not yet sent.
    pub async fn stay(
        &mut self,
        queue: &str,
        place: Place,
        hello: wire::Hello,
        mut socket: watch::Receiver<SocketState>,
        wait: watch::Sender<Option<Wait>>,
    ) -> Result<Infallible, QueueExit> {
        // This comes before any check, so that nothing keeps a player from a match that they have.
        self.status_unless_seated().await?;
        let (policy, ticket) = self.new_ticket(queue, place, hello).await?;
        let mut roll_calls = roll_calls(&policy);
        loop {
            let SocketState { rtt_ms, samples, wants_to_leave } = *socket.borrow_and_update();
            if wants_to_leave {
                return Err(self.leave_with(QueueExit::Left).await);
            }
            let stored = *wait.borrow();
            match (policy.admit(rtt_ms), stored) {
                _ if samples < MIN_RTT_SAMPLES => {}
                (Err(_), _) if samples < self.samples_to_refuse() => {}
                (Err(why), _) => {
                    return Err(self.leave_with(QueueExit::LinkTooSlow { rtt_ms, why }).await);
                }
                (Ok(()), None) => {
                    wait.send_replace(Some(
                        self.store(NewTicket { rtt_ms, ..ticket.clone() }).await?,
                    ));
                }
                (Ok(()), Some(stored)) if rtt_ms.abs_diff(stored.rtt_ms) >= RTT_STEP_MS => {
                    self.lobby.batches.write(self.handle, TicketWrite::SetRtt { rtt_ms }).await?;
                    wait.send_replace(Some(Wait { rtt_ms, ..stored }));
                }
                (Ok(()), Some(_)) => {}
            }
            tokio::select! {
                Ok(()) = socket.changed() => {}
                () = self.ticket_changed() => match self.status_unless_seated().await? {
                    TicketStatus::Replaced => return Err(QueueExit::Replaced),
                    TicketStatus::Dropped => return Err(QueueExit::Lapsed),
                    TicketStatus::Held | TicketStatus::Seated(_) => {}
                },
                _ = roll_calls.tick(), if ticket.party.is_some() => {
                    let missing = self.lobby.batches.missing_members(self.handle.player_id).await?;
                    if missing > 0 {
                        let error = LobbyError::PartyNotWhole { missing };
                        return Err(self.leave_with(error.into()).await);
                    }
                }
            }
        }
    }

    /// `Paired`, if the player is known to have a match.
    pub async fn paired(&self) -> Option<QueueExit> {
        self.status_unless_seated().await.err().filter(|exit| matches!(exit, QueueExit::Paired(_)))
    }

    /// Takes the ticket out of pairing. It keeps its place for a reconnect, unless the player asked to
    /// leave and did not wait for the answer.
    pub async fn finish(mut self, wants_to_leave: bool) {
        if self.waiter.take().is_some() {
            let write = if wants_to_leave { TicketWrite::Leave } else { TicketWrite::Park };
            // If this fails, the task that watches tickets parks it later.
            let _ = self.lobby.batches.write(self.handle, write).await;
        }
    }

    /// Nobody is turned away on fewer than a whole burst of pings, nor on a burst that a crowd may
    /// have held up.
    fn samples_to_refuse(&self) -> usize {
        let was_crowded = self.lobby.arrivals.was_crowded_since(self.arrived_at);
        PING_BURST as usize + if was_crowded { CROWD_RTT_SAMPLES } else { 0 }
    }

    async fn ticket_changed(&self) {
        match &self.waiter {
            Some(waiter) => waiter.ticket_changed().await,
            None => std::future::pending().await,
        }
    }

    /// Checks everything but the player's link.
    async fn new_ticket(
        &self,
        name: &str,
        place: Place,
        hello: wire::Hello,
    ) -> Result<(Policy, NewTicket), QueueExit> {
        let (lobby, player_id) = (self.lobby, self.handle.player_id);
        let (queue, ruleset) = lobby.batches.offer(name).await?.open(name)?;
        if queue.pace() == Pace::Slow {
            return Err(LobbyError::QueueIsSlow(name.to_owned()).into());
        }
        decks::check_client(&ruleset, Pace::Live, self.level, hello.build)?;
        let party = party::party_of(&hello.party, hello.party_size)?;
        if party.is_some() {
            let database = lobby.batches.engine_version().await?;
            engine_version::check(database, 2, "A party").map_err(LobbyError::from)?;
        }
        if bots::is_later(queue.bot_name()) {
            bots::check_version(queue.bot_name(), lobby.batches.engine_version().await?)?;
        }
        let Fit { game, seating } = Fit::of(name, &queue, ruleset)?;
        if let Some(party) = &party {
            party::check_room(party, &seating)?;
        }
        queue.check_loadout_is_given(&hello.loadout)?;
        let seat = decks::player_seat(lobby, &game, player_id, hello.deck, &hello.loadout).await?;
        let no_show = lobby.batches.no_show(player_id, name).await?;
        let by_opponent =
            no_show.filter(|it| it.end.end().is_some_and(|end| !end.at_fault.contains(&it.seat)));
        // Members belong to a party in the order that they came, so none of them is backdated.
        let returned_after_ms =
            by_opponent.map(|no_show| if party.is_some() { 0 } else { no_show.waited_ms });
        let ticket = NewTicket {
            queue: name.to_owned(),
            node_id: lobby.node.id(),
            rtt_ms: 0,
            place,
            build: hello.build,
            seat: WaitingSeat { seat, level: self.level }.encode(),
            returned_after_ms,
            party,
        };
        Ok((queue.policy(), ticket))
    }

    async fn store(&mut self, ticket: NewTicket) -> Result<Wait, QueueExit> {
        let (lobby, rtt_ms) = (self.lobby, ticket.rtt_ms);
        let waiter = lobby.waiters.add(self.handle.ticket_id, &ticket.queue);
        self.waiter = Some(waiter.ok_or(LobbyError::QueuesFull)?);
        let write = TicketWrite::Enqueue(Arc::new(ticket));
        let Some(waited_ms) = lobby.batches.write(self.handle, write).await? else {
            return Err(
                match lobby.store.player(self.handle.player_id).await.map_err(Arc::new)? {
                    Some(player) if player.ban.is_none() => QueueExit::Replaced,
                    _ => LobbyError::PlayerBarred.into(),
                },
            );
        };
        let clock = Clock::start();
        Ok(Wait { clock, queued_at: clock.now() - waited_ms, rtt_ms })
    }

    /// Gives `exit` only once it is certain that no pairing came first, and that none can follow.
    async fn leave_with(&self, exit: QueueExit) -> QueueExit {
        if let Err(error) = self.lobby.batches.write(self.handle, TicketWrite::Leave).await {
            return error.into();
        }
        match self.status_unless_seated().await {
            Ok(TicketStatus::Replaced) => QueueExit::Replaced,
            Ok(_) => exit,
            Err(other_exit) => other_exit,
        }
    }

    /// Fails with `Paired` if the player has a match. If the client never gets that frame, it
    /// reconnects and is told again.
    async fn status_unless_seated(&self) -> Result<TicketStatus, QueueExit> {
        let status = self.lobby.batches.status(self.handle).await?;
        let TicketStatus::Seated(match_id) = status else { return Ok(status) };
        let listing = self.lobby.batches.listing(match_id).await?;
        let start = creation::start_of(&listing.ok_or(LobbyError::NoSuchMatch(match_id))?)?;
        let own = start.seats.iter().position(|seat| seat.player() == Some(self.handle.player_id));
        Err(QueueExit::Paired(Box::new(creation::paired(
            match_id,
            &start,
            own.unwrap_or(0) as u32,
        ))))
    }
}

/// When a member of a party asks whether the others have come.
fn roll_calls(policy: &Policy) -> Interval {
    let period = Duration::from_millis(policy.party_wait_ms.into());
    let mut calls = time::interval_at(time::Instant::now() + period, period);
    calls.set_missed_tick_behavior(MissedTickBehavior::Delay);
    calls
}

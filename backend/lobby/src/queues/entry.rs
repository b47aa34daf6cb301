//! One player's stay in a queue, through one socket: from the checks to the ticket to a match.

use carom_matchmaker::{Place, Policy, TooSlow};
use carom_protocol as wire;
use carom_referee::{Link, limits::PING_BURST};
use carom_store::{NewTicket, StoreError, TicketHandle, TicketStatus};
use carom_system::{Clock, random};
use prost::Message;
use uuid::Uuid;

use crate::{
    creation, decks,
    error::LobbyError,
    limits::{MIN_RTT_SAMPLES, RETURN_WITHIN_MS, RTT_STEP_MS},
    lobby::Lobby,
    waiters::WaiterGuard,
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
}

impl From<LobbyError> for QueueExit {
    fn from(error: LobbyError) -> Self {
        Self::Refused(error)
    }
}

impl From<StoreError> for QueueExit {
    fn from(error: StoreError) -> Self {
        Self::Refused(error.into())
    }
}

/// The socket calls [`Self::admit`] once, then [`Self::handle_link`] whenever it may have measured
/// something, and [`Self::park`] at its end. Each error of these ends the socket.
pub struct QueueEntry<'a> {
    lobby: &'a Lobby,
    handle: TicketHandle,
    /// The queue's policy and the player's ticket, once the player is admitted.
    admitted: Option<(Policy, NewTicket)>,
    stored: Option<StoredTicket<'a>>,
}

/// A ticket that is in the table.
struct StoredTicket<'a> {
    waiter: WaiterGuard<'a>,
    /// A steady clock, and when by it the player joined the queue.
    clock: Clock,
    queued_at: i64,
    rtt_ms: u32,
}

impl<'a> QueueEntry<'a> {
    pub fn new(lobby: &'a Lobby, player_id: Uuid, hello: &wire::Hello) -> Self {
        let (instance_id, attempt) = (hello.instance_id, hello.attempt);
        let handle = TicketHandle { player_id, ticket_id: random::id(), instance_id, attempt };
        Self { lobby, handle, admitted: None, stored: None }
    }

    /// Checks everything but the player's link, which has not been measured yet.
    pub async fn admit(
        &mut self,
        queue: &str,
        place: Place,
        hello: wire::Hello,
    ) -> Result<(), QueueExit> {
        // This comes before any check, so that nothing keeps a player from a match that they have.
        self.status_unless_seated().await?;
        self.admitted = Some(self.new_ticket(queue, place, hello).await?);
        Ok(())
    }

    /// Stores the ticket once its link is known to be fast enough, and keeps its round trip up to
    /// date. Nobody is turned away on fewer than a whole burst of pings.
    pub async fn handle_link(&mut self, link: &Link) -> Result<(), QueueExit> {
        let (Some((policy, ticket)), Some(rtt_ms)) = (&self.admitted, link.rtt_ms()) else {
            return Ok(());
        };
        if link.samples() < MIN_RTT_SAMPLES {
            return Ok(());
        }
        match (policy.admit(rtt_ms), &mut self.stored) {
            (Err(_), _) if link.samples() < PING_BURST as usize => {}
            (Err(why), _) => {
                return Err(self.leave_with(QueueExit::LinkTooSlow { rtt_ms, why }).await);
            }
            (Ok(()), None) => {
                self.stored = Some(self.store(NewTicket { rtt_ms, ..ticket.clone() }).await?)
            }
            (Ok(()), Some(stored)) => {
                if rtt_ms.abs_diff(stored.rtt_ms) >= RTT_STEP_MS {
                    self.lobby.store.set_ticket_rtt(self.handle, rtt_ms).await?;
                    stored.rtt_ms = rtt_ms;
                }
            }
        }
        Ok(())
    }

    /// What to tell the client of its wait, once its ticket is stored.
    pub fn waiting(&self) -> Option<wire::Waiting> {
        let StoredTicket { clock, queued_at, rtt_ms, .. } = *self.stored.as_ref()?;
        let waited_ms = u32::try_from((clock.now() - queued_at).max(0)).unwrap_or(u32::MAX);
        Some(wire::Waiting { waited_ms, rtt_ms })
    }

    /// Ends when it is time to call [`Self::check_ticket`].
    pub async fn ticket_changed(&self) {
        match &self.stored {
            Some(stored) => stored.waiter.ticket_changed().await,
            None => std::future::pending().await,
        }
    }

    pub async fn check_ticket(&self) -> Result<(), QueueExit> {
        match self.status_unless_seated().await? {
            TicketStatus::Replaced => Err(QueueExit::Replaced),
            TicketStatus::Dropped => Err(QueueExit::Lapsed),
            TicketStatus::Held | TicketStatus::Seated(_) => Ok(()),
        }
    }

    /// Gives up the player's place. A pairing may have come first, and then the exit is `Paired`.
    pub async fn leave(&self) -> QueueExit {
        self.leave_with(QueueExit::Left).await
    }

    /// Takes the ticket out of pairing, and keeps its place for a reconnect.
    pub async fn park(mut self) {
        self.stored = None;
        // If this fails, the task that watches tickets parks it later.
        let _ = self.lobby.store.park_ticket(self.handle.player_id, self.handle.ticket_id).await;
    }

    async fn new_ticket(
        &self,
        name: &str,
        place: Place,
        hello: wire::Hello,
    ) -> Result<(Policy, NewTicket), LobbyError> {
        let (lobby, player_id) = (self.lobby, self.handle.player_id);
        let queue = lobby.queue(name).await?;
        let ruleset = lobby.rulesets.named(queue.ruleset_name(name)).await?;
        decks::check_build(&ruleset, hello.build)?;
        if queue.require_loadout && hello.loadout.is_empty() {
            let detail = "This queue takes only a loadout that the studio has signed.";
            return Err(LobbyError::BadDeck(detail.into()));
        }
        let seat =
            decks::player_seat(&lobby.auth, &ruleset, player_id, hello.deck, &hello.loadout)?;
        let no_show = lobby.store.recent_no_show(player_id, name, RETURN_WITHIN_MS).await?;
        let by_opponent =
            no_show.filter(|it| it.end.end().is_some_and(|end| !end.at_fault.contains(&it.seat)));
        let ticket = NewTicket {
            queue: name.to_owned(),
            node_id: lobby.node.id(),
            rtt_ms: 0,
            place,
            build: hello.build,
            seat: seat.encode_to_vec(),
            returned_after_ms: by_opponent.map(|no_show| no_show.waited_ms),
        };
        Ok((queue.pairing, ticket))
    }

    async fn store(&self, ticket: NewTicket) -> Result<StoredTicket<'a>, QueueExit> {
        let lobby = self.lobby;
        let waiter = lobby.waiters.add(self.handle.ticket_id, &ticket.queue);
        let waiter = waiter.ok_or(LobbyError::QueuesFull)?;
        let Some(waited_ms) = lobby.store.enqueue(self.handle, &ticket).await? else {
            return Err(match lobby.store.player(self.handle.player_id).await? {
                Some(player) if player.ban.is_none() => QueueExit::Replaced,
                _ => LobbyError::PlayerBarred.into(),
            });
        };
        let clock = Clock::start();
        Ok(StoredTicket {
            waiter,
            clock,
            queued_at: clock.now() - waited_ms,
            rtt_ms: ticket.rtt_ms,
        })
    }

    /// Gives `exit` only once it is certain that no pairing came first, and that none can follow.
    async fn leave_with(&self, exit: QueueExit) -> QueueExit {
        if let Err(error) = self.lobby.store.leave_queue(self.handle).await {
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
        let status = self.lobby.store.ticket_status(self.handle).await?;
        let TicketStatus::Seated(match_id) = status else { return Ok(status) };
        let start = self.lobby.stored_start(match_id).await?;
        let own = start.seats.iter().position(|seat| seat.player() == Some(self.handle.player_id));
        Err(QueueExit::Paired(Box::new(creation::paired(
            match_id,
            &start,
            own.unwrap_or(0) as u32,
        ))))
    }
}

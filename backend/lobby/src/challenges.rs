//! One player challenges another to a slow match, and the other accepts or declines later.

use carom_protocol::{self as wire, Level};
use carom_store::{
    AcceptOutcome, ChallengeLimit, SendOutcome, StoredChallenge,
    limits::{
        CHALLENGE_MEMORY_MS, MAX_RECEIVED_CHALLENGES, MAX_RECENT_CHALLENGES,
        MAX_RECENT_WITHDRAWALS, MAX_SENT_CHALLENGES,
    },
};
use carom_system::random;
use uuid::Uuid;

use crate::{decks::Brought, error::LobbyError, lobby::Lobby, proposals::too_many_matches};

impl Lobby {
    /// Sending an open challenge again gives that challenge. `level` is that of the challenger's client.
    pub async fn send_challenge(
        &self,
        from: Uuid,
        level: Level,
        asked: wire::NewChallenge,
    ) -> Result<wire::Challenge, LobbyError> {
        let wire::NewChallenge { player_id, ruleset, deck, build, loadout, clocks, format } = asked;
        let to: Uuid = player_id.parse().map_err(|_| {
            LobbyError::BadField(format!("The player_id {player_id:?} is not a UUID."))
        })?;
        if to == from {
            return Err(LobbyError::BadField("A player cannot challenge themself.".into()));
        }
        let brought = Brought { level, build, deck, loadout };
        let proposal = self.propose(from, &ruleset, &format, clocks, brought).await?;
        match self.store.send_challenge(random::id(), from, to, &proposal).await? {
            SendOutcome::Sent(sent) => Ok(sent.into()),
            SendOutcome::AlreadyOpen(open)
                if open.from_player == from && open.proposal == proposal =>
            {
                Ok(open.into())
            }
            SendOutcome::AlreadyOpen(open) => Err(LobbyError::AlreadyChallenged(open.id)),
            SendOutcome::NoSuchPlayer => Err(LobbyError::NobodyToChallenge(to)),
            SendOutcome::Refused(limit) => Err(LobbyError::TooManyChallenges(explain(limit))),
        }
    }

    pub async fn challenges_of(&self, player_id: Uuid) -> Result<wire::ChallengeList, LobbyError> {
        let found = self.store.challenges_of(player_id).await?;
        Ok(wire::ChallengeList { challenges: found.into_iter().map(Into::into).collect() })
    }

    /// Gives the id of the challenge's match, whether this request has made it or an earlier one has.
    pub async fn accept_challenge(
        &self,
        player_id: Uuid,
        level: Level,
        id: Uuid,
        wire::AcceptChallenge { deck, build, loadout }: wire::AcceptChallenge,
    ) -> Result<Uuid, LobbyError> {
        let challenge = self.own_challenge(player_id, id).await?;
        if challenge.to_player != player_id {
            return Err(LobbyError::NotChallenged);
        }
        if let Some(answer) = earlier_answer(&challenge) {
            return answer;
        }
        let brought = Brought { level, build, deck, loadout };
        let Some(new) = self.match_of_proposal(&challenge.proposal, player_id, brought).await?
        else {
            // Left open, it would keep the two from a new challenge.
            self.store.withdraw_challenge(id).await?;
            return Err(LobbyError::ChallengeOutgrown);
        };
        match self.store.accept_challenge(id, &new).await? {
            AcceptOutcome::Made => {
                tracing::info!(match_id = %new.match_id, "match made");
                Ok(new.match_id)
            }
            AcceptOutcome::TooManyMatches { player_id: full } => {
                Err(too_many_matches(player_id, full))
            }
            AcceptOutcome::Gone => earlier_answer(&self.own_challenge(player_id, id).await?)
                .unwrap_or(Err(LobbyError::NoSuchChallenge(id))),
        }
    }

    /// Declines the challenge or, for its challenger, withdraws it. It is no error if it is gone already,
    /// unless it has become a match.
    pub async fn decline_challenge(&self, player_id: Uuid, id: Uuid) -> Result<(), LobbyError> {
        let Some(challenge) = self.store.challenge(id).await? else { return Ok(()) };
        if challenge.to_player == player_id {
            self.store.decline_challenge(id).await?;
        } else if challenge.from_player == player_id {
            self.store.withdraw_challenge(id).await?;
        } else {
            return Ok(());
        }
        // An acceptance may have come in between.
        match self.store.challenge(id).await?.and_then(|challenge| challenge.match_id) {
            Some(match_id) => Err(LobbyError::ChallengeAccepted(match_id)),
            None => Ok(()),
        }
    }

    /// To anybody but its two players, a challenge does not exist.
    async fn own_challenge(
        &self,
        player_id: Uuid,
        id: Uuid,
    ) -> Result<StoredChallenge, LobbyError> {
        let is_own = |it: &StoredChallenge| [it.from_player, it.to_player].contains(&player_id);
        self.store.challenge(id).await?.filter(is_own).ok_or(LobbyError::NoSuchChallenge(id))
    }
}

/// What accepting gives if the challenge has been answered already.
fn earlier_answer(challenge: &StoredChallenge) -> Option<Result<Uuid, LobbyError>> {
    if challenge.is_declined {
        return Some(Err(LobbyError::ChallengeDeclined));
    }
    challenge.match_id.map(Ok)
}

fn explain(limit: ChallengeLimit) -> String {
    let hours = CHALLENGE_MEMORY_MS / 3_600_000;
    match limit {
        ChallengeLimit::RecentDecline => format!(
            "That player has declined a challenge from this one, who must wait {hours} hours from then."
        ),
        ChallengeLimit::RecentWithdrawals => format!(
            "The player has withdrawn {MAX_RECENT_WITHDRAWALS} challenges to that player in {hours} hours, which is the limit."
        ),
        ChallengeLimit::RecentlySent => format!(
            "The player has sent {MAX_RECENT_CHALLENGES} challenges in {hours} hours, which is the limit."
        ),
        ChallengeLimit::OpenSent => format!(
            "The player has sent {MAX_SENT_CHALLENGES} challenges that are still open, which is the limit; withdraw one first."
        ),
        ChallengeLimit::OpenReceived => format!(
            "That player can get no more challenges now; the limit is {MAX_RECEIVED_CHALLENGES} open ones."
        ),
    }
}

//! A player's calls for slow matches: listing them, challenges, and tickets that need no socket.

use carom_protocol::*;

use crate::{
    Error, Player,
    limits::{OPEN_MATCH_PAGES, PAGE_ROWS},
    player::page,
};

impl Player {
    /// Every match that this player is still in, live or slow, newest first. A slow one has its
    /// `deadline`, and says which seats are `awaited`. The server loads none of them for this.
    pub async fn open_matches(&self) -> Result<Vec<MatchInfo>, Error> {
        let (mut matches, mut cursor) = (Vec::new(), String::new());
        for _ in 0..OPEN_MATCH_PAGES {
            let request = self.http().get(&["me", "matches"]).query(&[("state", "open")]);
            let answer: MatchPage = self.call(page(request, PAGE_ROWS, &cursor)).await?;
            // Release 0.1.0 ignores `state`. There, only the newest match can be open.
            matches.extend(answer.matches.into_iter().filter(|info| info.ended_at == 0));
            cursor = answer.next_cursor;
            if cursor.is_empty() || !self.http().knows_level_2() {
                break;
            }
        }
        Ok(matches)
    }

    /// Offers another player a slow match of two, giving the client's build.
    pub async fn challenge(&self, new: NewChallenge) -> Result<Challenge, Error> {
        let new = NewChallenge { build: self.build, ..new };
        self.call(self.http().post(&["challenges"], &new)).await
    }

    /// The challenges that this player has sent or got and that have not expired, newest first.
    pub async fn challenges(&self) -> Result<Vec<Challenge>, Error> {
        let list: ChallengeList = self.call(self.http().get(&["challenges"])).await?;
        Ok(list.challenges)
    }

    /// Starts the match that a challenge offers, giving the client's build.
    pub async fn accept_challenge(
        &self,
        challenge_id: &str,
        accept: AcceptChallenge,
    ) -> Result<MatchStarted, Error> {
        let accept = AcceptChallenge { build: self.build, ..accept };
        self.call(self.http().post(&["challenges", challenge_id, "accept"], &accept)).await
    }

    /// Declines a challenge, or withdraws one that this player sent.
    pub async fn decline_challenge(&self, challenge_id: &str) -> Result<(), Error> {
        let request = self.http().post(&["challenges", challenge_id, "decline"], &());
        self.call(request).await.map(|Done {}| ())
    }

    /// Takes a place in a slow queue, giving the client's build and any [party](Self::with_party).
    /// Once it is paired, the ticket leaves [`Self::me`] and the match is in [`Self::open_matches`].
    pub async fn join_queue(&self, name: &str, mut join: JoinQueue) -> Result<Ticket, Error> {
        join.build = self.build;
        if let Some(party) = &self.party {
            (join.party, join.party_size) = party.clone();
        }
        self.call(self.http().post(&["queues", name, "join"], &join)).await
    }

    /// Gives up this player's place in a slow queue.
    pub async fn leave_queue(&self, name: &str) -> Result<(), Error> {
        self.call(self.http().post(&["queues", name, "leave"], &())).await.map(|Done {}| ())
    }
}

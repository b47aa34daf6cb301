//! One node, whose requests the test answers by hand. `tests/sim` runs whole clusters.

use std::sync::Arc;

use carom_log::{
    Journal, Signer,
    payload::{Clocks, FORMAT, Occupant, Start},
};
use carom_protocol::Deck;
use carom_referee::Host;
use uuid::Uuid;

use crate::{limits::*, *};

const NODE: Uuid = Uuid::from_u128(100);
const MATCH: Uuid = Uuid::from_u128(7);

fn owned_by(node_id: Uuid) -> Whereabouts {
    Whereabouts::Owned(Owner { node_id, url: "http://node".into() })
}

fn no_answer() -> DatabaseError {
    DatabaseError("no answer".into())
}

/// Renewals succeed by themselves while `has_database` holds, and the next sweep finds `vacant`.
struct Node {
    hosting: Hosting<&'static str>,
    now: i64,
    has_database: bool,
    primary: PrimaryId,
    peers: Vec<String>,
    vacant: Vec<Uuid>,
    requests: Vec<Request>,
    answers: Vec<(&'static str, Result<Location, LocateError>)>,
    /// The other actions, in a word each.
    did: Vec<&'static str>,
}

impl Node {
    fn new(max_matches: usize) -> Self {
        let config =
            NodeConfig { node_id: NODE, engine_version: 1, max_matches, file_limit: 1_000 };
        let primary = PrimaryId(1);
        let hosting = Hosting::new(config, primary, 0, 0);
        Self {
            hosting,
            now: 0,
            has_database: true,
            primary,
            peers: vec![],
            vacant: vec![],
            requests: vec![],
            answers: vec![],
            did: vec![],
        }
    }

    fn running_a_match() -> Self {
        let mut node = Self::new(10);
        node.locate(MATCH, "first");
        node.grant_and_load();
        (node.answers, node.did) = (vec![], vec![]);
        node
    }

    fn run(&mut self) {
        while let Some(action) = self.hosting.poll_action() {
            match action {
                Action::Request(Request::RenewLease) => {
                    let lease = RenewedLease { primary: self.primary, peers: self.peers.clone() };
                    let renewed = if self.has_database { Ok(lease) } else { Err(no_answer()) };
                    self.hosting.handle_reply(Reply::Renewed(renewed), self.now);
                }
                Action::Request(Request::ListVacant { .. }) => {
                    let vacant = std::mem::take(&mut self.vacant);
                    self.hosting.handle_reply(Reply::Vacant(Ok(vacant)), self.now);
                }
                Action::Request(request) => self.requests.push(request),
                Action::Answer { caller, location } => self.answers.push((caller, location)),
                Action::Start { .. } => self.did.push("start"),
                Action::Close { .. } => self.did.push("close"),
                Action::SetOutage { outage, .. } => {
                    self.did.push(if outage { "pause" } else { "resume" })
                }
                Action::ClosePort => self.did.push("close the port"),
                Action::Report(_) => {}
            }
        }
    }

    fn wait_ms(&mut self, ms: i64) {
        let until = self.now + ms;
        while let Some(at) = self.hosting.wake_at().filter(|at| *at <= until) {
            self.now = self.now.max(at);
            self.hosting.handle_wake(self.now);
            self.run();
        }
        self.now = until;
    }

    fn locate(&mut self, match_id: Uuid, caller: &'static str) {
        self.hosting.locate(match_id, caller, false, self.now);
        self.run();
    }

    #[track_caller]
    fn take_only_request(&mut self) -> Request {
        assert_eq!(self.requests.len(), 1, "{:?}", self.requests);
        self.requests.remove(0)
    }

    fn reply(&mut self, reply: Reply) {
        self.hosting.handle_reply(reply, self.now);
        self.run();
    }

    #[track_caller]
    fn answer(&mut self, expected: Request, reply: Reply) {
        assert_eq!(self.take_only_request(), expected);
        self.reply(reply);
    }

    #[track_caller]
    fn grant_claim(&mut self) {
        assert!(matches!(self.take_only_request(), Request::Claim { match_id: MATCH, .. }));
        self.reply(Reply::Claimed(MATCH, Ok(true)));
    }

    #[track_caller]
    fn grant_and_load(&mut self) -> LoadPurpose {
        self.grant_claim();
        self.load()
    }

    #[track_caller]
    fn load(&mut self) -> LoadPurpose {
        let Request::Load(load) = self.take_only_request() else { panic!("not a load") };
        let ruleset = carom_compiler::shipped_ruleset("duel").unwrap();
        let deck = Some(ruleset.check_deck(&Deck::default()).unwrap());
        let seat = |byte| Occupant {
            player_id: vec![byte; 16],
            deck: deck.clone(),
            ..Occupant::default()
        };
        let start = Start {
            format: FORMAT,
            engine_version: 1,
            ruleset_hash: ruleset.hash().to_vec(),
            seed: vec![3; 32],
            seats: vec![seat(1), seat(2)],
            clocks: Clocks::STANDARD,
            ..Start::default()
        };
        let host =
            Host { node_id: NODE, signer: Arc::new(Signer::from_secret("test")), entropy: [0; 32] };
        let entries = [Journal::start(MATCH, 0, &start)];
        self.reply(Reply::Loaded(
            MATCH,
            load.open(
                Arc::new(ruleset),
                &entries,
                &crate::LoadFacts::default(),
                host,
                self.now,
                &carom_rules::Meter::unlimited(),
            ),
        ));
        load.purpose
    }

    fn panic(&mut self) {
        self.hosting.handle_panic(MATCH, "a test", self.now);
        self.hosting.handle_match_closed(MATCH);
    }
}

#[test]
fn callers_who_ask_together_share_one_claim_and_one_referee() {
    let mut node = Node::new(10);
    node.locate(MATCH, "north");
    node.locate(MATCH, "south");
    node.grant_and_load();
    node.locate(MATCH, "later");

    assert_eq!(node.did, ["start"]);
    assert_eq!(
        node.answers,
        ["north", "south", "later"].map(|who| (who, Ok(Location::Here(MATCH))))
    );
    assert_eq!(node.requests, []);
}

#[test]
fn searches_beyond_the_limit_wait_for_a_place_in_the_order_they_came() {
    let mut node = Node::new(10_000);
    let ids: Vec<Uuid> = (0..PARALLEL_SEARCHES as u128 + 2).rev().map(Uuid::from_u128).collect();
    ids.iter().for_each(|&id| node.locate(id, "player"));
    assert_eq!(std::mem::take(&mut node.requests).len(), PARALLEL_SEARCHES);

    node.reply(Reply::Claimed(ids[0], Err(no_answer())));
    let Request::Claim { match_id, .. } = node.take_only_request() else { panic!("not a claim") };
    assert_eq!(match_id, ids[PARALLEL_SEARCHES]);
}

#[test]
fn a_sweep_claims_many_matches_at_once_and_no_more_than_there_is_room_for() {
    for (max_matches, claims) in [(10_000, PARALLEL_ADOPTIONS), (3, 3)] {
        let mut node = Node::new(max_matches);
        node.vacant = (0..300).map(Uuid::from_u128).collect();
        node.wait_ms(LEASE_MS + SWEEP_EVERY_MS);
        assert_eq!(node.requests.len(), claims);
    }
}

#[test]
fn a_long_load_does_not_put_off_the_next_sweep() {
    let mut node = Node::new(10);
    node.vacant = vec![MATCH];
    node.wait_ms(LEASE_MS + SWEEP_EVERY_MS);
    node.grant_claim();
    let load = node.take_only_request();

    let other = Uuid::from_u128(8);
    node.vacant = vec![other];
    node.wait_ms(SWEEP_EVERY_MS);
    assert!(
        matches!(node.take_only_request(), Request::Claim { match_id, .. } if match_id == other)
    );

    node.requests.push(load);
    node.load();
    assert_eq!(node.did, ["start"]);
}

#[test]
fn an_adoption_whose_log_was_not_read_is_taken_up_by_the_next_sweep() {
    let mut node = Node::new(10);
    node.vacant = vec![MATCH];
    node.wait_ms(LEASE_MS + SWEEP_EVERY_MS);
    node.grant_claim();
    node.take_only_request();
    node.reply(Reply::Loaded(MATCH, Err(LoadError::Database("busy".into()))));

    node.wait_ms(SWEEP_EVERY_MS);
    node.answer(Request::ListOwned, Reply::Owned(Ok(vec![MATCH])));
    node.grant_and_load();
    assert_eq!(node.did, ["start"]);
}

#[test]
fn a_load_that_outlasts_the_lease_is_checked_again_before_anybody_joins() {
    let mut node = Node::new(10);
    node.locate(MATCH, "north");
    node.grant_claim();
    // The node freezes, and its first renewal afterwards comes before the load's reply.
    node.now += 2 * LEASE_MS;
    node.wait_ms(0);
    node.load();
    assert_eq!(node.answers, []);

    node.answer(Request::Whereabouts(MATCH), Reply::Whereabouts(MATCH, Ok(owned_by(Uuid::max()))));
    assert_eq!(node.did, ["start", "close"]);
}

#[test]
fn a_failover_between_two_renewals_ends_the_streak() {
    let claims_expired_on = |node: &mut Node, match_id| {
        node.requests.clear();
        node.locate(Uuid::from_u128(match_id), "south");
        let Request::Claim { claimant, .. } = node.take_only_request() else {
            panic!("not a claim")
        };
        claimant.may_claim_expired_on
    };
    let mut node = Node::running_a_match();
    node.wait_ms(LEASE_MS);
    node.primary = PrimaryId(2);
    assert_eq!(claims_expired_on(&mut node, 20), Some(PrimaryId(1)));

    node.wait_ms(RENEW_EVERY_MS);
    assert!(!node.hosting.is_here(MATCH, node.now));
    assert_eq!(claims_expired_on(&mut node, 21), None);

    node.wait_ms(LEASE_MS);
    assert_eq!(claims_expired_on(&mut node, 22), Some(PrimaryId(2)));
}

#[test]
fn a_node_without_its_database_asks_a_peer_that_has_lately_stopped() {
    let peer = vec!["http://peer".to_owned()];
    for (gone_for_ms, asked) in [(PEER_MEMORY_MS / 2, peer.clone()), (PEER_MEMORY_MS, vec![])] {
        let mut node = Node::new(10);
        node.peers.clone_from(&peer);
        node.wait_ms(3 * RENEW_EVERY_MS);
        node.peers.clear();
        node.wait_ms(gone_for_ms);
        node.has_database = false;
        node.wait_ms(LEASE_MS);
        assert_eq!(node.requests.last(), Some(&Request::ProbePeers(asked)));
    }
}

#[test]
fn an_end_is_shown_during_an_outage_and_afterwards_only_if_the_database_still_has_it() {
    for (found, is_lost) in [(Whereabouts::Ended, false), (owned_by(NODE), true)] {
        let mut node = Node::running_a_match();
        node.hosting.handle_match_ended(MATCH);
        node.has_database = false;
        node.wait_ms(RENEW_EVERY_MS);
        assert!(node.hosting.is_here(MATCH, node.now));

        node.has_database = true;
        node.wait_ms(RENEW_EVERY_MS);
        node.requests.clear();
        node.locate(MATCH, "north");
        node.answer(Request::Whereabouts(MATCH), Reply::Whereabouts(MATCH, Ok(found)));
        assert_eq!((node.did == ["close"], node.answers.is_empty()), (is_lost, is_lost));
    }
}

#[test]
fn a_full_node_claims_nothing_but_still_points_to_the_owner() {
    let mut node = Node::new(10);
    node.hosting.set_open_sockets(930);
    for found in [Whereabouts::Vacant { engine_version: 1 }, owned_by(Uuid::max())] {
        node.locate(MATCH, "north");
        node.answer(Request::Whereabouts(MATCH), Reply::Whereabouts(MATCH, Ok(found)));
    }
    assert!(matches!(node.answers[..], [(_, Err(LocateError::Full)), (_, Ok(Location::There(_)))]));

    node.hosting.set_open_sockets(929);
    assert!(node.hosting.has_room());
}

#[test]
fn a_match_that_keeps_breaking_rests_is_then_aborted_and_at_last_ended_by_force() {
    let mut node = Node::running_a_match();
    node.panic();
    node.locate(MATCH, "north");
    assert_eq!(node.grant_and_load(), LoadPurpose::Play);

    node.panic();
    node.locate(MATCH, "too soon");
    node.answer(Request::Whereabouts(MATCH), Reply::Whereabouts(MATCH, Ok(owned_by(NODE))));
    assert_eq!(node.answers.pop(), Some(("too soon", Err(LocateError::Resting))));
    for purpose in [LoadPurpose::Play, LoadPurpose::Abort] {
        node.wait_ms(STRIKE_REST_MS);
        node.locate(MATCH, "north");
        assert_eq!(node.grant_and_load(), purpose);
        node.panic();
    }

    node.wait_ms(STRIKE_REST_MS);
    node.locate(MATCH, "last");
    node.grant_claim();
    node.answer(Request::ForceAbort(MATCH), Reply::ForceAborted(MATCH, Ok(true)));
    assert_eq!(node.answers.pop(), Some(("last", Err(LocateError::ForceAborted(MATCH)))));
}

#[test]
fn a_match_that_is_too_new_is_given_up_and_never_claimed_again() {
    let mut node = Node::new(10);
    node.locate(MATCH, "north");
    node.grant_claim();
    node.take_only_request();
    node.reply(Reply::Loaded(MATCH, Err(LoadError::TooNew("a new word".into()))));
    node.answer(Request::Disown(MATCH), Reply::Disowned(MATCH, Ok(())));

    for _ in 0..2 * MAX_STRIKES {
        assert_eq!(node.answers.pop(), Some(("north", Err(LocateError::TooNew(MATCH)))));
        node.locate(MATCH, "north");
        node.answer(
            Request::Whereabouts(MATCH),
            Reply::Whereabouts(MATCH, Ok(Whereabouts::Vacant { engine_version: 1 })),
        );
    }
    node.locate(MATCH, "north");
    node.answer(Request::Whereabouts(MATCH), Reply::Whereabouts(MATCH, Ok(owned_by(Uuid::max()))));
    assert!(matches!(node.answers.pop(), Some((_, Ok(Location::There(_))))));
}

#[test]
fn an_outage_pauses_matches_and_only_a_ready_peer_makes_the_node_give_them_up() {
    let mut node = Node::running_a_match();
    node.has_database = false;
    node.wait_ms(2_000);
    assert_eq!(node.did, [""; 0]);

    for any_ready in [false, true, true, false, true, true] {
        node.wait_ms(RENEW_EVERY_MS);
        node.answer(Request::ProbePeers(vec![]), Reply::AnyPeerReady(any_ready));
    }
    assert_eq!(node.did, ["pause"]);
    assert_eq!(node.hosting.readiness(false, node.now), Err(NotReady::DatabaseAway));

    node.wait_ms(RENEW_EVERY_MS);
    node.answer(Request::ProbePeers(vec![]), Reply::AnyPeerReady(true));
    assert_eq!(node.did, ["pause", "close"]);
}

#[test]
fn a_match_that_has_ended_in_the_table_is_lost_unless_its_own_commit_is_confirmed() {
    for (is_confirmed, did) in [(true, &[][..]), (false, &["close"][..])] {
        let mut node = Node::running_a_match();
        node.wait_ms(RECONCILE_EVERY_MS);
        node.answer(Request::ListOwned, Reply::Owned(Ok(vec![])));
        node.answer(Request::Whereabouts(MATCH), Reply::Whereabouts(MATCH, Ok(Whereabouts::Ended)));
        if is_confirmed {
            node.hosting.handle_match_ended(MATCH);
        }
        node.wait_ms(END_COMMIT_WAIT_MS);
        assert_eq!(node.did, did);
    }
}

#[test]
fn a_stopping_node_finishes_its_searches_then_flushes_then_releases() {
    let mut node = Node::new(10);
    node.locate(MATCH, "north");
    node.hosting.handle_stop(node.now);
    node.locate(Uuid::nil(), "late");
    assert_eq!(node.answers, [("late", Err(LocateError::Stopping))]);

    node.grant_and_load();
    node.answer(Request::Flush, Reply::Flushed);
    node.answer(Request::Release, Reply::Released(Ok(())));
    node.hosting.handle_port_closed();
    node.run();
    assert_eq!(node.did, ["start", "close the port", "close"]);
}

#[test]
fn a_stopping_node_does_not_wait_for_ever_for_its_flush() {
    let mut node = Node::running_a_match();
    node.hosting.handle_stop(node.now);
    node.run();
    node.wait_ms(FLUSH_TIMEOUT_MS - 1);
    assert_eq!(node.take_only_request(), Request::Flush);

    node.wait_ms(1);
    node.answer(Request::Release, Reply::Released(Err(no_answer())));
    assert_eq!(node.did, ["close the port"]);
}

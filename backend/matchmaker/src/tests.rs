//! Small queues, each showing one rule of pairing.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{History, Pass, Place, Policy, Ticket, pair};

pub fn linked(player: u128, rtt_ms: u32) -> Ticket {
    Ticket::new(player, 0, rtt_ms)
}

fn with(player: u128, history: History) -> Ticket {
    Ticket { history, ..linked(player, 30) }
}

pub fn rated(player: u128, rating: f64) -> Ticket {
    with(player, History { rating, ..History::default() })
}

pub fn from(player: u128, network: u32, country: &[u8; 2], continent: &[u8; 2]) -> Ticket {
    let place =
        Place { network: Some(network), country: Some(*country), continent: Some(*continent) };
    Ticket { place, ..linked(player, 30) }
}

fn pairs_at(now: i64, tickets: &[Ticket]) -> Vec<[usize; 2]> {
    pair(&Policy::default(), tickets, now).pairs
}

/// The first whole second at which two tickets are paired.
fn seconds_until_paired(tickets: [Ticket; 2]) -> Option<i64> {
    (0..100).find(|second| !pairs_at(second * 1_000, &tickets).is_empty())
}

#[test]
fn a_slow_link_waits_for_the_limit_to_reach_it() {
    assert_eq!(seconds_until_paired([linked(1, 80), linked(2, 80)]), Some(0));
    assert_eq!(seconds_until_paired([linked(1, 150), linked(2, 150)]), Some(7));
    assert_eq!(seconds_until_paired([linked(1, 240), linked(2, 240)]), Some(16));
    assert_eq!(seconds_until_paired([linked(1, 241), linked(2, 241)]), None);
}

#[test]
fn a_strict_queue_tells_a_slow_player_their_figure_however_long_they_wait() {
    let policy = Policy { strict: true, bot_after_ms: Some(0), ..Policy::default() };
    let pass = pair(&policy, &[linked(1, 150), linked(2, 150)], 3_600_000);

    assert!(pass.pairs.is_empty() && pass.bots.is_empty());
    assert_eq!(
        pass.too_slow[0].1.to_string(),
        "your round trip is 150 ms, and this queue allows at most 80 ms"
    );
}

#[test]
fn a_fresh_ticket_is_not_given_a_slow_link_until_that_player_runs_out_of_patience() {
    let fresh_at = |now| [linked(1, 100), Ticket::new(2, now, 70)];

    assert!(pairs_at(29_000, &fresh_at(29_000)).is_empty());
    assert_eq!(pairs_at(30_000, &fresh_at(30_000)), [[0, 1]]);
}

#[test]
fn place_widens_from_network_to_country_to_continent_to_the_world() {
    let wait_for = |other| seconds_until_paired([from(1, 7, b"FR", b"EU"), other]);

    assert_eq!(wait_for(from(2, 7, b"FR", b"EU")), Some(0));
    assert_eq!(wait_for(from(2, 8, b"FR", b"EU")), Some(2));
    assert_eq!(wait_for(from(2, 7, b"DE", b"EU")), Some(4));
    assert_eq!(wait_for(from(2, 9, b"JP", b"AS")), Some(6));
    assert_eq!(wait_for(linked(2, 30)), Some(0), "an unknown place filters nothing");
}

#[test]
fn the_nearer_place_is_still_preferred_after_widening() {
    let compatriot = Ticket { rtt_ms: 40, ..from(3, 8, b"FR", b"EU") };
    let tickets = [from(1, 7, b"FR", b"EU"), from(2, 9, b"JP", b"AS"), compatriot];

    assert_eq!(pairs_at(10_000, &tickets), [[0, 2]]);
}

#[test]
fn the_closest_rating_is_chosen_and_a_distant_one_waits() {
    assert_eq!(pairs_at(0, &[rated(1, 1500.0), rated(2, 1590.0), rated(3, 1480.0)]), [[0, 2]]);
    assert_eq!(seconds_until_paired([rated(1, 1500.0), rated(2, 1800.0)]), Some(8));
    assert_eq!(seconds_until_paired([rated(1, 100.0), rated(2, 3000.0)]), Some(30));
}

#[test]
fn quitters_meet_quitters_and_a_newcomer_meets_someone_who_stays() {
    let record = |player, completed, abandoned| {
        with(player, History { completed, abandoned, ..History::default() })
    };
    let tickets = [record(1, 0, 0), record(2, 20, 20), record(3, 40, 0), record(4, 25, 18)];

    assert_eq!(pairs_at(0, &tickets), [[0, 2], [1, 3]]);
}

#[test]
fn a_link_that_was_slow_in_the_past_counts_against_one_lucky_measurement() {
    let past = |player, ms| with(player, History { past_rtt_ms: Some(ms), ..History::default() });

    assert_eq!(pairs_at(9_000, &[linked(1, 30), past(2, 150), past(3, 35)]), [[0, 2]]);
}

#[test]
fn the_worst_link_goes_to_a_veteran_before_a_newcomer() {
    let history = History { rating: 1900.0, completed: 50, ..History::default() };
    let newcomer = Ticket::new(2, 30_000, 30);
    let veteran = Ticket { history, ..Ticket::new(3, 30_000, 30) };

    assert_eq!(pairs_at(30_000, &[linked(1, 230), newcomer, veteran]), [[0, 2]]);
}

#[test]
fn a_player_who_was_stood_up_returns_to_the_front() {
    let tickets =
        |returned| [linked(1, 30), linked(2, 30), Ticket { returned, ..Ticket::new(3, 500, 30) }];

    assert_eq!(pairs_at(500, &tickets(false)), [[0, 1]]);
    assert_eq!(pairs_at(500, &tickets(true)), [[2, 0]]);
}

#[test]
fn a_bot_is_seated_only_where_allowed_after_the_wait_and_for_want_of_a_player() {
    let policy = Policy { bot_after_ms: Some(5_000), ..Policy::default() };
    let three = [linked(1, 30), linked(2, 30), linked(3, 30)];

    assert!(pair(&policy, &three, 4_999).bots.is_empty());
    assert_eq!(pair(&policy, &three, 5_000).bots, [2]);
    assert!(pair(&Policy::default(), &three, i64::MAX).bots.is_empty());
}

#[test]
fn a_player_on_two_devices_never_meets_themself() {
    let pass = pair(&Policy::default(), &[Ticket::new(1, 9, 30), linked(1, 30)], 99_000);

    assert_eq!(pass, Pass { duplicates: vec![0], ..Pass::default() });
}

pub fn any_ticket() -> impl Strategy<Value = Ticket> {
    let queued_at = prop_oneof![9 => -60_000..1_000_i64, 1 => any::<i64>()];
    let rating = prop_oneof![9 => 0.0..3_000.0, 1 => Just(f64::NAN)];
    let network = proptest::option::of(0..3_u32);
    (0..150_u128, queued_at, 0..300_u32, rating, network, proptest::bool::weighted(0.1)).prop_map(
        |(player, queued_at, rtt_ms, rating, network, returned)| Ticket {
            queued_at,
            rtt_ms,
            returned,
            place: Place { network, ..Place::default() },
            ..rated(player, rating)
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1995),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_queue_pairs_each_player_once_and_leaves_nobody_overdue_with_company(
        tickets in proptest::collection::vec(any_ticket(), 0..100),
        strict: bool,
    ) {
        let policy = Policy { strict, ..Policy::default() };
        let pass = pair(&policy, &tickets, 0);

        let paired = pass.pairs.concat();
        let mut players: Vec<_> = paired.iter().map(|&index| tickets[index].player).collect();
        players.sort_unstable();
        prop_assert!(players.is_sorted_by(|a, b| a < b));
        prop_assert!(paired.iter().all(|&index| policy.admit(tickets[index].rtt_ms).is_ok()));

        let waiting: Vec<_> = (tickets.iter().enumerate())
            .filter(|(index, _)| !paired.contains(index) && !pass.duplicates.contains(index))
            .filter(|(_, ticket)| policy.admit(ticket.rtt_ms).is_ok())
            .collect();
        let overdue = waiting.iter().any(|(_, ticket)| ticket.waited_ms(0) >= policy.patience_ms);
        prop_assert!(!overdue || waiting.len() == 1);

        let reversed: Vec<_> = tickets.iter().rev().copied().collect();
        let again = pair(&policy, &reversed, 0).pairs.concat();
        let who = |tickets: &[Ticket], indexes: &[usize]| -> Vec<u128> {
            indexes.iter().map(|&index| tickets[index].player).collect()
        };
        prop_assert_eq!(who(&reversed, &again), who(&tickets, &paired));
    }
}

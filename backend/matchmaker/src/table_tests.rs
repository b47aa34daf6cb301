//! Small queues, each showing one rule of filling tables and teams.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::tests::{any_ticket, from, linked, rated};
use crate::{KeptApart, Party, Policy, Ticket, fill_tables, fill_tables_apart, pair};

fn in_party(code: u32, size: usize, ticket: Ticket) -> Ticket {
    Ticket { party: Some(Party { code, size }), ..ticket }
}

/// The players of each team of each table. Teams and their members are sorted.
fn seated(policy: &Policy, sizes: &[usize], tickets: &[Ticket], now: i64) -> Vec<Vec<Vec<u128>>> {
    fn sorted<T: Ord>(values: impl Iterator<Item = T>) -> Vec<T> {
        let mut values: Vec<T> = values.collect();
        values.sort();
        values
    }
    let players = |team: &Vec<usize>| sorted(team.iter().map(|&index| tickets[index].player));
    let tables = fill_tables(policy, sizes, tickets, now);
    tables.iter().map(|table| sorted(table.teams.iter().map(players))).collect()
}

fn seated_at(now: i64, sizes: &[usize], tickets: &[Ticket]) -> Vec<Vec<Vec<u128>>> {
    seated(&Policy::default(), sizes, tickets, now)
}

/// The first whole second at which three tickets get a table.
fn seconds_until_seated(tickets: [Ticket; 3]) -> Option<i64> {
    (0..100).find(|second| !seated_at(second * 1_000, &[1; 3], &tickets).is_empty())
}

#[test]
fn each_of_the_three_filters_holds_a_table_back_as_long_as_it_does_a_pair() {
    let with = |third| seconds_until_seated([linked(1, 30), linked(2, 30), third]);
    assert_eq!(with(linked(3, 30)), Some(0));
    assert_eq!(with(linked(3, 241)), None);
    assert_eq!(with(rated(3, 1800.0)), Some(8));
    assert_eq!(with(rated(3, 3000.0)), Some(30));
    assert_eq!(seconds_until_seated([1, 2, 3].map(|player| linked(player, 150))), Some(7));

    let french = |player| from(player, 7, b"FR", b"EU");
    let with = |third| seconds_until_seated([french(1), french(2), third]);
    assert_eq!(with(french(3)), Some(0));
    assert_eq!(with(from(3, 7, b"DE", b"EU")), Some(4));
}

/// The players of each table, when those of each group of `apart` must not meet.
fn seated_apart(sizes: &[usize], tickets: &[Ticket], apart: &[&[u128]]) -> Vec<Vec<u128>> {
    let mut kept = KeptApart::default();
    for players in apart {
        kept.add(players);
    }
    let policy = Policy { bot_after_ms: Some(0), ..Policy::default() };
    let players = |table: crate::Table| {
        let mut players: Vec<_> =
            table.teams.concat().iter().map(|&it| tickets[it].player).collect();
        players.sort_unstable();
        players
    };
    fill_tables_apart(&policy, sizes, tickets, &kept, 99_000).into_iter().map(players).collect()
}

#[test]
fn players_who_are_kept_apart_never_share_a_table_unless_they_are_a_party() {
    let four = [1, 2, 3, 4].map(|player| linked(player, 30));
    assert_eq!(seated_apart(&[1, 1], &four[..2], &[&[2, 1]]), [[1], [2]]);
    assert_eq!(seated_apart(&[1, 1], &four, &[&[1, 2]]), [[1, 3], [2, 4]]);
    assert_eq!(seated_apart(&[1; 3], &four, &[&[2, 3]]), [vec![1, 2, 4], vec![3]]);
    assert_eq!(seated_apart(&[1; 3], &four[..3], &[&[2, 3]]), [vec![1, 2], vec![3]]);

    let with_party = [in_party(7, 2, four[0]), in_party(7, 2, four[1]), four[2], four[3]];
    assert_eq!(seated_apart(&[2, 2], &with_party, &[&[1, 2]]), [[1, 2, 3, 4]]);
    assert_eq!(seated_apart(&[2, 2], &with_party, &[&[2, 4]]), [vec![1, 2, 3], vec![4]]);
}

#[test]
fn a_player_looks_past_any_number_of_neighbours_whom_they_must_not_meet() {
    let tickets: Vec<_> = (1..=42).map(|player| rated(player, 1500.0 + player as f64)).collect();
    let all_but_two: Vec<u128> = (1..=40).collect();
    assert_eq!(seated_apart(&[1, 1], &tickets, &[&all_but_two])[0], [1, 41]);
    assert_eq!(seated_apart(&[1; 3], &tickets, &[&all_but_two])[0], [1, 41, 42]);
}

#[test]
fn a_fresh_ticket_is_not_given_a_slow_link_by_a_third_player_who_accepts_both() {
    let fresh_at = |now| [linked(1, 70), linked(2, 100), Ticket::new(3, now, 70)];

    assert!(seated_at(29_000, &[1; 3], &fresh_at(29_000)).is_empty());
    assert_eq!(seated_at(30_000, &[1; 3], &fresh_at(30_000)).len(), 1);
}

#[test]
fn the_closest_are_chosen_and_the_best_plays_beside_the_worst() {
    let ratings = [1500.0, 1510.0, 1595.0, 1540.0, 1560.0];
    let tickets: Vec<_> = (1..).zip(ratings).map(|(player, it)| rated(player, it)).collect();

    assert_eq!(seated_at(0, &[2, 2], &tickets), [[[1, 5], [2, 4]]]);
}

#[test]
fn a_party_waits_for_all_its_members_and_stays_on_one_team_whatever_the_balance() {
    let member = |player| in_party(7, 2, rated(player, 1550.0));
    let mut tickets = vec![member(1), linked(2, 30), linked(3, 30), linked(4, 30)];
    assert!(seated_at(99_000, &[2, 2], &tickets).is_empty());

    tickets.push(member(5));
    assert_eq!(seated_at(0, &[2, 2], &tickets), [[[1, 5], [2, 3]]]);
}

#[test]
fn a_latecomer_with_the_code_or_one_with_another_size_does_not_disturb_a_party() {
    let member = |player, size, at| in_party(7, size, Ticket::new(player, at, 30));
    let pushy = Ticket { returned: true, ..member(1, 2, 9) };
    let tickets = [pushy, member(2, 3, 0), member(3, 2, 1), member(4, 2, 2), linked(5, 30)];

    assert_eq!(seated_at(9, &[3], &tickets), [[[3, 4, 5]]]);
}

#[test]
fn a_party_has_its_slowest_members_link_and_waits_from_when_it_is_whole() {
    let tickets = [linked(1, 30), Ticket::new(2, 60_000, 150)].map(|it| in_party(7, 2, it));

    assert!(seated_at(66_000, &[2], &tickets).is_empty());
    assert_eq!(seated_at(67_000, &[2], &tickets), [[[1, 2]]]);
}

#[test]
fn a_party_finds_the_few_who_complete_its_team_beyond_a_crowd_of_parties() {
    let mut tickets: Vec<_> =
        (0..200).map(|it| in_party(it / 2, 2, linked(it.into(), 30))).collect();
    tickets.extend([rated(200, 100.0), rated(201, 2900.0)]);
    let tables = seated_at(30_000, &[3, 3], &tickets);

    assert!(tables.len() == 1 && tables[0][0][..2] == [0, 1], "{tables:?}");
}

#[test]
fn bots_fill_what_players_do_not_and_are_spread_over_the_teams() {
    let policy = Policy { bot_after_ms: Some(5_000), ..Policy::default() };
    let tickets = [linked(1, 30), Ticket::new(2, 4_000, 30), in_party(7, 2, linked(3, 30))];

    assert!(seated(&policy, &[2, 2], &tickets, 4_999).is_empty());
    assert_eq!(seated(&policy, &[2, 2], &tickets, 5_000), [[[1], [2]]]);
}

#[test]
fn a_table_of_one_needs_nobody_else() {
    assert_eq!(seated_at(0, &[1], &[linked(1, 30), linked(2, 30)]), [[[1]], [[2]]]);
}

/// Distinct players, of whom some give one of a few codes and sizes.
fn any_queue() -> impl Strategy<Value = Vec<Ticket>> {
    let party = proptest::option::of((0..3_u32, 2..5_usize));
    proptest::collection::vec((any_ticket(), party), 0..60).prop_map(|tickets| {
        let ticket = |(player, (ticket, party)): (u128, (Ticket, Option<_>))| Ticket {
            player,
            party: party.map(|(code, size)| Party { code, size }),
            ..ticket
        };
        (0..).zip(tickets).map(ticket).collect()
    })
}

fn any_seating() -> impl Strategy<Value = &'static [usize]> {
    const SEATINGS: &[&[usize]] =
        &[&[1], &[2], &[1; 3], &[1; 8], &[2, 2], &[3, 1], &[3, 3], &[4, 4], &[2; 4], &[3, 2, 1]];
    proptest::sample::select(SEATINGS)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1995),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_queue_keeps_parties_whole_and_leaves_nobody_overdue_with_a_table_to_be_had(
        tickets in any_queue(),
        sizes in any_seating(),
        bot_after_ms in proptest::option::of(0..60_000_u32),
    ) {
        let policy = Policy { bot_after_ms, ..Policy::default() };
        let tables = fill_tables(&policy, sizes, &tickets, 0);

        let mut taken = Vec::new();
        for (team, &size) in tables.iter().flat_map(|table| table.teams.iter().zip(sizes)) {
            prop_assert!(team.len() == size || (bot_after_ms.is_some() && team.len() < size));
            for &index in team {
                prop_assert!(!taken.contains(&index) && policy.admit(tickets[index].rtt_ms).is_ok());
                taken.push(index);
                let party = tickets[index].party;
                let mates = team.iter().filter(|&&other| tickets[other].party == party).count();
                prop_assert!(party.is_none_or(|party| mates.is_multiple_of(party.size)));
            }
        }

        let alone: Vec<_> = (tickets.iter().enumerate())
            .filter(|(index, ticket)| !taken.contains(index) && ticket.party.is_none())
            .filter(|(_, ticket)| policy.admit(ticket.rtt_ms).is_ok())
            .collect();
        let overdue = alone.iter().any(|(_, ticket)| ticket.waited_ms(0) >= policy.patience_ms);
        prop_assert!(!overdue || alone.len() < sizes.iter().sum());

        let reversed: Vec<_> = tickets.iter().rev().copied().collect();
        prop_assert_eq!(seated(&policy, sizes, &reversed, 0), seated(&policy, sizes, &tickets, 0));
    }

    #[test]
    fn one_against_one_is_plain_pairing(tickets in proptest::collection::vec(any_ticket(), 0..60)) {
        let policy = Policy { bot_after_ms: Some(9_000), ..Policy::default() };
        let pass = pair(&policy, &tickets, 0);
        let tables = fill_tables(&policy, &[1, 1], &tickets, 0);

        let players: Vec<_> = tables.iter().flat_map(|table| table.teams.concat()).collect();
        prop_assert_eq!(tables.len(), pass.pairs.len() + pass.bots.len());
        prop_assert_eq!(players, [pass.pairs.concat(), pass.bots].concat());
    }
}

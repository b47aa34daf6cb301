use super::table::*;

fn table(resolve: &str, rtt_ms: [i64; 2]) -> Table {
    Table::open(ruleset("both", resolve), |_| {}).seated(rtt_ms)
}

#[test]
fn whoever_pressed_30_ms_earlier_goes_first_on_either_link() {
    for resolve in ["at_end", "when_due"] {
        for rtt_ms in [[20, 200], [200, 20]] {
            for (first, second) in [(NORTH, SOUTH), (SOUTH, NORTH)] {
                let mut table = table(resolve, rtt_ms);
                let early = table.at_ms(2_000).play(first, "ember");
                let late = table.at_ms(2_030).play(second, "ember");

                assert_eq!(table.end_turn().order(), [early, late], "{resolve}, {rtt_ms:?}");
            }
        }
    }
}

#[test]
fn on_equal_links_the_prediction_is_client_time_plus_half_the_round_trip() {
    let mut table = table("at_end", [80, 80]);
    table.at_ms(2_000).play(NORTH, "ember");
    table.wait_ms(80);

    let ack = &got!(table, NORTH, Ack)[0];
    assert_eq!(
        (ack.server_timestamp, ack.predicted_execution_time),
        (EPOCH + 2_040, EPOCH + 2_040)
    );
}

#[test]
fn backdating_stamps_and_delaying_pongs_gains_at_most_120_ms() {
    let cheat_wins = |resolve, later_by_ms: i64| {
        let mut table = Table::open(ruleset("both", resolve), |_| {});
        table.pong_delay_ms[SOUTH] = Some(700);
        let mut table = table.seated([20, 0]);
        table.at_ms(2_000).play(NORTH, "ember");
        let play = table.at_ms(2_000 + later_by_ms).card(SOUTH, "ember");
        let command = table.command(SOUTH, play);
        table.send(SOUTH, Command { client_timestamp: table.now - 499, ..command });
        table.end_turn().order()[0].0 == SOUTH
    };
    for resolve in ["at_end", "when_due"] {
        assert!(cheat_wins(resolve, 119), "the cheat is real");
        assert!(!cheat_wins(resolve, 121));
    }
}

#[test]
fn the_same_millisecond_counts_for_both_and_the_tie_alternates() {
    let mut table = Table::duel();
    for _ in 0..2 {
        table.play(SOUTH, "ember");
        table.play(NORTH, "ember");
        table.end_turn();
    }
    assert_eq!(table.order(), [(NORTH, 1), (SOUTH, 1), (SOUTH, 3), (NORTH, 3)]);
}

#[test]
fn a_seat_cannot_get_ahead_of_its_own_earlier_command() {
    let mut table = table("at_end", [200, 200]);
    let first = table.at_ms(2_000).play(NORTH, "ember");
    table.wait_ms(100).one_way_ms[NORTH] = 0;
    let command = table.command(NORTH, table.card(NORTH, "ember"));
    table.send(NORTH, Command { client_timestamp: table.now - 400, ..command });

    assert_eq!(table.end_turn().order(), [first, (NORTH, 2)]);
}

#[test]
fn allowances_are_fixed_for_the_turn() {
    let mut table = table("at_end", [200, 0]);
    table.at_ms(2_000).play(SOUTH, "ember");
    table.one_way_ms[NORTH] = 0;
    table.at_ms(12_000).play(SOUTH, "ember");
    table.end_turn().at_ms(13_000).play(SOUTH, "ember");

    let waits: Vec<i64> = got!(table, SOUTH, Ack)
        .iter()
        .map(|ack| ack.predicted_execution_time - ack.server_timestamp)
        .collect();
    assert_eq!(waits, [100, 100, 100, 30], "the new, faster link counts from the next turn");
}

#[test]
fn four_seats_that_press_30_ms_apart_run_in_that_order_whatever_it_is() {
    let digits = |number: usize| [0, 2, 4, 6].map(|shift| number >> shift & 3);
    let is_an_order = |seats: &[usize; 4]| (0..4).all(|seat| seats.contains(&seat));
    let orders: Vec<[usize; 4]> = (0..256).map(digits).filter(is_an_order).collect();
    assert_eq!(orders.len(), 24);

    let pass = |table: &mut Table| {
        (0..4).for_each(|seat| _ = table.act(seat, EndTurn {}));
        table.wait_ms(500);
    };
    for (order, is_secret) in orders.iter().flat_map(|order| [(order, false), (order, true)]) {
        let mut table = Table::of_seats(4, |_| {}).seated([20, 60, 120, 200]);
        if is_secret {
            pass(&mut table);
        }
        assert_eq!(table.view(NORTH).window.unwrap().secret, is_secret);
        let pressed = order.map(|seat| table.wait_ms(30).play(seat, "ember"));
        pass(&mut table);

        assert_eq!(table.order(), pressed, "secret: {is_secret}");
    }
}

#[test]
fn nobody_waits_for_the_link_of_a_seat_that_is_out() {
    let mut table = Table::of_seats(3, |_| {}).seated([20, 60, 200]);
    table.play(NORTH, "ember");
    table.act(2, Concede {});
    table.wait_ms(500).end_turn().wait_ms(7_000).play(NORTH, "ember");
    table.wait_ms(100);

    let wait = |ack: &Ack| ack.predicted_execution_time - ack.server_timestamp + 10;
    assert_eq!(got!(table, NORTH, Ack).iter().map(wait).collect::<Vec<_>>(), [100, 30, 30]);
}

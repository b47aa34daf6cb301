//! A text's numbers, from a published ruleset to a player's screen and replay.

use carom_protocol::*;
use serde_json::json;

use crate::harness::*;

const GAME: &str = r#"
name = "tides"
values = ["rise"]
live_text = true
turns.who = "alternate"
hand.draw = 0
deck.size = 1
end.turn_limit = 3
kinds.spell = {}
scenarios.shore = { seat_0.hand = ["wave"], seat_1.bot = "random" }

[cards.wave]
kind = "spell"
text = "Draw {rise, plural, =0 {nothing} one {a card} other {# cards}}."
values.rise = "turn"
on.play = { draw = "rise" }
"#;

#[tokio::test]
async fn a_snapshot_each_delta_and_the_replay_carry_a_texts_present_numbers() {
    let stack = Stack::start();
    let node = stack.node();
    node.publish(GAME).await;
    let player = node.player().await;
    let asked = json!({"ruleset": "tides", "scenario": "shore"});
    let match_id = &node.post("/v1/matches", &player, asked).await.1["match_id"];
    let info = node.match_info(match_id).await;
    let catalogue = node.client().catalogue(info["ruleset_hash"].as_str().unwrap()).await.unwrap();
    assert_eq!(catalogue.cards[0].text, "Draw nothing.");
    let text = |view: &View| catalogue.entity_text(&view.entities[0]).unwrap();

    let (mut socket, snapshot) = node.sit(match_id, &player).await;
    let mut view = snapshot.view.unwrap();
    let mut seen = vec![text(&view)];
    socket.send(Ready::default());
    loop {
        if view.seats[0].acts {
            socket.act(view.turn, EndTurn {});
        }
        let result = receive!(socket, Update).result.unwrap();
        view.apply(&result.delta.unwrap()).unwrap();
        assert_eq!(view.view_hash(), result.view_hash);
        seen.push(text(&view));
        if result.outcome.is_some() {
            break;
        }
    }
    assert_eq!(seen[..3], ["Draw a card.", "Draw 2 cards.", "Draw 3 cards."]);

    for seat in ["0", "all"] {
        let path = format!("/v1/admin/matches/{}/replay?seat={seat}", match_id.as_str().unwrap());
        let replay = node.admin("GET", &path, json!(null)).await;
        let replay: MatchReplay = serde_json::from_value(replay).unwrap();
        let mut view = replay.view.unwrap();
        let mut replayed = vec![text(&view)];
        for result in replay.results {
            view.apply(&result.delta.unwrap()).unwrap();
            replayed.push(text(&view));
        }
        assert_eq!(replayed, seen, "{seat}");
    }
}

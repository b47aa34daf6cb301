//! What a queue checks before it stores a ticket: the link, the build and the deck.

use carom_devtools::chaos::{Faults, Proxy};
use carom_protocol::{server_frame::Kind, start_match::Opponent, *};
use carom_sdk::{Client, ClientOptions, Event, QueueEvent};
use serde_json::{Value, json};

use crate::harness::*;

const LOADOUT_SECRET: &str = "the secret that signs the loadouts";

#[tokio::test]
async fn a_strict_queue_refuses_a_link_of_150_ms_whatever_the_client_claims() {
    let stack = Stack::with_settings(&format!(
        "[queues.strict]\nruleset = 'duel'\npairing.strict = true\n[queues.duel]\n{EAGER_PAIRING}"
    ));
    let node = stack.node();
    let faults = Faults { delay_ms: 75, ..Faults::default() };
    let slow = Proxy::start(([127, 0, 0, 1], 0).into(), &node.url, faults).await.unwrap();
    let session = node.player().await;

    let mut honest =
        Client::new(&slow.url()).unwrap().resume(session.clone()).queue("strict", Deck::default());
    let Some(QueueEvent::Closed(told_honest)) = honest.next().await else {
        panic!("it was let in")
    };

    // A frame has no field for a claim, so all that is left is to answer pings ahead of time.
    let mut liar = Socket::queue(&slow.url(), "strict", hello(&session)).await;
    (0..8).for_each(|nonce| liar.send(Pong { nonce }));
    let told_liar = loop {
        match liar.next().await.unwrap() {
            Kind::Ping(ping) => {
                (0..4).for_each(|ahead| liar.send(Pong { nonce: ping.nonce.wrapping_add(ahead) }))
            }
            Kind::Bye(bye) => break bye,
            other => panic!("{other:?}"),
        }
    };

    for bye in [told_honest, told_liar] {
        println!("{}", bye.message);
        assert_eq!(bye.reason(), ByeReason::LatencyTooHigh);
        assert!(
            bye.figure >= 149 && bye.message.contains(&format!("{} ms", bye.figure)),
            "{bye:?}"
        );
    }
    assert_eq!(stack.count("SELECT count(holder) FROM tickets").await, 0);
    let mut elsewhere = Socket::queue(&slow.url(), "duel", hello(&session)).await;
    assert!(receive!(elsewhere, Waiting).rtt_ms >= 149);
}

#[tokio::test]
async fn an_old_build_is_told_to_update_while_the_match_that_it_is_in_goes_on() {
    let stack = Stack::with_settings(&format!("[queues.skirmish]\n{EAGER_PAIRING}"));
    let node = stack.node();
    node.publish_skirmish(0).await;
    let old =
        Client::with_options(&node.url, &ClientOptions { build: 6, ..Default::default() }).unwrap();
    let (playing, waiting) = (old.resume(node.player().await), old.resume(node.player().await));
    let practice = StartMatch {
        ruleset: "skirmish".into(),
        opponent: Some(Opponent::Bot("random".into())),
        ..StartMatch::default()
    };
    let match_id = playing.start_match(practice.clone()).await.unwrap().match_id;
    let mut queue = waiting.queue("skirmish", Deck::default());
    assert!(matches!(queue.next().await, Some(QueueEvent::Waiting(_))));

    node.publish_skirmish(7).await;
    let updated = Hello { build: 7, ..hello(&node.player().await) };
    let _opponent = Socket::waiting(&node.url, "skirmish", updated).await;
    let bye = loop {
        match queue.next().await.unwrap() {
            QueueEvent::Closed(bye) => break bye,
            event => assert!(matches!(event, QueueEvent::Waiting(_)), "{event:?}"),
        }
    };
    assert_eq!((bye.reason(), bye.figure), (ByeReason::UpdateRequired, 7));
    let told = problem(waiting.start_match(practice.clone()).await);
    assert_eq!((&told.code[..], told.lowest_build), ("update_required", Some(7)));

    let told = playing.queue("skirmish", Deck::default()).next().await;
    assert!(matches!(told, Some(QueueEvent::Paired(paired)) if paired.match_id == match_id));
    let mut game = playing.join(&match_id);
    while !matches!(game.next().await.unwrap(), Event::Joined { .. }) {}
    game.submit(Concede {});
    while !matches!(game.next().await.unwrap(), Event::Ended(_)) {}
    assert_eq!(problem_code(playing.start_match(practice).await), "update_required");
}

#[tokio::test]
async fn only_a_loadout_that_the_studio_signed_for_this_player_carries_levels_and_skins() {
    let stack = Stack::with_settings(&format!(
        "loadout_secrets = ['{LOADOUT_SECRET}']\n[queues.skirmish]\n{EAGER_PAIRING}\n\
         [queues.ranked]\nruleset = 'skirmish'\nrequire_loadout = true\nbot = 'random'\n\
         pairing = {{ latency_ms = 10000, strict = true, bot_after_ms = 500 }}"
    ));
    let node = stack.node();
    node.publish_skirmish(0).await;
    let player = node.player().await;
    let wolves = |level: i32| {
        let stats = json!([{"name": "level", "value": level}]);
        json!({"cards": [{"card": "wolf", "count": 10, "stats": stats, "metadata": {"public_text": "gold"}}]})
    };
    let claims = json!({
        "sub": player.player_id, "exp": in_seconds(600), "ruleset": "skirmish",
        "deck": wolves(7), "metadata": {"public_text": "crown"},
    });
    let with = |claim: &str, value: Value, secret: &str| {
        let mut claims = claims.clone();
        claims[claim] = value;
        Hello { loadout: signed(&claims, secret), ..hello(&player) }
    };
    let unsigned =
        |deck: Value| Hello { deck: serde_json::from_value(deck).unwrap(), ..hello(&player) };

    for (queue, hello, why) in [
        ("ranked", hello(&player), "only a loadout"),
        ("ranked", with("deck", wolves(7), SECRET), "not signed with"),
        ("ranked", with("exp", in_seconds(-30).into(), LOADOUT_SECRET), "expired"),
        ("ranked", with("sub", "somebody else".into(), LOADOUT_SECRET), "this player"),
        ("ranked", with("ruleset", "duel".into(), LOADOUT_SECRET), "is for \"duel\""),
        ("ranked", with("deck", wolves(11), LOADOUT_SECRET), "from 1 to 10"),
        ("skirmish", unsigned(wolves(10)), "Only a loadout"),
        ("skirmish", unsigned(json!({"cards": [{"card": "wolf", "count": 9}]})), "9 cards"),
    ] {
        let bye = Socket::queue(&node.url, queue, hello).await.verdict().await.unwrap_err();
        assert!(bye.reason() == ByeReason::BadDeck && bye.message.contains(why), "{why}: {bye:?}");
    }
    let bye = Socket::queue(&node.url, "duel", hello(&player)).await.verdict().await.unwrap_err();
    assert!(
        bye.reason() == ByeReason::NotFound && bye.message.contains("ranked, skirmish"),
        "{bye:?}"
    );

    let mut deck = wolves(7);
    deck["hero"] = Value::Null;
    let loadout = with("deck", deck, LOADOUT_SECRET).loadout;
    let mut queue = node.client().resume(player.clone()).queue_with_loadout("ranked", &loadout);
    let Paired { match_id, seat, .. } = loop {
        match queue.next().await.unwrap() {
            QueueEvent::Paired(paired) => break paired,
            event => assert!(matches!(event, QueueEvent::Waiting(_)), "{event:?}"),
        }
    };
    let seats = node.client().resume(player.clone()).match_info(&match_id).await.unwrap().seats;
    assert_eq!(seats[seat as usize].metadata.as_ref().unwrap().public_text, "crown");
    assert_eq!(seats[1 - seat as usize].bot, "random");
    let view = Socket::join(&node.url, &match_id, &player).await.1.view.unwrap();
    let card = view.entities.iter().find(|entity| entity.zone() == Zone::Hand).unwrap();
    assert_eq!(
        (&card.stats[..], &card.metadata.as_ref().unwrap().public_text[..]),
        (&[2, 7][..], "gold")
    );
}

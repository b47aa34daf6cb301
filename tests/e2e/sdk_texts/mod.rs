//! Live text, languages and formats through the Rust and Unity SDKs, against a real node.

use carom_protocol::{Play, StartMatch, start_match::Opponent};
use carom_sdk::{Error, Event, Match};
use tokio::{task::block_in_place, time::timeout};

use crate::harness::{
    Node, PATIENCE, Stack,
    script::{Running, script},
};

const STUDY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/sdk_texts/study");

async fn until(game: &mut Match, is_last: impl Fn(&Event) -> bool) {
    while !is_last(&timeout(PATIENCE, game.next()).await.unwrap().expect("the client stopped")) {}
}

async fn play_with_the_rust_sdk(node: &Node) {
    let player = node.client().resume(node.player().await);
    let start = StartMatch {
        ruleset: "study".into(),
        opponent: Some(Opponent::Scenario("lesson".into())),
        format: "standard".into(),
        ..StartMatch::default()
    };
    let mut game = player.join(&player.start_match(start).await.unwrap().match_id);
    game.ready();
    until(&mut game, |event| matches!(event, Event::Joined { .. })).await;
    let (config, options) = (game.scene().config.clone(), game.scene().options.clone());
    let (config, options) = (config.unwrap(), options.unwrap());
    let catalogue_in =
        async |tag| node.client().with_language(tag).catalogue(&config.ruleset_hash).await;
    let russian = catalogue_in("ru-KZ").await.unwrap();
    assert_eq!((&*russian.language, &*config.format), ("ru", "standard"));
    assert_eq!(russian.instruction_text(&options), "Сыграйте писца.");

    let kept = options.plays[1].entity;
    let text = |game: &Match| russian.entity_text(game.scene().view.entity(kept).unwrap()).unwrap();
    assert_eq!(text(&game), "Хранит 1 страницу.");
    game.submit(Play { entity: options.plays[0].entity, ..Play::default() });
    until(&mut game, |event| matches!(event, Event::Settled { .. })).await;
    assert_eq!(text(&game), "Хранит 5 страниц.");

    assert_eq!(catalogue_in("").await.unwrap().language, "en");
    let refused = catalogue_in("not a tag").await;
    assert!(matches!(&refused, Err(Error::Problem(it)) if it.status == 400), "{refused:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn each_sdk_shows_live_text_in_its_language_in_a_match_with_a_format() {
    let stack = Stack::start();
    let node = stack.node();
    let (code, said) = stack.json(&["ruleset", "publish", STUDY, "--url", &node.url]);
    assert_eq!(code, 0, "{said}");

    play_with_the_rust_sdk(&node).await;
    block_in_place(|| Running::start(&mut script("check", &["Study", &node.url])).finish());
}

//! Triggers, auras and abilities that never work, and cards with no life.

use crate::{assert_silent, assert_warned};

const AURA: &str = "cards.zap.aura = { change.attack = 1, to = 'friends' }";

#[test]
#[rustfmt::skip]
fn text_that_works_only_where_its_card_never_is() {
    assert_warned(&[
        ("cards.zap.on.turn_start.draw = 1", "`at_next` under `on.play`"),
        ("cards.zap.before.damage = { of = 'friends', cancel = true }", "on the board or among the secrets"),
        ("cards.zap.on.damage.draw = 1", "`damage` of its own card, which is never on the board"),
        ("cards.wolf.on.draw = [{ of = 'self', draw = 1 },\n{ of = true, while_in = 'secrets', draw = 1 }]", "never fires"),
        ("kinds.relic.zone = 'board'\ncards.idol = { kind = 'relic', on.heal.draw = 1 }", "printed with no life"),
        ("cards.wolf.on.collision.draw = 1", "no `[arena]`"),
        ("cards.wolf.on.death = { by = 'friends', draw = 1 }", "this event has no source"),
        ("cards.wolf.on.draw = { of = 'me', damage = 1, to = 'foes' }", "write `mine`"),
        ("arena.size = [9, 9]\ncards.wolf.on.collision.draw = 1", "has no `body`"),
        ("lanes = ['a']\nboard.locations = ['zap']\ncards.zap = { zone = 'lane', on.play.draw = 1 }", "never played"),
        (AURA, "this aura never holds"),
        (&format!("cards.zap.zone = 'secrets'\n{AURA}"), "write `while_in = \"secrets\"`"),
        ("cards.zap.abilities.cycle.do.draw = 1", "write `while_in = \"hand\"`"),
        ("cards.wolf.abilities.rise = { while_in = 'discards', do.draw = 1 }", "set `seen_by`"),
        ("kinds.spell.on.turn_end.draw = 1", "never fires"),
        ("cards.zap.keywords = ['slow']\nkeywords.slow.on.turn_end.draw = 1", "never fires"),
    ]);
    assert_silent(&[
        "cards.zap = { zone = 'secrets', on.turn_start.draw = 1 }",
        "cards.zap.on.turn_start = { while_in = 'hand', draw = 1 }",
        "zones.discards.works = true\ncards.zap.on.turn_start.draw = 1",
        "cards.zap = { on.draw.draw = 1, on.discard.draw = 1, on.reveal.draw = 1 }",
        "cards.zap.on.turn_start.draw = 1\ncards.wolf.on.play = { fire = 'turn_start', to = 'hand' }",
        "cards.zap.on.death.draw = 1\ncards.wolf.on.play = { copy_triggers = 'death', from = 'hand' }",
        "cards.zap.abilities.a.do.draw = 1\ncards.wolf.on.play = { fire = 'ability', to = 'hand' }",
        "cards.zap.keywords = ['slow']\ncards.wolf.keywords = ['slow']\nkeywords.slow.on.turn_end.draw = 1",
        "cards.zap = { keywords = ['slow'], on.play = { give = 'slow', to = 'foes' } }\nkeywords.slow.on.turn_end.draw = 1",
        "kinds.later.on.turn_end.draw = 1",
    ]);
}

#[test]
#[rustfmt::skip]
fn a_spell_is_taken_to_reach_the_board_only_if_something_can_put_it_there() {
    for way in [
        "cards.wolf.on.play.summon = 'zap'",
        "cards.wolf.on.play.summon = 'cards.random'",
        "cards.wolf.on.play.summon = 'cards[unit or spell]'",
        "cards.wolf.on.play = [{ choose = 'hand' }, { move = 'chosen', into = 'board' }]",
        "cards.wolf.on.play = { transform = 'zap', to = 'foes' }",
        "cards.wolf.on.play = [{ give = 'marked', to = 'hand' }, { copy = 'hand[marked]' }]",
        "cards.wolf.on.draw = { of = true, copy = 'event.target' }",
        "cards.wolf.on.play = [{ create = 'zap', into = 'secrets' }, { move = 'secrets', into = 'board' }]",
        "cards.zap.on.play = { move = 'self', into = 'board' }",
        "scenarios.a.seat_0.board = ['zap']",
    ] {
        assert_silent(&[&format!("{way}\n{AURA}")]);
    }
    for no_way in [
        "cards.wolf.on.play.summon = 'wolf'",
        "cards.wolf.on.play.summon = 'cards[unit and attack > 1].random'",
        "cards.wolf = { tags = ['marked'], on.play.summon = 'cards[marked]' }",
        "cards.wolf.on.play = [{ choose = 'discards[unit]' }, { move = 'chosen', into = 'board' }]",
        "cards.wolf = { target = 'foes', on.play.copy = 'target' }",
        "cards.wolf.on.death = { of = 'foes', summon = 'event.target' }",
        "kinds.unit.on.death.summon = 'self'",
        "cards.wolf.on.play = { transform = 'zap', to = 'hand' }",
    ] {
        assert_warned(&[(&format!("{no_way}\n{AURA}"), "never holds")]);
    }
}

#[test]
#[rustfmt::skip]
fn a_card_with_no_life_is_warned_of_unless_its_whole_kind_has_none() {
    let with_damage = |text: &str| format!("cards.zap.on.play = {{ damage = 9, to = 'foes' }}\n{text}");
    assert_warned(&[
        (&with_damage("[cards.ghost]\nkind = 'unit'\nhealth = 0"), "`ghost` is printed with no `health`"),
        (&with_damage("[cards.ghost] # here\nkind = 'unit'\nattack = 1"), "no damage can hurt or kill it"),
        (&with_damage("kinds.wall.zone = 'board'\ncards.a = { kind = 'wall', health = -1 }"), "give it 1 or more"),
        (&with_damage("kinds.wall.zone = 'board'\ncards.a = { kind = 'wall', health = 0 }"), "leave `health` out"),
    ]);
    assert_silent(&[
        &with_damage("kinds.wall.zone = 'board'\ncards.a.kind = 'wall'"),
        &with_damage("kinds.wall.zone = 'board'\ncards.a = { kind = 'wall', health = 0 }\ncards.b = { kind = 'wall', health = 0 }"),
        &with_damage("cards.zap.health = 0"),
        &with_damage("cards.trap.kind = 'unit'"),
        "cards.ghost = { kind = 'unit', attack = 1 }",
    ]);
}

//! The outline of the keys that belong to no card: names, seats, hands, decks and the end of a match.

use carom_rules::compiled::{Destination, GameSettings, Names};

use super::{
    outline::{Keys, list, sorted, variant},
    phrases::Writer,
};

impl Writer<'_> {
    pub(super) fn game(&self) -> Keys {
        let mut keys = Keys::default();
        self.declarations(&mut keys);
        self.granted_texts(&mut keys);
        self.pools(&mut keys);
        self.settings(&mut keys);
        self.phases(&mut keys);
        self.declared_zones(&mut keys);
        self.arena(&mut keys);
        self.grid(&mut keys);
        keys
    }

    fn declarations(&self, keys: &mut Keys) {
        let (rules, listed) = (self.rules, &self.rules.catalogue);
        keys.text("name", &listed.name);
        keys.text("title", &listed.title);
        keys.text("language", &listed.language);
        keys.shown_number("lowest_build", listed.lowest_build);
        keys.word("default_format", &listed.default_format);
        keys.word("stats", list(&listed.stats));
        let labels = listed.tags.iter().zip(&rules.tags).filter(|(_, tag)| !tag.keyword);
        keys.word("tags", sorted(labels.map(|(name, _)| name)));
        keys.word("events", sorted(&listed.events));
        keys.word("answers", sorted(&listed.answers));
        keys.word("lanes", list(&listed.lanes));
        for (name, title) in listed.answers.iter().zip(&listed.answer_titles) {
            keys.text(format!("answers.{name}"), title);
        }
        for (name, title) in listed.prompts.iter().zip(&listed.prompt_titles) {
            keys.text(format!("prompts.{name}"), title);
        }
        for cue in &listed.cues {
            keys.shown_number(format!("cues.{}", cue.name), cue.length_ms);
        }
        for (name, memory) in listed.memories.iter().zip(&rules.memories) {
            keys.word(
                format!("memories.{name}.holds"),
                if memory.holds_set { "set" } else { "number" },
            );
            keys.flag(format!("memories.{name}.kept"), memory.kept);
        }
        keys.word("seats.teams", list(listed.seatings.iter().map(|it| list(&it.team_sizes))));
        keys.word("turns.who", if listed.alternate_turns { "alternate" } else { "both" });
        keys.word("turns.resolve", if listed.secret_planning { "at_end" } else { "when_due" });
        let deck = listed.deck_rules.unwrap_or_default();
        keys.word("deck.size", range(deck.min_cards, deck.max_cards));
        keys.number("deck.copies", deck.max_copies);
        keys.word("deck.default", listed.starter_decks.first().map_or("", |deck| &deck.name));
    }

    fn pools(&self, keys: &mut Keys) {
        let (rules, game) = (self.rules, &self.rules.game);
        let owner = |pool: usize| match pool as u32 {
            pool if game.shared_pools.contains(&pool) => "nobody",
            pool if game.team_pools.contains(&pool) => "team",
            _ => "seat",
        };
        let resources = rules.catalogue.resources.iter().zip(&rules.resources);
        for (pool, (name, resource)) in resources.enumerate() {
            let mut table = Keys::default();
            table.number("start", resource.start);
            table.word("refill", self.phrase(resource.refill));
            table.number("max", resource.max);
            table.word("owner", owner(pool));
            keys.table(format!("resources.{name}"), table);
        }
        for (pool, name) in (rules.resources.len()..).zip(&rules.counters) {
            keys.word(format!("counters.{name}.owner"), owner(pool));
        }
    }

    fn settings(&self, keys: &mut Keys) {
        // Every field is named, so that a new one cannot be forgotten here.
        let GameSettings {
            life,
            rules,
            rank,
            max_plays,
            first_hand,
            draw,
            hand_limit,
            mulligan,
            board_limit,
            lane_limit,
            secret_limit,
            win,
            lose,
            drawn,
            turn_limit,
            scores,
            default_hero,
            deck_condition,
            deck_stats,
            seat_cards,
            neutral_cards,
            reshuffle,
            locations,
            shuffles_locations,
            team_sees_secrets,
            team_scores_best,
            left_cards: _,
            shared_pools: _,
            team_pools: _,
            cell_limit: _,
            hero_cells: _,
        } = &self.rules.game;
        let phrases = [
            ("turns.rank", rank),
            ("hand.start", first_hand),
            ("hand.draw", draw),
            ("end.win", win),
            ("end.lose", lose),
            ("end.draw", drawn),
            ("deck.allow", deck_condition),
        ];
        for (key, &node) in phrases {
            keys.word(key, self.phrase(node));
        }
        let numbers = [
            ("turns.max_plays", max_plays),
            ("hand.limit", hand_limit),
            ("board.limit", board_limit),
            ("board.lane_limit", lane_limit),
            ("board.secret_limit", secret_limit),
            ("end.turn_limit", turn_limit),
        ];
        for (key, number) in numbers {
            keys.number(key, number);
        }
        let name =
            |names, index: &Option<u32>| index.map(|at| self.name(names, at)).unwrap_or_default();
        keys.word("life", name(Names::Stat, life));
        keys.word("deck.hero", name(Names::Card, default_hero));
        keys.word("hand.reshuffle", name(Names::Destination, reshuffle));
        keys.flag("hand.mulligan", mulligan.is_some());
        keys.word("end.score", list(scores.iter().map(|&node| self.phrase(node))));
        keys.table("rules", self.traits(*rules));
        for it in deck_stats {
            keys.word(
                format!("deck.stats.{}", self.name(Names::Stat, it.stat)),
                range(it.min, it.max),
            );
        }
        keys.word("board.locations", list(locations.iter().map(|&at| self.name(Names::Card, at))));
        keys.flag("board.shuffle_locations", *shuffles_locations);
        keys.word("seats.left_cards", variant(self.rules.game.left_cards()));
        keys.flag("seats.team_sees_secrets", *team_sees_secrets);
        keys.word("seats.team_score", if *team_scores_best { "best" } else { "sum" });
        let zone_key = |zone| match zone {
            Destination::Board => "board.cards".to_owned(),
            zone => format!("zones.{}.cards", self.zone(zone)),
        };
        self.placed_cards(keys, seat_cards.iter().chain(neutral_cards), zone_key);
    }
}

/// One number, or the least and the most.
pub(super) fn range<T: PartialEq + std::fmt::Display>(min: T, max: T) -> String {
    if min == max { min.to_string() } else { list([min, max]) }
}

//! The rules that belong to no card: turns, hands, the board, resources and the end of the match.

use carom_rules::{
    compiled::{Destination, GameSettings, Resource, Type},
    limits::*,
};

use super::{Builder, Context, words::implied};
use crate::{document::Value, keys};

impl Builder<'_> {
    pub(super) fn game_settings(&mut self) {
        let root = self.root;
        let name = self.required(root, "name");
        if let Some((value, name)) = name.zip(self.text(name)) {
            // A ruleset's name is never a word in an expression, so it may have hyphens.
            self.check_name(value.at, &name.replace('-', "_"));
            self.out.catalogue.title = self.text(root.get("title")).unwrap_or_else(|| name.clone());
            self.out.catalogue.name = name;
        }
        self.out.catalogue.lowest_build =
            self.count(root.get("lowest_build"), 0..=MAX_NUMBER as u32).unwrap_or(0);
        for (_, resource) in self.entries(root.get("resources")).into_iter().take(MAX_RESOURCES) {
            let resource = self.resource(resource);
            self.out.resources.push(resource);
        }

        let turns = self.section(root.get("turns"), &keys::TURNS);
        let hand = self.section(root.get("hand"), &keys::HAND);
        let board = self.section(root.get("board"), &keys::BOARD);
        let end = self.section(root.get("end"), &keys::END);
        self.out.catalogue.alternate_turns =
            self.switch(turns.get("who"), keys::WHO) != Some("both");
        self.out.catalogue.secret_planning =
            self.switch(turns.get("resolve"), keys::RESOLVE) == Some("at_end");

        let stats = self.out.catalogue.stats.clone();
        let board_limit = self.zone_limit(board.get("limit"), 20);
        let has_mulligan = self.flag(hand.get("mulligan")) == Some(true);
        self.out.game = GameSettings {
            life: self.one_of(root.get("life"), "stat", &stats),
            rank: self.number(turns.get("rank")),
            max_plays: self.count(turns.get("max_plays"), 1..=MAX_PLAYS).unwrap_or(USUAL_MAX_PLAYS),
            first_hand: self.number(hand.get("start").or(Some(&implied(root.at, "3")))),
            draw: self.number(hand.get("draw").or(Some(&implied(root.at, "1")))),
            hand_limit: self.zone_limit(hand.get("limit"), 10),
            mulligan: has_mulligan.then(|| self.prompt(root.at, "mulligan")),
            board_limit,
            lane_limit: self.zone_limit(board.get("lane_limit"), board_limit),
            secret_limit: self.zone_limit(board.get("secret_limit"), 5),
            win: self.condition(end.get("win")),
            lose: self.condition(end.get("lose")),
            drawn: self.condition(end.get("draw")),
            turn_limit: self.count(end.get("turn_limit"), 1..=MAX_TURNS).unwrap_or(100),
            scores: end.items("score").map(|score| self.score(score)).collect(),
            reshuffle: (hand
                .get("reshuffle")
                .and_then(|zone| self.zone_among(zone, &["discards"])))
            .map(Destination::index),
            // The shared pools and the grid's settings are there already.
            ..std::mem::take(&mut self.out.game)
        };
    }

    fn resource(&mut self, value: &Value) -> Resource {
        let fields = self.section(value, &keys::RESOURCE);
        let max = self.whole(fields.get("max"), 0..=MAX_NUMBER).unwrap_or(MAX_NUMBER);
        let start = self.whole(fields.get("start"), 0..=max).unwrap_or(0);
        Resource { start, max, refill: self.number(fields.get("refill")) }
    }

    fn zone_limit(&mut self, value: Option<&Value>, usual: u32) -> u32 {
        self.count(value, 0..=MAX_ZONE_CARDS).unwrap_or(usual)
    }

    fn score(&mut self, value: &Value) -> u32 {
        let score = self.number(Some(value));
        self.check_team_score(value.at, score);
        score
    }

    fn number(&mut self, value: Option<&Value>) -> u32 {
        self.optional(value, Type::Number, Context::default())
    }

    fn condition(&mut self, value: Option<&Value>) -> u32 {
        self.optional(value, Type::Condition, Context::default())
    }
}

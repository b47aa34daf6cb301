//! The numbers of seats and the teams that a ruleset allows.

use carom_protocol as wire;
use carom_rules::{
    compiled::{Destination, LeftCards, Node, Op},
    limits::{MAX_SEATINGS, MAX_SEATS},
    team_sizes,
};

use super::Builder;
use crate::{
    document::{Data, Value},
    errors::Span,
    keys,
};

pub(super) fn seat_count(seating: &wire::Seating) -> usize {
    seating.team_sizes.iter().sum::<u32>() as usize
}

/// The sizes of a scenario's own `teams`. A mistake in those is reported when the scenario is built.
fn own_seating(scenario: &Value) -> Option<Vec<u32>> {
    let team = |value: &Value| match value.data {
        Data::Number(thousandths) => u32::try_from(thousandths / 1_000).ok(),
        _ => None,
    };
    team_sizes(&scenario.get("teams")?.items().iter().map(team).collect::<Option<Vec<_>>>()?)
}

impl Builder<'_> {
    pub(super) fn seatings(&mut self) {
        let Some(table) = self.root.get("seats") else { return };
        let fields = self.section(table, &keys::SEATS);
        let mut written = Vec::new();
        for count in fields.items("count") {
            let seats = self.count(Some(count), 1..=MAX_SEATS as u32);
            written.push((count.at, seats.map(|seats| vec![1; seats as usize])));
        }
        for sizes in fields.items("teams") {
            written.push((sizes.at, self.team_sizes(sizes)));
        }
        if written.is_empty() {
            let message = "this needs a `count`, as in `[2, 3, 4]`, or `teams`, as in `[[2, 2]]`";
            self.report.error(table.key_at, message);
        }
        self.limit(&mut written, MAX_SEATINGS, "seatings", |(at, _)| *at);
        for (at, team_sizes) in written {
            let Some(team_sizes) = team_sizes else { continue };
            let seating = wire::Seating { team_sizes };
            if self.out.catalogue.seatings.contains(&seating) {
                self.report.error(at, "this seating is listed twice");
            } else {
                self.all_seatings.insert(seating.team_sizes.clone());
                self.out.catalogue.seatings.push(seating);
            }
        }
        if let Some(Data::Table(scenarios)) = self.root.get("scenarios").map(|it| &it.data) {
            self.all_seatings.extend(scenarios.values().filter_map(own_seating));
        }
        let left_cards = match self.switch(fields.get("left_cards"), keys::LEFT_CARDS) {
            Some("kept") => LeftCards::Kept,
            Some("neutral") => LeftCards::Neutral,
            _ => LeftCards::Removed,
        };
        self.out.game.set_left_cards(left_cards);
        self.out.game.team_scores_best =
            self.switch(fields.get("team_score"), keys::TEAM_SCORES) == Some("best");
        self.out.game.team_sees_secrets =
            self.flag(fields.get("team_sees_secrets")).unwrap_or(false);
    }

    /// One item of `seats.teams`, largest team first.
    fn team_sizes(&mut self, value: &Value) -> Option<Vec<u32>> {
        let Data::List(items) = &value.data else {
            return self.mismatch(value, "a list of team sizes, as in `teams = [[2, 2]]`,");
        };
        let sizes: Vec<_> =
            items.iter().map(|size| self.count(Some(size), 1..=MAX_SEATS as u32)).collect();
        let mut sizes = sizes.into_iter().collect::<Option<Vec<_>>>()?;
        let seats: usize = sizes.iter().map(|&size| size as usize).sum();
        if !(1..=MAX_SEATS).contains(&seats) {
            let message =
                format!("these teams have {seats} seats, and a match has 1 to {MAX_SEATS}");
            return self.fail(value.at, message);
        }
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        Some(sizes)
    }

    pub(super) fn has_seatings(&self) -> bool {
        self.root.get("seats").is_some()
    }

    /// The number of seats of each seating, those of scenarios included.
    pub(super) fn seat_counts(&self) -> impl Iterator<Item = usize> {
        self.all_seatings.iter().map(|sizes| sizes.iter().sum::<u32>() as usize)
    }

    pub(super) fn most_seats(&self) -> usize {
        self.seat_counts().max().unwrap_or(2)
    }

    /// Reads one of a few settings, of which `team` is only for a ruleset that states its seats.
    pub(super) fn switch_with_team(
        &mut self,
        value: Option<&Value>,
        settings: &[&'static str],
    ) -> Option<&'static str> {
        let setting = self.switch(value, settings)?;
        if setting == "team" && !self.has_seatings() {
            return self.fail(value?.at, "`team` needs a `[seats]`");
        }
        Some(setting)
    }

    /// A sum of scores over a team's seats counts what they share once for each. Where teams differ in
    /// size, the designer has to say whether that is meant.
    pub(super) fn check_team_score(&mut self, at: Span, score: u32) {
        let is_stated = self.root.get("seats").is_some_and(|it| it.get("team_score").is_some());
        let are_unequal = self.all_seatings.iter().any(|sizes| sizes.first() != sizes.last());
        if are_unequal && !is_stated && self.has_node(score, |node| self.reads_a_team(node)) {
            let message = "this score reads what a team shares, which a larger team would count \
                           more often; write `seats.team_score = \"best\"` to count it once, or \
                           `\"sum\"` to count it for each seat";
            self.report.error(at, message);
        }
    }

    fn reads_a_team(&self, node: &Node) -> bool {
        let name =
            || node.args.get(1).map(|&arg| self.out.nodes[arg as usize].value.cast_unsigned());
        let is_of_team =
            |zone: u8| self.out.catalogue.zones.get(usize::from(zone)).is_some_and(|it| it.of_team);
        match node.op() {
            Op::Teammates => true,
            Op::Pool => name().is_some_and(|pool| self.out.game.team_pools.contains(&pool)),
            Op::Zone => matches!(
                name().and_then(Destination::from_index),
                Some(Destination::Declared(zone, _)) if is_of_team(zone)
            ),
            _ => false,
        }
    }

    /// `opponent` has a meaning only where every match is of one seat against another.
    pub(super) fn check_has_one_opponent(&mut self, at: Span) -> Option<()> {
        if self.all_seatings.iter().all(|sizes| sizes == &[1, 1]) {
            return Some(());
        }
        let message = "`opponent` needs every match to be of two opponents; write `opponents` for \
                       all of them, `next_seat` for one, or let the player pick with \
                       `target = \"opponents\"`";
        self.fail(at, message)
    }
}

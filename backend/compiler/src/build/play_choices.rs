//! What the player chooses as a play is made: targets, a lane, an aim, a slot, a cell, a place and
//! how much to pay.

use carom_protocol::AimKind;
use carom_rules::{
    compiled::{Action, FurtherTarget, Op, Pay, Type},
    limits::MAX_TARGETS,
};

use super::{Builder, Context, fields::Fields, words::implied};
use crate::{
    document::{Data, Value},
    keys,
};

/// The keys of a card with its kind's, or of an ability, and above them those of one mode.
#[derive(Clone, Copy)]
pub(super) struct PlayKeys<'v> {
    mode: Option<&'v Value>,
    fields: Fields<'v>,
    /// The stats, which hide a card's keys of the same names.
    stats: &'v [String],
    goes_to_board: bool,
    /// The expression for where a direction starts if there is no target.
    holder: &'static str,
}

impl<'v> PlayKeys<'v> {
    pub fn of_card(fields: Fields<'v>, stats: &'v [String], goes_to_board: bool) -> Self {
        Self { mode: None, fields, stats, goes_to_board, holder: "me.hero" }
    }

    pub fn of_ability(ability: &'v Value) -> Self {
        let fields = Fields { own: Some(ability), inherited: None };
        Self { mode: None, fields, stats: &[], goes_to_board: false, holder: "self" }
    }

    pub fn in_mode(self, mode: &'v Value) -> Self {
        Self { mode: Some(mode), ..self }
    }

    pub fn get(self, key: &str) -> Option<&'v Value> {
        let is_stat = self.stats.iter().any(|stat| stat == key);
        self.mode.and_then(|mode| mode.get(key)).or(if is_stat {
            None
        } else {
            self.fields.get(key)
        })
    }

    /// The key, unless it is inherited. An inherited key that does not apply is no mistake.
    fn own(self, key: &str) -> Option<&'v Value> {
        self.get(key).and(self.mode.or(self.fields.own)?.get(key))
    }

    fn modes(self) -> Vec<Self> {
        match self.get("modes") {
            Some(Value { data: Data::Table(modes), .. }) if self.mode.is_none() => {
                modes.values().map(|mode| self.in_mode(mode)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether the key is given, here or in any mode.
    fn has_anywhere(self, key: &str) -> bool {
        self.get(key).is_some() || self.modes().iter().any(|mode| mode.get(key).is_some())
    }
}

impl Builder<'_> {
    /// What the effects of a play may refer to.
    pub(super) fn context_of(&mut self, play: PlayKeys) -> Context {
        let mut ways = play.modes().into_iter().chain([play]);
        Context {
            target: play.has_anywhere("target"),
            targets_seats: self.has_seatings() && self.targets_only_seats(play),
            aim: play.has_anywhere("aim"),
            pay: play.has_anywhere("pay"),
            place: play.has_anywhere("place"),
            cell: ways.any(|way| self.takes_cell(way)),
            ..Context::default()
        }
    }

    fn targets_only_seats(&mut self, play: PlayKeys) -> bool {
        let ways = play.modes().into_iter().chain([play]);
        let mut sets = ways.filter_map(|way| way.get("target")).flat_map(Value::items);
        sets.all(|set| self.typed(set, Context::default()).is_some_and(|it| it.is == Type::Seats))
    }

    fn takes_cell(&self, play: PlayKeys) -> bool {
        match play.get("cell") {
            Some(cell) => !matches!(cell.data, Data::Flag(false)),
            None => play.goes_to_board && self.root.get("grid").is_some(),
        }
    }

    /// An action that has nothing but what the player chooses.
    pub(super) fn choices(&mut self, play: PlayKeys) -> Action {
        let mut action = Action::default();
        self.targets(play, &mut action);
        action.takes_lane = self.takes_lane(play);
        self.aim(play, &mut action);
        action.takes_slot = self.takes_slot(play);
        action.cells = self.cells(play).unwrap_or(0);
        action.place_area = play.get("place").and_then(|place| self.place_area(place));
        action.pay = play.get("pay").and_then(|pay| self.pay(pay));
        action
    }

    fn targets(&mut self, play: PlayKeys, action: &mut Action) {
        let mut written: Vec<_> = play.get("target").into_iter().flat_map(Value::items).collect();
        self.limit(&mut written, MAX_TARGETS, "targets", |target| target.at);
        let mut sets: Vec<_> = written
            .iter()
            .map(|set| self.optional(Some(set), Type::Set, Context::default()))
            .collect();
        for (written, &set) in written.iter().zip(&sets) {
            self.warn_of_target(written.at, set);
        }
        let mut needed = sets.len();
        if let Some(list) = play.get("target")
            && sets.is_empty()
        {
            self.report.error(list.at, "this needs at least one set of targets");
        }
        if let [set] = sets[..] {
            let count = play.get("target_count").and_then(|count| self.with_fixed_values(count));
            let counts = self.whole_or_bounds(count.as_ref(), 0..=MAX_TARGETS as i32);
            let (least, most) = counts.unwrap_or((1, 1));
            if let Some(count) = play.get("target_count")
                && most == 0
            {
                self.report.error(count.at, "this allows no target; leave out `target` instead");
            }
            (needed, sets) = (least as usize, vec![set; most as usize]);
        } else if let Some(count) = play.own("target_count")
            && play.modes().is_empty()
        {
            let message = "`target_count` needs a `target` that is one set, and not a list";
            self.report.error(count.key_at, message);
        }
        let needs_none = self.flag(play.get("needs_target")) == Some(false);
        action.targets = sets.first().copied().unwrap_or(0);
        action.target_optional = needs_none || (needed == 0 && !sets.is_empty());
        let further = sets.into_iter().enumerate().skip(1);
        action.further_targets = further
            .map(|(index, targets)| FurtherTarget {
                targets,
                optional: needs_none || index >= needed,
            })
            .collect();
    }

    fn takes_lane(&mut self, play: PlayKeys) -> bool {
        let has_lanes = !self.out.catalogue.lanes.is_empty();
        let takes_lane = self.flag(play.get("lane")).unwrap_or(play.goes_to_board && has_lanes);
        if let Some(lane) = play.get("lane")
            && takes_lane
            && !has_lanes
        {
            self.report.error(lane.key_at, "the ruleset has no `lanes`");
        }
        takes_lane
    }

    fn aim(&mut self, play: PlayKeys, action: &mut Action) {
        let is_direction = play.get("aim").and_then(Value::as_text) == Some("direction");
        if let Some(from) = play.own("aim_from") {
            if !is_direction && play.modes().is_empty() {
                self.report.error(from.key_at, "`aim_from` needs `aim = \"direction\"`");
            } else if play.get("place").is_some() {
                self.report.error(
                    from.key_at,
                    "the direction starts at the `place`; leave out `aim_from`",
                );
            }
        }
        let Some(aim) = play.get("aim") else { return };
        if self.out.catalogue.arena.is_none() {
            self.report.error(aim.key_at, "an aim needs an `[arena]`");
        } else if is_direction {
            action.set_aim(AimKind::Direction);
            let has_target = play.get("target").is_some();
            let usual = implied(aim.at, if has_target { "target" } else { play.holder });
            let from = play.get("aim_from").unwrap_or(&usual);
            let starts_at_target = has_target && from.as_text() == Some("target");
            if !starts_at_target && play.get("place").is_none() {
                action.aim_from = self.optional(Some(from), Type::Set, Context::default());
            }
        } else {
            action.set_aim(AimKind::Point);
            let known = [self.areas.as_slice(), &["direction".to_owned()]].concat();
            action.area =
                self.side_count() * self.one_of(Some(aim), "aim or area", &known).unwrap_or(0);
        }
    }

    fn takes_slot(&mut self, play: PlayKeys) -> bool {
        let takes_slot = self.flag(play.get("slot")).unwrap_or(false);
        if let Some(slot) = play.get("slot")
            && takes_slot
        {
            if self.out.catalogue.arena.is_some() {
                self.report.error(slot.key_at, "an arena has no rows, and so no slots; use `aim`");
            } else if !play.goes_to_board && play.own("slot").is_some() {
                self.report
                    .error(slot.key_at, "only a card that goes to the board has a slot to pick");
            }
        }
        takes_slot && play.goes_to_board
    }

    fn cells(&mut self, play: PlayKeys) -> Option<u32> {
        if !self.takes_cell(play) {
            return None;
        }
        let Some(grid) = self.root.get("grid") else {
            return self.fail(play.get("cell")?.key_at, "`cell` needs a `[grid]`");
        };
        match play.get("cell") {
            None | Some(Value { data: Data::Flag(_), .. }) => self.apply(grid.at, Op::Cells, []),
            Some(cells) => self.expression(cells, Type::Set, Context::default()),
        }
    }

    fn place_area(&mut self, place: &Value) -> Option<u32> {
        if self.out.catalogue.arena.is_none() {
            return self.fail(place.key_at, "a `place` needs an `[arena]`");
        }
        let areas = self.areas.clone();
        self.one_of(Some(place), "area", &areas).map(|index| self.side_count() * index)
    }

    fn pay(&mut self, value: &Value) -> Option<Pay> {
        let is_name = value.as_text().is_some();
        let fields = self.section((!is_name).then_some(value), &keys::PAY);
        let resource = if is_name { Some(value) } else { self.required(value, "resource") };
        let resources = self.out.catalogue.resources.clone();
        let resource = self.one_of(resource, "resource", &resources);
        let [min, max] = ["min", "max"]
            .map(|key| self.optional(fields.get(key), Type::Number, Context::default()));
        Some(Pay { resource: resource?, min, max })
    }
}

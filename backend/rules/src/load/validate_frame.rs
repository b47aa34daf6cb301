//! Checks a ruleset's phases, zones and grid, and the cards that a match starts with.

use carom_protocol::{GridShape, Policy};

use super::validate::{Checked, ensure};
use crate::{
    compiled::{Compiled, Names, Schedule, Type, WindowRules, ZoneRules},
    limits::*,
};

impl Compiled {
    pub(super) fn check_frame(&self) -> Checked {
        let stated = self.catalogue.lowest_level == self.lowest_level();
        ensure(stated, "its level is not the one that its clients need")?;
        self.check_zones()?;
        self.check_grid()?;
        self.check_starting_cards()?;
        self.schedule.iter().try_for_each(|schedule| self.check_schedule(schedule))
    }

    fn check_zones(&self) -> Checked {
        let declared = self.catalogue.zones.len();
        let is_whole = self.zones.len() == ZoneRules::USUAL.len() + declared;
        ensure(is_whole || self.zones.len() + declared == 0, "a zone has no rules")?;
        let small = self.zones.iter().all(|zone| zone.limit <= MAX_DECLARED_ZONE_CARDS);
        ensure(small, "a zone's limit is out of range")?;
        self.all_exist(Names::Destination, self.game.reshuffle)?;
        ensure(self.game.shared_pools.is_sorted_by(|a, b| a < b), "shared pools are not in order")?;
        self.all_exist(Names::Pool, self.game.shared_pools.iter().copied())
    }

    fn check_grid(&self) -> Checked {
        let heroes = &self.game.hero_cells;
        if let Some(grid) = &self.catalogue.grid {
            let cells = u64::from(grid.columns) * u64::from(grid.rows);
            let sound = (1..=MAX_CELLS.into()).contains(&cells)
                && grid.shape() != GridShape::Unspecified
                && (grid.terrain.is_empty() || grid.terrain.len() as u64 == cells)
                && grid.missing.len() as u64 <= cells
                && (1..=MAX_ZONE_CARDS).contains(&self.game.cell_limit);
            ensure(sound, "the grid's size, shape or limit is out of range")?;
            self.all_exist(
                Names::Card,
                grid.terrain.iter().filter_map(|card| card.checked_sub(1)),
            )?;
        }
        let placed =
            heroes.len() <= MAX_SEATS && heroes.iter().all(|&cell| self.has_cell_or_none(cell));
        ensure(placed, "a hero's cell is missing")
    }

    pub(super) fn has_cell_or_none(&self, cell: u32) -> bool {
        let grid = self.catalogue.grid.as_ref();
        cell == 0
            || grid.is_some_and(|grid| {
                cell <= grid.columns * grid.rows && !grid.missing.contains(&cell)
            })
    }

    fn check_starting_cards(&self) -> Checked {
        let game = &self.game;
        let most = game.seat_cards.len().max(game.neutral_cards.len()).max(game.locations.len());
        ensure(most <= MAX_DECLARED_ZONE_CARDS as usize, "a match starts with too many cards")?;
        self.all_exist(Names::Card, game.locations.iter().copied())?;
        game.seat_cards.iter().chain(&game.neutral_cards).try_for_each(|it| self.check_placed(it))
    }

    fn check_schedule(&self, schedule: &Schedule) -> Checked {
        for list in
            [&schedule.opening, &schedule.before_round, &schedule.turn, &schedule.after_round]
        {
            ensure(list.len() <= MAX_PHASES, "too many phases are listed")?;
            self.all_exist(Names::Phase, list.iter().copied())?;
        }
        for phase in &schedule.phases {
            self.expect(phase.who, Type::Seats)?;
            [phase.condition, phase.until]
                .into_iter()
                .try_for_each(|it| self.expect(it, Type::Condition))?;
            [phase.on_start, phase.on_end, phase.default]
                .into_iter()
                .try_for_each(|it| self.expect(it, Type::Effect))?;
            self.all_exist(Names::Phase, phase.next)?;
            let has_policy = match phase.policy() {
                Policy::One | Policy::Together => true,
                Policy::Rotation => !phase.secret,
                Policy::Unspecified => false,
            };
            ensure(
                has_policy && phase.plays <= MAX_PLAYS,
                "a phase's policy or plays are not valid",
            )?;
            self.check_window(&phase.window)?;
        }
        schedule.stack.iter().try_for_each(|stack| self.check_window(&stack.window))
    }

    fn check_window(&self, window: &WindowRules) -> Checked {
        self.expect(window.cards, Type::Condition)?;
        ensure(window.abilities.is_sorted(), "a window's abilities are not in order")?;
        let timed = (MIN_WINDOW_CLOCK..=MAX_WINDOW_CLOCK).contains(&window.clock);
        ensure(timed, "a window's clock is out of range")
    }
}

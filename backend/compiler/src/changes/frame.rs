//! The outline of a game's frame: its phases and stack, its zones, and its arena or grid.

use carom_protocol as wire;
use carom_rules::compiled::{Names, Phase, WindowRules, ZoneRules};

use super::{
    outline::{Keys, decimal, list, sorted, variant},
    phrases::Writer,
};

impl Writer<'_> {
    pub(super) fn phases(&self, keys: &mut Keys) {
        let Some(schedule) = &self.rules.schedule else { return };
        let lists = [
            ("turns.opening", &schedule.opening),
            ("turns.before_round", &schedule.before_round),
            ("turns.phases", &schedule.turn),
            ("turns.after_round", &schedule.after_round),
        ];
        for (key, phases) in lists {
            keys.word(key, list(phases.iter().map(|&at| self.name(Names::Phase, at))));
        }
        for (phase, info) in schedule.phases.iter().zip(&self.rules.catalogue.phases) {
            let mut table = self.phase(phase);
            table.text("title", &info.title);
            keys.table(format!("phases.{}", info.name), table);
        }
        if let Some(stack) = &schedule.stack {
            let mut table = self.window(&stack.window);
            table.word("resolve", if stack.resolves_whole { "all" } else { "top" });
            table.flag("hold_priority", stack.hold_priority);
            keys.table("stack", table);
        }
    }

    fn phase(&self, phase: &Phase) -> Keys {
        let mut keys = self.window(&phase.window);
        let phrases = [
            ("who", phase.who),
            ("if", phase.condition),
            ("until", phase.until),
            ("on.start", phase.on_start),
            ("on.end", phase.on_end),
            ("default", phase.default),
        ];
        for (key, node) in phrases {
            keys.word(key, self.phrase(node));
        }
        keys.word("policy", variant(phase.policy()));
        keys.word("resolve", if phase.secret { "at_end" } else { "when_due" });
        keys.flag("passes_last", phase.passes_last);
        keys.flag("must_play", phase.must_play);
        keys.number("plays", phase.plays);
        keys.word("next", phase.next.map(|at| self.name(Names::Phase, at)).unwrap_or_default());
        keys
    }

    fn window(&self, window: &WindowRules) -> Keys {
        let (mut keys, listed) = (Keys::default(), &self.rules.catalogue.abilities);
        keys.word("cards", if window.cards == 0 { "true" } else { self.phrase(window.cards) });
        // Many cards may each have an ability of the same name.
        let named = window.abilities.iter().filter_map(|&at| listed.get(at as usize));
        let names: std::collections::BTreeSet<_> = named.map(|ability| &ability.name).collect();
        keys.word("abilities", if window.lists_abilities { list(names) } else { "true".into() });
        keys.flag("skip_idle", window.skip_idle);
        keys.number("clock", decimal(window.clock));
        keys
    }

    pub(super) fn declared_zones(&self, keys: &mut Keys) {
        let declared = &self.rules.catalogue.zones;
        let names =
            ["deck", "hand", "discards"].into_iter().chain(declared.iter().map(|it| &*it.name));
        let stored =
            if self.rules.zones.is_empty() { &ZoneRules::USUAL } else { &self.rules.zones[..] };
        for (name, zone) in names.zip(stored) {
            let mut table = Keys::default();
            table.word("seen_by", variant(zone.seen_by()));
            table.word("top_seen_by", variant(zone.top_seen_by()));
            table.word("order", variant(zone.order()));
            table.number("limit", zone.limit);
            table.flag("play_from", zone.play_from);
            table.flag("restores", zone.restores);
            keys.table(format!("zones.{name}"), table);
        }
        for wire::ZoneInfo { name, title, shared, of_team } in declared {
            let owner = if *shared {
                "nobody"
            } else if *of_team {
                "team"
            } else {
                "seat"
            };
            keys.word(format!("zones.{name}.owner"), owner);
            keys.text(format!("zones.{name}.title"), title);
        }
    }

    pub(super) fn arena(&self, keys: &mut Keys) {
        let (Some(arena), physics) = (&self.rules.catalogue.arena, &self.rules.physics) else {
            return;
        };
        let outlines = arena.outlines.iter().map(|it| list(it.points.iter().map(point)));
        keys.word("arena.size", arena.bounds.as_ref().map(corners).unwrap_or_default());
        keys.word("arena.walls", sorted(arena.walls.iter().map(corners).chain(outlines)));
        keys.word("arena.areas", sorted(arena.areas.iter().map(corners)));
        keys.number("arena.sides", if arena.four_sides { 4 } else { 2 });
        keys.word("arena.hero", point(&physics.hero));
        keys.number("arena.gravity", decimal(physics.gravity));
        keys.number("arena.bounce", decimal(physics.bounce));
        keys.number("arena.max_ticks", physics.max_ticks);
    }

    /// The names of areas are not kept, so one is given by its corners.
    pub(super) fn area(&self, index: u32) -> String {
        let arena = self.rules.catalogue.arena.as_ref();
        arena.and_then(|arena| arena.areas.get(index as usize)).map(corners).unwrap_or_default()
    }

    pub(super) fn grid(&self, keys: &mut Keys) {
        let Some(grid) = &self.rules.catalogue.grid else { return };
        keys.word("grid.shape", variant(grid.shape()));
        keys.word("grid.size", list([grid.columns, grid.rows]));
        keys.flag("grid.diagonals", grid.diagonals);
        keys.number("grid.cell_limit", self.rules.game.cell_limit);
        keys.word("grid.heroes", list(self.rules.game.hero_cells.iter().map(|&at| self.cell(at))));
        for (cell, &terrain) in (1..).zip(&grid.terrain).filter(|it| *it.1 != 0) {
            keys.word(format!("grid.map{}", self.cell(cell)), self.name(Names::Card, terrain - 1));
        }
        for &cell in &grid.missing {
            keys.word(format!("grid.map{}", self.cell(cell)), "missing");
        }
    }

    /// A cell's column and row. Empty for no cell.
    pub(super) fn cell(&self, number: u32) -> String {
        let columns = self.rules.catalogue.grid.as_ref().map_or(1, |grid| grid.columns.max(1));
        number
            .checked_sub(1)
            .map(|at| list([at % columns + 1, at / columns + 1]))
            .unwrap_or_default()
    }
}

pub(super) fn point(point: &wire::Point) -> String {
    list([decimal(point.x), decimal(point.y)])
}

fn corners(area: &wire::Area) -> String {
    list([area.min, area.max].map(|corner| point(&corner.unwrap_or_default())))
}

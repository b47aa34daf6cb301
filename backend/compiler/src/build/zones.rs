//! The zones that a ruleset declares or changes, and the names of zones.

use carom_protocol as wire;
use carom_rules::{
    compiled::{DESTINATIONS, Destination, End, Names, Op, Order, SeenBy, Type, ZoneRules},
    limits::{MAX_DECLARED_ZONE_CARDS, MAX_ZONES},
};

use super::{Builder, Context, expressions::Typed, names::Meaning};
use crate::{document::Value, errors::Span, keys};

/// The zones that can be changed, in the order of [`ZoneRules::USUAL`], each with the keys it takes.
const CHANGEABLE: [(&str, &[&str]); 3] = [
    ("deck", &["seen_by", "top_seen_by", "play_from", "works", "cards"]),
    ("hand", &["seen_by", "works", "cards"]),
    ("discards", &["seen_by", "top_seen_by", "play_from", "works", "restores"]),
];
const ENDS: [(&str, End); 3] = [("", End::Usual), ("_top", End::Top), ("_bottom", End::Bottom)];

/// The zone, or the end of one, that the language itself names.
fn built_in(name: &str) -> Option<Destination> {
    match name {
        "stack" => Some(Destination::Stack),
        "lane" => Some(Destination::Lane),
        _ => Destination::from_index(DESTINATIONS.iter().position(|it| *it == name)? as u32),
    }
}

impl Builder<'_> {
    pub(super) fn zones(&mut self) {
        let mut written = self.entries(self.root.get("zones"));
        let mut rules = ZoneRules::USUAL.to_vec();
        for (usual, (name, allowed)) in rules.iter_mut().zip(CHANGEABLE) {
            if let Some(index) = written.iter().position(|(written, _)| *written == name) {
                *usual = self.changed_zone(name, written.remove(index).1, allowed, *usual);
            }
        }
        self.limit(&mut written, MAX_ZONES, "zones", |(_, value)| value.key_at);
        for (name, value) in written {
            rules.extend(self.declared_zone(name, value));
        }
        if rules != ZoneRules::USUAL {
            self.out.zones = rules;
        }
    }

    fn changed_zone(
        &mut self,
        name: &str,
        value: &Value,
        allowed: &[&str],
        usual: ZoneRules,
    ) -> ZoneRules {
        for (key, value) in
            self.entries(value).into_iter().filter(|(key, _)| !allowed.contains(key))
        {
            let message =
                format!("`[zones.{name}]` has no `{key}`; it takes `{}`", allowed.join("`, `"));
            self.report.error(value.key_at, message);
        }
        let rules = self.zone_rules(value, built_in(name).unwrap_or_default(), usual);
        let is_narrower = rules.seen_by() < usual.seen_by();
        if let Some(seen_by) = value.get("seen_by")
            && is_narrower
        {
            let message =
                format!("`{name}` cannot be hidden further; declare a zone of your own for that");
            self.report.error(seen_by.at, message);
        }
        if let Some(top) = value.get("top_seen_by")
            && name == "discards"
            && top.as_text() != Some("all")
        {
            self.report
                .error(top.at, "all see each card that is discarded, so this can only be \"all\"");
        }
        rules
    }

    fn declared_zone(&mut self, name: &str, value: &Value) -> Option<ZoneRules> {
        let fields = self.section(value, &keys::ZONE);
        self.check_name(value.key_at, name);
        if matches!(name, "board" | "secrets") {
            return self.fail(
                value.key_at,
                format!("`{name}` cannot be changed; its limit is under `[board]`"),
            );
        }
        let is_side_key = keys::SCENARIO_SIDE.keys().any(|key| key.name == name);
        if is_side_key || built_in(name).is_some() || self.declared_destination(name).is_some() {
            return self.fail(
                value.key_at,
                format!(
                    "`{name}` already means something where a zone is named; choose another name"
                ),
            );
        }
        let index = self.out.catalogue.zones.len() as u8;
        self.declare(value.key_at, name, Meaning::Zone(index));
        let title = self.text(fields.get("title")).unwrap_or_else(|| name.to_owned());
        let owner = self.switch_with_team(fields.get("owner"), keys::OWNERS);
        let (shared, of_team) = (owner == Some("nobody"), owner == Some("team"));
        self.out.catalogue.zones.push(wire::ZoneInfo {
            name: name.to_owned(),
            title,
            shared,
            of_team,
        });
        for seen_by in [fields.get("seen_by"), fields.get("top_seen_by")].into_iter().flatten() {
            if shared && matches!(seen_by.as_text(), Some("owner" | "team")) {
                self.report.error(
                    seen_by.at,
                    "this zone has no owner to see it; write \"all\" or \"nobody\"",
                );
            }
        }
        let order = match self.switch(fields.get("order"), keys::ORDERS) {
            Some("newest_first") => Order::NewestFirst,
            Some("shuffled") => Order::Shuffled,
            _ => Order::OldestFirst,
        };
        let limit = self.count(fields.get("limit"), 1..=MAX_DECLARED_ZONE_CARDS);
        let usual = ZoneRules {
            seen_by: SeenBy::All.into(),
            order: order.into(),
            limit: limit.unwrap_or(MAX_DECLARED_ZONE_CARDS),
            restores: true,
            ..ZoneRules::default()
        };
        Some(self.zone_rules(value, Destination::Declared(index, End::Usual), usual))
    }

    /// Reads the keys that declared and changed zones share.
    fn zone_rules(&mut self, value: &Value, zone: Destination, usual: ZoneRules) -> ZoneRules {
        if self.flag(value.get("works")) == Some(true) {
            self.working_zones |= zone.bit();
        }
        let of_team = value.get("owner").and_then(Value::as_text) == Some("team");
        let seen_by = self.seen_by(value.get("seen_by"), of_team).unwrap_or(usual.seen_by());
        let top_seen_by = self.seen_by(value.get("top_seen_by"), of_team).unwrap_or(seen_by);
        if let Some(top) = value.get("top_seen_by")
            && top_seen_by < seen_by
            && zone != Destination::Discards
        {
            self.report.error(
                top.at,
                "the first card cannot be more hidden than the rest; set `seen_by` too",
            );
        }
        ZoneRules {
            seen_by: seen_by.into(),
            top_seen_by: if top_seen_by > seen_by { top_seen_by.into() } else { 0 },
            play_from: self.flag(value.get("play_from")).unwrap_or(usual.play_from),
            restores: self.flag(value.get("restores")).unwrap_or(usual.restores),
            ..usual
        }
    }

    /// The owner of a team's zone is the whole team.
    fn seen_by(&mut self, value: Option<&Value>, of_team: bool) -> Option<SeenBy> {
        Some(match self.switch_with_team(value, keys::SEEN_BY)? {
            "all" => SeenBy::All,
            "owner" if !of_team => SeenBy::Owner,
            "owner" | "team" => SeenBy::Team,
            _ => SeenBy::Nobody,
        })
    }

    /// Each declared zone's name, alone and with `_top` and `_bottom`.
    fn declared_destinations(&self) -> impl Iterator<Item = (String, Destination)> {
        (0..).zip(&self.out.catalogue.zones).flat_map(|(index, zone)| {
            ENDS.map(|(suffix, end)| {
                (format!("{}{suffix}", zone.name), Destination::Declared(index, end))
            })
        })
    }

    fn declared_destination(&self, name: &str) -> Option<Destination> {
        self.declared_destinations().find(|(known, _)| known == name).map(|(_, zone)| zone)
    }

    /// What an `into` names.
    pub(super) fn destination(&mut self, at: Span, name: &str) -> Option<Destination> {
        self.destination_among(at, name, &DESTINATIONS)
    }

    /// One of the `allowed` zones of the language, a declared zone, or an end of a declared zone.
    pub(super) fn destination_among(
        &mut self,
        at: Span,
        name: &str,
        allowed: &[&str],
    ) -> Option<Destination> {
        let found =
            if allowed.contains(&name) { built_in(name) } else { self.declared_destination(name) };
        if found.is_none() {
            let declared: Vec<_> = self.declared_destinations().map(|(name, _)| name).collect();
            if built_in(name).is_some() {
                let message = format!(
                    "`{name}` cannot be named here; write `{}` or a declared zone",
                    allowed.join("`, `")
                );
                return self.fail(at, message);
            }
            let known = allowed.iter().copied().chain(declared.iter().map(String::as_str));
            self.report.unknown(at, "zone", name, known);
        }
        found
    }

    /// One of the `allowed` zones of the language, or a declared zone as a whole.
    pub(super) fn zone_among(&mut self, value: &Value, allowed: &[&str]) -> Option<Destination> {
        let name = value.as_text().or_else(|| self.mismatch(value, "a name in quotes"))?;
        match self.destination_among(value.at, name, allowed)? {
            Destination::Stack if self.root.get("stack").is_none() => {
                self.fail(value.at, "the ruleset has no `[stack]`")
            }
            Destination::Declared(_, End::Top | End::Bottom) => {
                self.fail(value.at, "name the whole zone here, without `_top` or `_bottom`")
            }
            zone => Some(zone),
        }
    }

    /// A declared zone's name in an expression.
    pub(super) fn zone_word(
        &mut self,
        at: Span,
        receiver: Option<Typed>,
        zone: u8,
        context: Context,
    ) -> Option<Typed> {
        let seat = match receiver {
            Some(receiver) => Some(self.coerce(receiver, Type::Seats, context)?),
            None => None,
        };
        let owner = match seat {
            _ if self.out.catalogue.zones[usize::from(zone)].shared => {
                self.apply(at, Op::Nobody, [])?
            }
            Some(seat) => seat,
            None => self.apply(at, Op::Me, [])?,
        };
        let name = self.name_node(at, Destination::Declared(zone, End::Usual).index())?;
        Some(Typed { node: self.apply(at, Op::Zone, [owner, name])?, is: Type::Set, at })
    }

    pub(super) fn check_zones_are_entered(&mut self) {
        // What failed to compile may have been the way in.
        if self.out.catalogue.zones.is_empty() || self.report.has_errors() {
            return;
        }
        let out = &self.out;
        let sides = out.scenarios.iter().flat_map(|it| it.sides.iter().chain(&it.nobody));
        let placed = sides
            .flat_map(|side| &side.cards)
            .chain(&out.game.seat_cards)
            .chain(&out.game.neutral_cards);
        let mut entered = placed
            .map(|it| it.destination())
            .chain(out.cards.iter().map(|it| it.destination()))
            .fold(0, |bits, zone| bits | zone.bit());
        for node in &out.nodes {
            let params = node.op().word().map_or(&[][..], |word| word.params);
            for (param, &arg) in params.iter().zip(&node.args) {
                if param.name == "into" && param.takes == Type::Name(Names::Destination) && arg != 0
                {
                    let zone =
                        Destination::from_index(out.nodes[arg as usize].value.cast_unsigned());
                    entered |= zone.map_or(0, Destination::bit);
                }
            }
        }
        for (index, wire::ZoneInfo { name, .. }) in (0..).zip(&out.catalogue.zones) {
            if entered & Destination::Declared(index, End::Usual).bit() == 0
                && let Some(value) = self.root.get("zones").and_then(|zones| zones.get(name))
            {
                let advice = format!(
                    "give it `cards`, or write `into = \"{name}\"` in an effect or `zone = \"{name}\"` on a card"
                );
                self.report
                    .error(value.key_at, format!("nothing can enter the zone `{name}`; {advice}"));
            }
        }
    }
}

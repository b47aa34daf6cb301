//! The arena, and the bodies of cards. Ranges are in thousandths, and within those of physics.

use std::ops::RangeInclusive;

use carom_protocol::{self as wire, Point};
use carom_rules::{
    Ruleset,
    compiled::{Body, LAYERS, Physics},
    limits::{MAX_TICKS, MAX_WALLS},
};

use super::{Builder, fields::Fields};
use crate::{document::Value, keys, limits::MAX_LAYERS};

pub(super) const COORDINATE: RangeInclusive<i32> = -500_000..=500_000;
const SIDE: RangeInclusive<i32> = 20..=1_000_000;
/// An area may be a line or a point.
const AREA_SIDE: RangeInclusive<i32> = 0..=*SIDE.end();
const RADIUS: RangeInclusive<i32> = 10..=100_000;
const MASS: RangeInclusive<i32> = 1..=1_000_000_000;
const SHARE: RangeInclusive<i32> = 0..=1_000;
const MAX_ACCELERATION: i32 = 2_500_000;

fn centred(centre: Point, size: Point) -> wire::Area {
    let corner = |sign: i32| {
        Some(Point { x: centre.x + sign * size.x / 2, y: centre.y + sign * size.y / 2 })
    };
    wire::Area { min: corner(-1), max: corner(1) }
}

/// The area as the seats at the bottom, the top, the right and the left have it.
fn from_each_side(area: wire::Area) -> [wire::Area; 4] {
    let (min, max) = (area.min.unwrap_or_default(), area.max.unwrap_or_default());
    [
        [min.x, min.y, max.x, max.y],
        [-max.x, -max.y, -min.x, -min.y],
        [-max.y, min.x, -min.y, max.x],
        [min.y, -max.x, max.y, -min.x],
    ]
    .map(|[left, low, right, high]| wire::Area {
        min: Some(Point { x: left, y: low }),
        max: Some(Point { x: right, y: high }),
    })
}

impl Builder<'_> {
    pub(super) fn arena(&mut self) {
        let Some(value) = self.root.get("arena") else { return };
        let fields = self.section(value, &keys::ARENA);
        let size = self.required(value, "size");
        let size = self.point(size, SIDE).unwrap_or_default();
        let bounds = centred(Point::default(), size);

        let mut walls: Vec<_> = fields.items("walls").collect();
        self.limit(&mut walls, MAX_WALLS, "walls", |wall| wall.at);
        let (outlines, walls): (Vec<_>, Vec<_>) =
            walls.into_iter().partition(|wall| wall.get("points").is_some());
        let walls = walls.into_iter().filter_map(|wall| self.area(wall, SIDE)).collect();
        let outlines = outlines.into_iter().filter_map(|wall| self.outline(wall)).collect();
        let four_sides = self.has_four_sides(fields.get("sides"), size);
        let sides = if four_sides { 4 } else { 2 };
        let mut areas = vec![bounds; sides];
        self.areas.push("point".to_owned());
        for (name, value) in self.keyed(fields.get("areas"), MAX_WALLS - 1, "areas") {
            if matches!(name, "point" | "direction") {
                self.report
                    .error(value.key_at, format!("`{name}` is a kind of aim; choose another name"));
            }
            let area = self.area(value, AREA_SIDE).unwrap_or(bounds);
            areas.extend(&from_each_side(area)[..sides]);
            self.areas.push(name.to_owned());
        }
        self.out.catalogue.arena =
            Some(wire::Arena { bounds: Some(bounds), walls, areas, outlines, four_sides });

        let own_layers = self.listed(fields.get("layers"), MAX_LAYERS, "layers");
        for (name, value) in own_layers.iter().filter(|(name, _)| LAYERS.contains(name)) {
            self.report.error(value.at, format!("every arena has the layer `{name}` already"));
        }
        self.layers = own_layers.into_iter().map(|(name, _)| name.to_owned()).collect();
        self.layers.sort();
        self.layers.splice(0..0, LAYERS.map(str::to_owned));
        self.out.physics = Physics {
            gravity: self.decimal(fields.get("gravity"), 0..=MAX_ACCELERATION).unwrap_or(0),
            bounce: self.decimal(fields.get("bounce"), SHARE).unwrap_or(1_000),
            max_ticks: self.count(fields.get("max_ticks"), 1..=MAX_TICKS).unwrap_or(500),
            hero: self
                .point(fields.get("hero"), COORDINATE)
                .unwrap_or(Point { x: 0, y: -size.y * 2 / 5 }),
        };
    }

    fn has_four_sides(&mut self, sides: Option<&Value>, size: Point) -> bool {
        let Some(sides) = sides else { return false };
        let fault = match self.count(Some(sides), 2..=4) {
            None | Some(2) => return false,
            Some(3) => "an arena has 2 sides or 4",
            _ if !self.seat_counts().any(|seats| seats == 4) => {
                "four sides need a `[seats]` that allows four seats"
            }
            _ if size.x != size.y => "four sides need a square arena",
            _ => return true,
        };
        self.report.error(sides.at, fault);
        false
    }

    /// How many copies of each area the arena stores.
    pub(super) fn side_count(&self) -> u32 {
        if self.out.catalogue.arena.as_ref().is_some_and(|it| it.four_sides) { 4 } else { 2 }
    }

    fn area(&mut self, value: &Value, side: RangeInclusive<i32>) -> Option<wire::Area> {
        self.check_keys(value, &keys::BOX);
        let (centre, size) = (self.required(value, "at"), self.required(value, "size"));
        let (centre, size) = (self.point(centre, COORDINATE), self.point(size, side));
        Some(centred(centre?, size?))
    }

    fn outline(&mut self, wall: &Value) -> Option<wire::Outline> {
        self.check_keys(wall, &keys::OUTLINE);
        let written = wall.get("points")?;
        // Every point is read before any fault ends the wall, so that each fault is reported.
        let points: Vec<_> =
            written.items().iter().map(|it| self.point(Some(it), COORDINATE)).collect();
        let outline = wire::Outline { points: points.into_iter().collect::<Option<_>>()? };
        match Ruleset::check_outline(&outline) {
            Ok(()) => Some(outline),
            Err(cause) => self.fail(written.at, cause.to_string()),
        }
    }

    pub(super) fn layer_bits<'v>(&mut self, names: impl IntoIterator<Item = &'v Value>) -> u32 {
        let layers = self.layers.clone();
        let found = names.into_iter().filter_map(|name| self.one_of(Some(name), "layer", &layers));
        found.fold(0, |bits, layer| bits | 1 << layer)
    }

    pub(super) fn body(&mut self, fields: Fields) -> Option<Body> {
        let written = fields.own.or(fields.inherited)?;
        let Some(arena) = &self.out.catalogue.arena else {
            return self.fail(written.key_at, "a body needs an `[arena]`");
        };
        let corner = arena.bounds.and_then(|bounds| bounds.max).unwrap_or_default();
        fields
            .own
            .into_iter()
            .chain(fields.inherited)
            .for_each(|table| self.check_keys(table, &keys::BODY));
        let sensor = self.flag(fields.get("sensor")).unwrap_or(false);
        let is_fixed = self.flag(fields.get("fixed")).unwrap_or(sensor);
        let mass = self.decimal(fields.get("mass"), MASS).unwrap_or(1_000);
        let usual_layer =
            super::words::implied(written.at, if sensor { "sensors" } else { "bodies" });
        let radius = self.decimal(fields.get("radius"), RADIUS).unwrap_or(500);
        // If the arena's size was wrong, that has been reported and its corner is 0, so the body
        // gets no error too.
        if (1..radius).contains(&corner.x.min(corner.y)) {
            let at = fields.get("radius").map_or(written.key_at, |radius| radius.at);
            self.report.error(at, "this body is too large to fit in the arena");
        }
        Some(Body {
            radius,
            mass: if is_fixed { 0 } else { mass },
            bounce: self.decimal(fields.get("bounce"), SHARE).unwrap_or(800),
            friction: self.decimal(fields.get("friction"), 0..=MAX_ACCELERATION).unwrap_or(10_000),
            sensor,
            layer: self.layer_bits([fields.get("layer").unwrap_or(&usual_layer)]),
            passes: self.layer_bits(fields.items("passes")),
        })
    }
}

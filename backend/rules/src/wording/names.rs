//! What to call the things that the wire gives as numbers.

use carom_protocol::{Catalogue, Point, Zone};

use crate::compiled::{DESTINATIONS, Destination};

/// A name from a list of the catalogue, which an index from a client may lie outside.
pub fn listed<T>(list: &[T], index: u32, name: impl Fn(&T) -> &str) -> &str {
    list.get(index as usize).map_or("?", name)
}

pub fn title(catalogue: &Catalogue, card: u32) -> &str {
    listed(
        &catalogue.cards,
        card,
        |card| if card.title.is_empty() { &card.name } else { &card.title },
    )
}

/// `number` counts from 1.
pub fn ability(catalogue: &Catalogue, number: u32) -> &str {
    listed(&catalogue.abilities, number.wrapping_sub(1), |ability| &ability.name)
}

pub fn phase(catalogue: &Catalogue, index: u32) -> &str {
    listed(&catalogue.phases, index, |phase| &phase.name)
}

/// `declared` counts from 1, and names the zone if it is [`Zone::Declared`].
pub fn zone(catalogue: &Catalogue, zone: Zone, declared: u32) -> String {
    match zone {
        Zone::Declared => listed(&catalogue.zones, declared.wrapping_sub(1), |it| &it.name).into(),
        _ => zone.as_str_name().trim_start_matches("ZONE_").to_ascii_lowercase(),
    }
}

/// A zone as a ruleset names it.
pub fn destination(catalogue: &Catalogue, zone: Destination) -> &str {
    match zone {
        Destination::Declared(index, _) => listed(&catalogue.zones, index.into(), |it| &it.name),
        Destination::Stack => "stack",
        Destination::Lane => "lane",
        _ => DESTINATIONS[zone.index() as usize],
    }
}

/// The slots after the stats are a card's costs.
pub fn stat(catalogue: &Catalogue, slot: u32) -> &str {
    catalogue.stats.get(slot as usize).map_or("cost", String::as_str)
}

/// A cell by its column and row, as a ruleset writes it. `number` counts from 1.
pub fn cell(catalogue: &Catalogue, number: u32) -> String {
    match catalogue.grid.as_ref().map(|grid| grid.columns).zip(number.checked_sub(1)) {
        Some((columns @ 1.., index)) => {
            format!("cell [{}, {}]", index % columns + 1, index / columns + 1)
        }
        _ => format!("cell {number}"),
    }
}

/// The words that follow a play which names a mode and a cell. Either is 0 if it names none.
pub fn mode_and_cell(catalogue: &Catalogue, mode: u32, at: u32) -> String {
    let mut text = String::new();
    if let Some(index) = mode.checked_sub(1) {
        text += &format!(" in the mode {}", listed(&catalogue.modes, index, |mode| &mode.name));
    }
    if at != 0 {
        text += &format!(" at {}", cell(catalogue, at));
    }
    text
}

/// Thousandths as units.
pub fn length(thousandths: i32) -> String {
    let (sign, size) = (if thousandths < 0 { "-" } else { "" }, thousandths.unsigned_abs());
    let text = format!("{sign}{}.{:03}", size / 1_000, size % 1_000);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub fn point(point: Point) -> String {
    format!("({}, {})", length(point.x), length(point.y))
}

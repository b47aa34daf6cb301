//! Checking what a player has chosen against an option, and making a play that an option allows.

use carom_protocol::{self as wire, AimKind, Point, RejectionCode as Code};

use super::planner::{Amounts, OptionReads, Planner, Playable, require, with_payment};
use crate::{
    arena,
    grid::Cell,
    limits::MAX_READS,
    state::{Aim, Scope},
};

/// The length of a direction at full power.
const FULL_POWER: i32 = 1_000;

/// A play that may run now.
pub(crate) struct LegalPlay<'a> {
    pub playable: Playable<'a>,
    pub cost: Amounts,
    pub scope: Scope,
}

/// A legal play for an open option: the first of each list, the least payment, the middle of an area,
/// and an aim straight up.
pub fn first_play(catalogue: &wire::Catalogue, option: &wire::PlayOption) -> wire::Play {
    let middle =
        |area: u32| Some(arena::middle(catalogue.arena.as_ref()?.areas.get(area as usize)?));
    let targets = option.needed_targets().unwrap_or_default();
    let further = targets.get(1..).filter(|further| !further.is_empty());
    wire::Play {
        entity: option.entity,
        ability: option.ability,
        mode: option.mode,
        target: targets.first().copied().unwrap_or(0),
        further_targets: further.and_then(|ids| wire::FurtherTargets::new(ids).ok()),
        lane: option.lanes.first().copied().unwrap_or(0),
        cell: option.cells.first().copied().unwrap_or(0),
        paid: option.pay.map_or(0, |pay| pay.min),
        place: option.place_area.checked_sub(1).and_then(middle),
        aim: match option.aim() {
            AimKind::Unspecified => None,
            AimKind::Direction => Some(Point { x: 0, y: FULL_POWER }),
            AimKind::Point => middle(option.area),
        },
        ..wire::Play::default()
    }
}

/// Whether the value is in the list, or is 0 for a list that is empty.
fn is_listed(list: &[u32], value: u32) -> bool {
    list.contains(&value) || (list.is_empty() && value == 0)
}

impl<'a> Planner<'a, '_> {
    pub(super) fn check(&self, play: &wire::Play) -> Result<LegalPlay<'a>, Code> {
        let playable = self.find(play).ok_or(Code::NotPlayable)?;
        let mut reads = OptionReads::up_to(MAX_READS);
        let cost = self.cost(playable, &mut reads);
        let option = self.choices(playable, &cost, &mut reads);
        require(self.is_within_share(reads.used), Code::OverBudget)?;
        let option = option?;

        let further = play.further_targets.unwrap_or_default();
        require(is_listed(&option.targets, play.target), Code::BadTarget)?;
        check_further_targets(&option, play.target, further.ids())?;
        require(is_listed(&option.lanes, play.lane), Code::BadLane)?;
        let aim = self.aim(&option, play.aim.unwrap_or_default())?;
        let pay = option.pay.unwrap_or_default();
        require((pay.min..=pay.max).contains(&play.paid), Code::CannotPay)?;
        require(is_listed(&option.cells, play.cell) && play.slot <= option.slots, Code::BadPlace)?;
        let place = self.place(&option, play.place)?;

        let known = |id| self.state.known_as(self.seat, id);
        let target = known(play.target);
        let aims_from_entity = matches!(aim, Aim::Direction(_)) && place.is_none();
        let scope = Scope {
            target,
            further_targets: further.ids().iter().map(|&id| known(id)).collect(),
            mode: playable.mode,
            paid: play.paid as i32,
            lane: play.lane as u8,
            slot: (play.slot != 0).then_some(play.slot),
            cell: play.cell as Cell,
            place,
            aim,
            origin: if aims_from_entity { known(option.aim_from).or(target) } else { None },
            ..self.scope(playable)
        };
        Ok(LegalPlay { playable, cost: with_payment(cost, playable, play.paid), scope })
    }

    fn is_in_area(&self, area: u32, place: Point) -> bool {
        let layout = self.rules.catalogue().arena.as_ref();
        layout.is_some_and(|layout| arena::clamp(&layout.areas[area as usize], place) == place)
    }

    fn place(
        &self,
        option: &wire::PlayOption,
        place: Option<Point>,
    ) -> Result<Option<Point>, Code> {
        let Some(area) = option.place_area.checked_sub(1) else { return Ok(None) };
        let place = place.unwrap_or_default();
        require(self.is_in_area(area, place), Code::BadPlace).map(|()| Some(place))
    }

    fn aim(&self, option: &wire::PlayOption, aim: Point) -> Result<Aim, Code> {
        match option.aim() {
            AimKind::Unspecified => Ok(Aim::None),
            AimKind::Direction => {
                require(aim != Point::default(), Code::BadAim)?;
                let length = arena::length(aim).max(FULL_POWER.into());
                let shorten = |side: i32| (i64::from(side) * i64::from(FULL_POWER) / length) as i32;
                Ok(Aim::Direction(Point { x: shorten(aim.x), y: shorten(aim.y) }))
            }
            AimKind::Point => {
                require(self.is_in_area(option.area, aim), Code::BadAim).map(|()| Aim::Point(aim))
            }
        }
    }
}

fn check_further_targets(
    option: &wire::PlayOption,
    first: u32,
    further: &[u32],
) -> Result<(), Code> {
    let lists = &option.further_targets;
    let is_new = |at: usize| further[at] != first && !further[..at].contains(&further[at]);
    let are_listed = (0..further.len())
        .all(|at| is_new(at) && lists.get(at).is_some_and(|it| it.ids.contains(&further[at])));
    let are_enough = lists.get(further.len()).is_none_or(|next| next.optional);
    require(are_listed && are_enough, Code::BadTarget)
}

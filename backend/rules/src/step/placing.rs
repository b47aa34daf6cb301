//! The effects that put cards somewhere: `summon`, `create`, `copy` and `move`.

use carom_protocol::Point;

use super::{
    Resolver,
    operations::EffectResult,
    zones::{Anchor, Placement},
};
use crate::{
    Seat,
    compiled::Destination,
    evaluator::Evaluator,
    grid::Cell,
    nodes::{ABSENT, Make, Move, Whereabouts},
    state::{Aim, EntityId, Scope, Zone},
};

/// Where on the board an effect wants its cards.
struct Wanted {
    lane: Option<i32>,
    at: Option<Point>,
    /// Each card takes the first of these that has room.
    cells: Option<Vec<Cell>>,
    slot: Option<i32>,
    beside: Option<EntityId>,
}

impl Wanted {
    fn read(evaluator: &mut Evaluator, written: Whereabouts) -> Self {
        Self {
            lane: evaluator.optional_number(written.lane),
            at: evaluator.place(written.at),
            cells: (written.cells != ABSENT).then(|| evaluator.cells(written.cells)),
            slot: evaluator.optional_number(written.slot),
            beside: if written.beside == ABSENT { None } else { evaluator.entity(written.beside) },
        }
    }
}

impl Resolver<'_> {
    pub(super) fn make_all(&mut self, scope: &Scope, make: &Make) -> EffectResult {
        let (models, owners, wanted) = self.read(scope, |it| {
            (it.set(make.models), it.owners(make.seats), Wanted::read(it, make.whereabouts))
        });
        let maker = &self.state[scope.this];
        let own_lane = [maker.lane, scope.lane].into_iter().find(|&lane| lane != 0).map(i32::from);
        let aimed = if let Aim::Point(place) = scope.aim { Some(place) } else { scope.place };
        let (at, own_cell) = (aimed.or(maker.position), maker.cell);
        let mut made = Vec::new();
        for owner in owners {
            for &model in &models {
                if self.spend_effect()
                    && let Some(mut placement) = self.placement(&wanted, None, owner, make.into)
                {
                    (placement.lane, placement.at) =
                        (placement.lane.or(own_lane), placement.at.or(at));
                    let cells = [placement.anchor.map_or(0, Anchor::cell), scope.cell, own_cell];
                    placement.anchor = cells.into_iter().find(|&cell| cell != 0).map(|cell| {
                        if cell == scope.cell { Anchor::On(cell) } else { Anchor::Near(cell) }
                    });
                    made.extend(self.make(scope, model, make.is_copy, placement));
                }
            }
        }
        made.into()
    }

    pub(super) fn move_all(&mut self, scope: &Scope, movement: &Move) -> EffectResult {
        let (side, wanted) = self.read(scope, |it| {
            (it.owners(movement.side).first().copied(), Wanted::read(it, movement.whereabouts))
        });
        self.each(scope, movement.targets, |resolver, id| {
            let entity = &resolver.state[id];
            let Some(into) = movement.into.or(entity.zone.destination()) else { return false };
            // A neutral card that is taken is the taker's, unless it only goes between board and discards.
            let is_open = |zone| matches!(zone, Zone::Board | Zone::Discard);
            let taker = (!is_open(entity.zone) || !is_open(into.into())).then_some(scope.seat);
            // Likewise a card that is taken from a team's zone.
            let is_takers = entity.zone.is_of_team(resolver.rules)
                && entity.owner.is_some_and(|it| resolver.state.team_of(scope.seat).contains(it));
            let owner = if is_takers { taker } else { entity.owner.or(taker) };
            let placement = resolver.placement(&wanted, Some(id), side.unwrap_or(owner), into);
            placement.is_some_and(|it| resolver.transfer(scope.cause, id, it))
        })
    }

    /// `None` if none of the wanted cells has room.
    fn placement(
        &self,
        wanted: &Wanted,
        mover: Option<EntityId>,
        owner: Option<Seat>,
        into: Destination,
    ) -> Option<Placement> {
        let mut placement =
            Placement { lane: wanted.lane, at: wanted.at, ..Placement::new(owner, into) };
        if into != Destination::Board {
            return Some(placement);
        }
        if let Some(cells) = &wanted.cells {
            placement.cell = Some(self.first_with_room(mover, cells.iter().copied())?);
        }
        placement.slot = wanted.slot.map(|slot| slot.max(1).cast_unsigned());
        if let Some(id) = wanted.beside {
            let neighbour = &self.state[id];
            placement.lane =
                placement.lane.or((neighbour.lane != 0).then_some(neighbour.lane.into()));
            placement.at = placement.at.or(neighbour.position);
            placement.anchor = (neighbour.cell != 0).then_some(Anchor::Near(neighbour.cell));
            self.meter.charge(2 * self.state.entities_work());
            placement.slot = placement.slot.or(self.state.slot_beside(id, mover));
        }
        Some(placement)
    }
}

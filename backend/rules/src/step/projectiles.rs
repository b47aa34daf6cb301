//! The effects that set bodies moving: `shoot`, `push` and `blast`.

use carom_physics::{Body, Fx, Vec2, limits};
use carom_protocol::{EventKind, Point};

use super::{Note, Run, effects::Done};
use crate::{
    arena::{self, SENSORS, SHOTS, WALLS},
    nodes::{ABSENT, Blast, Node, NodeId, PlaceNode, Push, Shoot},
    state::{Aim, EntityId, Happening, Rider, Scope, Zone},
};

fn speed(thousandths: i32) -> Fx {
    Fx::per_second(thousandths).clamp(-limits::MAX_SPEED, limits::MAX_SPEED)
}

/// A negative speed goes the other way.
fn velocity(from: Point, to: Point, speed: Fx) -> Vec2 {
    let along = (arena::vector(to) - arena::vector(from)).with_length(speed.abs());
    if speed < Fx::ZERO { -along } else { along }
}

impl Run<'_> {
    /// An aimed direction is the same from anywhere, and its length is its share of the speed.
    fn heading(
        &mut self,
        scope: &Scope,
        from: Point,
        toward: NodeId,
        full_speed: NodeId,
    ) -> Option<Vec2> {
        let full_speed = speed(self.read(scope, |reader| reader.number(full_speed)));
        let heading = match scope.aim {
            Aim::Direction(aim)
                if matches!(self.rules.node(toward), Node::Place(PlaceNode::Aim)) =>
            {
                arena::vector(aim) * full_speed
            }
            _ => velocity(from, self.read(scope, |reader| reader.place(toward))?, full_speed),
        };
        (heading != Vec2::ZERO).then_some(heading)
    }

    pub(super) fn shoot(&mut self, scope: &Scope, shoot: &Shoot) -> Done {
        self.each(scope, shoot.shooters, |run, from| run.shoot_from(scope, from, shoot).is_some())
    }

    fn shoot_from(&mut self, scope: &Scope, shooter: EntityId, shoot: &Shoot) -> Option<()> {
        let start = self.state[shooter].position?;
        let heading = self.heading(scope, start, shoot.toward, shoot.speed)?;
        let numbers =
            [shoot.angle, shoot.radius, shoot.mass, shoot.bounces, shoot.pierce, shoot.passes];
        let [angle, radius, mass, bounces, pierce, passes] =
            self.read(scope, |reader| numbers.map(|node| reader.number(node)));
        let (bounces, pierces) = (bounces.max(0) as u32, pierce != 0);

        self.flight()?;
        let id = self.state.add(None, scope.seat, Zone::Air)?;
        let radius = Fx::from_milli(radius).clamp(limits::MIN_SIZE, limits::MAX_SIZE);
        let body = Body {
            mass: Some(Fx::from_milli(mass).clamp(limits::MIN_MASS, limits::MAX_MASS)),
            layers: SHOTS,
            mask: !(SHOTS | SENSORS | passes.cast_unsigned()),
            pierces: if pierces { !WALLS } else { 0 },
            stops_on: match (pierces, bounces) {
                (false, _) => !WALLS,
                (true, 0) => WALLS,
                (true, _) => 0,
            },
            hits_left: (!pierces).then_some(bounces + 1),
            ignores: Some(self.state[shooter].arrival),
            ..Body::circle(self.state[id].arrival, arena::vector(start), radius)
        };
        let world = &mut self.flight()?.world;
        world.add(body).ok()?;
        world.set_velocity(body.id, heading.rotated(angle));

        self.state[id].position = Some(start);
        self.state.update_ids(id);
        let cause = self.tell(
            scope.cause,
            Note { source: self.glimpse(shooter), ..self.note(EventKind::Shot, id) },
        );
        let scope = Scope { cause, ..scope.clone() };
        self.flight()?.riders.push(Rider {
            body: id,
            scope,
            hit: shoot.hit,
            bounces: pierces.then_some(bounces),
        });
        Some(())
    }

    pub(super) fn push(&mut self, scope: &Scope, push: &Push) -> Done {
        self.each(scope, push.targets, |run, id| {
            let impulse = run.state[id]
                .position
                .and_then(|from| run.heading(scope, from, push.toward, push.speed));
            impulse.and_then(|impulse| run.shove(scope, id, impulse, push.hit)).is_some()
        })
    }

    fn shove(&mut self, scope: &Scope, id: EntityId, impulse: Vec2, hit: NodeId) -> Option<()> {
        let body = self.state[id].arrival;
        self.flight()?.world.push(body, impulse).then_some(())?;
        let cause = self.tell(
            scope.cause,
            Note { source: self.glimpse(scope.this), ..self.note(EventKind::Pushed, id) },
        );
        let riders = &mut self.flight()?.riders;
        // A plain push leaves a body with what an earlier one gave it.
        if hit != ABSENT || riders.iter().all(|rider| rider.body != id) {
            riders.retain(|rider| rider.body != id);
            riders.push(Rider {
                body: id,
                scope: Scope { cause, ..scope.clone() },
                hit,
                bounces: None,
            });
        }
        Some(())
    }

    pub(super) fn blast(&mut self, scope: &Scope, blast: &Blast) -> Done {
        let (radius, centre, force) = self.read(scope, |it| {
            (it.number(blast.radius), it.place(blast.centre), speed(it.number(blast.speed)))
        });
        let Some(centre) = centre else { return Done::default() };
        let (source, position) = (self.glimpse(scope.this), Some(centre));
        let note =
            Note { source, amount: radius, position, ..Note::new(EventKind::Blast, scope.seat) };
        let scope = Scope { cause: self.tell(scope.cause, note), ..scope.clone() };

        let mut caught = self.state.oldest_first(|entity| entity.zone == Zone::Board);
        caught.retain(|&id| self.state.reaches(self.rules, id, centre, radius) && self.spend());
        for &id in &caught {
            let impulse = velocity(centre, self.state[id].position.unwrap_or(centre), force);
            if impulse != Vec2::ZERO {
                self.shove(&scope, id, impulse, ABSENT);
            }
            if blast.hit != ABSENT {
                let event =
                    Happening { source: Some(scope.this), target: Some(id), amount: 0, position };
                self.queue_hit(scope.cause, &scope, blast.hit, event);
            }
        }
        caught.into()
    }
}

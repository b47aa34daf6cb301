//! The effects that set bodies moving: `shoot`, `push` and `blast`.

use carom_physics::{Body, Fx, Vec2, limits};
use carom_protocol::{EventKind, Point};

use super::{FullEvent, Resolver, operations::EffectResult};
use crate::{
    arena::{self, SENSORS, SHOTS, WALLS},
    nodes::{ABSENT, Blast, Node, NodeId, PlaceNode, Push, Shoot, SingleNode},
    state::{Aim, EntityId, EventFacts, HitHandler, Scope, Zone},
    work,
};

fn speed(thousandths: i32) -> Fx {
    Fx::per_second(thousandths).clamp(-limits::MAX_SPEED, limits::MAX_SPEED)
}

/// The velocity from one point towards another. A negative speed goes the opposite way.
fn velocity(from: Point, to: Point, speed: Fx) -> Vec2 {
    let along = (arena::vector(to) - arena::vector(from)).with_length(speed.abs());
    if speed < Fx::ZERO { -along } else { along }
}

impl Resolver<'_> {
    /// The velocity of a shot or a push, unless it is zero. A direction that the player aimed is
    /// the same from any start, and its length gives its share of the full speed.
    fn heading(
        &mut self,
        scope: &Scope,
        from: Point,
        toward: NodeId,
        full_speed: NodeId,
    ) -> Option<Vec2> {
        let full_speed = speed(self.read(scope, |evaluator| evaluator.number(full_speed)));
        let heading = match scope.aim {
            Aim::Direction(aim)
                if matches!(self.rules.node(toward), Node::Place(PlaceNode::Aim)) =>
            {
                arena::vector(aim) * full_speed
            }
            _ => velocity(from, self.read(scope, |evaluator| evaluator.place(toward))?, full_speed),
        };
        (heading != Vec2::ZERO).then_some(heading)
    }

    pub(super) fn shoot(&mut self, scope: &Scope, shoot: &Shoot) -> EffectResult {
        // With a start of its own, a shot needs no origin, and a game with no heroes may have none.
        if shoot.at != ABSENT
            && matches!(self.rules.node(shoot.shooters), Node::Single(SingleNode::Origin))
            && self.read(scope, |evaluator| evaluator.entities(shoot.shooters)).is_empty()
        {
            let fired = self.spend_effect() && self.shoot_from(scope, scope.this, shoot).is_some();
            return if fired { vec![scope.this].into() } else { EffectResult::default() };
        }
        self.each(scope, shoot.shooters, |resolver, from| {
            resolver.shoot_from(scope, from, shoot).is_some()
        })
    }

    fn shoot_from(&mut self, scope: &Scope, shooter: EntityId, shoot: &Shoot) -> Option<()> {
        let start = if shoot.at == ABSENT {
            self.state[shooter].position?
        } else {
            self.read(scope, |evaluator| evaluator.place(shoot.at))?
        };
        let heading = self.heading(scope, start, shoot.toward, shoot.speed)?;
        let numbers =
            [shoot.angle, shoot.radius, shoot.mass, shoot.bounces, shoot.pierce, shoot.passes];
        let [angle, radius, mass, bounces, pierce, passes] =
            self.read(scope, |evaluator| numbers.map(|node| evaluator.number(node)));
        let (bounces, pierces) = (bounces.max(0) as u32, pierce != 0);

        self.motion()?;
        self.meter.charge(self.state.entities_work() + 4 * work::BUILT_BODY);
        let id = self.add_entity(None, scope.seat, Zone::Air)?;
        let radius = Fx::from_milli(radius).clamp(limits::MIN_SIZE, limits::MAX_SIZE);
        let starts_in_shooter =
            shoot.at == ABSENT || self.state.reaches(self.rules, shooter, start, radius.to_milli());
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
            ignores: starts_in_shooter.then_some(self.state[shooter].arrival),
            ..Body::circle(self.state[id].arrival, arena::vector(start), radius)
        };
        let world = &mut self.motion()?.world;
        world.add(body).ok()?;
        world.set_velocity(body.id, heading.rotated(angle));

        self.state[id].position = Some(start);
        self.state.update_ids(self.rules, id);
        let cause = self.emit(
            scope.cause,
            FullEvent { source: self.snapshot(shooter), ..self.event_about(EventKind::Shot, id) },
        );
        let scope = Scope { cause, ..scope.clone() };
        self.motion()?.hit_handlers.push(HitHandler {
            body: id,
            scope,
            hit: shoot.hit,
            on_wall: shoot.on_wall,
            bounces: pierces.then_some(bounces),
        });
        Some(())
    }

    pub(super) fn push(&mut self, scope: &Scope, push: &Push) -> EffectResult {
        self.each(scope, push.targets, |resolver, id| {
            let impulse = resolver.state[id]
                .position
                .and_then(|from| resolver.heading(scope, from, push.toward, push.speed));
            impulse.and_then(|impulse| resolver.push_body(scope, id, impulse, push.hit)).is_some()
        })
    }

    fn push_body(&mut self, scope: &Scope, id: EntityId, impulse: Vec2, hit: NodeId) -> Option<()> {
        let body = self.state[id].arrival;
        self.motion()?.world.push(body, impulse).then_some(())?;
        let cause = self.emit(
            scope.cause,
            FullEvent {
                source: self.snapshot(scope.this),
                ..self.event_about(EventKind::Pushed, id)
            },
        );
        let meter = self.meter;
        let hit_handlers = &mut self.motion()?.hit_handlers;
        meter.charge(work::BUILT_BODY + work::pass(2 * hit_handlers.len()));
        // A push with no `hit` leaves in place the one that an earlier push gave the body.
        if hit != ABSENT || hit_handlers.iter().all(|handler| handler.body != id) {
            hit_handlers.retain(|handler| handler.body != id);
            hit_handlers.push(HitHandler {
                body: id,
                scope: Scope { cause, ..scope.clone() },
                hit,
                on_wall: ABSENT,
                bounces: None,
            });
        }
        Some(())
    }

    pub(super) fn blast(&mut self, scope: &Scope, blast: &Blast) -> EffectResult {
        let (radius, centre, force) = self.read(scope, |it| {
            (it.number(blast.radius), it.place(blast.centre), speed(it.number(blast.speed)))
        });
        let Some(centre) = centre else { return EffectResult::default() };
        let (source, position) = (self.snapshot(scope.this), Some(centre));
        let full_event = FullEvent {
            source,
            amount: radius,
            position,
            ..FullEvent::new(EventKind::Blast, scope.seat)
        };
        let scope = Scope { cause: self.emit(scope.cause, full_event), ..scope.clone() };

        let mut caught = self.state.oldest_first(|entity| entity.zone == Zone::Board);
        self.meter.charge(self.state.entities_work() + work::each(caught.len(), work::SORTED));
        caught.retain(|&id| {
            self.state.reaches(self.rules, id, centre, radius) && self.spend_effect()
        });
        for &id in &caught {
            let impulse = velocity(centre, self.state[id].position.unwrap_or(centre), force);
            if impulse != Vec2::ZERO {
                self.push_body(&scope, id, impulse, ABSENT);
            }
            if blast.hit != ABSENT {
                let event =
                    EventFacts { source: Some(scope.this), position, ..EventFacts::about(id) };
                self.queue_hit(scope.cause, &scope, blast.hit, event);
            }
        }
        caught.into()
    }
}

//! Fixed-point 2D physics: circles and axis-aligned boxes that slide, fall and bounce in an arena,
//! among walls at any angle.
//!
//! A [`World`] is a plain value that advances one tick at a time and gives the same bits on every
//! CPU. It knows nothing of cards, and uses no floats, I/O, clock or randomness. Lengths are in
//! units, velocities in units a tick, and y is up.
//!
//! ```
//! use carom_physics::{Arena, Body, Fx, Vec2, World};
//!
//! let mut world = World::new(Arena::new(Vec2::from_int(-8, -5), Vec2::from_int(8, 5)))?;
//! world.add(Body::circle(1, Vec2::from_int(-3, 0), Fx::ONE))?;
//! world.add(Body::circle(2, Vec2::ZERO, Fx::ONE))?;
//! world.push(1, Vec2::from_int(2, 0));
//!
//! let contacts = world.tick();
//! assert_eq!((contacts[0].a, contacts[0].b), (1, Some(2)));
//! assert_eq!(contacts[0].point, Vec2::from_int(-1, 0));
//! # Ok::<(), carom_physics::LimitError>(())
//! ```

#![deny(clippy::float_arithmetic, clippy::disallowed_types)]

mod arena;
mod body;
mod broad;
mod contact;
mod forces;
mod fx;
mod gap;
pub mod limits;
mod meter;
mod placement;
mod polygon;
mod recorder;
mod shape;
mod sweep;
#[cfg(test)]
mod tests;
mod tick;
mod trig;
mod vec2;
mod work;
mod world;

pub use arena::Arena;
pub use body::{Body, ContactKind};
pub use contact::Contact;
pub use fx::Fx;
pub use limits::LimitError;
pub use meter::Meter;
pub use polygon::{Polygon, PolygonError};
pub use recorder::{Keyframe, Path, Recorder};
pub use shape::Shape;
pub use vec2::Vec2;
pub use world::World;

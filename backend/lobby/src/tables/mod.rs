//! Tables that friends fill by a code. Routes and messages call such a table a lobby.
//!
//! Each lives in Postgres, so its members may be on any nodes.

mod changes;
mod holds;
mod requests;
mod starting;

pub(crate) use holds::Holds;

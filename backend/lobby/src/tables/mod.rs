//! Tables that friends fill by a code. Routes and messages call such a table a lobby.
//!
//! Each lives in Postgres, so its members may be on any nodes.

mod changes;
mod requests;
mod starting;
mod watcher;

//! A node's wiring: its port, routes and sockets, its threads, its settings and its metrics.
//!
//! It moves bytes and keeps time, and decides nothing else. Which matches a node runs is decided in
//! `carom_hosting`, who may call in `carom_auth`, how a match is made in `carom_lobby`, and the rules
//! of play in the referee. Only this crate turns their errors into HTTP statuses.

mod address;
mod admission;
mod advertise;
mod hosting;
mod http;
mod incidents;
pub mod limits;
mod long_requests;
mod metrics;
mod node;
mod peers;
mod port;
mod problem;
mod rematches;
mod routes;
mod settings;
mod socket_counts;
mod sockets;
mod websocket;
mod workers;

pub use address::AddressRange;
pub use node::{Node, StartError};
pub use settings::{Settings, SettingsError};

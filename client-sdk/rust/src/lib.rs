//! The Rust client for Carom. It holds no rules and predicts nothing: it sends commands, and
//! reports what the server says, once and in order, over whatever the network does.
//!
//! ```no_run
//! use carom_sdk::{Client, Event, protocol::EndTurn};
//!
//! # async fn play(device_secret: &str) -> Result<(), carom_sdk::Error> {
//! let player = Client::new("http://127.0.0.1:7700")?.sign_in_as_guest(device_secret, "Ada").await?;
//! let Some(mut game) = player.rejoin().await? else { return Ok(()) };
//! game.ready();
//! while let Some(event) = game.next().await {
//!     match event {
//!         Event::Options(options) if options.can_end_turn => _ = game.submit(EndTurn {}),
//!         Event::Result { result, .. } => println!("{} things happened", result.events.len()),
//!         Event::Ended(_) => break,
//!         _ => {}
//!     }
//! }
//! # Ok(()) }
//! ```

// Every decision about a socket is made in `sans_io`. The rest carries those out on tokio.
mod admin;
mod client;
mod driver;
mod error;
mod event;
mod game;
mod http;
mod limits;
mod lobby;
mod player;
mod queue;
// Public only for Carom's own simulator: any release may change it.
#[doc(hidden)]
pub mod sans_io;
mod scene;
mod session;
mod slow;
mod tls;

pub use admin::Admin;
pub use carom_protocol as protocol;
pub use client::{Client, ClientOptions};
pub use error::Error;
pub use event::{CommandHandle, Event, Fate, QueueEvent};
pub use game::Match;
pub use player::Player;
pub use queue::Queue;
pub use scene::Scene;

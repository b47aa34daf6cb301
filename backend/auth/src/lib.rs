//! Who is calling: players' sessions and tokens, the studio's identity provider, its signed loadouts,
//! and its staff's tokens. Also what ends a session early: signing out, a ban, or erasure.
//!
//! It knows nothing of matches, sockets or HTTP statuses. All that it stores goes through the store.

mod auth;
mod error;
mod identity;
mod jwt;
pub mod limits;
mod line;
mod loadout;
mod revocations;
mod sanctions;
mod sessions;
mod settings;
mod staff;
mod text;
mod tokens;

pub use auth::Auth;
pub use error::{AuthError, TokenError};
pub use loadout::Loadout;
pub use settings::AuthSettings;
pub use staff::StaffRole;
pub use text::check_text;
pub use tokens::Bearer;

//! Every bound on what the tools wait for and hold.

use std::{ops::Range, time::Duration};

/// How long Postgres may take to start, crash recovery included, or to stop.
pub const POSTGRES_PATIENCE: Duration = Duration::from_secs(120);
/// How often Postgres is started before giving up. A start may fail because its port was taken
/// meanwhile, or because a killed server's last processes are still running.
pub const POSTGRES_START_ATTEMPTS: u32 = 8;
/// The ports that Postgres may get. They are below those that kernels give to outgoing connections,
/// so that no connection takes ours during a restart.
pub const POSTGRES_PORTS: Range<u16> = 20_000..32_000;
/// The longest path of a data folder. Postgres cuts paths at 1,024 bytes, and adds names of its own
/// to the folder's.
pub const POSTGRES_PATH_BYTES: usize = 800;

/// The longest head of a request or a response that the chaos proxy reads.
pub const HTTP_HEAD_BYTES: usize = 64 << 10;
/// The most headers in such a head.
pub const HTTP_HEADERS: usize = 128;
/// How long the proxy waits for a request's head, and for a socket's handshake.
pub const HANDSHAKE_PATIENCE: Duration = Duration::from_secs(30);
/// The proxy's pause after it fails to accept a connection.
pub const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// The first buffer of each of the proxy's sockets.
pub const READ_BUFFER_BYTES: usize = 4 << 10;
/// Frames that the proxy holds for one direction of a socket. At this many it stops reading.
pub const DELAYED_FRAMES: usize = 1_024;
/// How long a reordered frame waits for another to overtake it.
pub const REORDER_WAIT_MS: u64 = 150;

/// How long bots try a server that has never answered them.
pub const FIRST_CALL_PATIENCE: Duration = Duration::from_secs(5);
/// How long a bot repeats a call, or waits for its match to move, before the match has failed.
/// It outlasts a dropped seat's grace, so that the server gives its verdict first.
pub const BOT_PATIENCE: Duration = Duration::from_secs(120);
/// The pause before a bot repeats a call, or acts again after a rejection.
pub const BOT_PAUSE: Duration = Duration::from_millis(100);
/// How often a bot with a ticket in a slow queue looks for its match.
pub const BOT_TICKET_PAUSE: Duration = Duration::from_millis(500);
/// How long a bot stays away in order to miss a result, well within a turn's clock.
pub const BOT_ABSENCE: Duration = Duration::from_secs(2);

// Every bound on what the client waits for and holds. The other SDKs use the same figures.

/** The shortest silence after which a frame is repeated. Otherwise it is three round trips. */
export const REPEAT_MIN_MS = 200;
/** The wait between repeats doubles up to this, unless three round trips are longer. */
export const REPEAT_MAX_MS = 2_000;
/** A socket that hears nothing for this long is dead. */
export const SILENCE_MS = 9_000;
/** For this long after a link is lost, the client is eager to reconnect. */
export const EAGER_FOR_MS = 10_000;
/** Between the starts of two attempts to connect, while eager. */
export const EAGER_GAP_MS = 250;
/** The same afterwards. Each instance adds up to as much again, so that a crowd spreads out. */
export const PATIENT_GAP_MS = 1_000;
/** How long a socket may take to open while eager. */
export const EAGER_OPEN_MS = 3_000;
export const CLOCK_SAMPLES = 16;
/** Commands that are sent and not yet stored. The server holds no more than this out of order. */
export const COMMANDS_IN_FLIGHT = 8;
/** Commands whose fate is open. One more fails at once. */
export const OPEN_COMMANDS = 256;
/** The most matches that the server lists in one page. */
export const PAGE_ROWS = 100;
/** Enough pages for a player's 100 slow matches and their live one. */
export const OPEN_MATCH_PAGES = 2;
export const HTTP_MS = 15_000;
/** For a request that the server holds until a lobby changes, which it does for up to 20 s. */
export const HELD_HTTP_MS = 35_000;
/** Before a lobby is asked for again, after a request that failed or brought nothing new. */
export const LOBBY_RETRY_MS = 1_000;

// Follows a lobby by requests that the server holds until it changes.

import { Problem } from "./http.js";
import { LOBBY_RETRY_MS } from "./limits.js";

/** @import { LobbyEvent } from "./events.js" */
/** @import { LobbyInfo } from "./wire.js" */

/** @param {unknown} error */
const isFinal = (error) =>
  error instanceof Problem && error.status >= 400 && error.status < 500 && error.status !== 429;

/**
 * Reports the lobby as it stands and then each other revision, until a last event or the signal.
 * @param {(after: number) => Promise<LobbyInfo>} fetchAfter
 * @param {string} playerId
 * @param {(event: LobbyEvent) => void} listener
 * @param {AbortSignal} signal
 */
export async function watchLobby(fetchAfter, playerId, listener, signal) {
  const tell = (/** @type {LobbyEvent} */ event) => {
    try {
      if (!signal.aborted) listener(event);
    } catch (error) {
      reportError(error);
    }
  };
  for (let revision = 0; !signal.aborted;) {
    let lobby;
    try {
      lobby = await fetchAfter(revision);
    } catch (error) {
      if (isFinal(error)) return tell({ type: "closed", problem: /** @type {Problem} */ (error) });
    }
    if (lobby && !lobby.seats.some(({ player_id }) => player_id === playerId))
      return tell({ type: "removed", lobby });
    if (lobby?.match_id) return tell({ type: "started", lobby });
    // A lower revision shows that the server has gone back, since one request is out at a time.
    if (lobby && lobby.revision !== revision) {
      revision = lobby.revision;
      tell({ type: "changed", lobby });
    } else await new Promise((resolve) => setTimeout(resolve, LOBBY_RETRY_MS));
  }
}

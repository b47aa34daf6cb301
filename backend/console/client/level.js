// The protocol level that this client offers.

export const LEVEL = 2;

/** A server answers with the first of these that it knows. */
export const SUBPROTOCOLS = [`carom.v1.json.level${LEVEL}`, "carom.v1.json"];

/**
 * The keys that level 2 added to a client's commands. No message of level 1 has any of them. A
 * Hello's party is not among them: a server of level 1 must refuse it, and not queue the player alone.
 */
const LEVEL_2_KEYS = ["window", "mode", "further_targets", "paid", "slot", "cell", "place"];

/**
 * A frame as text. A server of level 1 refuses keys that it does not know, even at their defaults,
 * and has no match in which they would mean anything. Defaults are left out at level 2 as well, since
 * a node of that level may relay the socket to one of level 1.
 * @param {object} frame
 * @param {string} subprotocol The one that the server named.
 */
export function encodeFrame(frame, subprotocol) {
  const isLevel2 = subprotocol === SUBPROTOCOLS[0];
  return JSON.stringify(frame, (key, value) =>
    LEVEL_2_KEYS.includes(key) && !(isLevel2 && value) ? undefined : value,
  );
}

// The protocol level that this client offers.

export const LEVEL = 2;

/** A server answers with the first of these that it knows. */
export const SUBPROTOCOLS = [`carom.v1.json.level${LEVEL}`, "carom.v1.json"];

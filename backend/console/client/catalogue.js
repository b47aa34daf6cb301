// Getting a catalogue in a language, and reading its instructions and formats.

import { call, Problem } from "./http.js";
import { Catalogue } from "./wire.js";

/**
 * @param {string} server
 * @param {string} hash
 * @param {string} language A tag, or "" for the ruleset's own.
 */
export async function fetchCatalogue(server, hash, language) {
  const get = async (query = "") =>
    Catalogue(
      await (await call(server, `/v1/rulesets/${encodeURIComponent(hash)}${query}`)).json(),
    );
  if (!language) return get();
  return get(`?${new URLSearchParams({ language })}`).catch(async (error) => {
    if (!(error instanceof Problem) || error.code !== "bad_request") throw error;
    // Release 0.1.0 refuses the query's key, and none of its rulesets has a language.
    const plain = await get();
    if (plain.languages.length) throw error;
    return plain;
  });
}

/**
 * A scenario's instruction in the catalogue's language, or "" if there is none.
 * @param {Catalogue} catalogue
 * @param {{ instruction: string }} options
 */
export const instructionOf = ({ instructions }, { instruction }) =>
  instructions.find(({ original }) => original === instruction)?.text ?? instruction;

/**
 * Whether a deck of this format may have this card or hero. False if there is no such format or card.
 * @param {Catalogue} catalogue
 * @param {string} format Its name, or "" for the default one.
 * @param {number} card An index into `catalogue.cards`.
 */
export function formatAllows({ cards, formats, default_format }, format, card) {
  const name = format || default_format;
  if (!cards[card]) return false;
  if (!name) return true;
  const found = formats.find((it) => it.name === name);
  if (!found || found.banned.includes(card)) return false;
  return !cards[card].set || found.sets.includes(cards[card].set);
}

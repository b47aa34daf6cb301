// Texts with live numbers, as catalogue.proto defines them.

/** @import { CardInfo, Catalogue, Entity, NamedValue, TextPart } from "./wire.js" */

/** @typedef {{ text: string, live_text: TextPart[] }} Described A card, an ability or a mode. */
/** @typedef {{ text: string, present?: number, printed?: number }} TextSpan Words, or a number. */

/**
 * @param {NamedValue[]} values
 * @param {number} value From 1, as in a TextPart.
 */
const numberIn = (values, value) => values.find(({ name }) => name === value - 1)?.number;

/** @param {number} number */
function pluralKey(number) {
  const size = Math.abs(number);
  return size < 200 ? size : 100 + (size % 100);
}

/**
 * @param {Catalogue} catalogue
 * @param {Described} described
 * @param {CardInfo | undefined} card It has the printed numbers.
 * @param {NamedValue[]} values Those that now differ.
 * @returns {TextSpan[]}
 */
export function textSpans({ plural_forms }, { text, live_text }, card, values) {
  const printed = (/** @type {number} */ value) => numberIn(card?.values ?? [], value) ?? 0;
  const present = (/** @type {number} */ value) => numberIn(values, value) ?? printed(value);
  /** @type {TextSpan[]} */
  const spans = live_text.length ? [] : [{ text }];
  for (const { text, value, form, form_of } of live_text) {
    if (form && !plural_forms[form - 1]?.numbers.includes(pluralKey(present(form_of)))) continue;
    spans.push({ text });
    if (value)
      spans.push({
        text: String(present(value)),
        present: present(value),
        printed: printed(value),
      });
  }
  return spans.filter((span) => span.text);
}

/**
 * The text of an entity's card, or of one of its abilities or modes, with its present numbers.
 * A face-down card has none.
 * @param {Catalogue} catalogue
 * @param {Pick<Entity, "card" | "values">} entity
 * @param {Described} [described] One of `catalogue.abilities` or `catalogue.modes`.
 */
export function textOf(catalogue, entity, described) {
  const card = catalogue.cards[entity.card ?? -1];
  return described || card ? textSpans(catalogue, described ?? card, card, entity.values) : [];
}

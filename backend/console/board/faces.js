// An entity's looks: a whole card, a tile in a row or zone, a token in the arena or on a cell, a
// disc for a body that is too small for a token, and a banner across a lane.

import { textSpans } from "../client/text.js";
import { h } from "../shell/dom.js";
import { words } from "../shell/format.js";
import { colourOf, emblem, hueOf } from "./art.js";
import { statsOf, titleOf } from "./names.js";

/** @import { TextSpan } from "../client/text.js" */
/** @import { CardInfo, Catalogue, NamedValue } from "../client/wire.js" */
/** @typedef {"card" | "tile" | "token" | "disc" | "banner"} Form */
/**
 * What is left out is as printed. A `priced` tile shows its cost, as a whole card always does.
 * @typedef {{ stats?: number[], tags?: number[], values?: NamedValue[], cost?: number[],
 *   notes?: string[], priced?: boolean }} Current
 */

const COLOURS = 5;

/** @type {(value: number, printed: number) => string} */
const changeOf = (value, printed) =>
  value === printed ? "" : value > printed ? "raised" : "lowered";

/**
 * A text in which each number that differs from the printed one is marked.
 * @param {TextSpan[]} spans
 */
export const markedText = (spans) =>
  spans.map(({ text, present = 0, printed = 0 }) =>
    present === printed
      ? text
      : h(
          "b",
          { class: `number ${changeOf(present, printed)}`, title: `Printed: ${printed}` },
          text,
        ),
  );

/**
 * A stat has one colour everywhere, by its place in the catalogue.
 * @param {{ name: string, index: number, value: number, printed?: number }} stat
 * @param {boolean} labelled
 */
export function statPill({ name, index, value, printed = value }, labelled) {
  return h(
    "span",
    { class: `stat stat-${index % COLOURS} ${changeOf(value, printed)}`, title: words(name) },
    h("b", {}, value),
    labelled && h("i", {}, name),
  );
}

/**
 * A lane may have stats and memories of its own, with no card to show.
 * @param {Catalogue} catalogue
 * @param {Form} form
 * @param {Current} current
 */
function blankFace(catalogue, form, { stats = [], notes = [] }) {
  const pills = stats.flatMap((value, index) =>
    value ? statPill({ name: catalogue.stats[index], index, value }, false) : [],
  );
  return h(
    "span",
    { class: `face ${form} back` },
    form === "banner" && [
      h("span", { class: "notes" }, notes.join(" · ")),
      h("span", { class: "stats" }, pills),
    ],
  );
}

/**
 * @param {Catalogue} catalogue
 * @param {CardInfo | undefined} card
 * @param {Form} form
 * @param {Current} current
 */
export function face(catalogue, card, form, current = {}) {
  if (!card) return blankFace(catalogue, form, current);
  if (form === "disc")
    return h("span", { class: "face disc", "--colour": colourOf(card) }, [...titleOf(card)][0]);
  const { stats = card.stats, tags = card.tags, cost = card.cost, notes = [], priced } = current;
  const pills = h(
    "span",
    { class: "stats" },
    statsOf(catalogue, card, stats).map((stat) => statPill(stat, form === "card")),
  );
  // A tile has room for few tags, and those that the card has gained say the most.
  const keywords = tags
    .toSorted((a, b) => Number(card.tags.includes(a)) - Number(card.tags.includes(b)))
    .map((tag) => catalogue.tags[tag])
    .filter((tag) => tag !== card.kind)
    .map(words)
    .join(" · ");
  const paid = catalogue.resources.flatMap((name, at) =>
    cost[at] ? h("b", { class: "cost", title: words(name) }, cost[at]) : [],
  );
  // That a card is free is worth showing only in a game where others are not.
  const isFree = form === "card" && card.collectible && !paid.length;
  if (isFree && catalogue.cards.some((other) => other.cost.some(Boolean)))
    paid.push(h("b", { class: "cost" }, 0));
  return h(
    "span",
    { class: `face ${form}`, lang: catalogue.language || undefined, "--hue": hueOf(card) },
    h(
      "span",
      { class: "art" },
      emblem(card),
      form === "card" && h("span", { class: "kind" }, words(card.kind)),
    ),
    (form === "card" || priced) && h("span", { class: "costs" }, paid),
    h("span", { class: "title" }, titleOf(card)),
    keywords && h("span", { class: "keywords" }, keywords),
    (form === "card" || form === "banner") &&
      h(
        "span",
        { class: "text" },
        markedText(textSpans(catalogue, card, card, current.values ?? [])),
      ),
    notes.length > 0 && h("span", { class: "notes" }, notes.join(" · ")),
    pills,
  );
}

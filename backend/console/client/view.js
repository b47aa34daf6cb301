// A view's hashes and deltas, as view.proto defines them.

import { Window } from "./wire.js";

/** @import { Memory, View, ViewDelta } from "./wire.js" */

/**
 * Gives an enum's number. A value that the sender has no name for comes as its number.
 * @param {string} prefix
 * @param {string[]} names From 1.
 */
function numbering(prefix, names) {
  const all = ["UNSPECIFIED", ...names].map((name) => `${prefix}_${name}`);
  return (/** @type {string} */ name) => (all.includes(name) ? all.indexOf(name) : Number(name));
}

const zoneNumber = numbering("ZONE", [
  "DECK",
  "HAND",
  "BOARD",
  "SECRET",
  "DISCARD",
  "STACK",
  "DECLARED",
  "LANE",
  "SEAT",
]);
const policyNumber = numbering("POLICY", ["ONE", "TOGETHER", "ROTATION"]);

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >>> 1) ^ 0xedb88320 : crc >>> 1;
  return crc;
});

/** @param {number[]} words */
function crc32(words) {
  let crc = ~0;
  for (const word of words) {
    for (let shift = 0; shift < 32; shift += 8) {
      crc = CRC_TABLE[(crc ^ (word >>> shift)) & 0xff] ^ (crc >>> 8);
    }
  }
  return ~crc >>> 0;
}

/** @param {number[]} items */
const counted = (items) => [items.length, ...items];

/** @param {View} view */
export function viewHash({ turn, seats, entities }) {
  const words = [turn, seats.length];
  for (const seat of seats) {
    words.push(...counted(seat.resources), seat.deck_count, seat.hand_count, seat.secret_count);
    words.push(seat.discard_count, Number(seat.acts), Number(seat.choosing));
  }
  words.push(entities.length);
  for (const { id, card, owner, zone, stats, tags, position, lane, slot } of entities) {
    words.push(id, (card ?? -1) + 1, owner, zoneNumber(zone));
    words.push(...counted(stats), ...counted(tags));
    words.push(position ? 1 : 0, position?.x ?? 0, position?.y ?? 0, lane, slot);
  }
  return crc32(words);
}

/** @param {Memory[]} memories */
const memoryWords = (memories) => [
  memories.length,
  ...memories.flatMap(({ name, number, entities, cards, cells, answers }) => [
    name,
    number,
    ...[entities, cards, cells, answers].flatMap(counted),
  ]),
];

/**
 * The hash of the fields that level 2 added.
 * @param {View} view
 */
export function extendedHash({ window = Window({}), zone_counts, seats, entities }) {
  const words = [window.id, window.phase, policyNumber(window.policy)];
  words.push(Number(window.secret), Number(window.response), window.round, window.active_seat);
  words.push(...counted(zone_counts), seats.length);
  for (const seat of seats) {
    words.push(Number(seat.passed), ...counted(seat.zone_counts), ...memoryWords(seat.memories));
    words.push(seat.team, Number(seat.eliminated));
  }
  words.push(entities.length);
  for (const { neutral, declared_zone, cell, closed, memories, stacked } of entities) {
    words.push(Number(neutral), declared_zone, cell, Number(closed), ...memoryWords(memories));
    words.push(stacked ? 1 : 0);
    if (stacked) {
      words.push(stacked.ability, stacked.holder, stacked.mode, ...counted(stacked.targets));
      words.push(stacked.paid, stacked.lane, stacked.cell);
    }
  }
  return crc32(words);
}

/** @typedef {{ view_hash: number, extended_hash: number | undefined }} Hashes */

/**
 * Whether a view has the hashes that the server gave. Only some matches have an extended one.
 * @param {View} view
 * @param {Hashes} hashes
 */
export const hasHashes = (view, { view_hash, extended_hash }) =>
  viewHash(view) === view_hash &&
  (extended_hash === undefined || extendedHash(view) === extended_hash);

/**
 * The next view, or undefined if the delta names an entity that is not there. `view` is untouched.
 * @param {View} view
 * @param {ViewDelta | undefined} delta
 * @returns {View | undefined}
 */
export function applyDelta(view, delta) {
  if (!delta) return view;
  const entities = new Map(view.entities.map((entity) => [entity.id, entity]));
  if (!delta.removed.every((id) => entities.delete(id))) return undefined;
  for (const entity of delta.entities) entities.set(entity.id, entity);
  for (const { id, position, stats } of delta.patches) {
    const old = entities.get(id);
    if (!old) return undefined;
    entities.set(id, {
      ...old,
      position: position ?? old.position,
      stats: stats.length ? stats : old.stats,
    });
  }
  return {
    ...view,
    turn: delta.turn,
    seats: delta.seats,
    window: delta.window,
    zone_counts: delta.zone_counts,
    entities: [...entities.values()].sort((a, b) => a.id - b.id),
  };
}

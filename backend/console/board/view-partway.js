// The wire gives no view between two revisions, so this puts one together: an entity comes and goes
// with its events, and takes its final look at the last event that touches it.

import { Entity, StackedPlay } from "../client/wire.js";
import { kindOf } from "./names.js";

/** @import { Catalogue, GameEvent, StepResult, View } from "../client/wire.js" */

/**
 * @param {Catalogue} catalogue
 * @param {number | undefined} card
 */
function printed(catalogue, card) {
  const { stats = [], tags = [] } = catalogue.cards[card ?? -1] ?? {};
  return { card, stats, tags, values: [], face_down: false };
}

/**
 * @param {Catalogue} catalogue
 * @param {GameEvent} event
 * @param {Entity | undefined} last Undefined if it does not outlive the step.
 * @returns {Entity}
 */
function summoned(catalogue, { target, seat, amount, position, cell, card }, last) {
  const place = {
    zone: "ZONE_BOARD",
    lane: amount,
    slot: last?.slot ?? Number.MAX_SAFE_INTEGER,
    position,
    cell,
  };
  return Entity({
    id: target,
    owner: seat,
    // A seat's card that ends the step in a shared zone was still the seat's on the board.
    neutral: last?.neutral && !last.declared_zone,
    ...place,
    ...printed(catalogue, card),
  });
}

/**
 * @param {Catalogue} catalogue
 * @param {GameEvent} event
 * @param {number} slot
 * @returns {Entity}
 */
function stacked(catalogue, { source, target, seat, card, name, mode, cell }, slot) {
  const play = StackedPlay({ ability: name, mode, cell, targets: target ? [target] : [] });
  return Entity({
    id: source,
    owner: seat,
    zone: "ZONE_STACK",
    slot,
    stacked: play,
    ...printed(catalogue, card),
  });
}

/**
 * The counts of `counted`, changed by the cards that have been seen to come or go since.
 * @param {Catalogue} catalogue
 * @param {View} counted
 * @param {Entity[]} present
 */
function recount(catalogue, counted, present) {
  const change = (/** @type {(entity: Entity) => boolean} */ isIn) =>
    present.filter(isIn).length - counted.entities.filter(isIn).length;
  /** @type {(counts: number[], seat?: number) => number[]} */
  const declared = (counts, seat) =>
    catalogue.zones.map(
      (_, at) =>
        (counts[at] ?? 0) +
        change(
          ({ declared_zone, neutral, owner }) =>
            declared_zone === at + 1 && (neutral ? undefined : owner) === seat,
        ),
    );
  const seats = counted.seats.map((seat, at) => {
    const changeIn = (/** @type {string} */ name) =>
      change(({ owner, zone }) => owner === at && zone === name);
    return {
      ...seat,
      hand_count: seat.hand_count + changeIn("ZONE_HAND"),
      discard_count: seat.discard_count + changeIn("ZONE_DISCARD"),
      zone_counts: declared(seat.zone_counts, at),
    };
  });
  return { seats, zone_counts: declared(counted.zone_counts) };
}

/**
 * @param {Catalogue} catalogue
 * @param {{ before: View, result: StepResult, after: View }} step
 * @param {number} passed How many of the result's events have happened.
 * @returns {View}
 */
export function viewPartway(catalogue, { before, result: { events }, after }, passed) {
  const entities = new Map(before.entities.map((entity) => [entity.id, entity]));
  const final = new Map(after.entities.map((entity) => [entity.id, entity]));
  const lastTouch = new Map(events.map((event, index) => [event.target, index]));
  /** Puts an entity where the step leaves it, unless that is somewhere that it has yet to come to. */
  const settle = (/** @type {number} */ id, /** @type {string[]} */ notYet) => {
    const last = final.get(id);
    if (last && !notYet.includes(last.zone) && !last.position) entities.set(id, last);
    else entities.delete(id);
  };
  let counted = before;
  let { window } = before;
  for (const [index, event] of events.slice(0, passed).entries()) {
    const kind = kindOf(event);
    const [held, last] = [entities.get(event.target), final.get(event.target)];
    if (kind === "TURN_STARTED") counted = after;
    else if (kind === "ROUND_STARTED") window &&= { ...window, round: event.amount };
    else if (kind === "PHASE_STARTED")
      window &&= { ...window, phase: event.name + 1, active_seat: event.seat };
    else if (kind === "PLAYED") settle(event.source, ["ZONE_HAND"]);
    else if (kind === "STACKED") {
      const waiting = final.get(event.source);
      // An ability's holder stays where it is. Later plays lie higher, and slots count from the top.
      if (waiting?.zone === "ZONE_STACK")
        entities.set(waiting.id, { ...waiting, slot: -index - 1 });
      else if (!event.name) entities.set(event.source, stacked(catalogue, event, -index - 1));
    } else if (["DIED", "DISCARDED", "COUNTERED", "FIZZLED"].includes(kind)) {
      settle(event.target, ["ZONE_HAND", "ZONE_BOARD"]);
    } else if (kind === "SUMMONED") entities.set(event.target, summoned(catalogue, event, last));
    else if (
      held &&
      kind === "MOVED" &&
      event.declared_zone &&
      last?.declared_zone !== event.declared_zone
    ) {
      // It only passes through this zone.
      const { zone, declared_zone, seat: owner } = event;
      const neutral = catalogue.zones[declared_zone - 1]?.shared;
      entities.set(
        held.id,
        Entity({
          ...printed(catalogue, held.card),
          id: held.id,
          owner,
          neutral,
          zone,
          declared_zone,
        }),
      );
    } else if (["DREW", "CREATED", "MOVED"].includes(kind)) {
      const mover = last?.zone === "ZONE_BOARD" ? last : held;
      if (mover && event.cell) entities.set(mover.id, { ...mover, cell: event.cell });
      else if (last) entities.set(last.id, { ...last, position: event.position ?? last.position });
      else if (event.zone !== "ZONE_BOARD") entities.delete(event.target);
    } else if (held && kind === "LANE_CLOSED") {
      entities.set(held.id, { ...held, closed: event.amount === 1 });
    } else if (held && last && lastTouch.get(event.target) === index) {
      const { card, stats, tags, memories, values, face_down } = last;
      entities.set(held.id, { ...held, card, stats, tags, memories, values, face_down });
    } else if (held && (kind === "REVEALED" || kind === "TRANSFORMED")) {
      entities.set(held.id, { ...held, ...printed(catalogue, event.card) });
    }
  }
  entities.delete(0);
  const present = [...entities.values()].sort((a, b) => a.id - b.id);
  const { seats, zone_counts } = recount(catalogue, counted, present);
  for (const event of events.slice(0, passed))
    if (kindOf(event) === "ELIMINATED") seats[event.seat].eliminated = true;
  return { ...before, turn: counted.turn, window, entities: present, seats, zone_counts };
}

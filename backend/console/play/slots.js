// The gaps in a row, as buttons, while a play picks its slot.

import { entityTitle } from "../board/names.js";
import { h } from "../shell/dom.js";

/** @import { Board } from "../board/board.js" */

/** @param {Board} board */
export function hideSlots(board) {
  for (const gap of board.element.querySelectorAll(".gap")) gap.remove();
}

/**
 * @param {Board} board
 * @param {number | undefined} lane
 * @param {number} slots The highest that the play may name.
 */
export function showSlots(board, lane, slots) {
  /** @type {(slot: number, label: string) => HTMLElement} */
  const gap = (slot, label) =>
    h("button", { class: "gap", "data-slot": slot, "aria-label": label, title: label }, "+");
  const row = board.nearRow(lane);
  for (const piece of [...row.children]) {
    const entity = board.entityAt(piece);
    if (entity?.owner === board.near && entity.slot < slots)
      piece.before(gap(entity.slot + 1, `Left of ${entityTitle(board, entity)}`));
  }
  row.append(gap(0, "At the right end"));
}

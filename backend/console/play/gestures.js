// Gives the composer what the pointer and the keyboard do on the board.

import { set } from "../shell/dom.js";

/** @import { Board } from "../board/board.js" */
/** @import { Composer } from "./composer.js" */

/** A press that moves this far is a drag. */
const DRAG_PIXELS = 10;

/**
 * The number of the slot, lane or cell that an element lies in.
 * @param {EventTarget | null} target
 * @param {string} name
 */
export function numberAt(target, name) {
  const place = target instanceof Element ? target.closest(`[data-${name}]`) : null;
  return place ? Number(place.getAttribute(`data-${name}`)) : undefined;
}

/**
 * @param {Board} board
 * @param {Composer} composer
 * @param {AbortSignal} signal
 */
export function listenForGestures(board, composer, signal) {
  const { arena } = board;
  const { aim } = composer;
  /** @type {{ entity: number | undefined, x: number, y: number, aims: boolean, dragged: boolean } | undefined} */
  let press;
  /** The click that ends a drag or an aim must not also select what lies under it. */
  let spent = false;

  const onFloor = (/** @type {EventTarget | null} */ target) =>
    target instanceof Node && !!arena?.floor.contains(target);

  /** @param {EventTarget | null} target */
  function pick(target) {
    const [slot, lane, cell] = ["slot", "lane", "cell"].map((name) => numberAt(target, name));
    if (slot !== undefined) return composer.pick({ slot });
    if (lane && composer.pickLane(lane)) return;
    if (cell && composer.pickCell(cell)) return;
    const entity = board.entityAt(target);
    if (entity) composer.pickEntity(entity.id);
  }

  /** @param {PointerEvent} event */
  function onpointerdown(event) {
    spent = false;
    if (event.button !== 0) return;
    const aims = !!aim?.isActive && onFloor(event.target);
    press = {
      entity: board.entityAt(event.target)?.id,
      x: event.clientX,
      y: event.clientY,
      aims,
      dragged: false,
    };
    if (aims && arena) aim?.pointAt(arena.placeOf(event));
  }

  /** @param {PointerEvent} event */
  function onpointermove(event) {
    const moved =
      press && Math.hypot(event.clientX - press.x, event.clientY - press.y) > DRAG_PIXELS;
    if (moved && press?.entity && !press.aims && !press.dragged) {
      press.dragged = true;
      composer.select(press.entity);
    }
    if (arena && (press || onFloor(event.target))) aim?.pointAt(arena.placeOf(event));
  }

  /** @param {PointerEvent} event */
  function onpointerup(event) {
    const ended = press;
    press = undefined;
    if (!ended?.aims && !ended?.dragged) return;
    spent = true;
    const under = document.elementFromPoint(event.clientX, event.clientY);
    const { need } = composer;
    if (aim?.isActive && onFloor(under)) composer.confirm();
    else if (
      need === "consent" &&
      under?.closest(".ground") &&
      board.entityAt(under)?.id !== ended.entity
    )
      composer.confirm();
    else if (under?.closest(".target, .gap")) pick(under);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    spent = false;
    if (event.key === "Escape") composer.clear();
    else if (aim?.isActive && aim.nudge(event)) event.preventDefault();
    else if (event.key === "Enter" && event.target === arena?.floor) composer.confirm();
  }

  set(board.element, {
    onpointerdown,
    onclick: (/** @type {MouseEvent} */ event) => spent || pick(event.target),
  });
  addEventListener("pointermove", onpointermove, { signal });
  addEventListener("pointerup", onpointerup, { signal });
  addEventListener("pointercancel", () => (press = undefined), { signal });
  addEventListener("keydown", onkeydown, { signal });
}

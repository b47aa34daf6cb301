// The animations that accompany an event. None of it changes what the board shows.

import { h } from "../shell/dom.js";
import { words } from "../shell/format.js";
import { circle } from "./arena.js";
import { face } from "./faces.js";
import { abilityTitle, cardOf, kindOf } from "./names.js";

/** @import { GameEvent, Point } from "../client/wire.js" */
/** @import { Board } from "./board.js" */

/**
 * Shows an element for the length of one animation.
 * @param {Element} parent
 * @param {Element} element
 * @param {PropertyIndexedKeyframes} keyframes
 * @param {number} duration
 */
function flash(parent, element, keyframes, duration) {
  parent.append(element);
  element.animate(keyframes, { duration, easing: "ease-out" }).onfinish = () => element.remove();
}

/** @param {Element} element */
function centreOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * @param {Board} board
 * @param {number} id
 * @param {string} text
 */
function float(board, id, text, style = "") {
  const piece = board.pieces.get(id);
  if (!piece) return;
  const [at, frame] = [centreOf(piece), board.overlay.getBoundingClientRect()];
  const label = h(
    "span",
    { class: `float ${style}`, "--x": `${at.x - frame.x}px`, "--y": `${at.y - frame.y}px` },
    text,
  );
  flash(
    board.overlay,
    label,
    { translate: ["-50% -60%", "-50% -210%"], opacity: [1, 1, 1, 0] },
    1_200,
  );
}

/**
 * @param {Board} board
 * @param {Point | undefined} place
 * @param {number} radius
 * @param {string} style
 */
function burst({ arena }, place, radius, style) {
  if (!arena || !place) return;
  flash(
    arena.layers.bursts,
    circle(place, radius, style),
    { scale: [0.2, 1, 1], opacity: [1, 0.8, 0] },
    550,
  );
}

/**
 * @param {Board} board
 * @param {GameEvent} event
 */
function spotlight(board, event) {
  const card = cardOf(board.catalogue, event);
  if (!card) return;
  const shown = h(
    "div",
    { class: "spotlight", ...board.roster.tint(event.seat) },
    face(board.catalogue, card, "card"),
  );
  board.overlay.querySelector(".spotlight")?.remove();
  flash(
    board.overlay,
    shown,
    { opacity: [0, 1, 1, 0], scale: [0.85, 1, 1, 1], offset: [0, 0.15, 0.92, 1] },
    1_700,
  );
}

/**
 * Call it before the board moves on, while whatever the event removes is still there.
 * @param {Board} board
 * @param {GameEvent} event
 */
export function showEffect(board, event) {
  const { catalogue } = board;
  const { source, target, amount, name, position } = event;
  const [actor, subject] = [source, target].map((id) => board.pieces.get(id)?.firstElementChild);
  switch (kindOf(event)) {
    case "PLAYED":
      return spotlight(board, event);
    case "REVEALED":
      return board.entity(target)?.zone === "ZONE_BOARD" ? undefined : spotlight(board, event);
    case "ACTIVATED":
      return float(board, source, abilityTitle(catalogue, name));
    case "TRIGGERED":
      return void actor?.animate({ filter: ["brightness(2)", "none"] }, 500);
    case "ATTACKED": {
      if (!actor || !subject) return;
      const [from, to] = [centreOf(actor), centreOf(subject)];
      const reach = `${(to.x - from.x) * 0.7}px ${(to.y - from.y) * 0.7}px`;
      return void actor.animate(
        { translate: ["0 0", reach, "0 0"] },
        { duration: 460, easing: "ease-in-out" },
      );
    }
    case "DAMAGED":
      subject?.parentElement?.animate({ filter: ["brightness(2.2) saturate(2)", "none"] }, 400);
      return float(board, target, `−${amount}`, "harm");
    case "HEALED":
      return float(board, target, `+${amount}`, "help");
    case "STAT_CHANGED":
      return float(
        board,
        target,
        `${amount > 0 ? "+" : "−"}${Math.abs(amount)} ${catalogue.stats[name] ?? ""}`,
      );
    case "TAG_CHANGED":
      return float(board, target, `${amount ? "+" : "−"} ${words(catalogue.tags[name] ?? "")}`);
    case "CANCELLED":
      return float(board, target, "Stopped");
    case "COUNTERED":
      return float(board, target, "Countered");
    case "FIZZLED":
      return float(board, target, "Fizzled");
    case "RAISED":
      return float(board, target, words(catalogue.events[name] ?? ""));
    case "COLLIDED":
      return burst(board, position, 450, "spark");
    case "BLAST":
      return burst(board, position, amount, "blast");
    case "TURN_STARTED":
      return flash(
        board.overlay,
        h("div", { class: "turn-banner" }, `Turn ${amount}`),
        { opacity: [0, 1, 1, 0] },
        1_100,
      );
  }
}

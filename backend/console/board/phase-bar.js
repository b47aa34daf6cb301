// Where a game with phases stands, and the resources that belong to no seat.

import { h, redraw } from "../shell/dom.js";
import { name } from "../shell/widgets.js";
import { headingOf } from "./names.js";
import { resourcePill } from "./seat-bar.js";

/** @import { Catalogue, View } from "../client/wire.js" */

/**
 * Who may act in the open window, and how.
 * @param {View} view
 * @param {string[]} players By seat.
 */
function whoActs({ window, seats }, players) {
  const acting = players.filter((_, seat) => seats[seat]?.acts);
  if (!window || !acting.length) return undefined;
  const deed = window.response
    ? "respond"
    : window.secret
      ? "plan in secret"
      : window.policy === "POLICY_ROTATION"
        ? "play or pass"
        : "act";
  const everyone = players.length === 2 ? "Both seats" : "Everyone";
  if (acting.length > 1 && acting.length === players.length) return `${everyone} to ${deed}`;
  return [...acting.flatMap((player, at) => [at > 0 && ", ", name(player)]), ` to ${deed}`];
}

export class PhaseBar {
  element = h("div", { class: "phase-bar" });
  #catalogue;
  #players;

  /**
   * @param {Catalogue} catalogue
   * @param {string[]} players By seat.
   */
  constructor(catalogue, players) {
    this.#catalogue = catalogue;
    this.#players = players;
    this.element.hidden = !catalogue.phases.length && !catalogue.shared_resources.length;
  }

  /**
   * @param {View} view
   * @param {number[] | undefined} left The resources that remain once the viewer's plan is paid for.
   */
  show(view, left) {
    const { phases, resources, shared_resources, alternate_turns } = this.#catalogue;
    const { window, seats } = view;
    const held = seats[0]?.resources ?? [];
    redraw(this.element, [window, seats, left], () => [
      window && [
        h("b", { class: "phase" }, headingOf(phases[window.phase - 1])),
        h("span", { class: "acting" }, whoActs(view, this.#players)),
        h(
          "span",
          { class: "muted" },
          `Round ${window.round}`,
          alternate_turns && [" · ", name(this.#players[window.active_seat]), "’s turn"],
        ),
      ],
      h(
        "span",
        { class: "figures" },
        shared_resources.map((at) =>
          resourcePill(resources[at], held[at] ?? 0, (left ?? held)[at] ?? 0),
        ),
      ),
    ]);
  }
}

// Lanes side by side, each with its location and what stands in it.

import { arrange, h, redraw, set } from "../shell/dom.js";
import { words } from "../shell/format.js";
import { statPill } from "./faces.js";

/** @import { Catalogue, Entity } from "../client/wire.js" */
/** @import { Props } from "../shell/dom.js" */

export class Lanes {
  #catalogue;
  #lanes;

  /** @param {Catalogue} catalogue */
  constructor(catalogue) {
    this.#catalogue = catalogue;
    this.#lanes = catalogue.lanes.map((name, index) => {
      const side = (/** @type {string} */ style) => ({
        row: h("div", { class: `row ${style}` }),
        totals: h("span", { class: `totals ${style}` }),
      });
      const [near, far, neutral] = [side("near"), side("far"), side("neutral")];
      const closed = h("span", { class: "tag", hidden: true }, "Closed");
      const location = h("div", { class: "location" });
      const plate = h(
        "button",
        { class: "plate", "aria-label": `Lane ${words(name)}` },
        far.totals,
        h("span", { class: "title" }, words(name)),
        near.totals,
      );
      const middle = h("div", { class: "middle" }, closed, plate, location, neutral.row);
      const element = h(
        "div",
        { class: "lane", "data-lane": index + 1 },
        far.row,
        middle,
        near.row,
      );
      return { near, far, neutral, closed, location, element };
    });
    this.element = h(
      "div",
      { class: "lanes" },
      this.#lanes.map((lane) => lane.element),
    );
  }

  /**
   * @param {"near" | "far" | "neutral"} side
   * @param {{ tint: Props, entities: Entity[] }[]} teams What each team on that side has, in order.
   * @param {(entity: Entity) => HTMLElement} pieceOf
   */
  show(side, teams, pieceOf) {
    for (const [at, lane] of this.#lanes.entries()) {
      const here = teams.map(({ entities }) => entities.filter(({ lane }) => lane === at + 1));
      arrange(lane[side].row, here.flat().map(pieceOf));
      const totals = here.map((entities) => this.#totalsOf(entities));
      redraw(lane[side].totals, totals, () =>
        totals.map((stats, team) =>
          stats.map((stat) => set(statPill(stat, false), teams[team].tint)),
        ),
      );
    }
  }

  /** @param {Entity[]} entities */
  #totalsOf(entities) {
    return this.#catalogue.stats
      .map((name, index) => ({
        name,
        index,
        value: entities.reduce((sum, { stats }) => sum + (stats[index] ?? 0), 0),
      }))
      .filter(({ value, index }) => value || index === 0);
  }

  /**
   * @param {Entity[]} locations The entities that stand for lanes.
   * @param {(entity: Entity) => HTMLElement} pieceOf
   */
  showLocations(locations, pieceOf) {
    for (const [at, { closed, location, element }] of this.#lanes.entries()) {
      const here = locations.filter((entity) => entity.lane === at + 1);
      arrange(location, here.map(pieceOf));
      closed.hidden = !here.some((entity) => entity.closed);
      element.classList.toggle("closed", !closed.hidden);
    }
  }

  /** @param {number} lane From 1. */
  nearRow(lane) {
    return this.#lanes[lane - 1]?.near.row;
  }

  /** @param {number[]} open The lanes that may be chosen. */
  offer(open) {
    for (const [at, { element }] of this.#lanes.entries())
      element.classList.toggle("target", open.includes(at + 1));
  }
}

// The server's whole state at the moment shown, field by field.

import { json } from "../shell/admin.js";
import { fill, h } from "../shell/dom.js";
import { failure } from "../shell/notices.js";
import { withQuery } from "../shell/route.js";
import { StateDump } from "./records.js";

/** @import { Moment } from "./match-animation.js" */
/** @import { DumpLine } from "./records.js" */

export class Inspector {
  #matchId;
  /** @type {DumpLine[]} */
  #lines = [];
  #open = new Set(["match"]);
  #wanted = "";
  #fetching = false;
  #filter = h("input", {
    type: "search",
    placeholder: "Filter",
    "aria-label": "Filter the state",
    oninput: () => this.#draw(),
  });
  #body = h("div", { class: "dump" });
  element = h("div", { class: "stack" }, this.#filter, this.#body);

  /** @param {string} matchId */
  constructor(matchId) {
    this.#matchId = matchId;
  }

  /**
   * Each answer costs the server a replay, so one request is out at a time, for the latest moment.
   * @param {Moment} moment
   */
  async show(moment) {
    const path = withQuery(`/v1/admin/matches/${this.#matchId}/dump`, moment);
    if (path === this.#wanted) return;
    this.#wanted = path;
    if (this.#fetching) return;
    this.#fetching = true;
    for (let asked = ""; asked !== this.#wanted;) {
      asked = this.#wanted;
      try {
        this.#lines = StateDump(await json(asked)).lines;
        this.#draw();
      } catch (error) {
        fill(this.#body, failure(error));
      }
    }
    this.#fetching = false;
  }

  #draw() {
    const sought = this.#filter.value.trim().toLowerCase();
    /** @type {Map<string, DumpLine[]>} */
    const groups = new Map();
    for (const line of this.#lines)
      groups.set(line.entity, [...(groups.get(line.entity) ?? []), line]);
    const shown = [...groups].filter(([, lines]) =>
      lines.some(({ entity, field, value }) =>
        `${entity} ${field} ${value}`.toLowerCase().includes(sought),
      ),
    );
    fill(
      this.#body,
      shown.map(([entity, lines]) => {
        const gist = lines
          .filter(({ field }) => field === "card" || field === "zone")
          .map(({ value }) => value);
        const onclick = () => this.#open.delete(entity) || this.#open.add(entity);
        return h(
          "details",
          { open: this.#open.has(entity) },
          h("summary", { onclick }, entity, " ", h("span", { class: "muted" }, gist.join(" · "))),
          h(
            "dl",
            {},
            lines.map(({ field, value }) => [h("dt", {}, field), h("dd", {}, value)]),
          ),
        );
      }),
      !shown.length && h("p", { class: "empty" }, "No field fits."),
    );
  }
}

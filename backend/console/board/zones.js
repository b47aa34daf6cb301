// The zones off the board: the stack, those that the ruleset declares, and any deck or discards
// that the viewer can see into.

import { arrange, h, redraw, set } from "../shell/dom.js";
import { name } from "../shell/widgets.js";
import { chosenTexts, entityTitle, headingOf } from "./names.js";
import { Shelf } from "./shelf.js";

/** @import { Catalogue, Entity, View } from "../client/wire.js" */
/** @import { Roster } from "./roster.js" */
/** @typedef {(entity: Entity) => HTMLElement} PieceOf */

export class Zones {
  #naming;
  #stackList = h("ol");
  #stack = h(
    "section",
    { class: "shelf waiting", hidden: true },
    h("h3", {}, "Stack, from the top"),
    this.#stackList,
  );
  /**
   * By the id of the play.
   * @type {Map<number, { item: HTMLElement, caption: HTMLElement }>}
   */
  #stacked = new Map();
  #shared;
  #owned;

  /**
   * @param {Catalogue} catalogue
   * @param {Roster} roster
   */
  constructor(catalogue, roster) {
    this.#naming = { catalogue, players: roster.names };
    const declared = catalogue.zones.map((info, at) => ({
      title: headingOf(info),
      zone: "ZONE_DECLARED",
      number: at + 1,
      shared: info.shared,
      ofTeam: info.of_team,
    }));
    this.#shared = declared
      .filter(({ shared }) => shared)
      .map(({ title, number }) => ({ number, shelf: new Shelf(title, "neutral") }));
    const ofEachSeat = [
      ...declared.filter(({ shared }) => !shared),
      { title: "Deck", zone: "ZONE_DECK", number: 0, ofTeam: false },
      { title: "Discards", zone: "ZONE_DISCARD", number: 0, ofTeam: false },
    ];
    // With many seats the list scrolls, so the viewer's own zones come first.
    const { near, others } = roster;
    this.#owned = (others.length > 1 ? [near, ...others] : [...others, near]).flatMap((seat) =>
      ofEachSeat.flatMap(({ title, zone, number, ofTeam }) => {
        const team = roster.teams.find((seats) => seats.includes(seat)) ?? [seat];
        const owners = ofTeam ? team : [seat];
        // A team's zone is drawn once: among the viewer's own, or else with the team's first seat.
        if (seat !== (owners.includes(near) ? near : owners[0])) return [];
        const holder = owners.length > 1 ? roster.teamTitle(seat) : name(roster.names[seat]);
        const shelf = new Shelf([holder, `: ${title}`], roster.sideOf(seat));
        set(shelf.element, { hidden: !number, ...roster.tint(seat) });
        return { owners, zone, number, shelf };
      }),
    );
    /** The zones that belong to no seat. */
    this.shared = h(
      "div",
      { class: "shared-zones" },
      this.#shared.map(({ shelf }) => shelf.element),
    );
    /** The stack, and the seats' zones. */
    this.element = h(
      "div",
      { class: "zones" },
      this.#stack,
      this.#owned.map(({ shelf }) => shelf.element),
    );
  }

  /**
   * A zone stays once it has been shown, so that the board does not keep changing its size.
   * @param {View} view
   * @param {PieceOf} pieceOf
   */
  show(view, pieceOf) {
    const inOrder = view.entities.toSorted((a, b) => a.slot - b.slot);
    for (const { number, shelf } of this.#shared) {
      const seen = inOrder.filter((entity) => entity.declared_zone === number);
      shelf.show(seen, view.zone_counts[number - 1] ?? 0, pieceOf);
    }
    for (const { owners, zone, number, shelf } of this.#owned) {
      const seen = inOrder.filter(
        (entity) =>
          owners.includes(entity.owner) && entity.zone === zone && entity.declared_zone === number,
      );
      const { zone_counts = [], deck_count = 0, discard_count = 0 } = view.seats[owners[0]] ?? {};
      const builtInCount = zone === "ZONE_DECK" ? deck_count : discard_count;
      shelf.show(seen, number ? (zone_counts[number - 1] ?? 0) : builtInCount, pieceOf);
      if (seen.length) shelf.element.hidden = false;
    }
    this.#showStack(
      view,
      inOrder.filter(({ zone }) => zone === "ZONE_STACK"),
      pieceOf,
    );
  }

  /**
   * @param {View} view
   * @param {Entity[]} plays From the top.
   * @param {PieceOf} pieceOf
   */
  #showStack(view, plays, pieceOf) {
    const before = this.#stacked;
    this.#stacked = new Map();
    for (const play of plays) {
      const { item, caption } = before.get(play.id) ?? { item: h("li"), caption: h("p") };
      const title = entityTitle(this.#naming, play);
      const chosen = chosenTexts(this.#naming, view, play.stacked ?? {}).join(" · ");
      redraw(caption, [play.owner, title, chosen], () => [
        h("b", {}, name(this.#naming.players[play.owner]), `: ${title}`),
        " ",
        chosen,
      ]);
      arrange(item, [pieceOf(play), caption]);
      this.#stacked.set(play.id, { item, caption });
    }
    arrange(
      this.#stackList,
      [...this.#stacked.values()].map(({ item }) => item),
    );
    if (plays.length) this.#stack.hidden = false;
  }
}

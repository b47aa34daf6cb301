// Draws any ruleset's view: an arena, a grid, lanes or rows between two seats, and the zones beside
// them. It knows no game or card.

import { View } from "../client/wire.js";
import { arrange, fill, h, isStill, redraw, set } from "../shell/dom.js";
import { ArenaField } from "./arena.js";
import { face } from "./faces.js";
import { GridField } from "./grid.js";
import { Lanes } from "./lanes.js";
import { cardOf, describe, memoryTexts } from "./names.js";
import { PhaseBar } from "./phase-bar.js";
import { SeatBar } from "./seat-bar.js";
import { Zones } from "./zones.js";

/** @import { Catalogue, Entity, Options } from "../client/wire.js" */
/** @import { Form } from "./faces.js" */
/** @import { AnimationFrame } from "./result-animation.js" */
/** @typedef {"near" | "far" | "neutral"} Side */

const EASE = { duration: 320, easing: "cubic-bezier(.2, .8, .2, 1)" };
/** The radius, in thousandths, of a face-down body, whose real radius is not known. */
const USUAL_RADIUS = 500;

export class Board {
  view = View({});
  /** @type {Map<number, HTMLButtonElement>} */
  pieces = new Map();
  /** Covers the field, to show animations and choices. */
  overlay = h("div", { class: "overlay" });
  /** Between the field and the hand, for a page's own controls. */
  controls = h("div");
  #peek = h("div", { class: "peek", "aria-hidden": "true" });
  #neutralRow = h("div", { class: "row neutral" });
  #phaseBar;
  #zones;
  #sides;
  #heroes;

  /**
   * @param {Catalogue} catalogue
   * @param {string[]} players By seat.
   * @param {number} near The seat at the bottom.
   * @param {AbortSignal} signal
   */
  constructor(catalogue, players, near, signal) {
    this.catalogue = catalogue;
    this.players = players;
    this.near = near;
    this.arena = catalogue.arena && new ArenaField(catalogue.arena, signal);
    this.lanes = catalogue.lanes.length ? new Lanes(catalogue) : undefined;
    this.grid = catalogue.grid && new GridField(catalogue, catalogue.grid);
    this.#phaseBar = new PhaseBar(catalogue, players);
    this.#zones = new Zones(catalogue, players, near);
    this.#heroes = new Set(catalogue.starter_decks.map((deck) => deck.hero));
    this.#sides = players.map((player, seat) => {
      /** @type {"near" | "far"} */
      const side = seat === near ? "near" : "far";
      const row = (/** @type {string} */ style) => h("div", { class: `${style} ${side}` });
      const bar = new SeatBar(catalogue, player, side);
      return {
        side,
        bar,
        hand: row("hand"),
        back: row("row back-row"),
        front: row("row front-row"),
      };
    });
    const [mine, theirs] = [this.#sides[near], this.#sides[1 - near]];
    const places = [this.arena, this.grid, this.lanes].flatMap((part) => part?.element ?? []);
    const { shared, element: beside } = this.#zones;
    // Shared zones lie between the seats, unless something else needs that room.
    if (places.length) beside.append(shared);
    const layout = places.length ? "with-places" : "with-rows";
    this.element = h(
      "div",
      { class: `board ${layout} ${catalogue.deck_rules.max_cards ? "" : "no-decks"}` },
      this.#phaseBar.element,
      theirs.bar.element,
      theirs.hand,
      h(
        "div",
        { class: "ground" },
        h(
          "div",
          { class: "play-area" },
          theirs.back,
          theirs.front,
          places.length ? places : [shared, h("hr")],
          this.#neutralRow,
          mine.front,
          mine.back,
        ),
        beside,
        this.#peek,
        this.overlay,
      ),
      mine.bar.element,
      this.controls,
      mine.hand,
    );
    const peek = (/** @type {Event} */ event) => this.#showPeek(this.entityAt(event.target));
    set(this.element, {
      onpointerover: peek,
      onfocusin: peek,
      onmouseleave: () => this.#showPeek(undefined),
    });
  }

  /** @param {number} id */
  entity(id) {
    return this.view.entities.find((entity) => entity.id === id);
  }

  /** @param {EventTarget | null} target */
  entityAt(target) {
    const piece = target instanceof Element ? target.closest("[data-entity]") : null;
    return piece ? this.entity(Number(piece.getAttribute("data-entity"))) : undefined;
  }

  /**
   * The viewer's row, in which a play may take a slot.
   * @param {number | undefined} lane
   */
  nearRow(lane) {
    return (lane && this.lanes?.nearRow(lane)) || this.#sides[this.near].front;
  }

  /** @param {number} seat */
  noteOf(seat) {
    return this.#sides[seat].bar.note;
  }

  /**
   * @param {View} view
   * @param {{ options?: Options, animate?: boolean }} [how] The options give present costs.
   */
  show(view, { options, animate = false } = {}) {
    const before = animate && !isStill() ? this.#measure() : undefined;
    this.view = view;
    const pieceOf = (/** @type {Entity} */ entity) => this.#piece(entity, options);
    for (const id of this.pieces.keys()) if (!this.entity(id)) this.pieces.delete(id);

    /** @type {(side: Side, zone: string) => Entity[]} */
    const within = (side, zone) =>
      view.entities
        .filter((entity) => entity.zone === zone && this.#sideOf(entity) === side)
        .sort((a, b) => a.slot - b.slot);
    /** Shows what a side has in lanes, and gives what it has in no place at all. */
    const showStanding = (/** @type {Side} */ side) => {
      const standing = within(side, "ZONE_BOARD").filter(
        ({ position, cell }) => !position && !cell,
      );
      this.lanes?.show(side, standing, pieceOf);
      return standing.filter((entity) => !entity.lane);
    };
    for (const [seat, { side, bar, hand, back, front }] of this.#sides.entries()) {
      const [held, secrets] = [within(side, "ZONE_HAND"), within(side, "ZONE_SECRET")];
      const loose = showStanding(side);
      arrange(hand, held.map(pieceOf));
      if (held.length) hand.classList.add("used");
      arrange(back, [...loose.filter((entity) => this.#isHero(entity)), ...secrets].map(pieceOf));
      arrange(front, loose.filter((entity) => !this.#isHero(entity)).map(pieceOf));
      const counts = view.seats[seat];
      if (!counts) continue;
      const left = seat === this.near ? options?.resources : undefined;
      const memories = memoryTexts(this.catalogue, view, counts.memories);
      bar.show(counts, left ?? counts.resources, counts.hand_count - held.length, memories);
    }
    arrange(this.#neutralRow, showStanding("neutral").map(pieceOf));
    this.lanes?.showLocations(
      view.entities.filter(({ zone }) => zone === "ZONE_LANE"),
      pieceOf,
    );
    this.grid?.show(
      view.entities.filter(({ zone }) => zone === "ZONE_BOARD"),
      pieceOf,
    );
    this.#zones.show(view, pieceOf);
    this.#phaseBar.show(view, options?.resources);
    const aimedAt = view.entities.flatMap(({ stacked }) => stacked?.targets ?? []);
    for (const [id, piece] of this.pieces) piece.classList.toggle("aimed-at", aimedAt.includes(id));

    const bodies = view.entities.flatMap((entity) =>
      entity.position ? { entity, at: entity.position } : [],
    );
    const own = bodies.find(({ entity }) => this.#sideOf(entity) === "near")?.at;
    // The arena must not turn round later, when a seat that starts with no body gets its first.
    const home = view.seats.length ? (own ?? this.arena?.edgeOf(this.near)) : undefined;
    // A small body is drawn over a large one, such as a trap that it stands in.
    bodies.sort((a, b) => this.#radius(b.entity) - this.#radius(a.entity));
    this.arena?.show(new Map(bodies.map(({ entity, at }) => [pieceOf(entity), at])), home);
    this.#showPeek(this.entity(Number(this.#peek.dataset.of)));
    if (before) this.#glide(before);
  }

  /**
   * @param {AnimationFrame} frame
   * @param {boolean} animate
   */
  showFrame({ view, places, shots }, animate) {
    if (view !== this.view) this.show(view, { animate });
    for (const [id, place] of places) {
      const piece = this.pieces.get(id);
      if (piece) this.arena?.move(piece, place);
    }
    this.arena?.showShots(shots);
  }

  /**
   * @param {Entity} entity
   * @returns {Side}
   */
  #sideOf({ neutral, owner }) {
    return neutral ? "neutral" : this.#sides[owner].side;
  }

  /**
   * @param {Entity} entity
   * @returns {Form}
   */
  #formOf(entity) {
    const { zone, owner, position, cell } = entity;
    if (position && this.arena?.isSmall(this.#radius(entity))) return "disc";
    if (zone === "ZONE_LANE") return "banner";
    if (position || (cell && zone === "ZONE_BOARD")) return "token";
    return zone === "ZONE_HAND" && owner === this.near ? "card" : "tile";
  }

  /** @param {Entity} entity */
  #radius(entity) {
    return cardOf(this.catalogue, entity)?.radius || USUAL_RADIUS;
  }

  /** @param {Entity} entity */
  #isHero(entity) {
    const card = cardOf(this.catalogue, entity);
    return card ? card.kind === "hero" || this.#heroes.has(card.name) : false;
  }

  /**
   * @param {Entity} entity
   * @param {Options | undefined} options
   */
  #piece(entity, options) {
    const { id, zone, position, lane, cell, stats, tags } = entity;
    const card = cardOf(this.catalogue, entity);
    const piece = this.pieces.get(id) ?? h("button", { class: "piece", "data-entity": id });
    this.pieces.set(id, piece);
    const form = this.#formOf(entity);
    // A mode's cost includes what it adds, so it is not the card's.
    const cost = options?.plays.find(
      (play) => play.entity === id && !play.ability && !play.mode,
    )?.cost;
    const notes = memoryTexts(this.catalogue, this.view, entity.memories);
    const current = { stats, tags, cost, notes, priced: zone === "ZONE_DECLARED" };
    if (!position) piece.style.translate = "";
    set(piece, {
      "aria-label": describe(this.catalogue, this.view, entity),
      "data-form": form,
      "data-side": this.#sideOf(entity),
      "data-zone": zone,
      "data-place": position ? `${position.x},${position.y}` : cell || lane,
      "--radius": this.#radius(entity) / 1_000,
    });
    redraw(piece, [form, entity.card, current], () => face(this.catalogue, card, form, current));
    return piece;
  }

  /** @param {Entity | undefined} entity */
  #showPeek(entity) {
    const card = cardOf(this.catalogue, entity);
    set(this.#peek, { "data-of": entity?.id });
    const notes = memoryTexts(this.catalogue, this.view, entity?.memories ?? []);
    fill(this.#peek, card && face(this.catalogue, card, "card", { ...entity, notes }));
  }

  #measure() {
    return new Map(
      [...this.pieces.values()].map((piece) => [
        piece,
        {
          form: piece.dataset.form,
          isBody: !!piece.style.translate,
          box: piece.getBoundingClientRect(),
        },
      ]),
    );
  }

  /**
   * Pieces slide from where they were, and new ones grow in. Bodies have paths of their own.
   * @param {Map<HTMLElement, { form: string | undefined, box: DOMRect }>} before
   */
  #glide(before) {
    for (const [piece, { form, isBody, box }] of this.#measure()) {
      // A card under others in its pile is not drawn.
      if (!box.width) continue;
      const old = before.get(piece);
      if (!old?.box.width || old.form !== form) {
        piece.firstElementChild?.animate({ scale: [0.4, 1], opacity: [0, 1] }, EASE);
      } else if (!isBody && (old.box.x !== box.x || old.box.y !== box.y)) {
        piece.animate(
          { translate: [`${old.box.x - box.x}px ${old.box.y - box.y}px`, "0 0"] },
          EASE,
        );
      }
    }
  }
}

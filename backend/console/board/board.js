// Draws any ruleset's view: an arena, lanes or rows between two seats. It knows no game or card.

import { arrange, fill, h, isStill, redraw, set } from "../shell/dom.js";
import { ArenaField } from "./arena.js";
import { face } from "./faces.js";
import { Lanes } from "./lanes.js";
import { cardOf, describe } from "./names.js";
import { SeatBar } from "./seat-bar.js";

/** @import { Catalogue, Entity, Options, View } from "../client/wire.js" */
/** @import { Form } from "./faces.js" */
/** @import { AnimationFrame } from "./result-animation.js" */

const EASE = { duration: 320, easing: "cubic-bezier(.2, .8, .2, 1)" };
/** The radius, in thousandths, of a face-down body, whose real radius is not known. */
const USUAL_RADIUS = 500;

export class Board {
  /** @type {View} */
  view = { turn: 0, seats: [], entities: [] };
  /** @type {Map<number, HTMLButtonElement>} */
  pieces = new Map();
  /** Covers the field, to show animations and choices. */
  overlay = h("div", { class: "overlay" });
  /** Between the field and the hand, for a page's own controls. */
  controls = h("div");
  #peek = h("div", { class: "peek", "aria-hidden": "true" });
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
    const middle = [this.arena?.element, this.lanes?.element].filter((part) => part !== undefined);
    const layout = this.arena ? "with-arena" : this.lanes ? "with-lanes" : "with-rows";
    this.element = h(
      "div",
      { class: `board ${layout}` },
      theirs.bar.element,
      theirs.hand,
      h(
        "div",
        { class: "ground" },
        theirs.back,
        theirs.front,
        middle.length ? middle : h("hr"),
        mine.front,
        mine.back,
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

    for (const [seat, { side, bar, hand, back, front }] of this.#sides.entries()) {
      const own = view.entities
        .filter((entity) => entity.owner === seat)
        .sort((a, b) => a.slot - b.slot);
      const held = own.filter((entity) => entity.zone === "ZONE_HAND");
      const standing = own.filter((entity) => entity.zone === "ZONE_BOARD" && !entity.position);
      const loose = standing.filter((entity) => !entity.lane);
      const secrets = own.filter((entity) => entity.zone === "ZONE_SECRET");
      arrange(hand, held.map(pieceOf));
      arrange(back, [...loose.filter((entity) => this.#isHero(entity)), ...secrets].map(pieceOf));
      arrange(front, loose.filter((entity) => !this.#isHero(entity)).map(pieceOf));
      this.lanes?.show(side, standing, pieceOf);
      const counts = view.seats[seat];
      const left = seat === this.near ? options?.resources : undefined;
      if (counts) bar.show(counts, left ?? counts.resources, counts.hand_count - held.length);
    }
    const bodies = view.entities.flatMap((entity) =>
      entity.position ? { entity, at: entity.position } : [],
    );
    const home = bodies.find(({ entity }) => entity.owner === this.near)?.at;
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
    const { id, owner, zone, position, lane, stats, tags } = entity;
    const card = cardOf(this.catalogue, entity);
    const piece = this.pieces.get(id) ?? h("button", { class: "piece", "data-entity": id });
    this.pieces.set(id, piece);
    /** @type {Form} */
    const form = position ? "token" : zone === "ZONE_HAND" && owner === this.near ? "card" : "tile";
    const cost = options?.plays.find((play) => play.entity === id && !play.ability)?.cost;
    if (!position) piece.style.translate = "";
    set(piece, {
      "aria-label": describe(this.catalogue, entity),
      "data-form": form,
      "data-side": this.#sides[owner].side,
      "data-zone": zone,
      "data-place": position ? `${position.x},${position.y}` : lane,
      "--radius": this.#radius(entity) / 1_000,
    });
    redraw(piece, [form, entity.card, stats, tags, cost], () =>
      face(this.catalogue, card, form, { stats, tags, cost }),
    );
    return piece;
  }

  /** @param {Entity | undefined} entity */
  #showPeek(entity) {
    const card = cardOf(this.catalogue, entity);
    set(this.#peek, { "data-of": entity?.id });
    fill(this.#peek, card && face(this.catalogue, card, "card", entity));
  }

  #measure() {
    return new Map(
      [...this.pieces.values()].map((piece) => [
        piece,
        { form: piece.dataset.form, box: piece.getBoundingClientRect() },
      ]),
    );
  }

  /**
   * Pieces slide from where they were, and new ones grow in. Tokens have paths of their own.
   * @param {Map<HTMLElement, { form: string | undefined, box: DOMRect }>} before
   */
  #glide(before) {
    for (const [piece, { form, box }] of this.#measure()) {
      const old = before.get(piece);
      if (!old || old.form !== form) {
        piece.firstElementChild?.animate({ scale: [0.4, 1], opacity: [0, 1] }, EASE);
      } else if (form !== "token" && (old.box.x !== box.x || old.box.y !== box.y)) {
        piece.animate(
          { translate: [`${old.box.x - box.x}px ${old.box.y - box.y}px`, "0 0"] },
          EASE,
        );
      }
    }
  }
}

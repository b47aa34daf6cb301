// Draws any ruleset's view: an arena, a grid, lanes or rows, for one to eight seats, and the zones
// beside them. It knows no game or card.

import { View } from "../client/wire.js";
import { arrange, fill, h, isStill, redraw, set } from "../shell/dom.js";
import { ArenaField } from "./arena.js";
import { face } from "./faces.js";
import { GridField } from "./grid.js";
import { Lanes } from "./lanes.js";
import { cardOf, describe, memoryTexts } from "./names.js";
import { PhaseBar } from "./phase-bar.js";
import { facingSeats, seatArea } from "./seat-area.js";
import { Zones } from "./zones.js";

/** @import { Catalogue, Entity, Options } from "../client/wire.js" */
/** @import { Form } from "./faces.js" */
/** @import { AnimationFrame } from "./result-animation.js" */
/** @import { Roster } from "./roster.js" */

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
  #areas;
  #heroes;

  /**
   * @param {Catalogue} catalogue
   * @param {Roster} roster Its viewer is drawn at the bottom.
   * @param {AbortSignal} signal
   */
  constructor(catalogue, roster, signal) {
    const { names: players, near } = roster;
    this.roster = roster;
    this.catalogue = catalogue;
    this.players = players;
    this.near = near;
    this.arena = catalogue.arena && new ArenaField(catalogue.arena, roster, signal);
    this.lanes = catalogue.lanes.length ? new Lanes(catalogue) : undefined;
    this.grid = catalogue.grid && new GridField(catalogue, catalogue.grid);
    this.#phaseBar = new PhaseBar(catalogue, players);
    this.#zones = new Zones(catalogue, roster);
    this.#heroes = new Set(catalogue.starter_decks.map((deck) => deck.hero));
    this.#areas = players.map((_, seat) => seatArea(catalogue, roster, seat));
    const mine = this.#areas[near];
    // Round an arena with four sides, the next seat is on the right.
    const fromTheLeft = this.arena?.hasFourSides ? roster.others.toReversed() : roster.others;
    const facing = facingSeats(
      roster,
      fromTheLeft.map((seat) => this.#areas[seat]),
    );
    const places = [this.arena, this.grid, this.lanes].flatMap((part) => part?.element ?? []);
    const { shared, element: beside } = this.#zones;
    // Shared zones lie between the seats, unless something else needs that room.
    if (places.length) beside.append(shared);
    const layout = places.length ? "with-places" : "with-rows";
    this.element = h(
      "div",
      { class: `board ${layout} ${catalogue.deck_rules.max_cards ? "" : "no-decks"}` },
      this.#phaseBar.element,
      facing.bars,
      h(
        "div",
        { class: "ground" },
        h(
          "div",
          { class: "play-area" },
          facing.rows,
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
    return (lane && this.lanes?.nearRow(lane)) || this.#areas[this.near].front;
  }

  /** @param {number} seat */
  noteOf(seat) {
    return this.#areas[seat].bar.note;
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

    /** @type {(seat: number | undefined, zone: string) => Entity[]} */
    const within = (seat, zone) =>
      view.entities
        .filter(
          (entity) => entity.zone === zone && (entity.neutral ? undefined : entity.owner) === seat,
        )
        .sort((a, b) => a.slot - b.slot);
    /** What a seat, or nobody, has in a lane or a row. */
    const standing = (/** @type {number | undefined} */ seat) =>
      within(seat, "ZONE_BOARD").filter(({ position, cell }) => !position && !cell);
    const inRow = (/** @type {number | undefined} */ seat) =>
      standing(seat).filter(({ lane }) => !lane);
    this.#showLanes(standing, pieceOf);
    for (const { seat, bar, hand, back, front } of this.#areas) {
      const [held, secrets] = [within(seat, "ZONE_HAND"), within(seat, "ZONE_SECRET")];
      const loose = inRow(seat);
      const [itself] = within(seat, "ZONE_SEAT");
      if (itself && bar.piece)
        this.pieces.set(itself.id, set(bar.piece, { "data-entity": itself.id }));
      arrange(hand, held.map(pieceOf));
      if (held.length) hand.classList.add("used");
      arrange(back, [...loose.filter((entity) => this.#isHero(entity)), ...secrets].map(pieceOf));
      arrange(front, loose.filter((entity) => !this.#isHero(entity)).map(pieceOf));
      const counts = view.seats[seat];
      if (!counts) continue;
      const left = seat === this.near ? options?.resources : undefined;
      const memories = memoryTexts(this, view, counts.memories);
      bar.show(counts, left ?? counts.resources, counts.hand_count - held.length, memories);
    }
    arrange(this.#neutralRow, inRow(undefined).map(pieceOf));
    // Cards that stand between the seats need the room that the shared zones had.
    const { shared, element: beside } = this.#zones;
    if (this.#neutralRow.firstChild && shared.parentElement !== beside) beside.append(shared);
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
    const own = this.arena?.hasFourSides
      ? undefined
      : bodies.find(({ entity }) => this.#sideOf(entity) === "near")?.at;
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
   * The viewer's team has the near half of each lane, with the viewer's own cards last, and the
   * other teams share the far half.
   * @param {(seat: number | undefined) => Entity[]} standing
   * @param {(entity: Entity) => HTMLElement} pieceOf
   */
  #showLanes(standing, pieceOf) {
    const { lanes, roster, near } = this;
    if (!lanes) return;
    const allies = roster.others.filter((seat) => roster.sideOf(seat) === "ally");
    const opposing = roster.teams
      .filter((seats) => !seats.includes(near))
      .map((seats) => ({ tint: roster.tint(seats[0]), entities: seats.flatMap(standing) }));
    lanes.show("near", [{ tint: {}, entities: [...allies, near].flatMap(standing) }], pieceOf);
    lanes.show("far", opposing, pieceOf);
    lanes.show("neutral", [{ tint: {}, entities: standing(undefined) }], pieceOf);
  }

  /** @param {Entity} entity */
  #sideOf({ neutral, owner }) {
    return neutral ? "neutral" : this.roster.sideOf(owner);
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
    if (!card) return false;
    // The catalogue of a level 1 game does not say which cards are heroes.
    if (this.catalogue.lowest_level > 1) return card.hero;
    return card.kind === "hero" || this.#heroes.has(card.name);
  }

  /**
   * @param {Entity} entity
   * @param {Options | undefined} options
   */
  #piece(entity, options) {
    const { id, zone, position, lane, cell, stats, tags, values } = entity;
    const card = cardOf(this.catalogue, entity);
    const piece = this.pieces.get(id) ?? h("button", { class: "piece", "data-entity": id });
    this.pieces.set(id, piece);
    const form = this.#formOf(entity);
    // A mode's cost includes what it adds, so it is not the card's.
    const cost = options?.plays.find(
      (play) => play.entity === id && !play.ability && !play.mode,
    )?.cost;
    const notes = memoryTexts(this, this.view, entity.memories);
    const current = { stats, tags, values, cost, notes, priced: zone === "ZONE_DECLARED" };
    if (!position) piece.style.translate = "";
    set(piece, {
      "aria-label": describe(this, this.view, entity),
      "data-form": form,
      "data-side": this.#sideOf(entity),
      "--side": entity.neutral ? undefined : this.roster.tint(entity.owner)["--side"],
      "data-zone": zone,
      "data-face-down": entity.face_down,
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
    const notes = memoryTexts(this, this.view, entity?.memories ?? []);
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

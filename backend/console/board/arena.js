// The arena: its floor and walls, the tokens on it, and layers to draw on in its own coordinates.

import { arrange, fill, h, set, svg } from "../shell/dom.js";
import { Projection } from "./projection.js";

/** @import { Area, Arena, Point } from "../client/wire.js" */
/** @import { Roster } from "./roster.js" */
/** @import { AnimationFrame } from "./result-animation.js" */

/** A body is small if it is narrower than this share of the arena's shorter side. */
const SMALL_SHARE = 0.055;

/**
 * @param {Area} area
 * @param {string} style
 */
const box = ({ min, max }, style) =>
  svg("rect", {
    class: style,
    x: min.x,
    y: min.y,
    width: max.x - min.x,
    height: max.y - min.y,
    rx: 100,
  });

/**
 * @param {Point} centre
 * @param {number} r
 * @param {string} style
 */
export const circle = ({ x, y }, r, style) => svg("circle", { class: style, cx: x, cy: y, r });

/**
 * @param {Point[]} points
 * @param {string} style
 */
export const line = (points, style) =>
  svg("polyline", { class: style, points: points.map(({ x, y }) => `${x},${y}`).join(" ") });

/**
 * Unlike a box, it is drawn even if it has no width or no height.
 * @param {Point[]} points
 * @param {string} style
 */
export const outline = (points, style) => line([...points, points[0]], style);

export class ArenaField {
  /** The layers for planned plays, for the play being aimed, and for animations. */
  layers = { plan: svg("g"), aim: svg("g"), shots: svg("g"), bursts: svg("g") };
  #world;
  #tokens = h("div", { class: "tokens" });
  /** @type {Map<HTMLElement, Point>} */
  #places = new Map();
  /** @type {Point | undefined} */
  #home;
  #upright = false;
  /** By seat. They say who sits on which of four sides. */
  #edgeNames;

  /**
   * @param {Arena} arena
   * @param {Roster} roster
   * @param {AbortSignal} signal
   */
  constructor(arena, roster, signal) {
    this.arena = arena;
    this.hasFourSides = arena.four_sides && roster.names.length === 4;
    this.#edgeNames = (this.hasFourSides ? roster.names : []).map((player, seat) =>
      h("bdi", { class: "edge-name", ...roster.tint(seat) }, player),
    );
    this.projection = new Projection(arena.bounds, { width: 0, height: 0 }, undefined);
    const walls = arena.walls.map((wall) => box(wall, "wall"));
    const angled = arena.outlines.map(({ points }) => outline(points, "wall angled"));
    this.#world = svg("g", {}, walls, angled, Object.values(this.layers));
    this.floor = h(
      "div",
      { class: "floor", role: "group", "aria-label": "Arena", tabindex: -1 },
      svg("svg", { "aria-hidden": "true" }, this.#world),
      this.#edgeNames,
      this.#tokens,
    );
    const onclick = () => {
      this.#upright = !this.#upright;
      set(upright, { "aria-pressed": String(this.#upright) });
      this.#fit();
    };
    const title = "Draw the arena as the ruleset has it, with y upwards";
    const upright = h(
      "button",
      { class: "button quiet upright", "aria-pressed": "false", title, onclick },
      "y ↑",
    );
    this.element = h("div", { class: "arena" }, this.floor, upright);
    const observer = new ResizeObserver(() => this.#fit());
    observer.observe(this.element);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /**
   * @param {Map<HTMLElement, Point>} places
   * @param {Point | undefined} home Where the viewer's side is. Only the first one counts.
   */
  show(places, home) {
    this.#places = places;
    arrange(this.#tokens, [...places.keys()]);
    if (!this.#home && home) {
      this.#home = home;
      this.#fit();
    }
    for (const [token, place] of places) this.move(token, place);
  }

  /**
   * @param {HTMLElement} token
   * @param {Point} place
   */
  move(token, place) {
    if (!this.#places.has(token)) return;
    this.#places.set(token, place);
    const { x, y } = this.projection.toScreen(place);
    token.style.translate = `${x}px ${y}px`;
  }

  /**
   * The middle of a seat's edge. Four seats may sit anticlockwise from the bottom. Otherwise even
   * seats sit at the bottom, and odd ones at the top.
   * @param {number} seat
   */
  edgeOf(seat) {
    const { min, max } = this.arena.bounds;
    const [x, y] = [(min.x + max.x) / 2, (min.y + max.y) / 2];
    const edges = [
      { x, y: min.y },
      { x: max.x, y },
      { x, y: max.y },
      { x: min.x, y },
    ];
    return edges[this.hasFourSides ? seat : (seat % 2) * 2];
  }

  /**
   * Whether a title and stats would hide a body of this radius, or its neighbours.
   * @param {number} radius
   */
  isSmall(radius) {
    const { min, max } = this.arena.bounds;
    return radius * 2 < Math.min(max.x - min.x, max.y - min.y) * SMALL_SHARE;
  }

  /** @param {AnimationFrame["shots"]} shots */
  showShots(shots) {
    fill(
      this.layers.shots,
      shots.map(({ place, radius, trail }) => [
        line(trail, "trail"),
        circle(place, radius, "shot"),
      ]),
    );
  }

  /** @param {{ clientX: number, clientY: number }} pointer */
  placeOf({ clientX, clientY }) {
    const { left, top } = this.floor.getBoundingClientRect();
    return this.projection.toArena({ x: clientX - left, y: clientY - top });
  }

  #fit() {
    const room = { width: this.element.clientWidth, height: this.element.clientHeight };
    this.projection = new Projection(
      this.arena.bounds,
      room,
      this.#upright ? undefined : this.#home,
      this.hasFourSides,
    );
    const { width, height, scale, transform } = this.projection;
    set(this.floor, {
      "--width": `${width}px`,
      "--height": `${height}px`,
      "--unit": `${scale * 1_000}px`,
    });
    set(this.#world, { transform });
    for (const [seat, label] of this.#edgeNames.entries()) {
      const { x, y } = this.projection.toScreen(this.edgeOf(seat));
      const isBeside = Math.abs(x - width / 2) > Math.abs(y - height / 2);
      set(label, { "--x": `${x}px`, "--y": `${y}px`, "data-beside": isBeside });
    }
    for (const [token, place] of this.#places) this.move(token, place);
  }
}

// Placing and aiming in the arena by pointer or keys, with the server's preview.

import { circle, line, outline } from "../board/arena.js";
import { cardOf, kindOf } from "../board/names.js";
import { keyframesOf } from "../client/index.js";
import { fill } from "../shell/dom.js";
import { PREVIEW_GAP_MS } from "../shell/limits.js";

/** @import { Area, PlannedPlay, PlayOption, Play, Point, Preview } from "../client/wire.js" */
/** @import { ArenaField } from "../board/arena.js" */
/** @import { Board } from "../board/board.js" */

const FULL_POWER = 1_000;
const MARKER_RADIUS = 300;
const KEY_STEP_PIXELS = 12;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

/** @param {PlayOption | Play} play */
const keyOf = ({ entity, ability, mode }) => `${entity}.${ability}.${mode}`;

/** @param {Area} area */
const cornersOf = ({ min, max }) => [min, { x: max.x, y: min.y }, max, { x: min.x, y: max.y }];

export class Aim {
  /**
   * What would be sent now, if anything.
   * @type {Point | undefined}
   */
  value;
  #board;
  #field;
  #ask;
  /**
   * The pointer stays within `area`. With an `origin` it gives a direction, and otherwise a point.
   * @type {{ part: "place" | "aim", option: PlayOption, play: Partial<Play>, area: Area, origin: Point | undefined } | undefined}
   */
  #subject;
  #cursor = { x: 0, y: 0 };
  /** @type {Preview | undefined} */
  #preview;
  #asked = 0;
  /** Previews up to this one are of another play, or older than the one shown. */
  #stale = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /**
   * Where each play's aim started, since the options close once it is planned.
   * @type {Map<string, Point | undefined>}
   */
  #origins = new Map();

  /**
   * @param {Board} board
   * @param {ArenaField} field
   * @param {(id: number, play: Partial<Play>) => unknown} ask For a preview.
   */
  constructor(board, field, ask) {
    this.#board = board;
    this.#field = field;
    this.#ask = ask;
  }

  get isActive() {
    return this.#subject !== undefined;
  }

  /**
   * @param {"place" | "aim"} part Which point of the play to pick.
   * @param {PlayOption} option
   * @param {Partial<Play>} play
   */
  begin(part, option, play) {
    const { bounds, areas } = this.#field.arena;
    const isDirection = part === "aim" && option.aim === "AIM_KIND_DIRECTION";
    const origin = isDirection ? this.#originOf(option, play) : undefined;
    const marked = areas[part === "place" ? option.place_area - 1 : option.area];
    const area = origin || !marked ? bounds : marked;
    this.#subject = { part, option, play, area, origin };
    this.#origins.set(keyOf(option), origin);
    const { min, max } = area;
    this.#field.floor.classList.add("aiming");
    this.#field.floor.focus({ preventScroll: true });
    this.pointAt({ x: (min.x + max.x) / 2, y: (min.y + max.y) / 2 });
  }

  end() {
    this.#subject = this.#preview = this.value = undefined;
    this.#stale = this.#asked;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#field.floor.classList.remove("aiming");
    fill(this.#field.layers.aim);
  }

  /** @param {Point} place */
  pointAt(place) {
    if (!this.#subject) return;
    const { part, option, area, origin } = this.#subject;
    const { min, max } = area;
    this.#cursor = { x: clamp(place.x, min.x, max.x), y: clamp(place.y, min.y, max.y) };
    const [x, y] = [this.#cursor.x - (origin?.x ?? 0), this.#cursor.y - (origin?.y ?? 0)];
    const scale = origin ? FULL_POWER / Math.max(this.#reach, Math.hypot(x, y)) : 1;
    const value = { x: Math.round(x * scale), y: Math.round(y * scale) };
    this.value = origin && !value.x && !value.y ? undefined : value;
    this.#draw();
    // A play that still lacks its aim has nothing to preview.
    if (part === "place" && option.aim !== "AIM_KIND_UNSPECIFIED") return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      if (this.#subject && this.value)
        this.#ask(++this.#asked, { ...this.#subject.play, [part]: this.value });
    }, PREVIEW_GAP_MS);
  }

  /**
   * Returns whether the key was an arrow.
   * @param {KeyboardEvent} event
   */
  nudge({ key, shiftKey }) {
    if (!(key in ARROWS)) return false;
    const { projection } = this.#field;
    const { x, y } = projection.toScreen(this.#cursor);
    const step = shiftKey ? 1 : KEY_STEP_PIXELS;
    this.pointAt(
      projection.toArena({ x: x + ARROWS[key][0] * step, y: y + ARROWS[key][1] * step }),
    );
    return true;
  }

  /** @param {Preview} preview */
  showPreview(preview) {
    if (preview.id <= this.#stale) return;
    this.#stale = preview.id;
    this.#preview = preview;
    this.#draw();
  }

  /** @param {PlannedPlay[]} plan */
  showPlan(plan) {
    fill(
      this.#field.layers.plan,
      plan.flatMap(({ play }) => {
        const { entity, aim, place } = play;
        const origin = this.#origins.get(keyOf(play));
        const mark = (/** @type {Point} */ point) => circle(point, this.#radius(entity), "planned");
        if (!aim || !this.#origins.has(keyOf(play))) return place && mark(place);
        return [
          place && mark(place),
          origin ? line([origin, this.#tip(origin, aim)], "planned") : mark(aim),
        ];
      }),
    );
  }

  /** How far from its origin an aim is at full power. */
  get #reach() {
    const { min, max } = this.#field.arena.bounds;
    return Math.min(max.x - min.x, max.y - min.y) / 3;
  }

  /**
   * @param {PlayOption} option
   * @param {Partial<Play>} play
   */
  #originOf({ aim_from }, { place, target = 0 }) {
    if (aim_from) return this.#board.entity(aim_from)?.position;
    return place ?? this.#board.entity(target)?.position;
  }

  /** @param {number} id */
  #radius(id) {
    return cardOf(this.#board.catalogue, this.#board.entity(id))?.radius || MARKER_RADIUS;
  }

  /**
   * @param {Point} origin
   * @param {Point} aim
   */
  #tip(origin, aim) {
    const scale = this.#reach / FULL_POWER;
    return { x: origin.x + aim.x * scale, y: origin.y + aim.y * scale };
  }

  #draw() {
    if (!this.#subject) return;
    const { option, play, area, origin } = this.#subject;
    const { value } = this;
    const paths = (this.#preview?.paths ?? []).map((path) => {
      const keyframes = keyframesOf(path);
      const end = keyframes.at(-1);
      return [
        line(keyframes, "foreseen"),
        end && circle(end, path.radius || this.#radius(path.entity), "ghost"),
      ];
    });
    const marks = (this.#preview?.events ?? []).map((event) => {
      const kind = kindOf(event);
      const hurt = kind === "DAMAGED" && this.#board.entity(event.target)?.position;
      if (hurt) return circle(hurt, this.#radius(event.target) + 220, "victim");
      return kind === "BLAST" && event.position && circle(event.position, event.amount, "ghost");
    });
    const guides = origin
      ? [
          circle(origin, this.#reach, "reach"),
          value && line([origin, this.#tip(origin, value)], "arrow"),
        ]
      : [
          outline(cornersOf(area), "area"),
          value && circle(value, this.#radius(option.entity), "marker"),
        ];
    const placed = play.place && circle(play.place, this.#radius(option.entity), "marker");
    fill(this.#field.layers.aim, placed, guides, paths, marks);
  }
}

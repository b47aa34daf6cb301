// Aiming in the arena by pointer or keys, with the server's preview.

import { box, circle, line } from "../board/arena.js";
import { cardOf } from "../board/names.js";
import { kindOf } from "../board/result-animation.js";
import { keyframesOf } from "../client/index.js";
import { fill } from "../shell/dom.js";
import { PREVIEW_GAP_MS } from "../shell/limits.js";

/** @import { PlannedPlay, PlayOption, Play, Point, Preview } from "../client/wire.js" */
/** @import { ArenaField } from "../board/arena.js" */
/** @import { Board } from "../board/board.js" */

const FULL_POWER = 1_000;
const MARKER_RADIUS = 300;
const KEY_STEP_PIXELS = 12;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

export class Aim {
  /**
   * What would be sent now, if anything.
   * @type {Point | undefined}
   */
  value;
  #board;
  #field;
  #ask;
  /** @type {{ option: PlayOption, play: Partial<Play>, origin: Point | undefined } | undefined} */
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
   * @param {PlayOption} option
   * @param {Partial<Play>} play
   */
  begin(option, play) {
    const isDirection = option.aim === "AIM_KIND_DIRECTION";
    const origin = isDirection
      ? this.#board.entity(option.aim_from || (play.target ?? 0))?.position
      : undefined;
    this.#subject = { option, play, origin };
    this.#origins.set(`${option.entity}.${option.ability}`, origin);
    const { min, max } = origin ? this.#field.arena.bounds : this.#area(option);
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
    const { option, origin } = this.#subject;
    const { min, max } = origin ? this.#field.arena.bounds : this.#area(option);
    this.#cursor = { x: clamp(place.x, min.x, max.x), y: clamp(place.y, min.y, max.y) };
    const [x, y] = [this.#cursor.x - (origin?.x ?? 0), this.#cursor.y - (origin?.y ?? 0)];
    const scale = origin ? FULL_POWER / Math.max(this.#reach, Math.hypot(x, y)) : 1;
    const value = { x: Math.round(x * scale), y: Math.round(y * scale) };
    this.value = origin && !value.x && !value.y ? undefined : value;
    this.#draw();
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      if (this.#subject && this.value)
        this.#ask(++this.#asked, { ...this.#subject.play, aim: this.value });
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
      plan.map(({ play: { entity, ability, aim } }) => {
        const key = `${entity}.${ability}`;
        const origin = this.#origins.get(key);
        if (!aim || !this.#origins.has(key)) return undefined;
        return origin
          ? line([origin, this.#tip(origin, aim)], "planned")
          : circle(aim, this.#radius(entity), "planned");
      }),
    );
  }

  /** How far from its origin an aim is at full power. */
  get #reach() {
    const { min, max } = this.#field.arena.bounds;
    return Math.min(max.x - min.x, max.y - min.y) / 3;
  }

  /** @param {PlayOption} option */
  #area(option) {
    return this.#field.arena.areas[option.area] ?? this.#field.arena.bounds;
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
    const { option, origin } = this.#subject;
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
          box(this.#area(option), "area"),
          value && circle(value, this.#radius(option.entity), "marker"),
        ];
    fill(this.#field.layers.aim, guides, paths, marks);
  }
}

// Play, pause, speed and the scrubber.

import { button, fill, h, set, svg } from "../shell/dom.js";
import { select } from "../shell/widgets.js";

/** @import { MatchAnimation, Moment } from "./match-animation.js" */

const SPEEDS = ["0.25", "0.5", "1", "2", "4", "8"];
/** After a hidden tab's long gap between frames, the replay goes on from where it was. */
const LONGEST_FRAME_MS = 200;

/** @param {string} d */
const icon = (d) =>
  svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d }));

export class Transport {
  #matchAnimation;
  #onMove;
  #ms = 0;
  #frame = 0;
  #toggle = button("", () => (this.isPlaying ? this.pause() : this.#play()), "primary");
  #speed = set(
    select(
      SPEEDS.map((speed) => [speed, `${speed}×`]),
      "1",
    ),
    { "aria-label": "Speed" },
  );
  #scrubber = h("input", { type: "range", min: 0, "aria-label": "Position" });
  #label = h("span", { class: "moment" });

  /**
   * @param {MatchAnimation} matchAnimation
   * @param {(ms: number, playing: boolean) => void} onMove
   * @param {AbortSignal} signal
   */
  constructor(matchAnimation, onMove, signal) {
    this.#matchAnimation = matchAnimation;
    this.#onMove = onMove;
    set(this.#scrubber, {
      max: matchAnimation.lengthMs,
      oninput: () => this.#jump(this.#scrubber.valueAsNumber),
    });
    this.element = h(
      "div",
      { class: "transport" },
      button(icon("M3 3h2v10H3zM13 3v10L6 8z"), () => this.#step(-1), "", {
        "aria-label": "Previous step",
      }),
      this.#toggle,
      button(icon("M11 3h2v10h-2zM3 3v10l7-5z"), () => this.#step(1), "", {
        "aria-label": "Next step",
      }),
      this.#scrubber,
      this.#label,
      this.#speed,
    );
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
    signal.addEventListener("abort", () => cancelAnimationFrame(this.#frame));
  }

  get isPlaying() {
    return this.#frame !== 0;
  }

  get moment() {
    return this.#matchAnimation.at(this.#ms).moment;
  }

  /** @param {Moment} moment */
  seek(moment) {
    this.#jump(this.#matchAnimation.timeOf(moment));
  }

  pause() {
    this.#jump(this.#ms);
  }

  /** @param {number} ms */
  #jump(ms) {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.#drawToggle();
    this.#move(ms);
  }

  /** @param {1 | -1} way */
  #step(way) {
    const { revision, tick } = this.moment;
    this.seek({ revision: way === 1 && tick !== undefined ? revision : revision + way });
  }

  #play() {
    if (
      this.moment.revision === this.#matchAnimation.lastRevision &&
      this.moment.tick === undefined
    )
      this.#jump(0);
    let last = performance.now();
    const advance = () => {
      const now = performance.now();
      const ms = this.#ms + Math.min(now - last, LONGEST_FRAME_MS) * Number(this.#speed.value);
      last = now;
      if (ms >= this.#matchAnimation.lengthMs) return this.#jump(this.#matchAnimation.lengthMs);
      this.#frame = requestAnimationFrame(advance);
      this.#move(ms);
    };
    advance();
    this.#drawToggle();
  }

  /** @param {number} ms */
  #move(ms) {
    this.#ms = ms;
    const { revision, tick } = this.moment;
    const text = `Step ${revision} of ${this.#matchAnimation.lastRevision}${tick === undefined ? "" : ` · tick ${tick}`}`;
    this.#scrubber.valueAsNumber = ms;
    set(this.#scrubber, { "aria-valuetext": text, "--done": ms / this.#matchAnimation.lengthMs });
    this.#label.textContent = text;
    this.#onMove(ms, this.isPlaying);
  }

  #drawToggle() {
    fill(this.#toggle, icon(this.isPlaying ? "M4 3h3v10H4zM9 3h3v10H9z" : "M4.5 2.5v11l9-5.5z"));
    this.#toggle.ariaLabel = this.isPlaying ? "Pause" : "Play";
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { target, key } = event;
    const onControl = (/** @type {string} */ which) =>
      target !== this.#scrubber && target instanceof Element && target.matches(which);
    if (event.altKey || event.ctrlKey || event.metaKey || onControl("input, select")) return;
    if (key === " " && !onControl("button, summary")) this.#toggle.click();
    else if (key === "ArrowLeft" || key === "ArrowRight") {
      const way = key === "ArrowLeft" ? -1 : 1;
      if (event.shiftKey) this.#jump(this.#matchAnimation.nudged(this.#ms, way));
      else this.#step(way);
    } else return;
    event.preventDefault();
  }
}

// Animates one result on the board, and writes its lines into the log as they happen.

import { showEffect } from "../board/effects.js";
import { narrate } from "../board/narration.js";
import { isStill } from "../shell/dom.js";
import { LOG_LINES } from "../shell/limits.js";

/** @import { Board } from "../board/board.js" */
/** @import { ResultAnimation } from "../board/result-animation.js" */

/** A hidden tab gets no frames, so its hiding ends the wait too. */
function nextFrame() {
  const done = new AbortController();
  return new Promise((resolve) => {
    requestAnimationFrame(resolve);
    document.addEventListener("visibilitychange", resolve, { signal: done.signal });
  }).finally(() => done.abort());
}

/**
 * @param {Board} board
 * @param {ResultAnimation} animation
 * @param {HTMLElement} log
 * @param {number} withinMs A longer animation is sped up to fit.
 * @param {() => boolean} isSkipped
 */
export async function playAnimation(board, animation, log, withinMs, isSkipped) {
  const lines = narrate(board, animation);
  const speed = Math.max(1, animation.lengthMs / withinMs);
  const started = performance.now();
  for (let passed = 0; ; await nextFrame()) {
    const skip = isStill() || isSkipped();
    const ms = skip ? animation.lengthMs : (performance.now() - started) * speed;
    const frame = animation.frameAt(ms);
    if (frame.passed > passed) {
      if (!skip)
        for (const event of animation.result.events.slice(passed, frame.passed))
          showEffect(board, event);
      log.append(...lines.slice(passed, frame.passed).filter((line) => line !== undefined));
      while (log.children.length > LOG_LINES) log.firstElementChild?.remove();
      log.scrollTop = log.scrollHeight;
      passed = frame.passed;
    }
    board.showFrame(frame, !skip);
    if (ms >= animation.lengthMs) return;
  }
}

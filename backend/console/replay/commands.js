// One turn's commands and incidents: when each was sent, and why it came where it did.

import { h } from "../shell/dom.js";
import { datedInstant, instant } from "../shell/format.js";
import { name } from "../shell/widgets.js";
import { commandTrack, extensionText } from "./timeline.js";

/** @import { Roster } from "../board/roster.js" */
/** @import { Command, Story } from "./records.js" */

/**
 * A command belongs to the turn that it names, or to the nearest turn that there was.
 * @param {Story} story
 * @param {number} revision
 */
function turnAround({ steps, commands, incidents, takeovers, extensions }, revision) {
  const turn = (steps.find((step) => step.revision === revision) ?? steps[0])?.turn ?? 1;
  const [first, last] = [steps[0]?.turn ?? 1, steps.at(-1)?.turn ?? 1];
  const from = steps.findLast((step) => step.turn < turn)?.at ?? -Infinity;
  const to = turn < last ? (steps.findLast((step) => step.turn === turn)?.at ?? from) : Infinity;
  const ofServer = [
    ...takeovers.map(({ at }) => ({ at, text: "Another node took the match over." })),
    ...extensions.map((extension) => ({ at: extension.at, text: extensionText(extension) })),
  ].map((incident) => ({ ...incident, seat: null }));
  return {
    turn,
    commands: commands.filter((command) => Math.min(last, Math.max(first, command.turn)) === turn),
    incidents: [...incidents, ...ofServer].filter(({ at }) => from < at && at <= to),
  };
}

/**
 * @param {Story} story
 * @param {number} revision
 * @param {Roster} roster
 * @param {(revision: number) => void} seek
 */
export function turnCommands(story, revision, roster, seek) {
  const { turn, commands, incidents } = turnAround(story, revision);
  // A slow match's turn may last for days.
  const moment = story.info.pace === "slow" ? datedInstant : instant;
  const who = (/** @type {number} */ seat) => h("b", {}, name(roster.names[seat]), " ");

  /** @param {Command} command */
  function row(command) {
    const { seat, text, fate, sent, arrived, predicted, why } = command;
    const time = (/** @type {string} */ label, /** @type {string} */ value) =>
      h("div", {}, h("dt", {}, label), h("dd", {}, value));
    const ranAt = command.revision;
    return h(
      "li",
      {
        class: roster.sideOf(seat),
        ...roster.tint(seat),
        "aria-current": ranAt === revision && "step",
      },
      h(
        "p",
        { class: "spread" },
        h("span", {}, who(seat), text),
        ranAt === undefined
          ? h("span", { class: `tag ${fate}` }, fate)
          : h(
              "button",
              { class: `tag ${fate}`, title: `Go to step ${ranAt}`, onclick: () => seek(ranAt) },
              fate,
            ),
      ),
      commandTrack(command, commands),
      h(
        "dl",
        {},
        time("Sent, UTC", moment(sent)),
        time("Arrived", `+${arrived - sent} ms`),
        time("Predicted", `+${predicted - sent} ms`),
      ),
      why.length > 0 &&
        h(
          "details",
          {},
          h("summary", {}, "Why"),
          why.map((sentence) => h("p", {}, sentence)),
        ),
    );
  }

  const rows = [
    ...commands.map((command) => ({ at: command.predicted, item: row(command) })),
    ...incidents.map(({ at, seat, text }) => ({
      at,
      item: h(
        "li",
        { class: "incident" },
        h("time", {}, moment(at)),
        " ",
        seat !== null && who(seat),
        text,
      ),
    })),
  ];
  return [
    h("h3", {}, `Turn ${turn}`),
    rows.length
      ? h(
          "ol",
          { class: "commands" },
          rows.sort((a, b) => a.at - b.at).map(({ item }) => item),
        )
      : h("p", { class: "empty" }, "No seat sent a command."),
  ];
}

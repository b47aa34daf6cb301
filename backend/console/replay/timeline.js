// Every seat's commands and drops on the server's clock.

import { h, set } from "../shell/dom.js";
import { datedInstant, duration, instant } from "../shell/format.js";

/** @import { Roster } from "../board/roster.js" */
/** @import { Command, Story } from "./records.js" */

/**
 * @param {number} from
 * @param {number} to
 * @returns {(at: number) => number} From 0 to 1.
 */
const scale = (from, to) => (at) => Math.min(1, Math.max(0, (at - from) / Math.max(1, to - from)));

/** @param {Command} command */
const timesOf = ({ text, sent, arrived, predicted }) =>
  `${text}\nsent ${instant(sent)}\narrived ${instant(arrived)}\npredicted ${instant(predicted)}`;

/**
 * @param {Command} command
 * @param {(at: number) => number} place
 */
function marks(command, place) {
  const mark = (/** @type {"sent" | "arrived" | "predicted"} */ time) =>
    h("i", { class: `mark ${time}`, "--at": place(command[time]), title: timesOf(command) });
  const to = place(Math.max(command.arrived, command.predicted));
  return [
    h("i", { class: "span", "--at": place(command.sent), "--to": to }),
    mark("predicted"),
    mark("sent"),
    mark("arrived"),
  ];
}

/** @param {Story["extensions"][number]} extension */
export const extensionText = ({ from, until, deadline }) =>
  `The server could take no move for ${duration(until - from)}, so the deadline moved to ${datedInstant(deadline)}.`;

/**
 * From each drop to that seat's next join, or else until it left the match or the match ended. A
 * slow match has none, since its players are meant to be away.
 * @param {Story} story
 * @param {number} seat
 * @param {number} matchEnd
 */
function absences({ incidents, info }, seat, matchEnd) {
  if (info.pace === "slow") return [];
  const own = incidents.filter((incident) => incident.seat === seat);
  const end = own.find(({ kind }) => kind === "departed")?.at ?? matchEnd;
  return own.flatMap(({ kind, at }, index) =>
    kind === "dropped" && at < end
      ? { from: at, to: own.slice(index).find((later) => later.kind === "joined")?.at ?? end }
      : [],
  );
}

/**
 * The whole match. A click goes to the nearest step.
 * @param {Story} story
 * @param {Roster} roster
 * @param {(revision: number) => void} seek
 */
export function matchTimeline(story, roster, seek) {
  const { steps, commands, takeovers, extensions } = story;
  const { started_at, ended_at } = story.info;
  const lastTimes = [steps.at(-1)?.at, commands.at(-1)?.predicted, extensions.at(-1)?.at];
  const end = ended_at || Math.max(started_at, ...lastTimes.map((at) => at ?? 0));
  const place = scale(started_at, end);
  const head = h("i", { class: "playhead" });
  const turns = steps.filter((step, index) => step.turn !== steps[index + 1]?.turn);
  const onclick = (/** @type {MouseEvent} */ event) => {
    const { left, width } = tracks.getBoundingClientRect();
    const away = (/** @type {number} */ at) => Math.abs(place(at) - (event.clientX - left) / width);
    seek(steps.toSorted((a, b) => away(a.at) - away(b.at))[0]?.revision ?? 0);
  };
  const seats = [...roster.others, roster.near];
  const tracks = h(
    "div",
    { class: "tracks", onclick },
    turns.map(({ at, turn }) =>
      h("i", { class: "rule", "--at": place(at), title: `End of turn ${turn}` }),
    ),
    takeovers.map(({ at }) =>
      h("i", {
        class: "rule takeover",
        "--at": place(at),
        title: `Another node took over at ${instant(at)}`,
      }),
    ),
    extensions.map((extension) =>
      h("i", {
        class: "rule extension",
        "--at": place(extension.at),
        title: extensionText(extension),
      }),
    ),
    seats.map((seat) =>
      h(
        "div",
        { class: `track ${roster.sideOf(seat)}`, ...roster.tint(seat) },
        absences(story, seat, end).map(({ from, to }) =>
          h("i", {
            class: "absence",
            "--at": place(from),
            "--to": place(to),
            title: `Dropped for ${duration(to - from)}`,
          }),
        ),
        commands
          .filter((command) => command.seat === seat)
          .flatMap((command) => marks(command, place)),
      ),
    ),
    head,
  );
  return {
    element: h(
      "div",
      {
        class: seats.length > 2 ? "timeline crowded" : "timeline",
        role: "img",
        "aria-label": "Timeline of commands and drops",
      },
      h(
        "div",
        { class: "names" },
        seats.map((seat) => h("bdi", {}, roster.names[seat])),
      ),
      tracks,
      h(
        "div",
        { class: "legend" },
        ["sent", "arrived", "predicted", "absence"].map((kind) =>
          h("span", {}, h("i", { class: `mark ${kind}` }), kind === "absence" ? "dropped" : kind),
        ),
        h("span", { class: "length" }, duration(end - started_at)),
      ),
    ),
    /** @param {number} revision */
    point: (revision) =>
      set(head, {
        "--at": place(steps.find((step) => step.revision === revision)?.at ?? started_at),
      }),
  };
}

/**
 * One command's times, on a scale that it shares with the others of its turn.
 * @param {Command} command
 * @param {Command[]} all
 */
export function commandTrack(command, all) {
  const times = all.flatMap(({ sent, arrived, predicted }) => [sent, arrived, predicted]);
  return h(
    "div",
    { class: "track", "aria-hidden": "true" },
    marks(command, scale(Math.min(...times), Math.max(...times))),
  );
}

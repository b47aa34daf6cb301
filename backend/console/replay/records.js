// Readers for the messages of audit.proto.

import { flag, list, maybe, message, number, text } from "../client/shape.js";
import { MatchInfo } from "../client/wire.js";

const Damage = message({ seq: number, reason: text });

/** @typedef {ReturnType<typeof Command>} Command */
const Command = (/** @type {any} */ json) => ({
  ...message({
    seat: number,
    turn: number,
    text,
    sent: number,
    fate: text,
    revision: maybe(number),
    why: list(text),
  })(json),
  arrived: number(json.server_timestamp),
  predicted: number(json.predicted_execution_time),
});

/** @typedef {ReturnType<typeof Story>} Story */
export const Story = message({
  info: MatchInfo,
  commands: list(Command),
  steps: list(message({ revision: number, at: number, turn: number, text })),
  takeovers: list(message({ at: number })),
  extensions: list(message({ at: number, from: number, until: number, deadline: number })),
  incidents: list(message({ at: number, seat: number, kind: text, text })),
});

/** @typedef {ReturnType<typeof Verdict>} Verdict */
export const Verdict = message({
  verified: flag,
  signed: flag,
  entries: number,
  damage: maybe(Damage),
});

/** @typedef {ReturnType<typeof DumpLine>} DumpLine */
const DumpLine = message({ entity: text, field: text, value: text });
export const StateDump = message({ lines: list(DumpLine) });

// What a match's or a queue's socket brings.

import { flag, list, maybe, message, named, number, text } from "./shape.js";

const numbers = list(number);
const zone = named("ZONE");
const rejection = named("REJECTION_CODE");

/** @typedef {ReturnType<typeof Point>} Point */
export const Point = message({ x: number, y: number });
export const Metadata = message({ public_text: text, private_text: text });

/** @typedef {ReturnType<typeof Memory>} Memory */
export const Memory = message({
  name: number,
  number,
  entities: numbers,
  cards: numbers,
  cells: numbers,
  answers: numbers,
});
/** @typedef {ReturnType<typeof StackedPlay>} StackedPlay */
export const StackedPlay = message({
  ability: number,
  holder: number,
  mode: number,
  targets: numbers,
  paid: number,
  lane: number,
  cell: number,
});
/** @typedef {ReturnType<typeof NamedValue>} NamedValue */
export const NamedValue = message({ name: number, number });
/** @typedef {ReturnType<typeof Entity>} Entity */
export const Entity = message({
  id: number,
  card: maybe(number),
  owner: number,
  zone,
  stats: numbers,
  tags: numbers,
  position: maybe(Point),
  lane: number,
  slot: number,
  metadata: maybe(Metadata),
  neutral: flag,
  declared_zone: number,
  cell: number,
  closed: flag,
  stacked: maybe(StackedPlay),
  memories: list(Memory),
  values: list(NamedValue),
  face_down: flag,
});
/** @typedef {ReturnType<typeof SeatView>} SeatView */
export const SeatView = message({
  resources: numbers,
  deck_count: number,
  hand_count: number,
  secret_count: number,
  discard_count: number,
  acts: flag,
  choosing: flag,
  passed: flag,
  zone_counts: numbers,
  memories: list(Memory),
  team: number,
  eliminated: flag,
});
/** @typedef {ReturnType<typeof Window>} Window */
export const Window = message({
  id: number,
  phase: number,
  policy: named("POLICY"),
  secret: flag,
  response: flag,
  round: number,
  active_seat: number,
});
/** @typedef {ReturnType<typeof View>} View */
export const View = message({
  turn: number,
  seats: list(SeatView),
  entities: list(Entity),
  window: maybe(Window),
  zone_counts: numbers,
  format: number,
});
export const EntityPatch = message({ id: number, position: maybe(Point), stats: numbers });
/** @typedef {ReturnType<typeof ViewDelta>} ViewDelta */
export const ViewDelta = message({
  turn: number,
  seats: list(SeatView),
  removed: numbers,
  entities: list(Entity),
  patches: list(EntityPatch),
  window: maybe(Window),
  zone_counts: numbers,
});

export const FurtherTargets = message({ ids: numbers });
/** @typedef {ReturnType<typeof Play>} Play */
export const Play = message({
  entity: number,
  ability: number,
  target: number,
  lane: number,
  aim: maybe(Point),
  end_turn: flag,
  mode: number,
  further_targets: maybe(FurtherTargets),
  paid: number,
  slot: number,
  cell: number,
  place: maybe(Point),
});
export const TargetList = message({ ids: numbers, optional: flag });
export const VariableCost = message({ resource: number, min: number, max: number });
/** @typedef {ReturnType<typeof PlayOption>} PlayOption */
export const PlayOption = message({
  entity: number,
  ability: number,
  why_not: rejection,
  cost: numbers,
  targets: numbers,
  lanes: numbers,
  aim: named("AIM_KIND"),
  aim_from: number,
  area: number,
  mode: number,
  further_targets: list(TargetList),
  pay: maybe(VariableCost),
  slots: number,
  cells: numbers,
  place_area: number,
});
/** @typedef {ReturnType<typeof Candidate>} Candidate */
export const Candidate = message({
  entity: number,
  card: maybe(number),
  number: maybe(number),
  answer: number,
  cell: number,
  seat: maybe(number),
});
/** @typedef {ReturnType<typeof Choice>} Choice */
export const Choice = message({
  id: number,
  prompt: number,
  candidates: list(Candidate),
  min_picks: number,
  max_picks: number,
  ordered: flag,
});
/** @typedef {ReturnType<typeof PlannedPlay>} PlannedPlay */
export const PlannedPlay = message({ sequence_id: number, play: Play });
/** @typedef {ReturnType<typeof Options>} Options */
export const Options = message({
  revision: number,
  sequence_id: number,
  plays: list(PlayOption),
  resources: numbers,
  choice: maybe(Choice),
  plan: list(PlannedPlay),
  can_end_turn: flag,
  must_play: flag,
  instruction: text,
  standing_pass: named("STANDING_PASS_KIND"),
});

/** @typedef {ReturnType<typeof GameEvent>} GameEvent */
export const GameEvent = message({
  kind: named("EVENT_KIND"),
  tick: number,
  parent: number,
  cue: number,
  seat: number,
  source: number,
  target: number,
  amount: number,
  card: maybe(number),
  name: number,
  zone,
  position: maybe(Point),
  declared_zone: number,
  cell: number,
  mode: number,
});
/** @typedef {ReturnType<typeof BodyPath>} BodyPath */
export const BodyPath = message({ entity: number, keyframes: numbers, radius: number });
/** @typedef {ReturnType<typeof Placing>} Placing */
export const Placing = message({ rank: number, result: named("SEAT_RESULT") });
export const Placings = message({ seats: list(Placing) });
/** @typedef {ReturnType<typeof Outcome>} Outcome */
export const Outcome = message({
  winner: maybe(number),
  reason: named("END_REASON"),
  placings: maybe(Placings),
});
/** @typedef {ReturnType<typeof Resolved>} Resolved */
export const Resolved = message({ sequence_id: number, fizzled: flag, revision: number });
/** @typedef {ReturnType<typeof StepResult>} StepResult */
export const StepResult = message({
  revision: number,
  commands: list(Resolved),
  events: list(GameEvent),
  paths: list(BodyPath),
  delta: maybe(ViewDelta),
  view_hash: number,
  playback_ms: number,
  outcome: maybe(Outcome),
  extended_hash: maybe(number),
});

/** @typedef {ReturnType<typeof PreSyncConfig>} PreSyncConfig */
export const PreSyncConfig = message({
  physics_seed: number,
  fixed_timestep: number,
  max_command_delay: number,
  rollback_window: number,
  ruleset_hash: text,
  format: text,
});
export const SeatStatus = message({
  present: flag,
  ready: flag,
  turn_ended: flag,
  reserve_ms: number,
  taken_by_bot: flag,
});
/** @typedef {ReturnType<typeof Status>} Status */
export const Status = message({
  serial: number,
  clock_starts: number,
  deadline: number,
  seats: list(SeatStatus),
  paused: flag,
});
/** @typedef {ReturnType<typeof Snapshot>} Snapshot */
export const Snapshot = message({
  seat: maybe(number),
  revision: number,
  view: maybe(View),
  results: list(StepResult),
  view_hash: number,
  options: maybe(Options),
  next_sequence_id: number,
  status: maybe(Status),
  outcome: maybe(Outcome),
  server_timestamp: number,
  extended_hash: maybe(number),
  results_left: number,
});
/** @typedef {ReturnType<typeof Ack>} Ack */
export const Ack = message({
  sequence_id: number,
  command_id: text,
  server_timestamp: number,
  predicted_execution_time: number,
});
export const Planned = message({ sequence_id: number, options: maybe(Options) });
export const Rejected = message({ sequence_id: number, code: rejection, message: text });
export const Update = message({
  result: maybe(StepResult),
  options: maybe(Options),
  status: maybe(Status),
});
export const Awaited = message({ sequence_id: number });
/** @typedef {ReturnType<typeof Refused>} Refused */
export const Refused = message({
  sequence_id: number,
  code: named("REFUSAL_CODE"),
  message: text,
  limit: number,
  server_timestamp: number,
});
export const Ping = message({
  nonce: text,
  server_timestamp: number,
  rtt_ms: number,
  revision: number,
  status_serial: number,
});
/** @typedef {ReturnType<typeof Signal>} Signal */
export const Signal = message({ kind: named("SIGNAL_KIND"), text, seat: number });
/** @typedef {ReturnType<typeof Preview>} Preview */
export const Preview = message({
  id: number,
  why_not: rejection,
  events: list(GameEvent),
  paths: list(BodyPath),
});
/** @typedef {ReturnType<typeof Waiting>} Waiting */
export const Waiting = message({ waited_ms: number, rtt_ms: number });
/** @typedef {ReturnType<typeof Paired>} Paired */
export const Paired = message({ match_id: text, seat: number, config: maybe(PreSyncConfig) });
/** @typedef {ReturnType<typeof Bye>} Bye */
export const Bye = message({ reason: named("BYE_REASON"), message: text, figure: number });
/** @typedef {ReturnType<typeof ServerFrame>} ServerFrame */
export const ServerFrame = message({
  config: maybe(PreSyncConfig),
  snapshot: maybe(Snapshot),
  ack: maybe(Ack),
  planned: maybe(Planned),
  rejected: maybe(Rejected),
  update: maybe(Update),
  resolved: maybe(Resolved),
  awaited: maybe(Awaited),
  refused: maybe(Refused),
  ping: maybe(Ping),
  status: maybe(Status),
  signal: maybe(Signal),
  preview: maybe(Preview),
  waiting: maybe(Waiting),
  paired: maybe(Paired),
  bye: maybe(Bye),
});

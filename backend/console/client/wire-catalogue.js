// A ruleset's cards, decks and names.

import { flag, list, maybe, message, named, number, text } from "./shape.js";
import { NamedValue, Point } from "./wire-match.js";

const numbers = list(number);
const texts = list(text);

export const Attribute = message({ key: text, value: text });
export const PluralForm = message({ numbers });
/** @typedef {ReturnType<typeof TextPart>} TextPart */
export const TextPart = message({ text, value: number, form: number, form_of: number });
/** @typedef {ReturnType<typeof CardInfo>} CardInfo */
export const CardInfo = message({
  name: text,
  title: text,
  text,
  art: text,
  kind: text,
  cost: numbers,
  stats: numbers,
  tags: numbers,
  radius: number,
  collectible: flag,
  attributes: list(Attribute),
  backend_only: flag,
  live_text: list(TextPart),
  values: list(NamedValue),
  set: text,
  hero: flag,
});
export const AbilityInfo = message({ name: text, text, live_text: list(TextPart) });
export const CueInfo = message({ name: text, length_ms: number });
/** @typedef {ReturnType<typeof Area>} Area */
export const Area = message({ min: Point, max: Point });
export const Outline = message({ points: list(Point) });
/** @typedef {ReturnType<typeof Arena>} Arena */
export const Arena = message({
  bounds: Area,
  walls: list(Area),
  areas: list(Area),
  outlines: list(Outline),
  four_sides: flag,
});
/** @typedef {ReturnType<typeof Grid>} Grid */
export const Grid = message({
  shape: named("GRID_SHAPE"),
  columns: number,
  rows: number,
  diagonals: flag,
  terrain: numbers,
  missing: numbers,
});
export const PhaseInfo = message({ name: text, title: text });
export const ZoneInfo = message({ name: text, title: text, shared: flag, of_team: flag });
/** @typedef {ReturnType<typeof Seating>} Seating */
export const Seating = message({ team_sizes: numbers });
export const GivenNumber = message({ name: text, min: number, max: number });
export const ScenarioBot = message({ seat: number, name: text });
/** @typedef {ReturnType<typeof ScenarioInfo>} ScenarioInfo */
export const ScenarioInfo = message({
  name: text,
  deals: flag,
  teams: numbers,
  bots: list(ScenarioBot),
  backend_only: flag,
  takes: list(GivenNumber),
});
export const ModeInfo = message({ name: text, text, live_text: list(TextPart) });
export const FormatInfo = message({ name: text, title: text, sets: texts, banned: numbers });
export const Instruction = message({ original: text, text });
export const DeckCard = message({ card: text, count: number });
/** @typedef {ReturnType<typeof Deck>} Deck */
export const Deck = message({ name: text, hero: text, cards: list(DeckCard) });
export const DeckRules = message({ min_cards: number, max_cards: number, max_copies: number });
/** @typedef {ReturnType<typeof Catalogue>} Catalogue */
export const Catalogue = message({
  name: text,
  title: text,
  cards: list(CardInfo),
  stats: texts,
  resources: texts,
  tags: texts,
  abilities: list(AbilityInfo),
  cues: list(CueInfo),
  prompts: texts,
  lanes: texts,
  arena: maybe(Arena),
  deck_rules: DeckRules,
  starter_decks: list(Deck),
  scenarios: texts,
  alternate_turns: flag,
  secret_planning: flag,
  lowest_build: number,
  lowest_level: number,
  phases: list(PhaseInfo),
  zones: list(ZoneInfo),
  grid: maybe(Grid),
  modes: list(ModeInfo),
  answers: texts,
  events: texts,
  memories: texts,
  shared_resources: numbers,
  seatings: list(Seating),
  team_resources: numbers,
  scenario_infos: list(ScenarioInfo),
  values: texts,
  plural_forms: list(PluralForm),
  language: text,
  languages: texts,
  instructions: list(Instruction),
  answer_titles: texts,
  formats: list(FormatInfo),
  default_format: text,
  prompt_titles: texts,
});

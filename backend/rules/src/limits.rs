//! Every bound on a ruleset and on a match. Together they rule out overflow and endless steps.

/// The size of a compiled ruleset, with all of its languages.
pub const MAX_RULESET_BYTES: usize = 32 << 20;
/// Languages of a ruleset, besides its own.
pub const MAX_LANGUAGES: usize = 64;
/// The length of a tag such as `pt-BR`.
pub const MAX_LANGUAGE_TAG_BYTES: usize = 35;
/// Distinct expressions and effects in a ruleset.
pub const MAX_NODES: usize = 200_000;
/// How deeply expressions and effects nest.
pub const MAX_DEPTH: usize = 48;
/// Cards in a ruleset, and likewise abilities, cues, prompts and scenarios.
pub const MAX_CARDS: usize = 10_000;
pub const MAX_SEATS: usize = 8;
/// Ways to fill a match that one ruleset allows.
pub const MAX_SEATINGS: usize = 32;
pub const MAX_STATS: usize = 16;
pub const MAX_RESOURCES: usize = 8;
pub const MAX_COUNTERS: usize = 64;
/// Tags and keywords together.
pub const MAX_TAGS: usize = 1_000;
pub const MAX_LANES: usize = 16;
/// Boxes and outlines together that are walls of an arena, and likewise its areas.
pub const MAX_WALLS: usize = 64;
/// Triggers of one card, kind or keyword, and likewise auras and abilities.
pub const MAX_TRAITS: usize = 32;
/// Arithmetic saturates at this number and at its negative.
pub const MAX_NUMBER: i32 = 1_000_000_000;
pub const MAX_CUE_MS: u32 = 60_000;
pub const MAX_TURNS: u32 = 1_000;
/// Plays of one seat in one turn.
pub const MAX_PLAYS: u32 = 200;
/// The same, for a ruleset that does not say.
pub const USUAL_MAX_PLAYS: u32 = 32;
pub const MAX_PHASES: usize = 64;
/// Phases that one turn may begin or leave out, with those of its round's start and end. The
/// opening counts as a turn. At the limit the match ends, as at its turn limit.
pub const MAX_PHASES_IN_A_TURN: u32 = 1_000;
/// Windows in a match, which bounds its log. In place of one more, it ends as at its turn limit.
pub const MAX_WINDOWS: u32 = 16_384;
/// A window's clock, in thousandths of the match's `turn_ms`.
pub const MIN_WINDOW_CLOCK: u32 = 100;
pub const MAX_WINDOW_CLOCK: u32 = 10_000;
/// Extra turns that wait, and likewise the turns that one seat is to miss. More are dropped.
pub const MAX_OWED_TURNS: usize = 100;
/// Plays on the stack. At the limit, no more can be made that would wait there.
pub const MAX_STACK: usize = 100;
/// Zones that a ruleset declares.
pub const MAX_ZONES: usize = 24;
/// Cards of one owner in a declared zone, and likewise the neutral cards that a match starts with.
pub const MAX_DECLARED_ZONE_CARDS: u32 = 1_000;
/// Neutral entities on the board.
pub const MAX_NEUTRAL_ON_BOARD: u32 = 200;
pub const MAX_CELLS: u32 = 256;
/// Targets of one play.
pub const MAX_TARGETS: usize = 1 + carom_protocol::FurtherTargets::MAX;
/// Modes of one card or ability.
pub const MAX_MODES: usize = 16;
/// A ruleset's own events, and likewise its named answers, its memories and its values.
pub const MAX_OWN_NAMES: usize = 256;
/// The changing numbers that a ruleset's texts show.
pub const MAX_SHOWN_VALUES: usize = 1_000;
/// The different plural forms of a ruleset's texts in one language.
pub const MAX_PLURAL_FORMS: usize = 1_000;
/// Named values around one place in an effect or an expression, arguments included.
pub const MAX_LOCALS: usize = 32;
/// Members of `numbers`, and likewise of a set that is remembered. The rest are left out.
pub const MAX_LISTED: usize = 256;
/// Numbers and members that are remembered in a match. At the limit, no more are.
pub const MAX_REMEMBERED: usize = 4_096;
/// Effects that wait for `after` or `at_next`. At the limit, no more are added.
pub const MAX_DELAYED: usize = 256;
/// Members of the sets that those effects keep: `chosen`, `last.targets` and named values.
pub const MAX_DELAYED_MEMBERS: usize = 65_536;

pub const MAX_DECK_CARDS: u32 = 200;
/// Cards in one seat's hand, board or secrets.
pub const MAX_ZONE_CARDS: u32 = 100;
pub const MAX_DECK_NAME_BYTES: usize = 64;
/// The sets that a ruleset's cards are released in.
pub const MAX_SETS: usize = 256;
pub const MAX_FORMATS: usize = 64;
/// Public and private text of one deck card together.
pub const MAX_CARD_METADATA_BYTES: usize = 256;
/// Public and private text of a whole deck.
pub const MAX_DECK_METADATA_BYTES: usize = 8 << 10;

/// Entities in a match, discarded ones included. At the limit, effects make no more.
pub const MAX_ENTITIES: usize = 2_048;
/// Modifiers in a match, and separately those that auras give. At the limit, no more are added.
pub const MAX_MODIFIERS: usize = 4_096;
/// Effects that may follow from one play, or from one start or end of a turn.
pub const MAX_EFFECTS: u32 = 2_000;
/// Reads that may follow from one play, from one start or end of a turn, or from listing one
/// option. A read is about the work of evaluating one word.
pub const MAX_READS: u32 = 500_000;
/// `before` triggers that may interrupt one another.
pub const MAX_INTERRUPTS: usize = 8;
/// Ticks of physics that may follow from one play.
pub const MAX_TICKS: u32 = 1_500;
/// Inputs that may wait behind a choice, unless one turn allows more. Further plays fizzle.
pub const MAX_WAITING_INPUTS: usize = 256;
/// Events that one viewer is sent for one step. The view's delta still covers the changes of any
/// others.
pub const MAX_SENT_EVENTS: usize = 2_000;
/// Paths that one viewer is sent for one step, in protobuf. With the events, that is under 256 KiB.
pub const MAX_SENT_PATH_BYTES: usize = 150 << 10;
/// Candidates of one choice among cards. One among cells or numbers may have [`MAX_LISTED`].
pub const MAX_CANDIDATES: usize = 100;

// Work is counted by a `Meter`, in units of about 10 ns.

/// The work of one step, or of setting a match up, from engine version 2.
pub const MAX_STEP_WORK: u64 = 400_000_000;
/// The work that a turn's end, and then the next turn's start, may each do beyond that.
pub const TURN_RESERVE_WORK: u64 = 10_000_000;
/// The events of one step, from engine version 2, which bounds its memory. A step that has more counts
/// as out of work.
pub const MAX_STEP_EVENTS: usize = 200_000;
/// The events that go with each [`TURN_RESERVE_WORK`].
pub const TURN_RESERVE_EVENTS: usize = 5_000;
/// How often in one step a move from phase to phase or from window to window has that reserve too.
/// If the step is then cut short again, the match ends as at its turn limit.
pub const MAX_PHASE_RESERVES: u32 = 12;
/// The work of all of a match's steps, from engine version 2. With the next, it bounds a replay.
pub const MAX_MATCH_WORK: u64 = 2_000_000_000;
/// The work of checking all of one seat's commands, after which it can make no more plays. It is
/// kept apart from the match's, or a seat that leads could end the match with rejected commands.
pub const MAX_ADMISSION_WORK: u64 = 250_000_000;
/// The reads of one list of options, from engine version 2. Each option has an equal share of them,
/// up to [`MAX_READS`].
pub const MAX_OPTIONS_READS: u32 = 60_000_000;
/// The reads of all the live numbers in one view. Those that are not reached are shown as printed.
pub const MAX_VIEW_READS: u32 = 200_000;
/// The work of one preview, with the plan that comes before it.
pub const MAX_PREVIEW_WORK: u64 = 30_000_000;
/// The work of one move of a bot.
pub const MAX_BOT_WORK: u64 = 80_000_000;
/// The work that loading a ruleset spends on `deck.allow`, for its starter decks.
pub const MAX_LOAD_WORK: u64 = 20_000_000;

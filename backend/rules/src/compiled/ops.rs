//! The numbers under which a ruleset stores its words.

use prost::Enumeration;

use super::{EFFECTS, EXPRESSIONS, Word};

/// What a node does. [`EXPRESSIONS`] and [`EFFECTS`] describe every op except the five structural
/// ones. The numbers are stored in rulesets, and never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enumeration)]
#[repr(i32)]
pub enum Op {
    // Structure
    Nothing = 0,
    Number = 1,
    Name = 2,
    Amounts = 3,
    Sequence = 4,
    // Numbers
    Add = 10,
    Subtract = 11,
    Multiply = 12,
    Divide = 13,
    Remainder = 14,
    Equal = 15,
    Less = 16,
    Not = 17,
    And = 18,
    Or = 19,
    Same = 20,
    In = 21,
    Stat = 22,
    Pool = 23,
    Tagged = 24,
    OfKind = 25,
    Min = 26,
    Max = 27,
    Abs = 28,
    Either = 29,
    Count = 30,
    Any = 31,
    Sum = 32,
    Is = 33,
    Turn = 34,
    Round = 35,
    SeatNumber = 36,
    Acts = 37,
    Lane = 38,
    ChosenLane = 39,
    LanesLed = 40,
    Wounds = 41,
    Fresh = 42,
    Mine = 43,
    FaceDown = 44,
    Roll = 45,
    EventAmount = 46,
    LastAmount = 47,
    Distance = 48,
    Advance = 49,
    // Sets
    Card = 100,
    Filter = 101,
    Union = 102,
    Without = 103,
    This = 104,
    It = 105,
    Each = 106,
    Target = 107,
    Origin = 108,
    Me = 109,
    Opponent = 110,
    Owner = 111,
    EventSource = 112,
    EventTarget = 113,
    LastTargets = 114,
    Chosen = 115,
    Offered = 116,
    Hero = 117,
    Hand = 118,
    Deck = 119,
    Board = 120,
    Secrets = 121,
    Discards = 122,
    Friends = 123,
    Foes = 124,
    Everyone = 125,
    Cards = 126,
    Random = 127,
    Highest = 128,
    Lowest = 129,
    First = 130,
    Newest = 131,
    Neighbours = 132,
    Here = 133,
    Within = 134,
    Nearest = 135,
    OrElse = 136,
    // Places
    PositionOf = 180,
    Aim = 181,
    EventPosition = 182,
    Point = 183,
    // Effects
    If = 200,
    ForEach = 201,
    Repeat = 202,
    Cue = 203,
    Damage = 204,
    Heal = 205,
    Destroy = 206,
    Attack = 207,
    Summon = 208,
    Create = 209,
    Copy = 210,
    Draw = 211,
    Discard = 212,
    Move = 213,
    Shuffle = 214,
    Reveal = 215,
    Transform = 216,
    Change = 217,
    Set = 218,
    Give = 219,
    Remove = 220,
    Grant = 221,
    Silence = 222,
    Gain = 223,
    Fire = 224,
    Choose = 225,
    Shoot = 226,
    Push = 227,
    Blast = 228,
    Cancel = 229,
    Adjust = 230,
    Redirect = 231,
    Win = 232,
    // From engine version 2: named values
    Local = 300,
    Bind = 301,
    Let = 302,
    // Numbers
    During = 310,
    Passed = 311,
    Neutral = 312,
    Slot = 313,
    Paid = 314,
    NumberOf = 315,
    RememberedNumber = 316,
    WithoutAuras = 317,
    HasTrigger = 318,
    Closed = 319,
    Column = 320,
    Row = 321,
    Empty = 322,
    Steps = 323,
    Sees = 324,
    InARow = 325,
    X = 326,
    Y = 327,
    IsAbility = 328,
    Team = 329,
    Eliminated = 330,
    // Sets
    Seats = 350,
    Active = 351,
    Nobody = 352,
    Zone = 353,
    Stack = 354,
    Targets = 355,
    NthTarget = 356,
    TargetsOf = 357,
    Remembered = 358,
    Answer = 359,
    Numbers = 360,
    Printed = 361,
    Lanes = 362,
    Cells = 363,
    Cell = 364,
    CellAt = 365,
    ChosenCell = 366,
    Occupants = 367,
    Adjacent = 368,
    InRange = 369,
    Reachable = 370,
    Path = 371,
    Between = 372,
    NoMembers = 373,
    Opponents = 374,
    Teammates = 375,
    NextSeat = 376,
    PreviousSeat = 377,
    // Places
    ChosenPlace = 390,
    EventHeading = 391,
    // Effects
    After = 400,
    AtNext = 401,
    Raise = 402,
    Remember = 403,
    CopyTriggers = 404,
    Counter = 405,
    Swap = 406,
    Close = 407,
    Open = 408,
    EndPhase = 409,
    EndTurn = 410,
    EndRound = 411,
    GoTo = 412,
    ExtraTurn = 413,
    SkipTurn = 414,
    NextTurn = 415,
    NextToAct = 416,
    EndMatch = 417,
    Eliminate = 418,
}

impl Op {
    /// Whether release 0.1.0 lacks the op. Its name then gives way to every name of a ruleset.
    pub fn is_later(self) -> bool {
        self as i32 >= Self::Local as i32
    }

    /// The op's row in [`EXPRESSIONS`] or [`EFFECTS`]. A structural op has none.
    pub fn word(self) -> Option<&'static Word> {
        WORDS_BY_OP.get(self as usize).copied().flatten()
    }
}

/// Loading looks up the word of every node, so the words are indexed by their op's number. A word
/// whose number is too high for this table does not compile.
static WORDS_BY_OP: [Option<&Word>; 512] = {
    let mut words = [None; 512];
    let mut at = 0;
    while at < EXPRESSIONS.len() + EFFECTS.len() {
        let word = match at.checked_sub(EXPRESSIONS.len()) {
            None => &EXPRESSIONS[at],
            Some(at) => &EFFECTS[at],
        };
        words[word.op as usize] = Some(word);
        at += 1;
    }
    words
};

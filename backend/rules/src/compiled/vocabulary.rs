//! The shape of the language's words. The compiler parses by these tables, the loader checks by
//! them, and editors' completion is made from them.

use prost::Enumeration;

use super::{EFFECTS, EXPRESSIONS};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    /// A whole number.
    Number,
    /// A number that holds unless it is 0.
    Condition,
    /// A number of thousandths, which a designer writes with a decimal point.
    Decimal,
    /// Entities, printed cards, cells, numbers or named answers, in order.
    Set,
    /// A set of seats.
    Seats,
    /// A set that is expected to hold cards. There, a card's name wins over any other meaning of
    /// that name.
    Cards,
    Place,
    Effect,
    /// An [`Op::Name`].
    Name(Names),
    /// An [`Op::Amounts`], whose arguments alternate between a name and a number.
    Amounts(Names),
    /// A number with a bit for each collision layer.
    Layers,
    /// A number, a set or a place, as a named value may be.
    Any,
}

/// The table that an [`Op::Name`] indexes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Names {
    /// The stats, and then the cost in each resource.
    Stat,
    /// The resources, and then the counters.
    Pool,
    Tag,
    Kind,
    Card,
    Cue,
    Prompt,
    /// As [`Destination::index`](super::Destination::index) gives them.
    Destination,
    /// As [`EventName::index`](super::EventName::index) gives them.
    Event,
    Traits,
    Phase,
    Memory,
    Answer,
    /// The places for named values. A value takes the first that no value around it has.
    Local,
}

/// What stands for a parameter that is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fallback {
    Required,
    Nothing,
    /// `it` inside a filter, and `self` elsewhere.
    Subject,
    /// As if the designer had written this.
    Text(&'static str),
}

/// What the context must provide for a word to be allowed in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Nothing,
    Target,
    Aim,
    Event,
    It,
    Each,
    Offer,
    /// A running effect, since nothing else may roll dice or refer to earlier effects.
    Running,
    /// A `before` trigger.
    BeforeTrigger,
    Arena,
    Grid,
    Lanes,
    Stack,
    /// A card or an ability with a `pay`.
    Pay,
    /// A card or an ability with a `cell`.
    Cell,
    /// A card or an ability with a `place`.
    Place,
}

#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub name: &'static str,
    pub takes: Type,
    pub fallback: Fallback,
    /// Whether the argument is read once for each member of a set, with that member as `it`.
    pub per_item: bool,
    /// Whether the parameter was added after its word was released. Such parameters come last, and a
    /// node that has none of them stores no argument for them.
    pub is_later: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Word {
    pub op: Op,
    /// The word as a designer writes it. It is empty for an op that is written with an operator or
    /// with one of the ruleset's own names.
    pub name: &'static str,
    pub gives: Type,
    /// An effect's first parameter is the value of its own key.
    pub params: &'static [Param],
    pub needs: Need,
    pub doc: &'static str,
}

pub(super) const fn required(name: &'static str, takes: Type) -> Param {
    Param { name, takes, fallback: Fallback::Required, per_item: false, is_later: false }
}

pub(super) const fn optional(name: &'static str, takes: Type) -> Param {
    Param { fallback: Fallback::Nothing, ..required(name, takes) }
}

pub(super) const fn with_default(name: &'static str, takes: Type, text: &'static str) -> Param {
    Param { fallback: Fallback::Text(text), ..required(name, takes) }
}

pub(super) const fn later(name: &'static str, takes: Type) -> Param {
    Param { is_later: true, ..optional(name, takes) }
}

impl Param {
    pub(super) const fn per_item(self) -> Self {
        Self { per_item: true, ..self }
    }
}

impl Word {
    /// How many arguments a node stores if it has none for a later parameter.
    pub fn first_param_count(&self) -> usize {
        self.params.iter().filter(|param| !param.is_later).count()
    }

    pub(super) const fn needing(self, needs: Need) -> Self {
        Self { needs, ..self }
    }
}

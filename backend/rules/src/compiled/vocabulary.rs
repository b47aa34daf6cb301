//! The shape of the language's words. The compiler parses by these tables, the loader checks by
//! them, and editors' completion is made from them.

use super::Op;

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

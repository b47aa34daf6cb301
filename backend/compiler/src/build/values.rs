//! A card's own numbers. A value is compiled in the place where it is read, as a definition is, so
//! an effect keeps the values of the card that it was written on, wherever and whenever it runs.
//! A kind's traits are therefore compiled once for each set of values that its cards give them.

use std::{collections::BTreeMap, mem::replace};

use carom_protocol as wire;
use carom_rules::{
    compiled::{Card, Need, Op, Type, Word},
    limits::MAX_OWN_NAMES,
};

use super::{
    Builder, Context, expressions::Typed, fields::Fields, locals::Outer, names::Meaning,
    traits::Holder,
};
use crate::{
    document::{Data, Value},
    errors::Span,
};

#[derive(Default)]
pub(super) struct Values<'a> {
    pub owner: Owner<'a>,
    /// Whether traits are being built that any card may come to have.
    pub is_granted: bool,
    /// Whether a name is being read for a text to show, and not for the rules.
    is_for_text: bool,
    /// Whether a value's own expression is being built.
    is_in_value: bool,
    /// The names that have been read since this was last emptied.
    reads: Reads,
    /// Each value that a card or a kind gives and that is read, with whether the rules read it.
    used: BTreeMap<Span, bool>,
    /// The first card of each kind, for which the kind's traits are built.
    first_cards: BTreeMap<&'a str, (&'a str, &'a Value)>,
    /// For each kind whose traits read any, the names that they read.
    kind_reads: BTreeMap<&'a str, Reads>,
    /// The traits that a kind has with the node and the printed number of each of those names.
    kind_traits: BTreeMap<(&'a str, Vec<Reading>), u32>,
}

/// Values, and stats that a text shows, each with whether the rules read it.
type Reads = BTreeMap<String, bool>;
type Reading = Option<(u32, Option<i32>)>;

/// Whose values a name stands for.
#[derive(Clone, Copy, Default)]
pub(super) enum Owner<'a> {
    #[default]
    Nobody,
    /// A kind with no cards, or a definition that nothing uses. Any card might come to use it.
    Unknown,
    Card(&'a str, Fields<'a>),
}

impl<'a> Builder<'a> {
    pub(super) fn declare_values(&mut self) {
        for (name, value) in self.listed(self.root.get("values"), MAX_OWN_NAMES, "values") {
            self.declare(value.at, name, Meaning::Value);
        }
        if let Some(Value { data: Data::Table(cards), .. }) = self.root.get("cards") {
            for (name, card) in cards {
                let kind = card.get("kind").and_then(Value::as_text).unwrap_or_default();
                self.values.first_cards.entry(kind).or_insert((name, card));
            }
        }
    }

    /// The keys of a card, with its kind's.
    pub(super) fn fields_of_card(&self, name: &str) -> Fields<'a> {
        let own = self.root.get("cards").and_then(|cards| cards.get(name));
        let kind = own.and_then(|card| card.get("kind")?.as_text());
        Fields { own, inherited: kind.and_then(|kind| self.root.get("kinds")?.get(kind)) }
    }

    /// Builds `power`, `self.power` or `arrow.power`.
    pub(super) fn value_word(
        &mut self,
        at: Span,
        receiver: Option<Typed>,
        name: &str,
    ) -> Option<Typed> {
        let receiver = receiver.map(|it| &self.out.nodes[it.node as usize]);
        let node = match receiver.map(|node| (node.op(), node)) {
            None | Some((Op::This, _)) => self.own_value(at, name)?,
            Some((Op::Card, node)) => {
                let card = self.out.nodes[node.args[0] as usize].value as u32;
                self.printed_value(at, card, name)?
            }
            Some(_) => {
                let message = format!(
                    "`{name}` is a value, which only its own card reads; for a number that other \
                     cards read in a match, use a stat"
                );
                return self.fail(at, message);
            }
        };
        Some(Typed { node, is: Type::Number, at })
    }

    fn own_value(&mut self, at: Span, name: &str) -> Option<u32> {
        let (card, fields) = match self.values.owner {
            Owner::Card(card, fields) => (card, fields),
            Owner::Unknown => return self.constant(at, 1),
            Owner::Nobody => {
                let message = format!(
                    "`{name}` is a value, and this belongs to no card or kind; name the card, as \
                     in `some_card.{name}`, or use a stat"
                );
                return self.fail(at, message);
            }
        };
        self.note_read(name);
        let given: Vec<_> = self.values_in(fields).both(name).collect();
        for value in &given {
            *self.values.used.entry(value.at).or_default() |= !self.values.is_for_text;
        }
        let Some(value) = given.first() else {
            let message =
                format!("`{card}` has no `values.{name}`, and a text or an effect reads it");
            return self.fail(fields.own?.key_at, message);
        };
        // What this value reads in turn may differ from card to card, and is not noted.
        let build = |builder: &mut Self| {
            builder.expand(at, &format!("{card}.{name}"), |builder| builder.value_node(value))
        };
        self.reading_as(self.values.owner, build).0
    }

    /// A value sees no target, event, dice or named value, so it means the same in every place.
    fn value_node(&mut self, value: &Value) -> Option<u32> {
        let body = |builder: &mut Self| {
            let node = builder.expression(value, Type::Number, Context::default())?;
            Some(Typed { node, is: Type::Number, at: value.at })
        };
        let outer = replace(&mut self.values.is_in_value, true);
        let typed = self.with_locals(value.at, &[], Outer::Hidden, |_, _| None, body);
        self.values.is_in_value = outer;
        Some(typed?.node)
    }

    /// Refuses in a value the words that only a play or a running effect can answer.
    pub(super) fn check_word_in_value(&mut self, at: Span, word: &Word) -> Option<()> {
        use Need::{Aim, Cell, Each, Event, Offer, Pay, Place, Running, Target};
        let needs_a_play = matches!(
            word.needs,
            Target | Aim | Event | Each | Offer | Running | Pay | Cell | Place
        );
        if self.values.is_in_value && needs_a_play {
            let message = format!(
                "a value cannot use `{}`, since it must be known before its card is played; use \
                 that in the effect",
                word.name
            );
            return self.fail(at, message);
        }
        Some(())
    }

    fn printed_value(&mut self, at: Span, card: u32, name: &str) -> Option<u32> {
        let Data::Table(cards) = &self.root.get("cards")?.data else { return None };
        let (card, _) = cards.get_key_value(&self.out.catalogue.cards[card as usize].name)?;
        let fields = self.fields_of_card(card);
        let (node, _) = self.reading_as(Owner::Card(card, fields), |it| it.own_value(at, name));
        let number = self.printed(node?, Some(fields)).number?;
        self.constant(at, number)
    }

    /// A stat that is named `values` hides the key.
    fn values_in(&self, fields: Fields<'a>) -> Fields<'a> {
        if self.out.catalogue.stats.iter().any(|stat| stat == "values") {
            return Fields { own: None, inherited: None };
        }
        fields.inner("values")
    }

    fn note_read(&mut self, name: &str) {
        *self.values.reads.entry(name.to_owned()).or_default() |= !self.values.is_for_text;
    }

    /// Builds something with the owner's values, and gives the names that it read.
    fn reading_as<T>(
        &mut self,
        owner: Owner<'a>,
        build: impl FnOnce(&mut Self) -> T,
    ) -> (T, Reads) {
        let outer = replace(&mut self.values.owner, owner);
        let outer_reads = std::mem::take(&mut self.values.reads);
        let built = build(self);
        self.values.owner = outer;
        (built, replace(&mut self.values.reads, outer_reads))
    }

    /// The node of a value, a stat or a cost, for a text to show.
    pub(super) fn shown_node(&mut self, at: Span, name: &str) -> Option<u32> {
        let outer = replace(&mut self.values.is_for_text, true);
        let node = self.own_number(at, name);
        self.values.is_for_text = outer;
        node
    }

    fn own_number(&mut self, at: Span, name: &str) -> Option<u32> {
        let Some(&Meaning::Listed(_, slot)) = self.meanings.get(name) else {
            return self.own_value(at, name);
        };
        // A granted text shows its holder's stats, whichever card grants it.
        if !self.values.is_granted {
            self.note_read(name);
        }
        let args = [self.apply(at, Op::This, [])?, self.name_node(at, slot)?];
        self.apply(at, Op::Stat, args)
    }

    /// Builds the traits of a keyword or a grant.
    pub(super) fn as_granted<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = replace(&mut self.values.is_granted, true);
        let built = build(self);
        self.values.is_granted = outer;
        built
    }

    /// Builds a kind's traits, with the values of its first card.
    pub(super) fn traits_of_kind(&mut self, name: &'a str, kind: &'a Value) -> u32 {
        let owner = self.values.first_cards.get(name).map_or(Owner::Unknown, |&(card, own)| {
            Owner::Card(card, Fields { own: Some(own), inherited: Some(kind) })
        });
        let holder = Holder::Card(Context::any_play());
        let (traits, reads) = self.reading_as(owner, |builder| builder.traits(kind, holder));
        if let Owner::Card(_, fields) = owner
            && !reads.is_empty()
        {
            self.values.kind_reads.insert(name, reads);
            let (readings, _) = self.reading_as(owner, |it| it.readings(name, fields));
            self.values.kind_traits.insert((name, readings), traits);
        }
        traits
    }

    /// What the names that a kind reads are for one of its cards, which is the owner.
    fn readings(&mut self, kind: &str, card: Fields<'a>) -> Vec<Reading> {
        let at = card.own.map_or(self.root.at, |card| card.key_at);
        let mut readings = Vec::new();
        for (name, by_rules) in self.values.kind_reads[kind].clone() {
            let node =
                if by_rules { self.own_number(at, &name) } else { self.shown_node(at, &name) };
            readings.push(node.map(|node| (node, self.printed(node, Some(card)).number)));
        }
        readings
    }

    /// From here to [`Self::end_card`], values are this card's.
    pub(super) fn begin_card(&mut self, name: &'a str, fields: Fields<'a>) {
        self.values.owner = Owner::Card(name, fields);
    }

    /// Gives the card its kind's traits with its own values, and fills in its text.
    pub(super) fn end_card(&mut self, index: usize, card: &mut Card, info: &mut wire::CardInfo) {
        let Owner::Card(_, fields) = self.values.owner else { return };
        let traits = self.own_kind_traits(fields);
        if traits != self.out.kinds.get(card.kind as usize).copied() {
            card.kind_traits = traits.unwrap_or(0);
        }
        self.card_text(index, fields, card, info);
        // A value that nothing reads is checked all the same.
        let values = self.values_in(fields).overlaid();
        for (_, value) in self.entries(values.as_ref()) {
            if !self.values.used.contains_key(&value.at) {
                self.value_node(value);
            }
        }
        self.values.owner = Owner::Nobody;
    }

    /// `None` if the kind's traits read no values.
    fn own_kind_traits(&mut self, card: Fields<'a>) -> Option<u32> {
        let kind = card.own?.get("kind")?.as_text()?;
        self.values.kind_reads.get(kind)?;
        let key = (kind, self.readings(kind, card));
        if let Some(&traits) = self.values.kind_traits.get(&key) {
            return Some(traits);
        }
        let traits = self.traits(card.inherited?, Holder::Card(Context::any_play()));
        self.values.kind_traits.insert(key, traits);
        Some(traits)
    }

    /// A copy of a whole number or a list of them, in which a value's name has become its number.
    pub(super) fn with_fixed_values(&mut self, value: &Value) -> Option<Value> {
        let data = match &value.data {
            Data::List(items) => {
                let items = items.iter().map(|item| self.with_fixed_values(item));
                Data::List(items.collect::<Option<_>>()?)
            }
            Data::Text { text, .. } if matches!(self.meanings.get(text), Some(Meaning::Value)) => {
                let node = self.own_value(value.at, text)?;
                let Some(number) = self.printed(node, None).fixed() else {
                    return self.fail(value.at, "this needs a value that never changes");
                };
                Data::Number(i64::from(number) * 1_000)
            }
            other => other.clone(),
        };
        Some(Value { at: value.at, key_at: value.key_at, data })
    }

    /// Reports the values that are not declared, or not used. Only definitions that nothing uses
    /// are built after this.
    pub(super) fn check_values(&mut self) {
        let declared = self.listed(self.root.get("values"), MAX_OWN_NAMES, "values");
        let mut ungiven: BTreeMap<_, _> = declared.iter().copied().collect();
        for group in ["kinds", "cards"] {
            for (holder, table) in self.entries(self.root.get(group)) {
                let values = self.values_in(Fields { own: Some(table), inherited: None });
                for (name, value) in self.entries(values.own) {
                    ungiven.remove(name);
                    if !matches!(self.meanings.get(name), Some(Meaning::Value)) {
                        let what = "value (the ruleset lists them under `values`):";
                        self.report.unknown(
                            value.key_at,
                            what,
                            name,
                            declared.iter().map(|it| it.0),
                        );
                    } else if group == "cards" || self.values.first_cards.contains_key(holder) {
                        self.warn_of_idle_value(name, value);
                    }
                }
            }
        }
        for (name, value) in ungiven {
            self.report.warn(value.at, format!("no card or kind has `values.{name}`"));
        }
        self.values.owner = Owner::Unknown;
    }

    fn warn_of_idle_value(&mut self, name: &str, value: &Value) {
        let message = match (self.values.used.get(&value.at), &value.data) {
            (None, _) => {
                format!("nothing reads this value; write `{name}` where its number is meant")
            }
            // An expression may be there only to be shown, such as a count or a definition.
            (Some(false), Data::Number(_)) => format!(
                "only a text shows this value, so changing it changes no play; write `{name}` in \
                 the effect too"
            ),
            _ => return,
        };
        self.report.warn(value.key_at, message);
    }
}

//! Compiles test cases: each becomes a scenario, and actions that refer to the ruleset's nodes.

use std::collections::BTreeMap;

use carom_protocol::{self as wire, RejectionCode};
use carom_rules::{
    Seat, SeatSet,
    compiled::Type,
    limits::{MAX_LISTED, MAX_NUMBER, MAX_TARGETS},
};

use super::{Builder, Context, arena::COORDINATE, fields::Fields};
use crate::{
    compiled_case::{
        Case, CaseAction, CasePlay, Expectation, Operand, Pick, Winner, rejection_name,
    },
    document::{Data, Value},
    keys,
    limits::{MAX_CASE_STEPS, MAX_CASES},
    syntax::{self, Expression, Form},
};

impl Builder<'_> {
    pub(super) fn cases(&mut self, files: &[Value]) -> Vec<Case> {
        let mut written = Vec::new();
        let mut names = BTreeMap::new();
        for file in files {
            let fields = self.section(file, &keys::CASE_FILE);
            let defaults = self.section(fields.get("defaults"), &keys::CASE_DEFAULTS).own;
            for (name, value) in self.keyed(fields.get("cases"), MAX_CASES, "cases") {
                if let Some(earlier) = names.insert(name, value.key_at) {
                    let file = self.report.file_name(earlier);
                    self.report.error(value.key_at, format!("{file} has a case `{name}` too"));
                }
                written.push((name, value, defaults));
            }
        }
        written.sort_by_key(|(_, value, _)| value.key_at);
        self.limit(&mut written, MAX_CASES, "cases", |(_, value, _)| value.key_at);
        written
            .into_iter()
            .map(|(name, value, defaults)| self.case(name, value, defaults))
            .collect()
    }

    fn case(&mut self, name: &str, value: &Value, defaults: Option<&Value>) -> Case {
        let own = self.section(value, &keys::CASE);
        let fields = Fields { inherited: defaults, ..own };
        let table = self.table(fields, false);
        let seats = SeatSet::of_match(table.most).unwrap_or_default();
        let start = self.start(fields, &table, false, &keys::SIDE);
        // The space keeps this name apart from those of the ruleset's own scenarios, which have none.
        let scenario = format!("case {name}");
        let listing = wire::ScenarioInfo { teams: table.teams, ..Default::default() };
        self.add_scenario(&scenario, start, listing);

        let mut written: Vec<_> = own.items("do").collect();
        self.limit(&mut written, MAX_CASE_STEPS, "steps", |step| step.at);
        let has_check = |table: &Value| {
            let checks = ["expect", "winner", "ranks", "rejected", "fizzles"];
            checks.iter().any(|key| table.get(key).is_some_and(|it| !it.items().is_empty()))
        };
        if !has_check(value) && !written.iter().copied().any(has_check) {
            self.report.error(value.key_at, "this case checks nothing: it needs an `expect`");
        }
        let mut actions: Vec<_> = written
            .into_iter()
            .filter_map(|step| Some((step.at, self.case_action(step, seats)?)))
            .collect();
        actions.extend(own.get("expect").map(|it| (it.at, self.expectations(it))));
        actions.extend(own.get("winner").map(|it| (it.at, self.winner(it, seats))));
        actions.extend(own.get("ranks").map(|it| (it.at, self.ranks(it, seats))));
        let seed = self.count(fields.get("seed"), 0..=MAX_NUMBER as u32).unwrap_or(0);
        Case { name: name.to_owned(), at: value.key_at, scenario, seed, actions }
    }

    fn case_action(&mut self, value: &Value, seats: SeatSet) -> Option<CaseAction> {
        if value.as_text().is_some() {
            let word = self.one_of(Some(value), "step", keys::CASE_WORDS)?;
            return Some(match keys::CASE_WORDS[word as usize] {
                "end_turn" => CaseAction::EndTurn,
                "pass" => CaseAction::PassAll,
                _ => CaseAction::Timeout,
            });
        }
        if let Some(seat) = value.get("pass") {
            self.check_keys(value, &keys::CASE_PASS);
            let rejected = self.rejection(value.get("rejected"));
            return Some(CaseAction::Pass { seat: self.seat(Some(seat), seats)?, rejected });
        }
        if let Some(seat) = value.get("concede") {
            self.check_keys(value, &keys::CASE_CONCEDE);
            return self.seat(Some(seat), seats).map(CaseAction::Concede);
        }
        if let Some(expect) = value.get("expect") {
            self.check_keys(value, &keys::CASE_CHECK);
            return Some(self.expectations(expect));
        }
        if let Some(picks) = value.get("pick") {
            self.check_keys(value, &keys::CASE_PICK);
            let picks = picks.items().iter().filter_map(|pick| self.pick(pick)).collect();
            return Some(CaseAction::Pick { seat: self.seat(value.get("seat"), seats), picks });
        }
        self.case_play(value, seats).map(CaseAction::Play)
    }

    fn seat(&mut self, value: Option<&Value>, seats: SeatSet) -> Option<Seat> {
        seats.get(self.count(value, 0..=seats.len() as u32 - 1)?)
    }

    fn winner(&mut self, value: &Value, seats: SeatSet) -> CaseAction {
        if value.as_text().is_none() {
            return CaseAction::Winner(Winner::Seat(
                self.seat(Some(value), seats).unwrap_or_default(),
            ));
        }
        let what = "winner (there are a seat's number, \"draw\" and \"nobody\"):";
        let word =
            self.one_of(Some(value), what, keys::NO_WINNER).map(|it| keys::NO_WINNER[it as usize]);
        CaseAction::Winner(if word == Some("nobody") { Winner::Nobody } else { Winner::Draw })
    }

    fn ranks(&mut self, value: &Value, seats: SeatSet) -> CaseAction {
        let count = seats.len();
        if value.items().len() != count {
            self.report.error(value.at, format!("expected a rank for each seat, {count} in all"));
        }
        let ranks = value.items().iter().filter_map(|it| self.count(Some(it), 1..=count as u32));
        CaseAction::Ranks(ranks.collect())
    }

    fn pick(&mut self, value: &Value) -> Option<Pick> {
        match value.data {
            Data::Number(_) => self.count(Some(value), 1..=MAX_LISTED as u32).map(Pick::Position),
            Data::Table(_) => {
                let fields = self.section(value, &keys::CASE_CANDIDATE);
                match (fields.get("number"), fields.get("cell")) {
                    (number @ Some(_), None) => {
                        self.whole(number, -MAX_NUMBER..=MAX_NUMBER).map(Pick::Number)
                    }
                    (None, cell @ Some(_)) => self.existing_cell(cell).map(Pick::Cell),
                    _ => self.fail(value.at, "this needs either `number` or `cell`"),
                }
            }
            _ => self.expression(value, Type::Cards, Context::default()).map(Pick::Among),
        }
    }

    fn rejection(&mut self, value: Option<&Value>) -> Option<RejectionCode> {
        let name = keys::REJECTIONS[self.one_of(value, "rejection", keys::REJECTIONS)? as usize];
        let mut codes = (1..).map_while(|code| RejectionCode::try_from(code).ok());
        codes.find(|&code| rejection_name(code) == name)
    }

    fn case_play(&mut self, value: &Value, seats: SeatSet) -> Option<CasePlay> {
        let fields = self.section(value, &keys::CASE_PLAY);
        let card = self.required(value, "play");
        let mut targets: Vec<_> = fields.items("target").collect();
        self.limit(&mut targets, MAX_TARGETS, "targets", |target| target.at);
        let any_amount = 0..=MAX_NUMBER as u32;
        Some(CasePlay {
            seat: self.seat(fields.get("seat"), seats),
            ability: self.ability_name(fields.get("ability")),
            mode: self.mode_name(fields.get("mode")),
            targets: targets
                .into_iter()
                .map(|set| self.optional(Some(set), Type::Set, Context::default()))
                .collect(),
            lane: self.lane(fields.get("lane")),
            aim: self.point(fields.get("aim"), COORDINATE),
            paid: self.count(fields.get("pay"), any_amount.clone()),
            slot: self.count(fields.get("slot"), any_amount).unwrap_or(0),
            cell: self.cell(fields.get("cell")).unwrap_or(0),
            place: self.point(fields.get("place"), COORDINATE),
            rejected: self.rejection(fields.get("rejected")),
            fizzles: self.flag(fields.get("fizzles")).unwrap_or(false),
            card: self.expression(card?, Type::Cards, Context::default())?,
        })
    }

    fn expectations(&mut self, value: &Value) -> CaseAction {
        CaseAction::Expect(value.items().iter().filter_map(|item| self.expectation(item)).collect())
    }

    fn expectation(&mut self, value: &Value) -> Option<Expectation> {
        let text = value.as_text().or_else(|| self.mismatch(value, "a condition in quotes"))?;
        let node = self.expression(value, Type::Condition, Context::default())?;
        let mut operands = Vec::new();
        self.gather_operands(value, &syntax::parse(text).ok()?, &mut operands);
        let at = value.part(&(0..text.len()));
        Some(Expectation { at, text: text.to_owned(), node, operands })
    }

    /// Gathers what a condition compares or joins, leaving out numbers and the names of cards and answers, whose
    /// values a reader already knows.
    fn gather_operands(
        &mut self,
        source: &Value,
        parsed: &Expression,
        operands: &mut Vec<Operand>,
    ) {
        match &parsed.form {
            Form::Number(_) => {}
            Form::Not(operand) => self.gather_operands(source, operand, operands),
            Form::Binary(operator, sides) if !["+", "-", "*", "/", "%"].contains(operator) => {
                for side in sides.iter() {
                    self.gather_operands(source, side, operands);
                }
            }
            _ => {
                let text = quoted(parsed);
                let is_new = operands.iter().all(|operand| operand.text != text);
                let typed = self.walk(source, parsed, Context::default());
                if let Some(typed) = typed
                    && is_new
                    && self.card_index(&text).is_none()
                    && !self.out.catalogue.answers.contains(&text)
                {
                    operands.push(Operand { text, node: typed.node, value_type: typed.is });
                }
            }
        }
    }
}

/// Writes a parsed expression back as text.
fn quoted(parsed: &Expression) -> String {
    let operand = |inner: &Expression| match inner.form {
        Form::Binary(..) | Form::Not(_) => format!("({})", quoted(inner)),
        _ => quoted(inner),
    };
    match &parsed.form {
        Form::Number(thousandths) => crate::number::written(*thousandths),
        Form::Named(name, body) => format!("{name}: {}", quoted(body)),
        Form::Not(inner) => format!("not {}", operand(inner)),
        Form::Filter(parts) => format!("{}[{}]", operand(&parts[0]), quoted(&parts[1])),
        Form::Binary(operator, sides) => {
            format!("{} {operator} {}", operand(&sides[0]), operand(&sides[1]))
        }
        Form::Word { receiver, name, args } => {
            let receiver = receiver.as_ref().map_or(String::new(), |it| operand(it) + ".");
            let args: Vec<_> = args.iter().map(quoted).collect();
            let args =
                if args.is_empty() { String::new() } else { format!("({})", args.join(", ")) };
            format!("{receiver}{name}{args}")
        }
    }
}

//! Compiles test cases: each becomes a scenario, and actions that refer to the ruleset's nodes.

use std::collections::BTreeMap;

use carom_protocol::RejectionCode;
use carom_rules::{
    Seat, SeatSet,
    compiled::Type,
    limits::{MAX_LISTED, MAX_NUMBER, MAX_TARGETS},
};

use super::{Builder, Context, arena::COORDINATE};
use crate::{
    compiled_case::{
        Case, CaseAction, CasePass, CasePlay, CompiledCases, Expectation, Operand, Pick, Winner,
        rejection_name,
    },
    document::{Data, Value},
    keys,
    limits::{MAX_CASE_STEPS, MAX_CASES},
    quoting::quoted,
    syntax::{self, Expression, Form},
};

fn has_content(value: &Value) -> bool {
    match &value.data {
        Data::List(items) => !items.is_empty(),
        Data::Table(table) => table.values().any(has_content),
        _ => true,
    }
}

impl Builder<'_> {
    pub(super) fn cases(&mut self, files: &[Value]) -> CompiledCases {
        let map = self.finish_source_map();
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
        let cases =
            written.into_iter().map(|(name, value, defaults)| self.case(name, value, defaults));
        CompiledCases { cases: cases.collect(), map }
    }

    fn case(&mut self, name: &str, value: &Value, defaults: Option<&Value>) -> Case {
        let own = self.section(value, &keys::CASE);
        let (start, seats) = self.case_start(name, value, defaults);

        let mut written: Vec<_> = own.items("do").collect();
        self.limit(&mut written, MAX_CASE_STEPS, "steps", |step| step.at);
        let has_check = |table: &Value| {
            let others = ["winner", "ranks", "rejected", "fizzles"];
            let mut checks = keys::CASE_CHECK.keys().map(|key| key.name).chain(others);
            checks.any(|key| table.get(key).is_some_and(has_content))
        };
        if !has_check(value) && !written.iter().copied().any(has_check) {
            self.report.error(value.key_at, "this case checks nothing: it needs an `expect`");
        }
        let mut actions = Vec::new();
        for step in written {
            let is_check = keys::CASE_CHECK.keys().any(|key| step.get(key.name).is_some());
            if is_check
                && ["play", "pass", "concede", "pick"].iter().all(|it| step.get(it).is_none())
            {
                self.check_keys(step, &keys::CASE_CHECK);
                actions.extend(self.checks(step, seats, false));
            } else {
                actions.extend(self.case_action(step, seats).map(|action| (step.at, action)));
            }
        }
        actions.extend(self.checks(value, seats, true));
        actions.extend(own.get("winner").map(|it| (it.at, self.winner(it, seats))));
        actions.extend(own.get("ranks").map(|it| (it.at, self.ranks(it, seats))));
        Case { name: name.to_owned(), at: value.key_at, start, actions }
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
        if value.get("pass").is_some() {
            return self.case_pass(value, seats).map(CaseAction::Pass);
        }
        if let Some(seat) = value.get("concede") {
            self.check_keys(value, &keys::CASE_CONCEDE);
            return self.seat(Some(seat), seats).map(CaseAction::Concede);
        }
        if let Some(picks) = value.get("pick") {
            self.check_keys(value, &keys::CASE_PICK);
            let picks = picks.items().iter().filter_map(|pick| self.pick(pick)).collect();
            return Some(CaseAction::Pick { seat: self.seat(value.get("seat"), seats), picks });
        }
        self.case_play(value, seats).map(CaseAction::Play)
    }

    pub(super) fn case_pass(&mut self, value: &Value, seats: SeatSet) -> Option<CasePass> {
        self.check_keys(value, &keys::CASE_PASS);
        let rejected = self.rejection(value.get("rejected"));
        Some(CasePass { seat: self.seat(value.get("pass"), seats)?, rejected })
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

    pub(super) fn case_play(&mut self, value: &Value, seats: SeatSet) -> Option<CasePlay> {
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

    pub(super) fn expectations(&mut self, value: &Value) -> CaseAction {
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

//! A plot of estimates with their intervals, one to a row, on a shared axis.

/// An axis has about this many steps.
const STEPS: f64 = 5.0;

#[derive(Clone, Copy)]
pub enum Unit {
    /// A share, written as a percentage.
    Rate,
    /// A difference of shares, written in percentage points.
    Points,
    /// A difference of counts, such as of turns.
    Count,
}

impl Unit {
    pub fn written(self, value: f64, decimals: usize) -> String {
        match self {
            Self::Rate => format!("{:.decimals$}%", value * 100.0),
            _ if value == 0.0 => format!("{value:.decimals$}"),
            Self::Points => format!("{:+.decimals$}", value * 100.0),
            Self::Count => format!("{value:+.decimals$}"),
        }
    }

    /// How many decimals an estimate is written with.
    pub fn decimals(self) -> usize {
        if matches!(self, Self::Count) { 2 } else { 1 }
    }
}

#[derive(Clone, Copy)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

pub struct Row {
    pub name: String,
    /// These two may be empty.
    pub title: String,
    pub remark: &'static str,
    pub estimate: Option<Estimate>,
    pub detail: String,
}

pub struct Plot {
    pub heading: String,
    pub note: String,
    pub rows: Vec<Row>,
    /// The value that would be no news, such as a fair share of wins.
    pub reference: Option<f64>,
    unit: Unit,
    step: f64,
    /// The axis runs from one whole number of steps to another.
    ends: [i32; 2],
}

impl Plot {
    pub fn new(
        heading: &str,
        note: String,
        unit: Unit,
        reference: Option<f64>,
        rows: Vec<Row>,
    ) -> Self {
        let estimates = rows.iter().filter_map(|row| row.estimate);
        let values = estimates.flat_map(|it| [it.low, it.high]).chain(reference);
        let (least, most) = values.fold((f64::MAX, f64::MIN), |(a, b), it| (a.min(it), b.max(it)));
        let (least, most) = if least <= most { (least, most) } else { (0.0, 0.0) };
        let step = round_step(((most - least) / STEPS).max(0.001));
        let first = (least / step).floor() as i32;
        let ends = [first, ((most / step).ceil() as i32).max(first + 1)];
        Self { heading: heading.to_owned(), note, rows, reference, unit, step, ends }
    }

    /// How far along the axis a value lies, as a length for SVG.
    pub fn x(&self, value: &f64) -> String {
        let [first, last] = self.ends.map(f64::from);
        format!("{:.1}%", (value / self.step - first) / (last - first) * 100.0)
    }

    /// The place and the label of each step.
    pub fn ticks(&self) -> Vec<(String, String)> {
        let shown_step =
            if matches!(self.unit, Unit::Count) { self.step } else { self.step * 100.0 };
        let decimals = (-shown_step.log10() - 1e-9).ceil().max(0.0) as usize;
        let values = (self.ends[0]..=self.ends[1]).map(|steps| f64::from(steps) * self.step);
        values.map(|value| (self.x(&value), self.unit.written(value, decimals))).collect()
    }

    pub fn written(&self, value: &f64) -> String {
        self.unit.written(*value, self.unit.decimals())
    }

    /// Whether the interval leaves out the reference.
    pub fn stands_out(&self, low: &f64, high: &f64) -> bool {
        self.reference.is_some_and(|it| it < *low || *high < it)
    }
}

/// The least of 1, 2 and 5 times a power of ten that is no less than `rough`.
fn round_step(rough: f64) -> f64 {
    let power = 10_f64.powf(rough.log10().floor());
    [1.0, 2.0, 5.0].map(|it| it * power).into_iter().find(|&it| it >= rough).unwrap_or(10.0 * power)
}

#[test]
fn an_axis_has_round_steps_that_take_in_every_interval_and_the_reference() {
    let labels = |unit, reference, low, high| {
        let estimate = Some(Estimate { value: low, low, high });
        let (name, title, detail) = Default::default();
        let row = Row { name, title, remark: "", estimate, detail };
        let ticks = Plot::new("", String::new(), unit, reference, vec![row]).ticks();
        assert_eq!([&ticks[0].0, &ticks[ticks.len() - 1].0], ["0.0%", "100.0%"]);
        ticks.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(labels(Unit::Rate, Some(0.25), 0.31, 0.58), "20% 30% 40% 50% 60%");
    assert_eq!(labels(Unit::Points, Some(0.0), -0.007, 0.012), "-1.0 -0.5 0.0 +0.5 +1.0 +1.5");
    assert_eq!(labels(Unit::Count, Some(0.0), 0.0, 0.0), "0.000 +0.001");
}

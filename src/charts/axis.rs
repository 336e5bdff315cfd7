//! An axis that is always valid: finite, of some width, and with ticks.

use itertools::Itertools;

use crate::wording;

#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub title: String,
    /// The ends, as logarithms on a log axis.
    low: f64,
    high: f64,
    kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Linear,
    Integer,
    /// A zero is drawn at this logarithm, a step below the smallest other value.
    Log {
        zero_at: Option<f64>,
    },
    Categories(Vec<String>),
}

impl Axis {
    pub fn unit(title: impl Into<String>) -> Self {
        Self { title: title.into(), low: 0.0, high: 1.0, kind: Kind::Linear }
    }

    /// Category i is at the value i.
    pub fn categories(title: impl Into<String>, names: Vec<String>) -> Self {
        Self { title: title.into(), low: -0.5, high: names.len().max(1) as f64 - 0.5, kind: Kind::Categories(names) }
    }

    /// Covers the finite values, with a little room at each end.
    pub fn linear(title: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) =
            values.into_iter().filter(|value| value.abs() < 1e300).minmax().into_option().unwrap_or((0.0, 1.0));
        let room = if high - low > 1e-9 * high.abs() { (high - low) * 0.04 } else { (high.abs() * 0.05).max(0.01) };
        Self { title: title.into(), low: low - room, high: high + room, kind: Kind::Linear }
    }

    /// Logarithmic if that spreads the values more evenly, as it does for 0.001, 0.01, 0.1.
    pub fn fitting(title: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let values =
            values.into_iter().filter(|value| value.is_finite()).sorted_by(f64::total_cmp).dedup().collect_vec();
        let logs = values.iter().filter(|&&value| value > 0.0).map(|value| value.log10()).collect_vec();
        let lopsidedness = |sorted: &[f64]| {
            let middle = (sorted[sorted.len() / 2] + sorted[(sorted.len() - 1) / 2]) / 2.0;
            ((middle - sorted[0]) / (sorted[sorted.len() - 1] - sorted[0]) - 0.5).abs()
        };
        let is_wide =
            logs.len() >= 2 && values.len() >= 3 && values[0] >= 0.0 && logs[logs.len() - 1] - logs[0] >= 0.99;
        // Over fewer than two decades, a log axis has to be clearly the better one.
        let handicap = if is_wide && logs[logs.len() - 1] - logs[0] > 2.0 { 0.0 } else { 0.1 };
        if is_wide && lopsidedness(&logs) + handicap < lopsidedness(&values) {
            let zero_at = (values[0] == 0.0).then(|| logs[0].floor() - 1.0);
            return Self { kind: Kind::Log { zero_at }, ..Self::linear(title, logs.into_iter().chain(zero_at)) };
        }
        let kind = if values.iter().all(|value| value.fract() == 0.0) { Kind::Integer } else { Kind::Linear };
        Self { kind, ..Self::linear(title, values) }
    }

    /// Covers the values above zero.
    pub fn log(title: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        Self { kind: Kind::Log { zero_at: None }, ..Self::linear(title, values.into_iter().map(f64::log10)) }
    }

    pub fn is_log(&self) -> bool {
        matches!(self.kind, Kind::Log { .. })
    }

    pub fn has_categories(&self) -> bool {
        matches!(self.kind, Kind::Categories(_))
    }

    /// How far along the axis a value is, from 0 to 1. One beyond an end is at that end.
    pub fn share(&self, value: f64) -> f64 {
        let value = match self.kind {
            Kind::Log { zero_at } if value <= 0.0 => zero_at.unwrap_or(self.low),
            Kind::Log { .. } => value.log10(),
            _ => value,
        };
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// Round values and their labels, no more than about `most` of them.
    pub fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        let most = most.max(2);
        let multiples = |step: f64| {
            ((self.low / step - 1e-9).ceil() as i64..=(self.high / step + 1e-9).floor() as i64)
                .map(move |count| count as f64 * step)
        };
        let round_step = |least: f64| {
            let rough = ((self.high - self.low) / most as f64).max(least);
            let decade = 10_f64.powf(rough.log10().floor());
            [1.0, 2.0, 5.0, 10.0]
                .map(|factor| factor * decade)
                .into_iter()
                .find(|&step| step >= rough * 0.999)
                .unwrap_or(rough)
        };
        match &self.kind {
            Kind::Categories(names) => {
                (0..).map(f64::from).zip(names.iter().cloned()).step_by(names.len().div_ceil(most).max(1)).collect()
            }
            Kind::Log { zero_at } => {
                let decades = multiples(round_step(1.0)).filter(|&log| zero_at.is_none_or(|zero| log > zero + 0.5));
                let mut values = decades.map(|log| 10_f64.powf(log)).collect_vec();
                if values.len() < 3 && self.high - self.low < 3.0 {
                    let factors: &[f64] = if self.high - self.low > 1.3 { &[1.0, 3.0] } else { &[1.0, 2.0, 5.0] };
                    let steps = (self.low.floor() as i32..=self.high as i32)
                        .flat_map(|log| factors.iter().map(move |factor| factor * 10_f64.powi(log)));
                    values = steps
                        .filter(|value| {
                            (zero_at.map_or(self.low, |zero| zero + 0.5)..=self.high).contains(&value.log10())
                        })
                        .collect();
                }
                zero_at.map(|_| 0.0).into_iter().chain(values).map(|value| (value, wording::compact(value))).collect()
            }
            Kind::Linear | Kind::Integer => {
                let step = round_step(if self.kind == Kind::Integer { 1.0 } else { 0.0 });
                let places = (-step.log10()).ceil().max(0.0) as usize;
                let label = |value: f64| {
                    if places > 5 || value.abs() >= 1e7 {
                        wording::compact(value)
                    } else {
                        wording::decimals(value, places)
                    }
                };
                multiples(step).map(|value| (value, label(value))).collect()
            }
        }
    }
}

//! Choosing a candidate by one figure: the best, or the simplest that is nearly as good.

use std::cmp::Ordering;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::{Outline, Series};
use crate::{
    input::vocabulary::is_simpler_when_larger,
    metrics::{Better, Convention},
    predictions::{ParameterValue, Setting},
};

/// Means that differ by less than this share of their size differ only by the order of their sums.
const TIE: f64 = 1e-12;

/// Which way is simpler for each parameter. Earlier parameters decide first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Simplicity(pub Vec<Preference>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preference {
    pub parameter: String,
    pub larger_is_simpler: bool,
}

impl Simplicity {
    /// The numeric parameters in the file's order, each in its usual direction.
    pub fn usual(outline: &Outline) -> Self {
        let has_numbers = |name: &String| {
            outline.settings().any(|setting| setting.parameter(name).and_then(ParameterValue::number).is_some())
        };
        let preference =
            |parameter: String| Preference { larger_is_simpler: is_simpler_when_larger(&parameter), parameter };
        Self(outline.parameters().into_iter().filter(has_numbers).map(preference).collect())
    }

    /// A value that is not a number, such as a depth of `None`, is the least simple.
    fn order(&self, a: &Setting, b: &Setting) -> Ordering {
        let complexity = |setting: &Setting, preference: &Preference| {
            let number = setting.parameter(&preference.parameter).and_then(ParameterValue::number);
            number.map_or(f64::INFINITY, |number| if preference.larger_is_simpler { -number } else { number })
        };
        let each = self.0.iter().map(|preference| complexity(a, preference).total_cmp(&complexity(b, preference)));
        each.fold(Ordering::Equal, Ordering::then)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Picks {
    pub best: usize,
    pub one_std_err: Option<usize>,
    pub tolerance: Option<usize>,
}

/// How far a value is behind the best, in the figure's own units.
pub fn shortfall(series: &Series, best: usize, candidate: usize) -> Option<f64> {
    let (top, own) = (series.estimates[best].value?, series.estimates[candidate].value?);
    Some(Some((top - own).abs()).filter(|&gap| gap > TIE * top.abs()).unwrap_or(0.0))
}

/// `None` if the figure cannot rank candidates, or none has a value.
pub fn pick(series: &Series, outline: &Outline, simplicity: &Simplicity, convention: Convention) -> Option<Picks> {
    let rules = convention.rules();
    let sign = match series.figure.metric().better {
        Better::Higher => 1.0,
        Better::Lower => -1.0,
        Better::Neither => return None,
    };
    let merit = |candidate: usize| series.estimates[candidate].value.map(|value| sign * value);
    let in_file_order = 0..series.estimates.len();
    let setting = |candidate: &usize| &outline.candidates[*candidate].setting;
    // A model with nothing to tune is simpler than any setting of another.
    let tuned: HashSet<_> = outline.settings().filter(|own| !own.parameters.is_empty()).map(|own| &own.model).collect();
    let is_tuned = |candidate: &usize| tuned.contains(&setting(candidate).model);
    let by_simplicity =
        |a: &usize, b: &usize| is_tuned(a).cmp(&is_tuned(b)).then_with(|| simplicity.order(setting(a), setting(b)));
    let top = in_file_order.clone().filter_map(merit).reduce(f64::max)?;
    let is_within =
        |is_near: &dyn Fn(f64) -> bool, candidate: usize| merit(candidate).is_some_and(|merit| is_near(top - merit));
    let simplest_where = |is_near: &dyn Fn(f64) -> bool| {
        in_file_order.clone().filter(|&candidate| is_within(is_near, candidate)).min_by(by_simplicity)
    };
    let slack = TIE * top.abs();
    let is_tied = |loss: f64| loss <= slack;
    let best = if rules.best_prefers_simplest {
        simplest_where(&is_tied)?
    } else {
        in_file_order.clone().find(|&candidate| is_within(&is_tied, candidate))?
    };

    let has_undefined = in_file_order.clone().any(|candidate| merit(candidate).is_none());
    if simplicity.0.is_empty() || (has_undefined && rules.undefined_candidate_spoils_rules) {
        return Some(Picks { best, one_std_err: None, tolerance: None });
    }
    let std_err = series.estimates[best].summary.and_then(|summary| {
        let resamples = if rules.std_err_counts_all_resamples { series.resamples } else { summary.n };
        Some(summary.sd? / (resamples as f64).sqrt())
    });
    Some(Picks {
        best,
        one_std_err: std_err.and_then(|std_err| simplest_where(&|loss| loss <= std_err + slack)),
        tolerance: simplest_where(&|loss| loss / top.abs() * 100.0 < rules.tolerance_percent),
    })
}

/// The best candidate, and the first in the file if several tie.
pub fn best(series: &Series, outline: &Outline) -> Option<usize> {
    Some(pick(series, outline, &Simplicity::default(), Convention::default())?.best)
}

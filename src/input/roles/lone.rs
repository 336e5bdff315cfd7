//! Finding a score that stands alone: one class's probability, or the top score. The whole file tells which.

use itertools::Itertools;

use super::{Role, guess::Guess, profile::Profile, scores::ScoreColumns};
use crate::{
    input::{label::LabelFinder, vocabulary::Meaning},
    wording::{list, quoted},
};

/// With fewer rows of a class, a feature could go with it by chance.
const FEWEST_ROWS: usize = 5;

/// Whether its header has no word that could name a feature, as `precip_probability` has.
fn is_plainly_named(profile: &Profile) -> bool {
    let meanings = [Meaning::Probability, Meaning::Logit, Meaning::Filler, Meaning::Prediction, Meaning::Positive];
    profile.words.iter().all(|word| {
        meanings.iter().any(|meaning| meaning.has(word)) || matches!(word.as_str(), "max" | "top" | "model" | "hat")
    })
}

/// The best named of these columns.
pub fn find(profiles: &[Profile], numeric: &[usize], labels: &LabelFinder) -> Option<ScoreColumns> {
    let merit = |&column: &usize| {
        let profile = &profiles[column];
        let is_probability = profile.words.iter().any(|word| word.starts_with("prob"));
        let is_sure = is_probability || profile.key.contains("confidence");
        let names_class = profile.words.len() > 1 && labels.match_headers(&[profile.header])[0].1.is_some();
        // A baseline that comes first gives every row the same score.
        let is_own =
            is_plainly_named(profile) && (is_probability || profile.words.first().is_some_and(|word| word == "y"));
        let fits = profile.is_within(1.0) && (profile.is_fractional || is_sure || is_own)
            || (is_sure && profile.is_within(100.0));
        let is_named = is_sure || profile.mentions(Meaning::Probability) && (names_class || is_plainly_named(profile));
        // `dropout_prob` stays the same for a whole block of rows.
        let is_setting = !names_class
            && !is_own
            && profile.cells.len() >= 16
            && profile.cells.iter().dedup().count() * 8 <= profile.cells.len()
            && profile.given_numbers().all(|value| value > 0.0 && value < 1.0);
        let is_of_truth = profile.mentions(Meaning::Truth) && (!names_class || profile.key.contains("trueclass"));
        let is_score = fits && is_named && !is_setting && !is_of_truth;
        is_score.then_some((names_class, is_own, is_sure, profile.mentions(Meaning::TopScore), is_probability))
    };
    let (_, &column) =
        numeric.iter().rev().filter_map(|column| Some((merit(column)?, column))).max_by_key(|&(merit, _)| merit)?;
    Some(ScoreColumns { columns: vec![column], role: Role::Probability })
}

/// A column's numbers in the rows of each of two classes.
pub struct Groups<'a> {
    /// Those with the lower mean.
    low: Vec<f64>,
    high: Vec<f64>,
    high_class: &'a str,
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

impl<'a> Groups<'a> {
    pub fn new(score: &Profile, labels: &'a Profile) -> Option<Self> {
        let pairs = labels.labels.iter().zip(score.numbers.as_ref()?).filter(|(_, number)| !number.is_nan());
        let groups = pairs.filter_map(|(label, &number)| Some((label.as_ref()?, number))).into_group_map();
        let (a, b) = groups.into_iter().collect_tuple()?;
        let ((_, low), (high_class, high)) = if mean(&a.1) < mean(&b.1) { (a, b) } else { (b, a) };
        (low.len().min(high.len()) >= FEWEST_ROWS).then_some(Self { low, high, high_class })
    }

    /// Percentages and logits are judged by their spread, which for probabilities is never above 1.
    pub fn differ(&self) -> bool {
        let all = [&self.low[..], &self.high].concat();
        let centre = mean(&all);
        let spread = 2.0 * mean(&all.iter().map(|number| (number - centre).abs()).collect_vec());
        mean(&self.high) - mean(&self.low) > 0.15 * spread.max(1.0)
    }

    /// The class in whose rows the numbers are clearly higher.
    pub fn favoured_class(self) -> Option<&'a str> {
        self.differ().then_some(self.high_class)
    }

    fn are_cut_at(&self, threshold: f64) -> bool {
        self.low.iter().all(|&low| low <= threshold) && self.high.iter().all(|&high| high >= threshold)
    }

    pub fn are_apart(&self) -> bool {
        self.are_cut_at(self.low.iter().copied().fold(f64::MIN, f64::max))
    }

    pub fn could_be_top_scores(&self) -> bool {
        mean(&self.low) > if self.high.iter().any(|&high| high > 1.0) { 60.0 } else { 0.6 }
    }
}

/// With two classes, the contents can find a score that its name did not, or show that it is a feature.
pub fn review(guess: &mut Guess) {
    let scores = guess.score_columns();
    match (&guess.with_role(Role::Prediction)[..], &scores[..]) {
        (&[prediction], []) => check_against(guess, prediction, None),
        (&[prediction], &[score]) => check_against(guess, prediction, Some(score)),
        ([], []) => find_models(guess),
        _ => {}
    }
}

/// Predictions are made by cutting the score at a threshold.
fn check_against(guess: &mut Guess, prediction: usize, named: Option<usize>) {
    let profiles = guess.profiles;
    let groups = |column: usize| Groups::new(&profiles[column], &profiles[prediction]);
    if let Some(column) = named {
        let is_unrelated = |groups: Groups| !groups.differ() && !groups.are_apart() && !groups.could_be_top_scores();
        let names_class = profiles[column].words.iter().any(|word| profiles[prediction].distinct.contains(word));
        if is_plainly_named(&profiles[column]) || names_class || !groups(column).is_some_and(is_unrelated) {
            return;
        }
        guess.assign(column, Role::Undecided);
    }
    let found = guess.free().into_iter().filter(|&column| profiles[column].is_fractional).filter_map(|column| {
        let (profile, groups) = (&profiles[column], groups(column)?);
        let is_named = profile.mentions(Meaning::Probability);
        let is_probability = profile.is_within(1.0) && (groups.are_cut_at(0.5) || (is_named && groups.are_apart()));
        match () {
            () if profile.mentions(Meaning::Truth) => None,
            () if is_logit(profile) => groups.are_apart().then_some((column, Role::Logit)),
            () => is_probability.then_some((column, Role::Probability)),
        }
    });
    if let Some((column, role)) = found.min_by_key(|&(_, role)| role == Role::Logit) {
        guess.assign(column, role);
    }
}

/// A lone `logprob` is the logarithm of the top score, and no logit.
fn is_logit(profile: &Profile) -> bool {
    profile.is_named_logit() && !profile.key.contains("logprob")
}

/// The role of a column that is named as a score and looks like one.
pub fn named_role(profile: &Profile) -> Option<Role> {
    let is_percentage = profile.key.contains("prob") && profile.is_within(100.0);
    match () {
        () if !profile.is_fractional => None,
        () if profile.is_named_probability() || is_percentage => Some(Role::Probability),
        () => is_logit(profile).then_some(Role::Logit),
    }
}

/// A two-class truth with no prediction beside it: each column of scores is a model.
fn find_models(guess: &mut Guess) {
    let profiles = guess.profiles;
    let Some(truth) = guess.first(Role::Truth).map(|truth| &profiles[truth]) else { return };
    let free = guess.free().into_iter().filter(|&column| truth.distinct.len() == 2 && profiles[column].is_fractional);
    if let Ok(logit) = free.clone().filter(|&column| is_logit(&profiles[column])).exactly_one() {
        return guess.assign(logit, Role::Logit);
    }
    let (named, unnamed): (Vec<usize>, Vec<usize>) = free
        .filter(|&column| profiles[column].is_within(1.0))
        .filter(|&column| Groups::new(&profiles[column], truth).is_some_and(|groups| groups.differ()))
        .partition(|&column| profiles[column].mentions(Meaning::Prediction));
    if named.is_empty() && !unnamed.is_empty() {
        let names = list(unnamed.iter().map(|&column| quoted(&guess.name(column))), 3);
        guess.doubt(format!("No header names a prediction, and {names} could be a model's scores or a feature."));
    }
    let models = if named.is_empty() { unnamed } else { named };
    let role = if models.len() > 1 { Role::ModelProbability } else { Role::Probability };
    models.into_iter().for_each(|column| guess.assign(column, role));
}

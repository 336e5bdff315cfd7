//! The first reading of a file's columns.

use itertools::Itertools;

use super::{
    Column, Role, count, labels, lone,
    profile::{Profile, mostly},
    ranked, scores, side_by_side,
};
use crate::{
    input::{
        Options, Refusal, Remedy,
        head::{Head, column_name},
        vocabulary::{Meaning, declares_parameter, parameter_name, words},
    },
    wording::{list, quoted},
};

pub struct Guess<'a> {
    head: &'a Head,
    pub profiles: &'a [Profile<'a>],
    pub roles: Vec<Role>,
    pub are_predictions_given: bool,
    doubts: Vec<String>,
}

impl<'a> Guess<'a> {
    pub fn assign(&mut self, column: usize, role: Role) {
        self.roles[column] = role;
    }

    pub fn first(&self, role: Role) -> Option<usize> {
        self.roles.iter().position(|&other| other == role)
    }

    pub fn free(&self) -> Vec<usize> {
        self.with_role(Role::Undecided)
    }

    pub fn with_role(&self, role: Role) -> Vec<usize> {
        self.roles.iter().positions(|&other| other == role).collect()
    }

    pub fn score_columns(&self) -> Vec<usize> {
        self.roles.iter().positions(|role| role.is_score()).collect()
    }

    pub fn two_class_truth(&self) -> Option<&'a Profile<'a>> {
        self.first(Role::Truth).map(|truth| &self.profiles[truth]).filter(|truth| truth.distinct.len() <= 2)
    }

    pub fn name(&self, column: usize) -> String {
        column_name(&self.head.headers, column)
    }

    /// Records that another reading is as plausible as the one made.
    pub fn doubt(&mut self, doubt: String) {
        self.doubts.push(doubt);
    }

    fn assign_asked(&mut self, options: &Options) -> Result<(), Refusal> {
        let predictions = options.predictions.iter().map(|name| (name, Role::Prediction));
        let asked = options.truth.iter().map(|name| (name, Role::Truth)).chain(predictions);
        for (name, role) in asked.chain(options.model.iter().map(|name| (name, Role::Model))) {
            let column = (0..self.roles.len()).find(|&column| self.name(column) == *name).ok_or_else(|| {
                let known = list((0..self.roles.len()).map(|column| quoted(&self.name(column))), 12);
                Refusal::with(
                    Remedy::ChooseColumns,
                    format!("No column is named {}. The file has {known}.", quoted(name)),
                )
            })?;
            self.assign(column, role);
        }
        Ok(())
    }

    /// Resamples, named parameters and weights. They go first, since their small numbers can pass for labels.
    fn assign_design(&mut self) {
        let is_tidymodels = self.profiles.iter().any(|profile| profile.header.starts_with(".pred"));
        let is_mlr = ["truth", "response"].iter().all(|name| self.profiles.iter().any(|other| other.header == *name));
        for column in self.free() {
            let profile = &self.profiles[column];
            let names_resamples = || mostly(profile.cells.iter().map(|cell| Meaning::Resample.occurs_in(&words(cell))));
            let is_tidymodels_id =
                is_tidymodels && profile.numbers.is_none() && profile.distinct.len() * 2 <= profile.cells.len();
            let role = match () {
                () if is_named_resample(profile) => Role::Resample,
                () if declares_parameter(profile.header) => Role::Parameter,
                () if profile.is_fractional && !profile.is(Meaning::Weight) => continue,
                () if is_mlr && matches!(profile.key.as_str(), "iteration" | "iter") => Role::Resample,
                () if profile.is(Meaning::MaybeResample) && (profile.numbers.is_some() || names_resamples()) => {
                    Role::Resample
                }
                () if matches!(profile.key.as_str(), "id" | "id2") && (names_resamples() || is_tidymodels_id) => {
                    Role::Resample
                }
                () if profile.is(Meaning::Weight) && self.first(Role::Weight).is_none() => Role::Weight,
                () => continue,
            };
            self.assign(column, role);
        }
    }

    fn assign_row_id(&mut self) {
        // Of an index with several levels, as `pd.concat` makes from named tables, the last numbers the rows.
        let index_levels = self.profiles.iter().take_while(|profile| profile.header.is_empty()).count();
        let rank = |&column: &usize| {
            let profile = &self.profiles[column];
            let is_index =
                self.head.has_header && if index_levels == 2 { column == 1 } else { column == 0 && index_levels > 0 };
            let weak = Meaning::MaybeRowId.rank(&profile.key).or(is_index.then_some(100));
            // A bare `row` may be a row of seats or of plants; tidymodels writes `.row`.
            let is_sure = profile.is(Meaning::RowId) && (profile.key != "row" || profile.header.starts_with('.'));
            let rank = if profile.is(Meaning::RowId) { Some(0) } else { weak.map(|rank| rank + 1) };
            Some((!is_sure, rank.filter(|_| !profile.is_fractional)?, column))
        };
        if let Some((is_unsure, _, column)) = self.free().iter().filter_map(rank).min() {
            self.assign(column, if is_unsure { Role::MaybeRowId } else { Role::RowId });
        }
    }

    fn refusal(&self) -> Option<Refusal> {
        let truth = self.first(Role::Truth).map(|column| &self.profiles[column]);
        let has_answers = self.first(Role::Prediction).is_some() || !self.score_columns().is_empty();
        let finished = self
            .profiles
            .iter()
            .find(|profile| profile.is(Meaning::FinishedScore) || profile.key.starts_with("meantest"));
        if let Some(finished) = finished.filter(|_| truth.is_none() || !has_answers) {
            return Some(Refusal::finished_scores(finished.header));
        }
        let is_indicator = |profile: &&Profile| profile.mentions(Meaning::Truth) && profile.is_binary();
        let indicators = self.profiles.iter().filter(is_indicator).collect_vec();
        if indicators.len() > 1
            && truth.is_none_or(|truth| is_indicator(&truth))
            && indicators.len() == self.score_columns().len()
        {
            return Some(Refusal::new(format!(
                "The truth is one-hot, spread over columns such as {}. Save it as one column of class names.",
                quoted(indicators[0].header)
            )));
        }
        let is_continuous = |profile: &&Profile| {
            profile.is_fractional
                && profile.labels.len().min(1) * profile.cells.len() < profile.cells.iter().unique().count() * 2
        };
        let named = |meaning: Meaning| {
            self.free()
                .into_iter()
                .map(|column| &self.profiles[column])
                .find(|profile| profile.mentions(meaning) && is_continuous(profile))
        };
        let continuous = truth.filter(is_continuous).or(named(Meaning::Prediction).filter(|_| !has_answers));
        if let Some(profile) = continuous {
            return Some(Refusal::with(
                Remedy::ChooseColumns,
                format!(
                    "Column {} holds continuous values, so this looks like a regression. Classlens judges \
                     classifiers: open a file of classes, or choose other columns.",
                    quoted(profile.header)
                ),
            ));
        }
        let doubts = self.doubts.join(" ");
        (!doubts.is_empty())
            .then(|| Refusal::with(Remedy::ChooseColumns, format!("{doubts} Check the columns and confirm.")))
    }
}

/// Parameters have such words too: a forest's `bootstrap`, a rule learner's `NumFolds`, or `rep` for a representation.
fn is_named_resample(profile: &Profile) -> bool {
    let words = words(parameter_name(profile.header));
    let is_amount = words.len() > 1 && matches!(words[0].as_str(), "n" | "num" | "number" | "nb");
    let is_numbered = mostly(profile.cells.iter().map(|cell| cell.contains(|c: char| c.is_ascii_digit())));
    let is_sure = words.iter().any(|word| word.contains("fold") || word.starts_with("resample"));
    let is_score = profile.is_fractional || profile.header.starts_with(".pred") || profile.key.starts_with("prob");
    let is_setting = is_amount || (declares_parameter(profile.header) && profile.key.contains("bootstrap"));
    Meaning::Resample.occurs_in(&words) && (is_sure || is_numbered) && !is_score && !is_setting
}

/// Each column's role, and what stands in the way of using them, if anything does.
pub fn guess(head: &Head, options: &Options) -> (Vec<Column>, Option<Refusal>) {
    let profiles = Profile::all(head);
    let mut guess = Guess {
        head,
        profiles: &profiles,
        roles: vec![Role::Undecided; profiles.len()],
        are_predictions_given: !options.predictions.is_empty(),
        doubts: Vec::new(),
    };
    let unknown_column = guess.assign_asked(options).err();
    labels::assign_named(&mut guess);
    ranked::assign(&mut guess);
    guess.assign_design();
    guess.assign_row_id();
    let seen = labels::labels_seen(&guess);
    if guess.score_columns().is_empty()
        && let Some(found) = scores::find(&profiles, &guess.free(), &seen)
    {
        found.columns.into_iter().for_each(|column| guess.assign(column, found.role));
    }
    labels::assign_by_contents(&mut guess, &seen);
    lone::review(&mut guess);
    let models = side_by_side::assign(&mut guess, &seen);
    count::assign(&mut guess);
    let refusal = unknown_column.or_else(|| guess.refusal());
    let column = |(index, role)| Column { model: models.get(&index).cloned(), ..Column::from(role) };
    (guess.roles.into_iter().enumerate().map(column).collect(), refusal)
}

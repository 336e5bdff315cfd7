//! A figure against a parameter, for any grid.

use itertools::Itertools;

use super::{Axis, Colour, Mark, Plot, Scene, Target, Theme};
use crate::{
    analysis::{Estimate, Outline, Series},
    metrics::Better,
    predictions::{ParameterValue, Setting},
    wording,
};

const MOST_LINES: usize = 8;
const MOST_POINTS_DRAWN: usize = 6000;
/// More bars than this would hide the points, so only the best and the selected keep theirs.
const MOST_BARS: usize = 150;
/// With more points than this, one that would all but cover another is left out.
const MOST_OVERLAPPING: usize = 1000;
const MOST_NAMED_ROWS: usize = 40;

/// A way in which candidates differ.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    Model,
    Parameter(String),
}

impl Dimension {
    /// Those that vary, best for the x axis first: numbers with many values.
    pub fn all(outline: &Outline) -> Vec<Self> {
        let everyone = (0..outline.candidates.len()).collect_vec();
        let all = outline.parameters().into_iter().map(Self::Parameter).chain([Self::Model]);
        let varying = all.filter(|dimension| !outline.settings().map(|setting| dimension.value(setting)).all_equal());
        let merit = |dimension: &Self| {
            let values = dimension.values(outline, &everyone);
            let is_common = outline.settings().all(|setting| dimension.value(setting).is_some());
            std::cmp::Reverse((is_common, values.iter().all(|value| value.number().is_some()), values.len()))
        };
        varying.sorted_by_cached_key(merit).collect()
    }

    pub fn title(&self) -> &str {
        match self {
            Self::Model => "model",
            Self::Parameter(header) => Setting::short_name(header),
        }
    }

    pub fn value(&self, setting: &Setting) -> Option<ParameterValue> {
        match self {
            Self::Model => setting.model.clone().map(ParameterValue::Text),
            Self::Parameter(header) => setting.parameter(header).cloned(),
        }
    }

    /// The distinct values among these candidates: numbers ascending, then text in the file's order.
    pub fn values(&self, outline: &Outline, candidates: &[usize]) -> Vec<ParameterValue> {
        let values = candidates.iter().filter_map(|&candidate| self.value(&outline.candidates[candidate].setting));
        values
            .unique_by(|value| value.number().map(f64::to_bits).ok_or_else(|| value.to_string()))
            .sorted_by(ParameterValue::order)
            .collect()
    }

    /// "k = 5", or a model's bare name.
    pub fn label(&self, value: Option<&ParameterValue>) -> String {
        match (self, value) {
            (Self::Model, Some(value)) => value.to_string(),
            (_, Some(value)) => format!("{} = {value}", self.title()),
            (_, None) => format!("no {}", self.title()),
        }
    }
}

pub struct TuningPlot<'a> {
    pub outline: &'a Outline,
    /// One figure, or the three averages of one metric, each with its best candidate.
    pub series: Vec<(&'a Series, Option<usize>)>,
    pub candidates: Vec<usize>,
    pub x: Dimension,
    /// Each combination of these gets a line of its own.
    pub lines: Vec<Dimension>,
    pub selected: Option<usize>,
    pub shows_resamples: bool,
    pub frame_height: f64,
    /// Values that the value axis covers too, so that several plots can share it.
    pub scale_to: Vec<f64>,
}

struct Line<'a> {
    name: String,
    colour: Colour,
    series: &'a Series,
    best: Option<usize>,
    /// Each candidate with its place on the parameter axis.
    points: Vec<(f64, usize)>,
}

/// A sentence about one candidate's value.
pub fn describe(outline: &Outline, series: &Series, candidate: usize) -> String {
    let estimate = &series.estimates[candidate];
    let mut text = format!("{}: {} ", outline.candidates[candidate].setting, series.figure.in_sentence());
    text += &estimate.value.map_or("is undefined".to_owned(), wording::figure);
    if let Some((interval, _)) = estimate.interval {
        text += &format!(" ({})", wording::ends(interval.lower, interval.upper, wording::figure).join(" to "));
    }
    if let Some((summary, (sd, std_err))) =
        estimate.summary.and_then(|summary| Some((summary, summary.sd.zip(summary.std_err)?)))
    {
        let resamples = wording::counted(summary.n, "resample");
        text += &format!(
            ", the mean of {resamples} (sd {}, standard error {})",
            wording::figure(sd),
            wording::decimals(std_err, 4)
        );
    }
    text + &series.flag(candidate).map_or(".".to_owned(), |flag| format!(". It {flag}."))
}

impl<'a> TuningPlot<'a> {
    fn setting(&self, candidate: usize) -> &Setting {
        &self.outline.candidates[candidate].setting
    }

    fn lines(&self, place: impl Fn(usize) -> Option<f64>, theme: &Theme) -> Vec<Line<'a>> {
        let name = |candidate: &usize| {
            self.lines.iter().map(|line| line.label(line.value(self.setting(*candidate)).as_ref())).join(", ")
        };
        let by_value = |a: &usize, b: &usize| {
            let value = |line: &Dimension, candidate: &usize| {
                line.value(self.setting(*candidate)).and_then(|value| value.number()).unwrap_or(f64::INFINITY)
            };
            self.lines
                .iter()
                .map(|line| value(line, a).total_cmp(&value(line, b)))
                .fold(std::cmp::Ordering::Equal, std::cmp::Ordering::then)
        };
        // Colours go by all the candidates, so that a line keeps its colour from panel to panel.
        let firsts = (0..self.outline.candidates.len()).unique_by(name).take(MOST_LINES + 1);
        let mut names = firsts.sorted_by(by_value).map(|candidate| name(&candidate)).collect_vec();
        let is_scatter = names.len() > MOST_LINES;
        if is_scatter {
            names = vec![String::new()];
        }
        let mut lines = Vec::new();
        for &(series, best) in &self.series {
            for (index, line_name) in names.iter().enumerate() {
                let own = self.candidates.iter().filter(|candidate| is_scatter || name(candidate) == *line_name);
                let points = own
                    .filter_map(|&candidate| Some((place(candidate)?, candidate)))
                    .sorted_by(|a, b| a.0.total_cmp(&b.0))
                    .collect_vec();
                let (name, colour) = match series.figure.average().filter(|_| self.series.len() > 1) {
                    Some(average) => (average.title().to_owned(), theme.average(average)),
                    None => (line_name.clone(), if names.len() > 1 { theme.series(index) } else { theme.right }),
                };
                lines.extend((!points.is_empty()).then_some(Line { name, colour, series, best, points }));
            }
        }
        lines
    }

    /// The values that would be drawn for these candidates.
    pub fn extent(&self, candidates: &[usize]) -> Vec<f64> {
        let estimates =
            self.series.iter().flat_map(|(series, _)| candidates.iter().map(|&candidate| &series.estimates[candidate]));
        let extent = |estimate: &Estimate| {
            let ends = estimate.interval.into_iter().flat_map(|(interval, _)| [interval.lower, interval.upper]);
            ends.chain(estimate.value)
                .chain(estimate.points.iter().copied().filter(|_| self.shows_resamples))
                .collect_vec()
        };
        estimates.flat_map(extent).collect()
    }

    fn value_axis(&self, title: String) -> Axis {
        let extent = self.extent(&self.candidates).into_iter().chain(self.scale_to.iter().copied());
        let values = self.series.iter().flat_map(|(series, _)| &series.estimates).filter_map(|estimate| estimate.value);
        // A loss has no ceiling, so a few bad settings would flatten the part of the curve that matters.
        match values.minmax().into_option().filter(|_| self.series[0].0.figure.metric().better == Better::Lower) {
            Some((least, most)) if least > 0.0 && most > 5.0 * least => {
                Axis::log(title, extent.map(|value| value.max(least / 2.0)))
            }
            _ => Axis::linear(title, extent),
        }
    }

    pub fn scene(&self, width: f64, theme: &Theme) -> Scene {
        let values = self.x.values(self.outline, &self.candidates);
        let is_numeric = values.iter().all(|value| value.number().is_some()) && values.len() > 1;
        let place = |candidate: usize| {
            let value = self.x.value(self.setting(candidate))?;
            // Names run down the page in the file's order.
            if is_numeric {
                value.number()
            } else {
                Some((values.len() - 1 - values.iter().position(|other| *other == value)?) as f64)
            }
        };
        let lines = self.lines(place, theme);
        let legend = lines
            .iter()
            .filter(|line| !line.name.is_empty())
            .map(|line| (line.name.clone(), line.colour))
            .unique_by(|(name, _)| name.clone())
            .collect_vec();
        let figure = self.series[0].0.figure;
        let title = if self.series.len() > 1 { figure.metric().title.to_owned() } else { figure.title() };
        let mut plot = if is_numeric {
            let x = Axis::fitting(self.x.title(), values.iter().filter_map(ParameterValue::number));
            Plot::new(width, self.frame_height, x, self.value_axis(title), &legend, theme)
        } else {
            let height = (values.len().min(MOST_NAMED_ROWS) as f64 * (18.0 + 6.0 * lines.len().min(4) as f64))
                .max(self.frame_height * 0.8);
            let names = Axis::categories("", values.iter().rev().map(ToString::to_string).collect());
            Plot::new(width, height, self.value_axis(title), names, &legend, theme)
        };
        let at = |place: f64, value: f64| if is_numeric { (place, value) } else { (value, place) };
        let drawn: usize = lines.iter().map(|line| line.points.len()).sum();

        for (index, line) in lines.iter().enumerate() {
            let estimate = |&(_, candidate): &(f64, usize)| &line.series.estimates[candidate];
            let is_joined = is_numeric
                && line.points.len() > 1
                && line.points.iter().tuple_windows().all(|(a, b)| a.0 != b.0)
                && !self.is_random_search();
            let dodge = if is_numeric { 0.0 } else { -0.6 * ((index as f64 + 0.5) / lines.len() as f64 - 0.5) };
            // A run ends where a value is undefined, which leaves a gap.
            for run in line.points.split(|point| estimate(point).value.is_none()) {
                let spans = run
                    .iter()
                    .filter(|point| {
                        is_joined || drawn <= MOST_BARS || [line.best, self.selected].contains(&Some(point.1))
                    })
                    .filter_map(|point| {
                        estimate(point).interval.map(|(interval, _)| (point.0 + dodge, interval.lower, interval.upper))
                    })
                    .collect_vec();
                if is_joined && spans.len() > 1 {
                    plot.band(&spans, line.colour.faded(if lines.len() > 2 { 0.09 } else { 0.16 }));
                } else {
                    let colour = line.colour.faded(if drawn > 60 { 0.2 } else { 0.55 });
                    spans.iter().for_each(|&(place, lower, upper)| {
                        plot.line([at(place, lower), at(place, upper)], 1.5, colour)
                    });
                }
                if is_joined {
                    plot.line(
                        run.iter().filter_map(|point| Some((point.0, estimate(point).value?))),
                        1.75,
                        line.colour,
                    );
                }
            }
            let mut covered = foldhash::HashSet::default();
            for &(place, candidate) in &line.points {
                let estimate = &line.series.estimates[candidate];
                for &value in estimate.points.iter().take(MOST_POINTS_DRAWN / drawn).filter(|_| self.shows_resamples) {
                    plot.dot(at(place + dodge, value), 1.5, line.colour.faded(0.25));
                }
                let Some(point) = estimate.value.map(|value| at(place + dodge, value)) else { continue };
                let radius = if drawn > 20 { 2.0 } else { 3.5 };
                let patch = <[f64; 2]>::from(plot.place(point)).map(|css_px| (css_px / (1.5 * radius)) as i32);
                let is_marked = [line.best, self.selected].contains(&Some(candidate));
                if drawn > MOST_OVERLAPPING && !covered.insert(patch) && !is_marked {
                    continue;
                }
                plot.dot(point, radius, line.colour);
                if line.series.flag(candidate).is_some() {
                    plot.dot(point, radius - 1.2, theme.surface);
                }
                if self.selected == Some(candidate) {
                    plot.scene.marks.push(Mark::Ring(plot.place(point), 8.0, theme.ink));
                }
                plot.hotspot(point, Target::Candidate(candidate), describe(self.outline, line.series, candidate));
            }
        }
        if drawn > MOST_OVERLAPPING {
            plot.remark("covered points left out", theme.muted);
        }

        for (index, line) in lines.iter().enumerate() {
            let Some(&(place, best)) = line.points.iter().find(|&&(_, candidate)| line.best == Some(candidate)) else {
                continue;
            };
            let dodge = if is_numeric { 0.0 } else { -0.6 * ((index as f64 + 0.5) / lines.len() as f64 - 0.5) };
            let Some(point) = line.series.estimates[best].value.map(|value| at(place + dodge, value)) else { continue };
            let colour = if lines.len() > 1 { line.colour } else { theme.wrong };
            if is_numeric {
                plot.line([(place, f64::NEG_INFINITY), point], 1.0, colour.faded(0.6));
            }
            plot.dot(point, 5.0, colour);
            let name = if is_numeric { self.x.label(self.x.value(self.setting(best)).as_ref()) } else { String::new() };
            plot.label(point, format!("best {name}").trim(), if self.series.len() > 1 { colour } else { theme.ink });
        }
        plot.scene
    }

    /// In a random search the other parameters change from point to point too, so a line would mislead.
    fn is_random_search(&self) -> bool {
        let others = Dimension::all(self.outline).into_iter().filter(|dimension| *dimension != self.x);
        others.into_iter().any(|other| other.values(self.outline, &self.candidates).len() > MOST_LINES)
    }
}

//! The results as tables, and as one self-contained HTML page that prints well.

use itertools::Itertools;

use crate::{
    analysis::{Outline, Series, gap::Gap, selection},
    charts::{Scene, to_svg},
    export::{Entry, Table, escape_html},
    metrics::{Average, Figure, Outcome, Scorer},
    wording,
};

pub fn averaging_table(scorer: &Scorer, figures: impl Iterator<Item = Figure>) -> Table {
    let rows = figures.filter(|figure| figure.average().is_some() && scorer.value(*figure).is_some()).map(|figure| {
        let value = |average| scorer.value(figure.with(average)).map_or("".into(), |value| Entry::from(value.number()));
        [figure.metric().title.into()].into_iter().chain(Average::ALL.map(value)).collect()
    });
    Table::new(["Metric"].into_iter().chain(Average::ALL.map(Average::title)), rows)
}

pub fn whole_table(scorer: &Scorer, figures: impl Iterator<Item = Figure>) -> Table {
    let row = |figure: Figure| Some(vec![figure.title().into(), scorer.value(figure)?.number().into()]);
    Table::new(["Metric", "Value"], figures.filter(|figure| figure.average().is_none()).filter_map(row))
}

/// One row for each cell above zero, which stays small however many classes there are.
pub fn cell_table(scorer: &Scorer) -> Table {
    let cells = scorer.evidence.confusion.cells().iter();
    let rows = cells.map(|cell| {
        vec![scorer.classes.name(cell.truth).into(), scorer.classes.name(cell.prediction).into(), cell.count.into()]
    });
    Table::new(["Truth", "Prediction", "Count"], rows)
}

fn class_table(scorer: &Scorer) -> Table {
    let common = Figure::one_per_metric().filter(|figure| figure.metric().is_common && figure.average().is_some());
    let columns =
        common.filter_map(|figure| Some((figure.metric().title, scorer.class_scores(figure)?.values))).collect_vec();
    let rows = scorer.classes.ids().map(|class| {
        let counts = scorer.evidence.confusion.class(class);
        let numbers =
            [counts.support()].into_iter().chain(Outcome::ALL.map(|outcome| counts.get(outcome))).map(Entry::from);
        let values = columns.iter().map(|(_, values)| values[usize::from(class)].number().into());
        [scorer.classes.name(class).into()].into_iter().chain(numbers).chain(values).collect()
    });
    let headers = ["Class", "Support"].into_iter().chain(Outcome::ALL.map(Outcome::symbol));
    Table::new(headers.chain(columns.iter().map(|(title, _)| *title)), rows)
}

/// Which candidate each figure picks, in a sentence.
pub fn winners_sentence(outline: &Outline, series: &[Series]) -> String {
    let picks =
        series.iter().filter_map(|series| Some((selection::best(series, outline)?, series.figure))).collect_vec();
    let clauses = picks.iter().map(|(best, _)| *best).unique().map(|best| {
        let figures = picks.iter().filter(|(own, _)| *own == best).map(|(_, figure)| figure.in_sentence());
        format!("{} by {}", outline.candidates[best].setting, wording::list(figures, 4))
    });
    match &clauses.collect_vec()[..] {
        [] => String::new(),
        [only] => format!("These metrics agree on the winner: {only}."),
        several => format!("The metric changes the winner: {}.", several.join("; ")),
    }
}

pub struct Document<'a> {
    pub title: &'a str,
    /// What was scored and how, each with its heading.
    pub facts: Vec<(String, String)>,
    pub notices: Vec<String>,
    pub scorer: Scorer<'a>,
    pub heatmap: Scene,
    pub winners: String,
    pub plots: Vec<Scene>,
}

const STYLE: &str = "body{font:15px/1.5 system-ui,sans-serif;color:#1a2029;max-width:52rem;margin:2rem auto;padding:0 1rem}\
    h1{font-size:1.5rem;overflow-wrap:anywhere}h2{font-size:1.1rem;margin-top:2rem;break-after:avoid}\
    table{border-collapse:collapse;font-variant-numeric:tabular-nums;font-size:14px}tr,svg{break-inside:avoid}\
    th,td{padding:.2rem .5rem;border-bottom:1px solid #dde1e7;text-align:left;vertical-align:top}\
    td:first-child{overflow-wrap:anywhere;min-width:7rem}.number{text-align:right}\
    svg{max-width:100%;height:auto;print-color-adjust:exact}@media print{body{margin:0;max-width:none}}";

impl Document<'_> {
    pub fn html(&self) -> Result<String, String> {
        let (scorer, title) = (&self.scorer, escape_html(self.title));
        let paragraph = |text: &str| format!("<p>{}</p>\n", escape_html(text));
        let facts = self
            .facts
            .iter()
            .map(|(name, fact)| format!("<tr><th>{}</th><td>{}</td></tr>", escape_html(name), escape_html(fact)))
            .join("\n");
        let gap = Gap::of(scorer, Figure::named("recall_macro")).map(|gap| paragraph(&gap.sentence(scorer)));
        let plots: String = self.plots.iter().map(to_svg).try_collect()?;
        let sections = [
            ("Notices", self.notices.iter().map(|notice| paragraph(notice)).join("")),
            ("Confusion matrix", to_svg(&self.heatmap)?),
            ("Averages", averaging_table(scorer, Figure::one_per_metric()).html() + &gap.unwrap_or_default()),
            ("Whole-table figures", whole_table(scorer, Figure::all()).html()),
            ("Candidates", if plots.is_empty() { plots } else { paragraph(&self.winners) + &plots }),
            ("Classes", class_table(scorer).html()),
        ];
        let body = sections
            .iter()
            .filter(|(_, html)| !html.is_empty())
            .map(|(heading, html)| format!("<h2>{heading}</h2>\n{html}"))
            .join("\n");
        Ok(format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>Classlens report: {title}</title>\n<style>{STYLE}</style>\n\
             <h1>Classlens report: {title}</h1>\n<table>{facts}</table>\n{body}\n</html>\n"
        ))
    }
}

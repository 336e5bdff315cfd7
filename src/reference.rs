//! `docs/metrics.md`, written from the catalogue.

use itertools::Itertools;

use crate::metrics::{Better, Convention, Figure, Need};

fn entry(figure: Figure) -> String {
    let metric = figure.metric();
    let names = if metric.is_per_class() {
        format!("`{0}` for each class; `{0}_macro`, `{0}_weighted`, `{0}_micro`", metric.id)
    } else {
        format!("`{}`", metric.id)
    };
    let needs = match metric.need() {
        Need::Labels => "",
        Need::Trials => " Needs rows that were each scored once, with no case weights.",
        Need::Calibration => " Needs probabilities, or the top score.",
        _ => " Needs a probability for every class.",
    };
    let direction = match metric.better {
        Better::Higher => " Higher is better.",
        Better::Lower => " Lower is better.",
        Better::Neither => "",
    };
    let aliases = Some(metric.other_names.join(", "))
        .filter(|names| !names.is_empty())
        .map(|names| format!("- Also called: {names}\n"));
    let tools =
        Convention::ALL.iter().filter_map(|&tool| Some(format!("- {tool}: `{}`\n", figure.code(tool)?))).join("");
    format!(
        "### {}\n\n{}{direction}{needs}\n\n- In the report: {names}\n- Formula: {}\n{}{tools}",
        metric.title,
        metric.meaning,
        metric.formula_text(),
        aliases.unwrap_or_default()
    )
}

pub fn metrics_page() -> String {
    let section = |is_per_class: bool| {
        Figure::one_per_metric().filter(|figure| figure.metric().is_per_class() == is_per_class).map(entry).join("\n")
    };
    format!(
        "# Metrics\n\n\
         <!-- Written from src/metrics/catalogue.rs. To update it: UPDATE_DOCS=1 cargo test --test core reference -->\n\n\
         A tool that is not listed under a metric lacks it, and the metric is then computed as under scikit-learn.\n\
         [Conventions](conventions.md) says where the tools differ.\n\n\
         ## For each class, and averaged\n\n\
         TP, FP, FN and TN are one class's counts against the rest. Macro is the plain mean over classes, weighted is the\n\
         mean by true rows, and micro scores the summed counts (for probabilities, all cells together). The code shown is\n\
         for the macro average.\n\n{}\n## For the whole table\n\n{}",
        section(true),
        section(false)
    )
}

//! Where the three tools give different figures on the same rows, and why.

use itertools::Itertools;

use crate::{
    metrics::{Average, Cause, ClassId, Convention, Figure, Rules, Scorer, Value},
    wording::{self, list},
};

/// One figure under each convention, in the order of [`Convention::ALL`].
pub fn values(scorer: &Scorer, figure: Figure) -> Option<[Value; 3]> {
    let [a, b, c] = Convention::ALL.map(|convention| Scorer { convention, ..*scorer }.value(figure));
    Some([a?, b?, c?])
}

fn is_same(a: Value, b: Value) -> bool {
    match (a.number(), b.number()) {
        (Some(a), Some(b)) => (a - b).abs() <= 1e-9 * a.abs().max(b.abs()).max(1e-3),
        (a, b) => a.is_none() && b.is_none(),
    }
}

pub fn exists(scorer: &Scorer, figure: Figure) -> bool {
    values(scorer, figure).is_some_and(|[a, b, c]| !is_same(a, b) || !is_same(a, c))
}

/// "scikit-learn does this; yardstick and caret do that", for the tools that have the figure.
fn by_tool(figure: Figure, behaviour: impl Fn(Convention) -> String) -> String {
    let tools = Convention::ALL.into_iter().filter(|&tool| tool == Convention::ScikitLearn || figure.is_in(tool));
    let described = tools.map(|tool| (behaviour(tool), tool)).collect_vec();
    let sentences = described.iter().map(|(text, _)| text).unique().map(|text| {
        let tools = described.iter().filter(|(other, _)| other == text).map(|(_, tool)| tool.to_string()).collect_vec();
        let (verb, rest) = text.split_once(' ').unwrap_or((text, ""));
        format!("{} {verb}{} {rest}", list(tools.clone(), 3), if tools.len() == 1 { "s" } else { "" })
    });
    sentences.collect_vec().join("; ")
}

/// What each tool does with the classes whose values they do not agree on.
fn class_causes(scorer: &Scorer, figure: Figure) -> Option<String> {
    let scores = Convention::ALL.map(|convention| Scorer { convention, ..*scorer }.class_scores(figure));
    let scores = scores.into_iter().collect::<Option<Vec<_>>>()?;
    let cause = |class: ClassId| scores.iter().find_map(|scores| scores.values[usize::from(class)].cause());
    let treatment = |class: ClassId, tool: Convention| {
        let scores = &scores[tool as usize];
        match scores.values[usize::from(class)].number() {
            _ if figure.average() == Some(Average::Micro)
                && Scorer { convention: tool, ..*scorer }.for_figure(figure).rules().keeps_unused_classes =>
            {
                "add its true negatives in".to_owned()
            }
            Some(value) => format!("count it as {}", wording::compact((value * 1000.0).round() / 1000.0)),
            None if scores.mean.number().is_none() => "leave the whole average undefined".to_owned(),
            None => "leave it out".to_owned(),
        }
    };
    let is_disputed = |class: ClassId| !Convention::ALL.iter().map(|&tool| treatment(class, tool)).all_equal();
    let mut causes =
        scorer.classes.ids().filter_map(|class| Some((class, cause(class).filter(|_| is_disputed(class))?)));
    let explain = |(class, cause): (ClassId, Cause)| {
        format!("{}: {}.", cause.describe(scorer.classes), by_tool(figure, |tool| treatment(class, tool)))
    };
    let mut text = causes.by_ref().take(3).map(explain).join(" ");
    match causes.count() {
        0 => {}
        more => text += &format!(" The same goes for {}.", wording::counted(more, "other class")),
    }
    Some(text).filter(|text| !text.is_empty())
}

/// The cause in this data's terms; `None` where the tools agree.
pub fn cause(scorer: &Scorer, figure: Figure) -> Option<String> {
    let values = values(scorer, figure).filter(|_| exists(scorer, figure))?;
    if figure.average().is_some() {
        return class_causes(scorer, figure);
    }
    let by_rule = |behaviour: fn(&Rules) -> String| by_tool(figure, |tool| behaviour(tool.rules()));
    Some(match figure.metric().id {
        "balanced_accuracy" => {
            let meaning = |rules: &Rules| {
                let of =
                    if rules.balanced_accuracy_is_mean_recall { "recall" } else { "(sensitivity + specificity) / 2" };
                format!("average each class's {of}")
            };
            let undefined = values
                .iter()
                .find_map(|value| value.cause())
                .map(|cause| format!(" In R it is undefined here, because {}.", cause.describe(scorer.classes)));
            format!("One name, two formulas: {}.{}", by_rule(meaning), undefined.unwrap_or_default())
        }
        "brier" => {
            let scale = |rules: &Rules| {
                (if rules.brier_scale == 1.0 { "keep the summed squares" } else { "halve them" }).to_owned()
            };
            format!("With {}, {}.", wording::counted(scorer.classes.count(), "class"), by_rule(scale))
        }
        "log_loss" => format!(
            "Some row gives its true class a probability at or near 0, whose logarithm has to be cut off: {}.",
            by_rule(|rules| format!("clip probabilities at {:.1e}", rules.log_loss_clip))
        ),
        "kappa_linear" | "kappa_quadratic" => {
            let order = |rules: &Rules| {
                (if rules.sorts_classes {
                    "sort the classes that occur"
                } else {
                    "keep every class in the file's order"
                })
                .to_owned()
            };
            format!("The cost of a mistake depends on the order of the classes: {}.", by_rule(order))
        }
        _ => {
            let treatment = |tool: Convention| match values[tool as usize].number() {
                Some(value) => format!("call that {}", wording::compact(value)),
                None => "leave it undefined".to_owned(),
            };
            let cause = values.iter().find_map(|value| value.cause())?.describe(scorer.classes);
            format!("{}, which makes it 0/0: {}.", wording::capitalised(&cause), by_tool(figure, treatment))
        }
    })
}

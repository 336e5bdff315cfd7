//! Why the macro and weighted averages differ, class by class.

use itertools::Itertools;

use crate::{
    metrics::{Average, Better, ClassId, Figure, Scorer},
    wording::{self, percent, quoted},
};

/// A gap smaller than this does not show at three decimals.
const INVISIBLE: f64 = 0.0005;

/// Weighted less macro.
#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    pub figure: Figure,
    pub size: f64,
    /// They add up to the gap.
    pub parts: Vec<Part>,
}

/// One class's part: (its weight under weighted − its weight under macro) × (its score − the macro average).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    pub class: ClassId,
    pub score: f64,
    pub share: f64,
    pub is_large: bool,
    pub is_high: bool,
    pub size: f64,
}

impl Gap {
    /// `None` if either average is undefined.
    pub fn of(scorer: &Scorer, figure: Figure) -> Option<Self> {
        let equal = scorer.class_scores(figure.with(Average::Macro))?;
        let sized = scorer.class_scores(figure.with(Average::Weighted))?;
        let (centre, weighted) = (equal.mean.number()?, sized.mean.number()?);
        let parts = scorer.classes.ids().filter_map(|class| {
            let index = usize::from(class);
            let score = sized.values[index].number().or(equal.values[index].number())?;
            let (extra_weight, lead) = (sized.weights[index] - equal.weights[index], score - centre);
            Some(Part {
                class,
                score,
                share: sized.weights[index],
                is_large: extra_weight > 0.0,
                is_high: lead > 0.0,
                size: extra_weight * lead,
            })
        });
        Some(Self { figure, size: weighted - centre, parts: parts.collect() })
    }

    /// The fewest classes, three at most, that make up most of the gap.
    pub fn main_parts(&self) -> Vec<Part> {
        let pull = |part: &Part| part.size * self.size.signum();
        let strongest =
            self.parts.iter().copied().filter(|part| pull(part) > 0.0).sorted_by(|a, b| pull(b).total_cmp(&pull(a)));
        let mut parts = strongest.take(3).collect_vec();
        while parts.len() > 1 && parts[..parts.len() - 1].iter().map(pull).sum::<f64>() >= 0.8 * self.size.abs() {
            parts.pop();
        }
        parts
    }

    pub fn sentence(&self, scorer: &Scorer) -> String {
        let metric = self.figure.metric_in_sentence();
        if self.size.abs() < INVISIBLE {
            let range = |of: fn(&Part) -> f64| self.parts.iter().map(of).minmax().into_option().unwrap_or_default();
            let ((smallest, largest), (lowest, highest)) = (range(|part| part.share), range(|part| part.score));
            let reason = match () {
                () if largest - smallest < 1e-9 * largest => {
                    "the classes are the same size, so both give each class the same weight"
                }
                () if highest - lowest < INVISIBLE => "every class scores the same, so the weights do not matter",
                () => "large and small classes score about the same on average",
            };
            return format!("Macro and weighted {metric} agree: {reason}.");
        }
        let parts = self.main_parts();
        let explained = parts.iter().map(|part| part.size).sum::<f64>() / self.size;
        let clause = |is_large: bool| {
            let own = parts.iter().filter(|part| part.is_large == is_large).collect_vec();
            let is_good = own.first()?.is_high != (self.figure.metric().better == Better::Lower);
            let describe = |part: &&Part| {
                format!(
                    "{} ({}; {} of rows)",
                    quoted(scorer.classes.name(part.class)),
                    wording::figure(part.score),
                    percent(part.share)
                )
            };
            Some(format!(
                "the {} {} {} {} than average",
                if is_large { "large" } else { "small" },
                wording::list(own.iter().map(describe), 3),
                if own.len() == 1 { "scores" } else { "score" },
                if is_good { "better" } else { "worse" }
            ))
        };
        format!(
            "Macro {metric} is {} {} weighted, {} because {}.",
            wording::figure(self.size.abs()),
            if self.size > 0.0 { "below" } else { "above" },
            if explained > 0.5 { "mostly" } else { "partly" },
            [false, true].into_iter().filter_map(clause).join(", while ")
        )
    }
}

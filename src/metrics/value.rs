//! A figure's value, or the reason why it has none.

use serde::{Deserialize, Serialize};

use super::{ClassId, Classes};
use crate::wording::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    NoRows,
    NoTrueRows(ClassId),
    NeverPredicted(ClassId),
    NeverRight(ClassId),
    Unused(ClassId),
    AllRowsTrue(ClassId),
    AlwaysPredicted(ClassId),
    OneClassOnly,
    PairNeverConfused(ClassId, ClassId),
}

impl Cause {
    /// A clause that can follow "because".
    pub fn describe(self, classes: &Classes) -> String {
        let of = |class, fact| format!("{} {fact}", quoted(classes.name(class)));
        match self {
            Self::NoRows => "there are no rows to score".to_owned(),
            Self::NoTrueRows(class) => of(class, "has no true rows"),
            Self::NeverPredicted(class) => of(class, "is never predicted"),
            Self::NeverRight(class) => of(class, "is never predicted correctly"),
            Self::Unused(class) => of(class, "is neither true nor predicted in any row"),
            Self::AllRowsTrue(class) => of(class, "is the truth in every row"),
            Self::AlwaysPredicted(class) => of(class, "is the prediction in every row"),
            Self::OneClassOnly => "only one class occurs".to_owned(),
            Self::PairNeverConfused(a, b) => of(a, &format!("and {} are never confused", quoted(classes.name(b)))),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Known(f64),
    /// Involves 0/0, which the convention counts as 0.
    Filled(f64, Cause),
    Undefined(Cause),
}

impl Value {
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Known(number) | Self::Filled(number, _) => Some(number),
            Self::Undefined(_) => None,
        }
    }

    pub fn cause(self) -> Option<Cause> {
        match self {
            Self::Known(_) => None,
            Self::Filled(_, cause) | Self::Undefined(cause) => Some(cause),
        }
    }

    /// Kernels mark what they cannot compute with NaN; this gives it its cause.
    pub(super) fn or_undefined(number: f64, cause: Cause) -> Self {
        if number.is_finite() { Self::Known(number) } else { Self::Undefined(cause) }
    }

    pub(super) fn combine(self, other: Self, formula: impl FnOnce(f64, f64) -> f64) -> Self {
        match (self.number(), other.number(), self.cause().or(other.cause())) {
            (Some(a), Some(b), None) => Self::Known(formula(a, b)),
            (Some(a), Some(b), Some(cause)) => Self::Filled(formula(a, b), cause),
            (None, ..) => self,
            (_, None, _) => other,
        }
    }
}

//! Parquet stores decimals, dates and times as integers. This writes each as a person would.

use std::io::Write;

use chrono::{DateTime, TimeDelta};
use parquet::{
    basic::{ConvertedType, LogicalType, TimeUnit, Type},
    schema::types::ColumnDescriptor,
};

#[derive(Clone, Copy)]
pub enum Notation {
    Signed,
    /// With the mask of its bits.
    Unsigned(u64),
    Decimal {
        places: usize,
    },
    Date,
    Time(TimeUnit),
    Timestamp(TimeUnit),
}

fn since_1970(count: i128, unit: TimeUnit) -> Option<chrono::NaiveDateTime> {
    let span = match unit {
        TimeUnit::MILLIS => TimeDelta::try_milliseconds(count.try_into().ok()?)?,
        TimeUnit::MICROS => TimeDelta::microseconds(count.try_into().ok()?),
        TimeUnit::NANOS => TimeDelta::nanoseconds(count.try_into().ok()?),
    };
    DateTime::UNIX_EPOCH.naive_utc().checked_add_signed(span)
}

impl Notation {
    pub fn of(column: &ColumnDescriptor) -> Self {
        match (column.logical_type_ref(), column.converted_type()) {
            _ if column.physical_type() == Type::INT96 => Self::Timestamp(TimeUnit::NANOS),
            (Some(LogicalType::Time(time)), _) => Self::Time(time.unit),
            (Some(LogicalType::Timestamp(time)), _) => Self::Timestamp(time.unit),
            (_, ConvertedType::DATE) => Self::Date,
            (_, ConvertedType::UINT_32) => Self::Unsigned(u32::MAX.into()),
            (_, ConvertedType::UINT_64) => Self::Unsigned(u64::MAX),
            _ if column.type_scale() > 0 => Self::Decimal { places: column.type_scale().min(80) as usize },
            _ => Self::Signed,
        }
    }

    pub fn write(self, value: i128, text: &mut Vec<u8>) {
        let written = match self {
            Self::Signed => {
                i64::try_from(value).ok().map(|value| text.write_all(itoa::Buffer::new().format(value).as_bytes()))
            }
            Self::Unsigned(bits) => Some(text.write_all(itoa::Buffer::new().format(value as u64 & bits).as_bytes())),
            Self::Decimal { places } => {
                let digits = format!("{:01$}", value.unsigned_abs(), places + 1);
                let (whole, fraction) = digits.split_at(digits.len() - places);
                Some(write!(text, "{}{whole}.{fraction}", if value < 0 { "-" } else { "" }))
            }
            Self::Date => {
                since_1970(value.saturating_mul(86_400_000), TimeUnit::MILLIS).map(|day| write!(text, "{}", day.date()))
            }
            Self::Time(unit) => since_1970(value, unit).map(|moment| write!(text, "{}", moment.time())),
            Self::Timestamp(unit) => since_1970(value, unit).map(|moment| write!(text, "{moment}")),
        };
        if written.is_none() {
            text.extend(value.to_string().as_bytes());
        }
    }
}

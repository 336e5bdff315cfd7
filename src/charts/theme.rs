//! Colours. `style/base.css` holds the same ones for the page around the charts.

use crate::metrics::{Average, Outcome};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour {
    pub rgb: [u8; 3],
    pub alpha: f64,
}

const fn hex(value: u32) -> Colour {
    Colour { rgb: [(value >> 16) as u8, (value >> 8) as u8, value as u8], alpha: 1.0 }
}

impl Colour {
    pub fn faded(self, alpha: f64) -> Self {
        Self { alpha, ..self }
    }

    pub fn towards(self, other: Self, share: f64) -> Self {
        let channel = |index: usize| f64::from(self.rgb[index]) * (1.0 - share) + f64::from(other.rgb[index]) * share;
        Self { rgb: [0, 1, 2].map(|index| channel(index).round() as u8), alpha: 1.0 }
    }

    /// Black or white, whichever reads better on this colour.
    pub fn contrasting(self) -> Self {
        let [red, green, blue] = self.rgb.map(|channel| (f64::from(channel) / 255.0).powf(2.2));
        hex(if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.19 { 0x10_141a } else { 0xff_ffff })
    }

    pub fn css(self) -> String {
        format!("#{:02x}{:02x}{:02x}", self.rgb[0], self.rgb[1], self.rgb[2])
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Theme {
    pub surface: Colour,
    pub ink: Colour,
    pub muted: Colour,
    pub grid: Colour,
    /// Blue and orange, which every kind of colour blindness tells apart.
    pub right: Colour,
    pub wrong: Colour,
    averages: [Colour; 3],
    series: [Colour; 8],
}

impl Theme {
    pub const LIGHT: Self = Self {
        surface: hex(0xff_ffff),
        ink: hex(0x1a_2029),
        muted: hex(0x56_6070),
        grid: hex(0xe6_e9ee),
        right: hex(0x1b_5fb0),
        wrong: hex(0xc4_4e08),
        averages: [hex(0x8a_3fb8), hex(0x00_7a64), hex(0x8a_6400)],
        series: [
            hex(0x00_72b2),
            hex(0xe6_9f00),
            hex(0x00_9e73),
            hex(0xcc_79a7),
            hex(0x56_b4e9),
            hex(0xd5_5e00),
            hex(0x6f_6f78),
            hex(0x99_9933),
        ],
    };

    pub const DARK: Self = Self {
        surface: hex(0x1a_1f27),
        ink: hex(0xe8_ecf2),
        muted: hex(0xa3_adbd),
        grid: hex(0x2e_3642),
        right: hex(0x6c_b0ff),
        wrong: hex(0xff_9950),
        averages: [hex(0xd0_9cf5), hex(0x4f_d1b0), hex(0xe5_c05a)],
        series: [
            hex(0x3d_9be0),
            hex(0xe6_9f00),
            hex(0x22_b88c),
            hex(0xdb_8db8),
            hex(0x9a_d4f5),
            hex(0xf0_7830),
            hex(0xa8_a8b3),
            hex(0xbb_bb55),
        ],
    };

    pub fn average(&self, average: Average) -> Colour {
        self.averages[average as usize]
    }

    /// A class's colour, or a line's.
    pub fn series(&self, index: usize) -> Colour {
        self.series[index % self.series.len()]
    }

    pub fn outcome(&self, outcome: Outcome) -> Colour {
        [self.right, self.wrong, self.series[3], self.muted][outcome as usize]
    }
}

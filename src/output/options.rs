//! The options that apply to one output, as they are given and once every default is filled in.

use super::spill::SpillDir;
use crate::error::Result;
use crate::limits::HANDOFF_MAX_BYTES;
use serde::{Deserialize, Serialize};

/// Which part of a long output crosses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Keep {
    /// Its end.
    #[default]
    Tail,
    /// Its start.
    Head,
    /// A quarter from its start, and the rest from its end.
    Ends,
}

/// The options of a capture, which `compose` takes too. `None` leaves the choice to a capture, or else to the default.
#[derive(Clone, Debug, Default)]
pub struct CaptureOptions {
    /// The most bytes of the output's text that may cross.
    pub max_input_bytes: Option<usize>,
    /// Which part of a long output crosses.
    pub keep: Option<Keep>,
    /// Whether to apply and remove terminal control sequences.
    pub clean: Option<bool>,
    /// Where the whole output goes if the task does not hold it.
    pub spill_dir: Option<SpillDir>,
    /// Whether to go on without a spill file that fails.
    pub salvage: Option<bool>,
}

/// [`CaptureOptions`] with nothing left open. They are part of the saved form.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Settings {
    pub max_input_bytes: usize,
    pub keep: Keep,
    pub clean: bool,
    pub salvage: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { max_input_bytes: HANDOFF_MAX_BYTES, keep: Keep::default(), clean: false, salvage: false }
    }
}

impl Settings {
    /// These settings, with those that `options` give in their place.
    pub fn with(&self, options: &CaptureOptions) -> Result<Self> {
        Ok(Self {
            max_input_bytes: options.max_input_bytes.unwrap_or(self.max_input_bytes),
            keep: options.keep.unwrap_or(self.keep),
            clean: options.clean.unwrap_or(self.clean),
            salvage: options.salvage.unwrap_or(self.salvage),
        })
    }

    /// Whether all of an output must be gone through, as against reading only its ends.
    pub fn needs_every_byte(&self) -> bool {
        self.clean
    }
}

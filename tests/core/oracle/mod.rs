//! What the library promises, checked the slow and obvious way. The fuzzer uses this too.

pub mod capture;
pub mod compose;
pub mod json;
pub mod lines;
pub mod template;

use chain_handoff::{ComposeOptions, SpillDir};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

/// The options of one call, and whether it gets a folder for its files.
#[derive(Clone, Debug)]
pub struct Case {
    pub options: ComposeOptions<'static>,
    pub spills: bool,
}

/// A folder that is removed when this is dropped.
pub struct Folder(Option<PathBuf>);

impl Case {
    /// The options, with a new folder if there is to be one.
    pub fn prepare(&self) -> (ComposeOptions<'static>, Folder) {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let mut options = self.options.clone();
        let path = self.spills.then(|| {
            let name = format!("handoff-test-{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
            let path = std::env::temp_dir().join(name);
            std::fs::create_dir(&path).expect("a new folder");
            options.each.spill_dir = Some(SpillDir::new(&path.to_string_lossy()).expect("a sound path"));
            path
        });
        (options, Folder(path))
    }
}

impl Folder {
    pub fn files(&self) -> usize {
        self.0.as_ref().map_or(0, |path| path.read_dir().expect("the folder").count())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        self.0.iter().for_each(|path| std::fs::remove_dir_all(path).expect("the folder"));
    }
}

fn utf16(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

/// The text of `bytes`, as docs/capture.md describes it.
fn decoded(bytes: &[u8]) -> String {
    let from_utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = rest.as_chunks::<2>();
        let units: Vec<u16> = pairs.iter().map(|&pair| unit(pair)).collect();
        let ends_in_half_a_pair = units.last().is_some_and(|last| (0xD800..0xDC00).contains(last));
        String::from_utf16_lossy(&units) + if odd.is_empty() || ends_in_half_a_pair { "" } else { "\u{FFFD}" }
    };
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => String::from_utf8_lossy(rest).into(),
    };
    text.replace('\0', "␀")
}

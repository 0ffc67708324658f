//! What selection gives to the fence: texts, and the gaps between them.

use crate::marks::TAG_BYTES;
use crate::text::count::utf8_len;

/// What crosses of an output that does not cross whole.
pub struct Selection<'a> {
    /// In the order in which they are shown. A line break goes between each two.
    pub pieces: Vec<Piece<'a>>,
    /// The UTF-8 size of the output's own text among them.
    pub kept_bytes: usize,
}

#[derive(Clone, Copy)]
pub enum Piece<'a> {
    /// Text of the output, verbatim.
    Text(&'a [u16]),
    /// A line of ours, for some lines or bytes that are missing.
    Gap(Gap),
    /// The line of ours with the totals and the path. Every selection has one, and it is not part of the share.
    Summary,
}

/// Lines are numbered as in the raw output.
#[derive(Clone, Copy)]
pub enum Gap {
    Lines {
        first: u64,
        last: u64,
    },
    /// So many copies of the line above.
    Repeats {
        first: u64,
        last: u64,
        count: u64,
    },
    /// Some of the lines that cleaning made of one raw line.
    PartOfLine {
        line: u64,
    },
    /// The middle of a line.
    Clip {
        line: u64,
        bytes: u64,
    },
}

/// A word, or a number.
pub enum Word {
    Text(&'static str),
    Number(u64),
}

impl<'a> Selection<'a> {
    pub fn with_summary(mut pieces: Vec<Piece<'a>>, kept_bytes: usize) -> Self {
        pieces.push(Piece::Summary);
        Self { pieces, kept_bytes }
    }

    /// How much of the share it takes: its texts and gaps, and the line breaks between them.
    pub fn bytes(&self) -> usize {
        let sizes = self.pieces.iter().map(|piece| match piece {
            Piece::Text(text) => utf8_len(text) + 1,
            Piece::Gap(gap) => gap.bytes() + 1,
            Piece::Summary => 0,
        });
        sizes.sum::<usize>().saturating_sub(1)
    }
}

impl Gap {
    /// Passes to `write` what its line says after the tag. Choosing lines needs only the size of that, many times over.
    pub fn words(self, mut write: impl FnMut(Word)) {
        use Word::{Number, Text};
        let mut lines = |first, last| match first == last {
            true => [Text("line "), Number(first), Text(" omitted")].into_iter().for_each(&mut write),
            false => [Text("lines "), Number(first), Text("-"), Number(last), Text(" omitted")]
                .into_iter()
                .for_each(&mut write),
        };
        match self {
            Self::Lines { first, last } => lines(first, last),
            Self::Repeats { first, last, count } => {
                lines(first, last);
                let noun = if count == 1 { " repeat of the line above" } else { " repeats of the line above" };
                [Text(": "), Number(count), Text(noun)].into_iter().for_each(write);
            }
            Self::PartOfLine { line } => {
                [Text("part of line "), Number(line), Text(" omitted")].into_iter().for_each(write)
            }
            Self::Clip { line, bytes } => {
                [Text("line "), Number(line), Text(" clipped: "), Number(bytes), Text(" bytes missing")]
                    .into_iter()
                    .for_each(write);
            }
        }
    }

    /// The size of its line.
    pub fn bytes(self) -> usize {
        let mut bytes = TAG_BYTES;
        self.words(|word| {
            bytes += match word {
                Word::Text(text) => text.len(),
                Word::Number(number) => number.checked_ilog10().unwrap_or(0) as usize + 1,
            }
        });
        bytes
    }
}

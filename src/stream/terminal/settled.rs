//! Text that has left the window, and can no longer change.

#[derive(Clone, Default)]
pub struct Settled {
    pub text: String,
    /// For each line that starts in `text`, the line of the raw stream in which it began. They never fall.
    pub raw_lines: Vec<u64>,
    last_raw_line: u64,
    pub has_started: bool,
}

impl Settled {
    /// Starts a line. Its predecessor gets its line break only now, since a wrapped row could have continued it.
    pub fn start_line(&mut self, raw_line: u64) {
        if std::mem::replace(&mut self.has_started, true) {
            self.text.push('\n');
        }
        self.last_raw_line = self.last_raw_line.max(raw_line).max(1);
        self.raw_lines.push(self.last_raw_line);
    }

    /// Appends what another screen has settled, starting on a line of its own.
    pub fn append(&mut self, other: &Self) {
        for (line, &raw_line) in other.text.split('\n').zip(&other.raw_lines) {
            self.start_line(raw_line);
            self.text.push_str(line);
        }
    }
}

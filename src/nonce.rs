//! Random tokens from the operating system.

use crate::error::{Code, Error, Result};
use rand::{TryRng, rngs::SysRng};

/// Sixteen random bytes in lower-case hexadecimal. [`Nonce::mint`] is the only way to get one.
pub struct Nonce([u8; 32]);

impl Nonce {
    /// Asks the operating system each time: a seeded generator repeats after a fork or a snapshot restore.
    pub fn mint() -> Result<Self> {
        let mut bytes = [0; 16];
        SysRng
            .try_fill_bytes(&mut bytes)
            .map_err(|cause| Error::new(Code::Internal, format!("The system gave no random bytes: {cause}")))?;
        let mut hex = [0; 32];
        for (pair, byte) in hex.chunks_exact_mut(2).zip(bytes) {
            pair.copy_from_slice(&[byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)]));
        }
        Ok(Self(hex))
    }

    /// The 32 digits.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("hexadecimal digits are ASCII")
    }
}

//! Declares a table of weights: the numbers that say what matters, as against those that bound time or memory.
//!
//! A test lowers each weight in turn, and fails if that changes nothing.

/// A weight, or a table of them.
pub trait Tunable: Sized {
    /// Each copy of it in which one weight is as low as it can be, with the name of that weight.
    fn lowered(&self) -> Vec<(String, Self)>;
}

impl Tunable for f32 {
    fn lowered(&self) -> Vec<(String, Self)> {
        vec![(String::new(), 0.0)]
    }
}

impl Tunable for usize {
    fn lowered(&self) -> Vec<(String, Self)> {
        vec![(String::new(), 1)]
    }
}

macro_rules! weights {
    ($($(#[doc = $sentence:literal])+ $name:ident: $type:ty = $default:expr,)+) => {
        /// A table of weights.
        #[derive(Clone, Copy, Debug)]
        pub struct Weights {
            $($(#[doc = $sentence])+ pub $name: $type,)+
        }

        impl Weights {
            /// The ones that the library uses.
            pub const DEFAULT: Self = Self { $($name: $default,)+ };
        }

        impl Default for Weights {
            fn default() -> Self {
                Self::DEFAULT
            }
        }

        impl $crate::choose::weights::Tunable for Weights {
            fn lowered(&self) -> Vec<(String, Self)> {
                let mut copies = Vec::new();
                $(for (inner, $name) in self.$name.lowered() {
                    copies.push((format!(".{}{inner}", stringify!($name)), Self { $name, ..*self }));
                })+
                copies
            }
        }
    };
}

pub(super) use weights;

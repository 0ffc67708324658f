//! The forms that several formats have. Each has one recogniser, here.

pub mod definition;
pub mod fence;
pub mod header;
pub mod list_item;
pub mod path;
pub mod place;

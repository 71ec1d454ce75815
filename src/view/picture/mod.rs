//! Pictures of a fight: who tussles with whom, or where everyone stands on a map.
//!
//! They are drawn from plain descriptions and show all that they are given, so the caller leaves out what is hidden.
//! Lengths are in the pixels of a phone, which shows a picture about 360 wide. The files are several times as fine.

mod alt_text;
mod canvas;
mod forecast;
mod key;
mod map;
mod melee;
mod palette;
mod seating;
#[cfg(test)]
mod tests;
mod text;
mod token;

pub use forecast::forecast;
pub use map::fog::Fog;
pub use map::{LastingArea, MapScene, map};
pub use melee::{Cluster, Melee, melee};
pub use token::{Mark, Token};

/// The most bytes that drawing takes, apart from decoding a map's background.
pub const MEMORY: usize = 24 << 20;

const PHONE_WIDTH: f32 = 360.0;
const MARGIN: f32 = 8.0;

#[derive(Debug, thiserror::Error)]
pub enum DrawError {
    #[error("the picture would be too large")]
    TooLarge,
    #[error("the font is damaged: {0}")]
    Font(#[from] ttf_parser::FaceParsingError),
    #[error("the map's stored picture is damaged: {0}")]
    Background(#[from] zune_jpeg::errors::DecodeErrors),
    #[error("the picture could not be encoded: {0}")]
    Png(#[from] png::EncodingError),
    #[error("the picture could not be encoded: {0}")]
    Jpeg(#[from] jpeg_encoder::EncodingError),
}

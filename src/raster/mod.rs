//! Pictures as pixels: JPEG in and out, and scaling down. Maps, portraits and drawing share it.
//!
//! It calls the codecs directly, since the `image` crate around them took a twentieth of the release build.

pub mod jpeg;
mod shrinker;

pub use shrinker::Shrinker;
use tiny_skia::Pixmap;

/// The grey that shows through a transparent picture. It is light, for the sake of maps in black ink.
pub const PAPER: u8 = 0xd8;

/// A decoded picture, in grey or in colour, with or without alpha, and with a byte for each sample.
pub struct Raster {
    pub size: [u32; 2],
    pub samples: Vec<u8>,
}

impl Raster {
    /// The samples of each row, from the top.
    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        let length = self.samples.len() / self.size[1].max(1) as usize;
        self.samples.chunks_exact(length.max(1))
    }

    /// None if it is empty.
    pub fn shrunk_to(self, size: [u32; 2]) -> Option<Pixmap> {
        let mut shrinker = Shrinker::new(self.size, size)?;
        self.rows().for_each(|row| shrinker.add_row(row));
        shrinker.finish()
    }
}

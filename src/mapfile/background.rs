//! A map's picture, checked by its header and then scaled down to what is worth storing.

use std::io::Cursor;

use image::{
    ExtendedColorType, ImageDecoder, ImageFormat, ImageReader, RgbaImage, codecs::jpeg::JpegEncoder,
    metadata::Orientation,
};

use super::{Fault, MAX_BACKGROUND_BYTES, Megapixels};
use crate::grid::Size;

/// Every drawing of the map decodes the whole background, so it is kept to about this many pixels.
const PIXEL_BUDGET: f64 = 3e6;
/// Pixels to a square: no finer than a drawing shows, and on a vast map not so coarse that a crop is a blur.
const FINENESS: (f64, f64) = (16.0, 100.0);
/// What shows through a transparent picture. It is light, for the sake of maps in black ink.
const PAPER: u8 = 0xd8;

/// A picture file whose header is acceptable.
pub struct Picture<'a> {
    bytes: &'a [u8],
    stored: [u32; 2],
    orientation: Orientation,
}

impl<'a> Picture<'a> {
    pub fn open(bytes: &'a [u8], Megapixels(most): Megapixels) -> Result<Picture<'a>, Fault> {
        let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
        let mut header =
            ImageReader::with_format(Cursor::new(bytes), format.ok_or(Fault::UnknownPicture)?).into_decoder()?;
        let (width, height) = header.dimensions();
        if u64::from(width) * u64::from(height) > u64::from(most) * 1_000_000 {
            return Err(Fault::TooManyPixels(width, height, most));
        }
        // Scaling adds up the pixels that merge, and the sum for a longer thread of them could overflow.
        if width.max(height) > u16::MAX.into() {
            return Err(Fault::TooLong(width.max(height)));
        }
        let orientation = header.orientation().unwrap_or(Orientation::NoTransforms);
        Ok(Picture { bytes, stored: [width, height], orientation })
    }

    /// Width and height, the right way up.
    pub fn pixels(&self) -> [u32; 2] {
        self.turned(self.stored)
    }

    /// A JPEG of the whole map, with the same whole number of pixels to each square.
    pub fn background(&self, size: Size, extent: [f64; 2]) -> Result<Vec<u8>, Fault> {
        let squares = [size.columns, size.rows].map(u32::from);
        let [width, height] = self.pixels().map(f64::from);
        let affordable = (PIXEL_BUDGET / f64::from(squares[0] * squares[1])).sqrt().clamp(FINENESS.0, FINENESS.1);
        let mut fineness = affordable.min((width / extent[0]).min(height / extent[1])).max(1.0) as u32;
        // `load_from_memory` and `thumbnail_exact` are not generic, so even a debug build runs them optimised.
        let original = image::load_from_memory(self.bytes)?;
        loop {
            let [width, height] = self.turned(extent.map(|squares| (squares * f64::from(fineness)).ceil() as u32));
            let mut scaled = original.thumbnail_exact(width, height);
            scaled.apply_orientation(self.orientation);
            let jpeg = encode(&scaled.into_rgba8(), squares.map(|squares| squares * fineness))?;
            if jpeg.len() <= MAX_BACKGROUND_BYTES {
                return Ok(jpeg);
            }
            fineness = fineness * 3 / 4;
        }
    }

    /// A camera held upright stores its picture on its side.
    fn turned(&self, [width, height]: [u32; 2]) -> [u32; 2] {
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        let sideways = matches!(self.orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
        if sideways { [height, width] } else { [width, height] }
    }
}

/// Lays a picture at the top left of a sheet of paper, which is larger if the picture ends partway through a square.
fn encode(picture: &RgbaImage, [width, height]: [u32; 2]) -> Result<Vec<u8>, Fault> {
    let mut sheet = vec![[PAPER; 3]; (width * height) as usize];
    let rows = picture.as_chunks::<4>().0.chunks(picture.width() as usize);
    for (paper, row) in sheet.chunks_mut(width as usize).zip(rows) {
        for (paper, &[red, green, blue, alpha]) in paper.iter_mut().zip(row) {
            let over = |ink: u8| ((ink as u16 * alpha as u16 + PAPER as u16 * (255 - alpha as u16)) / 255) as u8;
            *paper = [over(red), over(green), over(blue)];
        }
    }
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, 85).encode(
        sheet.as_flattened(),
        width,
        height,
        ExtendedColorType::Rgb8,
    )?;
    Ok(jpeg)
}

//! A map's picture, checked by its header and then scaled down to what is worth storing.

use tiny_skia::{Color, FilterQuality, Pixmap, PixmapPaint, Transform};

use super::{Limits, MAX_BACKGROUND_BYTES, MapFault, decode::Encoded};
use crate::{
    grid::MapSize,
    raster::{PAPER, jpeg},
};

/// Every drawing of the map decodes the whole background, so it is kept to about this many pixels.
const PIXEL_BUDGET: u32 = 3_000_000;
/// Pixels to a square: no finer than a drawing shows, and on a vast map not so coarse that a crop is a blur.
const RESOLUTIONS: (u32, u32) = (16, 100);

/// A picture file whose header is acceptable.
pub struct Picture<'a> {
    file: Encoded<'a>,
    memory: usize,
}

/// A JPEG of the whole map, with the same whole number of pixels to each square.
pub struct Background {
    pub jpeg: Vec<u8>,
    /// Its width and height, if a large picture had to be scaled down to them.
    pub scaled_to: Option<[u32; 2]>,
}

impl<'a> Picture<'a> {
    pub fn open(bytes: &'a [u8], limits: Limits) -> Result<Picture<'a>, MapFault> {
        let file = Encoded::open(bytes)?;
        let ([width, height], most) = (file.size, limits.megapixels.0);
        if file.pixel_count() > u64::from(most) * 1_000_000 {
            return Err(MapFault::TooManyPixels(width, height, most));
        }
        // A decoder holds several whole rows, which its share of the memory does not count.
        if width.max(height) > u16::MAX.into() {
            return Err(MapFault::TooLong(width.max(height)));
        }
        Ok(Picture { file, memory: limits.memory })
    }

    /// Width and height, the right way up.
    pub fn pixels(&self) -> [u32; 2] {
        self.turned(self.file.size)
    }

    /// Scaled down to what would be this size the right way up.
    pub fn decode(&self, size: [u32; 2]) -> Result<Pixmap, MapFault> {
        self.file.decode(self.turned(size), self.memory)
    }

    /// A JPEG of a sheet of paper, with what was decoded on it: the right way up, at a size, from a top left corner.
    pub fn print(&self, decoded: &Pixmap, size: [u32; 2], at: [f32; 2], sheet: [u32; 2]) -> Result<Vec<u8>, MapFault> {
        let mut sheet = Pixmap::new(sheet[0], sheet[1]).ok_or(MapFault::OverLimits)?;
        sheet.fill(Color::from_rgba8(PAPER, PAPER, PAPER, u8::MAX));
        let to_a_square = Transform::from_scale(1.0 / decoded.width() as f32, 1.0 / decoded.height() as f32);
        let place = to_a_square.post_concat(self.file.upright).post_scale(size[0] as f32, size[1] as f32);
        let smoothly = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
        sheet.draw_pixmap(0, 0, decoded.as_ref(), &smoothly, place.post_translate(at[0], at[1]), None);
        jpeg::encode(&sheet, 85).map_err(MapFault::damaged_picture)
    }

    /// `extent` is how many squares across and down the picture covers.
    pub fn background(&self, size: MapSize, extent: [f64; 2]) -> Result<Background, MapFault> {
        let [width, height] = self.pixels().map(f64::from);
        let given = ((width / extent[0]).min(height / extent[1]) as u32).max(1);
        let mut resolution = given.min(finest_resolution(size));
        let covered = |resolution: u32| extent.map(|squares| (squares * f64::from(resolution)).ceil() as u32);
        let decoded = self.decode(covered(resolution))?;
        loop {
            // It is larger than the picture if that ends partway through a square.
            let sheet = [size.columns, size.rows].map(|it| u32::from(it) * resolution);
            let jpeg = self.print(&decoded, covered(resolution), [0.0; 2], sheet)?;
            if jpeg.len() <= MAX_BACKGROUND_BYTES {
                let scaled = resolution < given && self.file.pixel_count() > PIXEL_BUDGET.into();
                return Ok(Background { jpeg, scaled_to: scaled.then_some(sheet) });
            }
            resolution = resolution * 3 / 4;
        }
    }

    fn turned(&self, [width, height]: [u32; 2]) -> [u32; 2] {
        let is_sideways = self.file.upright.kx.abs() > 0.5;
        if is_sideways { [height, width] } else { [width, height] }
    }
}

/// The most bytes that the background of a map of this size takes once it is decoded.
pub fn decoded_bytes(size: MapSize) -> usize {
    3 * (squares(size) * finest_resolution(size).pow(2)) as usize
}

/// The most pixels to a square that are stored for a map of this size.
fn finest_resolution(size: MapSize) -> u32 {
    (PIXEL_BUDGET / squares(size)).isqrt().clamp(RESOLUTIONS.0, RESOLUTIONS.1)
}

fn squares(size: MapSize) -> u32 {
    u32::from(size.columns) * u32::from(size.rows)
}

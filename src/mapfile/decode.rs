//! Decoding a picture within a memory limit. What that takes depends on the format, and is known from the header.

use std::io::Cursor;

use image_webp::WebPDecoder;
use imagesize::ImageType;
use tiny_skia::{Pixmap, Transform};
use zune_jpeg::JpegScale;

use super::{MapFault, orientation::upright};
use crate::{
    raster::{Raster, Shrinker, jpeg::Jpeg},
    workload::MIB,
};

/// The most that a file's colour profile and comments may unpack to.
const METADATA: usize = 16 * MIB;

/// A picture file whose header has been read.
pub struct Encoded<'a> {
    bytes: &'a [u8],
    /// Width and height, before it is turned upright.
    pub size: [u32; 2],
    /// Turns a square of side 1 the right way up.
    pub upright: Transform,
    /// The ways to decode it, best first, each with the bytes that it takes for a pixel.
    methods: Vec<(Method, f64)>,
    /// What to call the format in a refusal.
    kind: &'static str,
}

#[derive(Clone, Copy)]
enum Method {
    PngRows,
    WholePng,
    Jpeg(Option<JpegScale>),
    WebP,
}

impl<'a> Encoded<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Encoded<'a>, MapFault> {
        match format_of(bytes) {
            Some(ImageType::Png) => {
                let png = png(bytes)?;
                let (header, samples) = (png.info(), png.output_color_type().0.samples());
                let (kind, methods) = match header.interlaced {
                    true => ("an interlaced PNG", vec![(Method::WholePng, samples as f64)]),
                    false => ("a PNG", vec![(Method::PngRows, 0.0)]),
                };
                let upright = upright(header.exif_metadata.as_deref().unwrap_or_default());
                Ok(Encoded { bytes, size: header.size().into(), upright, methods, kind })
            }
            Some(ImageType::Jpeg) => {
                let mut jpeg = Jpeg::open(bytes, None)?;
                if !jpeg.is_whole(bytes) {
                    return Err(cut_short());
                }
                let size @ [width, height] = jpeg.size();
                let buffers = jpeg.buffers() as f64 / (f64::from(width) * f64::from(height)).max(1.0);
                let (whole, small) = (Method::Jpeg(None), Method::Jpeg(Some(JpegScale::Quarter)));
                let methods = vec![(whole, buffers + 3.0), (small, buffers + 0.5)];
                let kind = if buffers > 0.0 { "a progressive JPEG" } else { "a JPEG" };
                Ok(Encoded { bytes, size, upright: upright(jpeg.exif()), methods, kind })
            }
            Some(ImageType::Webp) => {
                let mut webp = WebPDecoder::new(Cursor::new(bytes))?;
                webp.set_memory_limit(METADATA);
                let upright = upright(&webp.exif_metadata().ok().flatten().unwrap_or_default());
                let methods = vec![(Method::WebP, webp_memory(&mut webp))];
                Ok(Encoded { bytes, size: webp.dimensions().into(), upright, methods, kind: "a WebP of this kind" })
            }
            _ => Err(MapFault::UnknownPicture),
        }
    }

    pub fn pixel_count(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// The bytes that decoding it the best way takes.
    pub fn memory(&self) -> usize {
        self.methods.first().map_or(0, |(_, per_pixel)| (per_pixel * self.pixel_count() as f64) as usize)
    }

    /// The picture at no more than `size`, if that can be had in `memory` bytes.
    pub fn decode(&self, size: [u32; 2], memory: usize) -> Result<Pixmap, MapFault> {
        // A decoder may copy the file.
        let room = memory.saturating_sub(self.bytes.len() + 4 * size[0] as usize * size[1] as usize) as f64;
        let method = self.methods.iter().find(|(_, per_pixel)| per_pixel * self.pixel_count() as f64 <= room);
        let shrunk = match method.map(|(method, _)| *method) {
            Some(Method::PngRows) => self.shrink_png_rows(size)?,
            Some(Method::WholePng) => {
                let mut png = png(self.bytes)?;
                let mut samples = vec![0; png.output_buffer_size().ok_or(MapFault::OverLimits)?];
                png.next_frame(&mut samples)?;
                Raster { size: self.size, samples }.shrunk_to(size)
            }
            Some(Method::Jpeg(scale)) => Jpeg::open(self.bytes, scale)?.decode()?.shrunk_to(size),
            Some(Method::WebP) => {
                let mut webp = WebPDecoder::new(Cursor::new(self.bytes))?;
                let mut samples = vec![0; webp.output_buffer_size().ok_or(MapFault::OverLimits)?];
                webp.read_image(&mut samples)?;
                Raster { size: self.size, samples }.shrunk_to(size)
            }
            None => {
                let least = self.methods.iter().map(|(_, per_pixel)| *per_pixel).fold(f64::INFINITY, f64::min);
                let megapixels = (room / least / 1e6) as u32;
                return Err(MapFault::NoMemory { size: self.size, kind: self.kind, megapixels });
            }
        };
        shrunk.ok_or_else(cut_short)
    }

    fn shrink_png_rows(&self, size: [u32; 2]) -> Result<Option<Pixmap>, MapFault> {
        let (mut png, Some(mut shrinker)) = (png(self.bytes)?, Shrinker::new(self.size, size)) else { return Ok(None) };
        for _ in 0..self.size[1] {
            let Some(row) = png.next_row()? else { break };
            shrinker.add_row(row.data());
        }
        Ok(shrinker.finish())
    }
}

/// By its first bytes. They are padded, since `imagesize` takes a very short file for no picture at all.
pub fn format_of(bytes: &[u8]) -> Option<ImageType> {
    let head: [u8; 256] = std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0));
    imagesize::image_type(&head).ok()
}

fn cut_short() -> MapFault {
    MapFault::damaged_picture("it is cut short")
}

fn png(bytes: &[u8]) -> Result<png::Reader<Cursor<&[u8]>>, MapFault> {
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(bytes), png::Limits { bytes: METADATA });
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    Ok(decoder.read_info()?)
}

/// The bytes for each pixel, of the output and of what the decoder holds beside it.
fn webp_memory(header: &mut WebPDecoder<Cursor<&[u8]>>) -> f64 {
    match (header.is_lossy(), header.has_alpha()) {
        _ if header.is_animated() => 19.0,
        (true, true) => 11.0,
        (false, false) => 8.0,
        (true, false) | (false, true) => 5.0,
    }
}

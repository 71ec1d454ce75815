//! JPEG, which is how map backgrounds and portraits are stored.

use jpeg_encoder::{Encoder, EncodingError, ImageBuffer, JpegColorType, SamplingFactor, rgb_to_ycbcr};
use tiny_skia::Pixmap;
use zune_jpeg::{
    JpegDecoder, JpegScale,
    errors::DecodeErrors,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

use super::Raster;

/// A JPEG whose header has been read. It is decoded in colour.
pub struct Jpeg<'a>(JpegDecoder<ZCursor<&'a [u8]>>);

impl<'a> Jpeg<'a> {
    pub fn open(bytes: &'a [u8], scale: Option<JpegScale>) -> Result<Jpeg<'a>, DecodeErrors> {
        let options = DecoderOptions::default().set_strict_mode(false).jpeg_set_out_colorspace(ColorSpace::RGB);
        let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX).jpeg_set_scale(scale);
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
        decoder.decode_headers()?;
        Ok(Jpeg(decoder))
    }

    /// Width and height, at the scale that it was opened at.
    pub fn size(&self) -> [u32; 2] {
        self.0.output_dimensions().map_or([0; 2], |(width, height)| [width as u32, height as u32])
    }

    /// Whether the file goes on to its end marker. What is missing would be decoded as grey.
    pub fn is_whole(&mut self, bytes: &[u8]) -> bool {
        let data = self.0.inner_reader().position().ok().and_then(|header| bytes.get(header as usize..));
        data.is_some_and(|data| data.windows(2).rev().any(|marker| marker == [0xff, 0xd9]))
    }

    pub fn exif(&self) -> &[u8] {
        self.0.exif().map_or(&[], Vec::as_slice)
    }

    /// The bytes that decoding holds beside its output. A file in several passes keeps two for each sample.
    pub fn buffers(&mut self) -> usize {
        match self.0.buffers_all_coefficients() {
            Some(true) => self.0.raw_output().layout().iter().flatten().map(|plane| 2 * plane.byte_size).sum(),
            _ => 0,
        }
    }

    pub fn decode(mut self) -> Result<Raster, DecodeErrors> {
        Ok(Raster { samples: self.0.decode()?, size: self.size() })
    }
}

pub fn encode(picture: &Pixmap, quality: u8) -> Result<Vec<u8>, EncodingError> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, quality);
    // Colour at half the resolution would smear thin lines and lettering.
    encoder.set_sampling_factor(SamplingFactor::R_4_4_4);
    encoder.encode_image(Opaque(picture))?;
    Ok(file)
}

/// The encoder's own way in would be compiled for nine layouts of pixel.
struct Opaque<'a>(&'a Pixmap);

impl ImageBuffer for Opaque<'_> {
    fn get_jpeg_color_type(&self) -> JpegColorType {
        JpegColorType::Ycbcr
    }

    /// The encoder refuses a side of 0, and so one that is too long for JPEG.
    fn width(&self) -> u16 {
        self.0.width().try_into().unwrap_or(0)
    }

    fn height(&self) -> u16 {
        self.0.height().try_into().unwrap_or(0)
    }

    fn fill_buffers(&self, row: u16, [lights, blues, reds, _]: &mut [Vec<u8>; 4]) {
        let width = usize::from(self.width());
        for &[red, green, blue, _] in &self.0.data().as_chunks().0[usize::from(row) * width..][..width] {
            let (light, blue, red) = rgb_to_ycbcr(red, green, blue);
            lights.push(light);
            blues.push(blue);
            reds.push(red);
        }
    }
}

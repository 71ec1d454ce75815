//! The map files that people attach: Universal VTT, text maps and plain pictures.

mod background;
mod error;
#[cfg(test)]
mod tests;
mod uvtt;

use background::Picture;
pub use error::{Fault, MapFileError, ParseSizeError};

use crate::grid::Map;

pub const MAX_BYTES: usize = 50 * 1024 * 1024;
pub const MAX_BACKGROUND_BYTES: usize = 3_000_000;

/// The largest picture that will be decoded. Each megapixel can take 10 MiB.
#[derive(Debug, Clone, Copy)]
pub struct Megapixels(u8);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MapFile {
    pub map: Map,
    /// A JPEG that covers the map exactly.
    pub background: Option<Vec<u8>>,
    /// What whoever attached it should know, as whole sentences.
    pub notes: Vec<String>,
}

/// Tells the kind of file from its content. `size`, in columns and rows, is for a plain picture.
pub fn read(
    file_name: &str,
    bytes: &[u8],
    size: Option<(u32, u32)>,
    most: Megapixels,
) -> Result<MapFile, MapFileError> {
    read_any(bytes, size, most).map_err(|fault| MapFileError { file_name: file_name.to_owned(), fault })
}

/// Whether bytes that come back from an export could be a background that was made here.
pub fn is_background(bytes: &[u8]) -> bool {
    let size = image::ImageReader::with_format(std::io::Cursor::new(bytes), image::ImageFormat::Jpeg).into_dimensions();
    bytes.len() <= MAX_BACKGROUND_BYTES
        && size.is_ok_and(|(width, height)| u64::from(width) * u64::from(height) <= 1 << 25)
}

/// Reads columns and rows from `20x15`, `20 × 15` or `20 by 15`.
pub fn parse_size(text: &str) -> Result<(u32, u32), ParseSizeError> {
    let lower = text.to_lowercase();
    let size = ["x", "×", "by", "*"].into_iter().find_map(|times| {
        let (columns, rows) = lower.split_once(times)?;
        columns.trim().parse().ok().zip(rows.trim().parse().ok())
    });
    size.ok_or_else(|| ParseSizeError(text.trim().to_owned()))
}

fn read_any(bytes: &[u8], size: Option<(u32, u32)>, most: Megapixels) -> Result<MapFile, Fault> {
    if bytes.len() > MAX_BYTES {
        return Err(Fault::TooManyBytes);
    }
    if image::guess_format(bytes).is_ok() {
        let picture = Picture::open(bytes, most)?;
        let (columns, rows) = size.ok_or(Fault::NeedsSize)?;
        let bare = MapFile::from(Map::empty(columns as usize, rows as usize)?);
        return bare.with_picture(&picture, [columns.into(), rows.into()]);
    }
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let mut file = match text.trim_start().chars().next() {
        Some('{') => uvtt::read(&text, most)?,
        _ if text.contains('\0') => return Err(Fault::UnknownKind),
        _ => Map::from_text(&text.replace("\r\n", "\n").replace('\r', "\n"))?.into(),
    };
    let own = file.map.size();
    if size.is_some_and(|size| size != (own.columns.into(), own.rows.into())) {
        file.notes.push(format!("The file has its own size, {own} squares, so the size you gave is not used."));
    }
    Ok(file)
}

impl Megapixels {
    pub const MAX: Megapixels = Megapixels(100);

    pub fn new(number: u8) -> Option<Megapixels> {
        (1..=Self::MAX.0).contains(&number).then_some(Megapixels(number))
    }
}

impl MapFile {
    /// `extent` is how many squares across and down the picture covers, from the top-left corner.
    fn with_picture(mut self, picture: &Picture, extent: [f64; 2]) -> Result<MapFile, Fault> {
        let [width, height] = picture.pixels();
        let stretch = (f64::from(width) / extent[0]) / (f64::from(height) / extent[1]);
        if !(0.95..=1.05).contains(&stretch) {
            let size = self.map.size();
            self.notes.push(format!("The picture, {width} × {height} pixels, was stretched to fit {size} squares."));
        }
        Ok(MapFile { background: Some(picture.background(self.map.size(), extent)?), ..self })
    }
}

impl From<Map> for MapFile {
    fn from(map: Map) -> MapFile {
        MapFile { map, background: None, notes: Vec::new() }
    }
}

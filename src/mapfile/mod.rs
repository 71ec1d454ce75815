//! The map files that people attach: Universal VTT, text maps and plain pictures. Also portraits.

mod background;
mod decode;
mod error;
mod orientation;
mod portrait;
#[cfg(test)]
mod tests;
mod uvtt;

use background::{Background, Picture};
pub use error::{MapFault, MapFileError, ParseSizeError};
pub use portrait::read_portrait;

use crate::grid::{Map, MapSize};

pub const MAX_BYTES: usize = 50 * 1024 * 1024;
pub const MAX_BACKGROUND_BYTES: usize = 3_000_000;

/// What the host allows for reading one map.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub megapixels: Megapixels,
    /// In bytes, apart from the file itself.
    pub memory: usize,
}

/// The largest picture that will be decoded.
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
pub fn read(file_name: &str, bytes: &[u8], size: Option<(u32, u32)>, limits: Limits) -> Result<MapFile, MapFileError> {
    read_any(bytes, size, limits).map_err(|fault| MapFileError { file_name: file_name.to_owned(), fault })
}

/// Whether bytes that come back from an export could be a background that was made here for a map of this size.
pub fn is_background(bytes: &[u8], size: MapSize) -> bool {
    bytes.len() <= MAX_BACKGROUND_BYTES
        && decode::format_of(bytes) == Some(imagesize::ImageType::Jpeg)
        && decode::Encoded::open(bytes).is_ok_and(|file| file.memory() <= background::decoded_bytes(size))
}

/// The most bytes that it takes to load and decode the background of a map of this size.
pub fn background_memory(size: MapSize) -> usize {
    MAX_BACKGROUND_BYTES + background::decoded_bytes(size)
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

fn read_any(bytes: &[u8], size: Option<(u32, u32)>, limits: Limits) -> Result<MapFile, MapFault> {
    if bytes.len() > MAX_BYTES {
        return Err(MapFault::TooManyBytes);
    }
    if decode::format_of(bytes).is_some() {
        let picture = Picture::open(bytes, limits)?;
        let (columns, rows) = size.ok_or(MapFault::NeedsSize)?;
        let bare = MapFile::from(Map::empty(columns as usize, rows as usize)?);
        return bare.with_picture(&picture, [columns.into(), rows.into()]);
    }
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let mut file = match text.trim_start().chars().next() {
        Some('{') => uvtt::read(&text, limits)?,
        _ if text.contains('\0') => return Err(MapFault::UnknownKind),
        _ => Map::from_text(&text.replace("\r\n", "\n").replace('\r', "\n"))?.into(),
    };
    let own = file.map.size();
    if size.is_some_and(|size| size != (own.columns.into(), own.rows.into())) {
        file.notes.push(format!("The file has its own size, {own} squares, so the size you gave is not used."));
    }
    Ok(file)
}

impl Limits {
    fn less(self, bytes: usize) -> Limits {
        Limits { memory: self.memory.saturating_sub(bytes), ..self }
    }
}

impl Megapixels {
    pub const MAX: Megapixels = Megapixels(100);

    pub fn new(number: u8) -> Option<Megapixels> {
        (1..=Self::MAX.0).contains(&number).then_some(Megapixels(number))
    }
}

impl MapFile {
    /// `extent` is how many squares across and down the picture covers, from the top-left corner.
    fn with_picture(mut self, picture: &Picture, extent: [f64; 2]) -> Result<MapFile, MapFault> {
        let [width, height] = picture.pixels();
        let stretch = (f64::from(width) / extent[0]) / (f64::from(height) / extent[1]);
        if !(0.95..=1.05).contains(&stretch) {
            let size = self.map.size();
            self.notes.push(format!("The picture, {width} × {height} pixels, was stretched to fit {size} squares."));
        }
        let Background { jpeg, scaled_to } = picture.background(self.map.size(), extent)?;
        if let Some([across, down]) = scaled_to {
            self.notes
                .push(format!("The picture was scaled down from {width} × {height} pixels to {across} × {down}."));
        }
        Ok(MapFile { background: Some(jpeg), ..self })
    }
}

impl From<Map> for MapFile {
    fn from(map: Map) -> MapFile {
        MapFile { map, background: None, notes: Vec::new() }
    }
}

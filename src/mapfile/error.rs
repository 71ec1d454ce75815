//! Why a map file was refused.

use super::MAX_BYTES;
use crate::grid::MapError;

#[derive(Debug, thiserror::Error)]
#[error("“{file_name}” can't be used as a map: {fault}.")]
pub struct MapFileError {
    pub file_name: String,
    pub fault: MapFault,
}

#[derive(Debug, thiserror::Error)]
pub enum MapFault {
    #[error("it is larger than {} MB. Export it with fewer pixels to a square", MAX_BYTES >> 20)]
    TooManyBytes,
    #[error("its picture is {0} × {1} pixels, and the most is {2} megapixels. Export it smaller")]
    TooManyPixels(u32, u32, u8),
    #[error("its picture is {0} pixels long, and the most is {most}. Export it smaller", most = u16::MAX)]
    TooLong(u32),
    #[error(
        "its picture is {} × {} pixels, and this bot has the memory for {megapixels} megapixels of {kind}. Export it \
         smaller, or as a plain PNG or JPEG, which can be scaled down as it is read",
        size[0], size[1]
    )]
    NoMemory { size: [u32; 2], kind: &'static str, megapixels: u32 },
    #[error("its picture would take more memory than this bot has. Export it smaller, and without its metadata")]
    OverLimits,
    #[error("it is not a Universal VTT file, a text map or a picture")]
    UnknownKind,
    #[error("its picture is not a PNG, a JPEG or a WebP. Save it as one of those")]
    UnknownPicture,
    #[error("a plain picture needs its size in squares. Attach it again with one, such as size:20x15")]
    NeedsSize,
    #[error("its picture is damaged ({0}). Export it again")]
    DamagedPicture(String),
    #[error("it is damaged, or not a Universal VTT file ({0}). Export it again")]
    DamagedJson(String),
    #[error(transparent)]
    Map(#[from] MapError),
}

impl MapFault {
    pub(super) fn damaged_picture(why: impl ToString) -> MapFault {
        MapFault::DamagedPicture(brief(why))
    }
}

impl From<png::DecodingError> for MapFault {
    fn from(error: png::DecodingError) -> MapFault {
        match error {
            png::DecodingError::LimitsExceeded => MapFault::OverLimits,
            _ => MapFault::damaged_picture(error),
        }
    }
}

impl From<zune_jpeg::errors::DecodeErrors> for MapFault {
    fn from(error: zune_jpeg::errors::DecodeErrors) -> MapFault {
        MapFault::damaged_picture(error)
    }
}

impl From<image_webp::DecodingError> for MapFault {
    fn from(error: image_webp::DecodingError) -> MapFault {
        MapFault::damaged_picture(error)
    }
}

impl From<serde_json::Error> for MapFault {
    fn from(error: serde_json::Error) -> MapFault {
        MapFault::DamagedJson(brief(error))
    }
}

/// A parser quotes what it could not use, which may be megabytes long.
fn brief(error: impl ToString) -> String {
    error.to_string().trim().chars().take(160).collect()
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("“{0}” is not a size. Give columns and rows, such as 20x15.")]
pub struct ParseSizeError(pub(super) String);

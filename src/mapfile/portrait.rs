//! Making a portrait of any picture, with the same guards as a map's picture has.

use super::{Limits, MapFault, background::Picture};
use crate::model::Portrait;

/// A picture that is longer than this many times its width is scaled as if it were not.
const LONGEST: u32 = 16;

#[derive(Debug, thiserror::Error)]
#[error("“{file_name}” can't be used as a portrait: {fault}.")]
pub struct PortraitError {
    file_name: String,
    fault: MapFault,
}

/// Takes the middle of a wide picture, and the top of a tall one, which is where a face is.
pub fn read_portrait(file_name: &str, bytes: &[u8], limits: Limits) -> Result<Portrait, PortraitError> {
    crop(bytes, limits).map_err(|fault| PortraitError { file_name: file_name.to_owned(), fault })
}

fn crop(bytes: &[u8], limits: Limits) -> Result<Portrait, MapFault> {
    let picture = Picture::open(bytes, limits)?;
    let (size, side) = (picture.pixels(), Portrait::SIDE);
    let shorter = size[0].min(size[1]).max(1);
    let [width, height] = size.map(|length| (length * side / shorter).min(LONGEST * side));
    let corner = [width.saturating_sub(side) / 2, height.saturating_sub(side) / 8].map(|cut| -(cut as f32));
    let face = picture.print(&picture.decode([width, height])?, [width, height], corner, [side; 2])?;
    Portrait::new(face).ok_or_else(|| MapFault::damaged_picture("it does not pack"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        dice::{Roller, Seeded},
        mapfile::Megapixels,
    };

    fn read(picture: image::RgbImage) -> Portrait {
        let mut file = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut file, image::ImageFormat::Png).unwrap();
        read_portrait("face.png", file.get_ref(), Limits { megapixels: Megapixels::MAX, memory: 1 << 26 }).unwrap()
    }

    #[test]
    fn any_shape_of_picture_becomes_a_small_square() {
        let mut dice = Seeded::new(1);
        for (width, height) in [(1, 1), (112, 112), (300, 2), (150, 400)] {
            let noise = image::RgbImage::from_fn(width, height, |_, _| {
                image::Rgb([(); 3].map(|()| 255 * (dice.die(2) as u8 - 1)))
            });
            let face = image::load_from_memory(read(noise).jpeg()).unwrap();
            assert_eq!([face.width(), face.height()], [Portrait::SIDE; 2]);
        }
    }

    #[test]
    fn a_tall_picture_keeps_its_top() {
        let figure = image::RgbImage::from_fn(100, 300, |_, y| image::Rgb([if y < 150 { 255 } else { 0 }; 3]));
        assert!(image::load_from_memory(read(figure).jpeg()).unwrap().into_luma8().iter().all(|light| *light > 200));
    }
}

//! A camera stores its picture as the sensor lay, and notes in Exif how that was.
//!
//! Only that one field is read. A reader of all Exif refuses a photo for one damaged field, and can be made to take
//! gigabytes by directories that overlap.

use tiny_skia::Transform;

const ORIENTATION: u32 = 0x0112;
const FIELD_BYTES: usize = 12;

/// Turns a square of side 1 the right way up.
pub fn upright(exif: &[u8]) -> Transform {
    let turned = |degrees| Transform::from_rotate_at(degrees, 0.5, 0.5);
    let mirrored = |degrees| turned(degrees).post_scale(-1.0, 1.0).post_translate(1.0, 0.0);
    match orientation(exif) {
        Some(2) => mirrored(0.0),
        Some(3) => turned(180.0),
        Some(4) => mirrored(180.0),
        Some(5) => mirrored(90.0),
        Some(6) => turned(90.0),
        Some(7) => mirrored(270.0),
        Some(8) => turned(270.0),
        _ => Transform::identity(),
    }
}

/// Exif begins with its byte order, and at byte 4 the place of its first directory: a count, and then the fields.
fn orientation(exif: &[u8]) -> Option<u32> {
    let number = |at: usize, length| {
        let (bytes, append) = (exif.get(at..)?.get(..length)?.iter(), |sum, byte: &u8| sum << 8 | u32::from(*byte));
        Some(if exif.starts_with(b"II") { bytes.rfold(0, append) } else { bytes.fold(0, append) })
    };
    let directory = number(4, 4)? as usize;
    let mut fields = (0..number(directory, 2)? as usize).map(|field| directory + 2 + FIELD_BYTES * field);
    number(fields.find(|at| number(*at, 2) == Some(ORIENTATION))? + 8, 2)
}

#[cfg(test)]
mod tests {
    use super::orientation;

    #[test]
    fn it_is_found_after_a_damaged_field_and_not_in_exif_that_is_cut_short() {
        let damaged = b"\x01\x0f\0\x02\xff\xff\xff\xff\xff\xff\xff\xff";
        let exif = [&b"MM\0*\0\0\0\x08\0\x02"[..], damaged, b"\x01\x12\0\x03\0\0\0\x01\0\x06"].concat();
        assert_eq!(orientation(&exif), Some(6));
        assert!((0..exif.len()).all(|length| orientation(&exif[..length]).is_none()));
    }
}

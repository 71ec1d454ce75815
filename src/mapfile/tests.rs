//! Small files of each kind, built here, and each way of refusing one.

use std::io::Cursor;

use base64::{Engine, engine::general_purpose::STANDARD};
use image::{
    DynamicImage, ImageEncoder, ImageFormat, Rgb, RgbImage, RgbaImage,
    codecs::{jpeg::JpegEncoder, png::PngEncoder, webp::WebPEncoder},
    metadata::Orientation,
};
use serde_json::{Value, json};

use super::*;
use crate::grid::{Alterations, Field, MapError, Square};

const AMPLE: Limits = Limits { megapixels: Megapixels::MAX, memory: 200 << 20 };

fn read(file_name: &str, bytes: &[u8], size: Option<(u32, u32)>) -> Result<MapFile, MapFileError> {
    super::read(file_name, bytes, size, AMPLE)
}

fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// Black on the left and white on the right.
fn halves(width: u32, height: u32) -> RgbImage {
    RgbImage::from_fn(width, height, |x, _| Rgb([if x < width / 2 { 0 } else { 255 }; 3]))
}

fn background(file: &MapFile) -> image::GrayImage {
    image::load_from_memory_with_format(file.background.as_ref().unwrap(), ImageFormat::Jpeg).unwrap().into_luma8()
}

fn line(points: &[[f64; 2]]) -> Value {
    points.iter().map(|[x, y]| json!({"x": x, "y": y})).collect()
}

/// Four squares by three, cut from a larger map at (10, 20).
fn export(mut rest: Value) -> Vec<u8> {
    rest["resolution"] = json!({"map_origin": {"x": 10, "y": 20}, "map_size": {"x": 4.0, "y": 3}});
    rest.to_string().into_bytes()
}

fn field(bytes: &[u8]) -> Field {
    Field::new(&read("inn.dd2vtt", bytes, None).unwrap().map, &Alterations::default())
}

fn sees(field: &Field, from: &str, to: &str) -> bool {
    field.line_of_effect(from.parse::<Square>().unwrap().into(), to.parse::<Square>().unwrap().into())
}

fn fault(bytes: &[u8]) -> MapFault {
    read("inn", bytes, Some((4, 3))).unwrap_err().fault
}

#[test]
fn walls_and_doors_are_moved_to_the_origin_and_cropped() {
    let inn = |closed| {
        field(&export(json!({
            "line_of_sight": [
                line(&[[12.0, 5.0], [12.0, 21.0]]),
                line(&[[12.0000003, 22.0], [12.0, 22.0], [12.0, 23.0]]),
                line(&[[0.0, 0.0], [5.0, 5.0]]),
            ],
            "portals": [
                {"bounds": line(&[[12.0, 21.0], [12.0, 22.0]]), "closed": closed, "position": {"x": 0, "y": 0}},
                {"bounds": line(&[[1.0, 1.0], [2.0, 1.0]]), "closed": true},
            ],
        })))
    };
    assert_eq!((inn(true).walls().len(), inn(true).doors().len()), (2, 1));
    assert!(sees(&inn(true), "A1", "B3") && !sees(&inn(true), "A2", "D2") && sees(&inn(false), "A2", "D2"));
}

#[test]
fn an_objects_outline_is_closed() {
    let pillar = line(&[[11.0, 21.0], [12.0, 21.0], [12.0, 22.0], [11.0, 22.0]]);
    let inn = field(&export(json!({"objects_line_of_sight": [pillar]})));
    assert!(inn.walls().len() == 4 && !sees(&inn, "A2", "B2"));
}

#[test]
fn each_kind_of_picture_is_read_plain_or_embedded() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP] {
        let picture = encoded(halves(80, 60), format);
        let file = read("inn", &picture, Some((4, 3))).unwrap();
        let stored = background(&file);
        assert_eq!((file.map.size().to_string().as_str(), stored.dimensions()), ("4 × 3", (80, 60)));
        assert!(stored[(10, 30)][0] < 10 && stored[(70, 30)][0] > 245 && file.notes.is_empty());
        assert_eq!(read("inn", &export(json!({"image": STANDARD.encode(&picture)})), None).unwrap(), file);
    }
}

#[test]
fn an_export_may_lack_its_picture() {
    for (image, note) in [(json!(""), "holds no"), (json!(null), "holds no"), (json!("maps/inn.png"), "names a")] {
        let file = read("inn", &export(json!({"image": image})), None).unwrap();
        assert!(file.background.is_none() && file.notes[0].contains(note), "{:?}", file.notes);
    }
}

#[test]
fn a_picture_is_scaled_down_and_a_stretch_is_mentioned() {
    let file = read("inn", &encoded(halves(600, 300), ImageFormat::Png), Some((2, 2))).unwrap();
    assert_eq!(background(&file).dimensions(), (200, 200));
    assert_eq!(file.notes, ["The picture, 600 × 300 pixels, was stretched to fit 2 × 2 squares."]);
}

#[test]
fn a_picture_coarser_than_the_grid_still_covers_it() {
    let file = read("inn", &encoded(halves(2, 2), ImageFormat::Png), Some((20, 20))).unwrap();
    assert_eq!(background(&file).dimensions(), (20, 20));
}

#[test]
fn noise_is_scaled_until_it_fits() {
    use rand::{Rng, SeedableRng, rngs::ChaCha8Rng};
    let mut noise = vec![0; 2000 * 2000 * 3];
    ChaCha8Rng::seed_from_u64(1).fill_bytes(&mut noise);
    let picture = encoded(RgbImage::from_raw(2000, 2000, noise).unwrap(), ImageFormat::Png);
    let file = read("static", &picture, Some((125, 125))).unwrap();
    let (width, height) = background(&file).dimensions();
    assert!(width == height && width % 125 == 0 && (1000..2000).contains(&width), "{width} × {height}");
    assert!(file.background.unwrap().len() <= MAX_BACKGROUND_BYTES);
}

#[test]
fn transparency_becomes_light_paper() {
    let file = read("ink", &encoded(RgbaImage::new(8, 8), ImageFormat::Png), Some((1, 1))).unwrap();
    assert!(background(&file).pixels().all(|pixel| pixel[0] > 200));
}

#[test]
fn a_photograph_is_turned_upright() {
    let quarter_turn = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let mut photograph = Vec::new();
    write_with_exif(&halves(80, 60), PngEncoder::new(&mut photograph), quarter_turn);
    let stored = background(&read("table", &photograph, Some((3, 4))).unwrap());
    assert!(stored.dimensions() == (60, 80) && stored[(50, 10)][0] < 10 && stored[(10, 70)][0] > 245);
}

#[test]
fn a_photograph_is_turned_upright_however_the_camera_was_held() {
    let quarters = RgbImage::from_fn(80, 60, |x, y| Rgb([(x / 40 + y / 30 * 2) as u8 * 80; 3]));
    for orientation in 1..=8 {
        let exif = [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0", &[orientation][..], &[0; 7]].concat();
        let (mut png, mut jpeg, mut webp) = (Vec::new(), Vec::new(), Vec::new());
        write_with_exif(&quarters, PngEncoder::new(&mut png), &exif);
        write_with_exif(&quarters, JpegEncoder::new(&mut jpeg), &exif);
        write_with_exif(&quarters, WebPEncoder::new_lossless(&mut webp), &exif);
        let mut expected = DynamicImage::from(quarters.clone());
        expected.apply_orientation(Orientation::from_exif(orientation).unwrap());
        let expected = expected.into_luma8();
        for file in [png, jpeg, webp] {
            let stored =
                background(&read("table", &file, Some((expected.width() / 20, expected.height() / 20))).unwrap());
            assert_eq!(stored.dimensions(), expected.dimensions());
            let worst = stored.iter().zip(expected.iter()).map(|(got, wanted)| got.abs_diff(*wanted)).max();
            assert!(worst < Some(30), "orientation {orientation}: {worst:?}");
        }
    }
}

fn write_with_exif(picture: &RgbImage, mut encoder: impl ImageEncoder, exif: &[u8]) {
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    picture.write_with_encoder(encoder).unwrap();
}

#[test]
fn a_grey_jpeg_is_read() {
    let grey = DynamicImage::from(halves(80, 60)).into_luma8();
    let stored = background(&read("inn", &encoded(grey, ImageFormat::Jpeg), Some((4, 3))).unwrap());
    assert!(stored[(10, 30)][0] < 10 && stored[(70, 30)][0] > 245);
}

#[test]
fn a_text_map_in_any_of_notepads_encodings() {
    let text = "\u{feff}###\r\n#.+\r\n";
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &wide] {
        assert_eq!(read("cell.txt", bytes, None).unwrap(), Map::from_text("###\n#.+").unwrap().into());
    }
    let notes = read("cell.txt", b"...", Some((9, 9))).unwrap().notes;
    assert_eq!(notes, ["The file has its own size, 3 × 1 squares, so the size you gave is not used."]);
}

#[test]
fn a_refusal_gives_the_name_and_the_cause() {
    assert_eq!(
        read("inn.png", &encoded(halves(8, 8), ImageFormat::Png), None).unwrap_err().to_string(),
        "“inn.png” can't be used as a map: a plain picture needs its size in squares. \
         Attach it again with one, such as size:20x15."
    );
}

#[test]
fn damaged_and_foreign_files_are_refused() {
    let (png, json) = (encoded(halves(80, 60), ImageFormat::Png), export(json!({})));
    assert!(matches!(fault(&png[..png.len() / 2]), MapFault::DamagedPicture(_)));
    let jpeg = encoded(halves(800, 600), ImageFormat::Jpeg);
    assert!(matches!(fault(&jpeg[..jpeg.len() / 2]), MapFault::DamagedPicture(_)));
    assert!(read("inn", &[&jpeg[..], b"a phone's motion clip"].concat(), Some((4, 3))).is_ok());
    assert!(matches!(fault(&json[..json.len() / 2]), MapFault::DamagedJson(_)));
    assert!(matches!(fault(br#"{"name": "Alice"}"#), MapFault::DamagedJson(why) if why.contains("resolution")));
    assert!(
        matches!(fault(&export(json!({"portals": "x".repeat(9000)}))), MapFault::DamagedJson(why) if why.len() < 200)
    );
    assert!(matches!(fault(&export(json!({"image": "not base64!"}))), MapFault::DamagedPicture(_)));
    assert!(matches!(fault(&export(json!({"image": "AAAA"}))), MapFault::UnknownPicture));
    assert!(matches!(fault(b"GIF89a"), MapFault::UnknownPicture));
    assert!(matches!(fault(b"PK\x03\x04\0\0"), MapFault::UnknownKind));
    assert!(matches!(fault(b""), MapFault::Map(MapError::Empty)));
}

#[test]
fn a_vast_picture_is_refused_by_its_header() {
    let mut jpeg = encoded(halves(8, 8), ImageFormat::Jpeg);
    let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..frame + 9].copy_from_slice([10_000_u16, 10_001].map(u16::to_be_bytes).as_flattened());
    assert!(matches!(fault(&jpeg), MapFault::TooManyPixels(10_001, 10_000, 100)));
    assert!(matches!(fault(&encoded(halves(70_000, 1), ImageFormat::Png)), MapFault::TooLong(70_000)));
}

#[test]
fn the_other_limits_hold() {
    assert!(matches!(fault(&vec![0; MAX_BYTES + 1]), MapFault::TooManyBytes));
    let wide = br#"{"resolution": {"map_size": {"x": 201, "y": 1}}}"#;
    assert!(matches!(fault(wide), MapFault::Map(MapError::TooLarge { columns: 201, rows: 1 })));
    let zigzag = |segments| {
        let points: Vec<_> = [[11.0, 21.0], [12.0, 22.0]].into_iter().cycle().take(segments + 1).collect();
        export(json!({"line_of_sight": [line(&points)]}))
    };
    assert!(read("maze", &zigzag(Map::MAX_SEGMENTS), None).is_ok());
    assert!(matches!(fault(&zigzag(Map::MAX_SEGMENTS + 1)), MapFault::Map(MapError::TooManySegments)));
    // It is cut short, so parsing it would have called it damaged.
    let endless = format!(r#"{{"line_of_sight": [{}"#, "[],".repeat(600_000));
    assert!(matches!(fault(endless.as_bytes()), MapFault::Map(MapError::TooManySegments)));
}

#[test]
fn sizes_as_typed() {
    for typed in ["20x15", " 20 X 15 ", "20×15", "20 by 15", "20*15"] {
        assert_eq!(parse_size(typed), Ok((20, 15)));
    }
    for wrong in ["", "20", "20x", "-1x5", "2.5x4", "2x3x4"] {
        assert!(parse_size(wrong).is_err(), "{wrong}");
    }
}

#[test]
fn a_lower_limit_holds_for_a_picture_inside_an_export_too() {
    let most = Limits { megapixels: Megapixels::new(1).unwrap(), ..AMPLE };
    for (height, fits) in [(1000, true), (1001, false)] {
        let picture = encoded(image::GrayImage::new(1000, height), ImageFormat::Png);
        for file in [export(json!({"image": STANDARD.encode(&picture)})), picture] {
            assert_eq!(super::read("inn", &file, Some((4, 3)), most).is_ok(), fits);
        }
    }
}

#[test]
fn a_picture_too_large_for_the_memory_is_scaled_down_as_it_is_read() {
    let limits = Limits { memory: 4 << 20, ..AMPLE };
    for format in [ImageFormat::Png, ImageFormat::Jpeg] {
        let picture = encoded(DynamicImage::new_rgb8(2400, 1800).brighten(90), format);
        let file = super::read("inn", &picture, Some((4, 3)), limits).unwrap();
        assert_eq!(file.notes, ["The picture was scaled down from 2400 × 1800 pixels to 400 × 300."]);
        assert!(background(&file).pixels().all(|pixel| pixel[0].abs_diff(90) < 3), "{format:?}");
    }
}

#[test]
fn a_picture_that_must_be_held_whole_is_refused_with_a_size_that_fits() {
    let limits = Limits { memory: 10 << 20, ..AMPLE };
    let webp = |width, height| encoded(DynamicImage::new_rgb8(width, height), ImageFormat::WebP);
    assert_eq!(
        super::read("inn.webp", &webp(1600, 1200), Some((4, 3)), limits).unwrap_err().to_string(),
        "“inn.webp” can't be used as a map: its picture is 1600 × 1200 pixels, and this bot has the memory for 1 \
         megapixels of a WebP of this kind. Export it smaller, or as a plain PNG or JPEG, which can be scaled down as \
         it is read."
    );
    assert!(super::read("inn.webp", &webp(1154, 866), Some((4, 3)), limits).is_ok());
}

#[test]
fn every_depth_and_colour_type_of_png_gives_the_same_picture() {
    let original = DynamicImage::from(halves(800, 600));
    let expected = read("inn", &encoded(original.clone(), ImageFormat::Png), Some((4, 3))).unwrap();
    let kinds: [DynamicImage; 4] = [
        original.to_luma8().into(),
        original.to_luma_alpha8().into(),
        original.to_rgba8().into(),
        original.to_rgb16().into(),
    ];
    for picture in kinds {
        assert_eq!(read("inn", &encoded(picture, ImageFormat::Png), Some((4, 3))).unwrap(), expected);
    }
}

#[test]
fn an_export_may_bring_back_only_a_background_that_its_map_could_have() {
    let file = read("inn", &encoded(halves(800, 600), ImageFormat::Png), Some((4, 3))).unwrap();
    let size = file.map.size();
    assert!(is_background(&file.background.unwrap(), size));
    assert!(!is_background(&encoded(halves(401, 300), ImageFormat::Jpeg), size));
    assert!(!is_background(&encoded(halves(400, 300), ImageFormat::Png), size));
}

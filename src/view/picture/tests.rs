//! Whole pictures, checked by their pixels, and the layouts behind them.

use image::{GrayImage, ImageFormat, RgbImage};
use itertools::Itertools;

use super::{
    map::viewport::Crop,
    palette::{BLAST, Colour, DOOR},
    seating::{Sizes, shelve},
    *,
};
use crate::{
    grid::{Alterations, Field, Map, Space, Square},
    model::{Monograms, Name, Rank, Side, Size, VisibleHealth},
};

fn token(name: &str, side: Side) -> Token {
    let letters = name.parse::<Name>().map_or(String::new(), |name| Monograms::new([&name]).of(&name));
    Token {
        name: name.to_owned(),
        letters,
        side,
        kind: 0,
        size: Size::Medium,
        portrait: None,
        vigour: VisibleHealth::Healthy,
        fraction: None,
        conditions: vec![],
        acting: false,
        mark: Mark::None,
    }
}

fn alone(token: Token) -> Melee {
    Melee { title: "Round 1".into(), clusters: vec![Cluster { label: None, members: vec![(token, Rank::Front)] }] }
}

/// Groups of mixed sizes, sides and ranks.
fn crowd(count: usize) -> Melee {
    let mut members = (0..count).map(|n| {
        let side = if n % 3 == 0 { Side::Party } else { Side::Foes };
        (token(&format!("Goblin {n}"), side), if n % 11 == 10 { Rank::Back } else { Rank::Front })
    });
    let groups = [4, 7, 2, 3, 12].into_iter().cycle().map(|size| members.by_ref().take(size).collect_vec());
    let clusters = groups.take_while(|members| !members.is_empty()).zip(0..);
    let clusters = clusters.map(|(members, n)| Cluster { label: Some(Square::new(n, 0).letters()), members });
    Melee { title: "Round 1".into(), clusters: clusters.collect() }
}

fn pixels(file: Result<Vec<u8>, DrawError>) -> RgbImage {
    image::load_from_memory(&file.unwrap()).unwrap().into_rgb8()
}

fn count(picture: &RgbImage, Colour([red, green, blue, _]): Colour) -> usize {
    picture.as_chunks::<3>().0.iter().filter(|pixel| **pixel == [red, green, blue]).count()
}

fn space(name: &str) -> Space {
    name.parse::<Square>().unwrap().into()
}

fn open(columns: usize, rows: usize) -> Field {
    Field::new(&Map::empty(columns, rows).unwrap(), &Alterations::default())
}

/// The first of those who stand on it is acting.
fn scene<'a>(field: &'a Field, squares: &[&str]) -> MapScene<'a> {
    let tokens = squares
        .iter()
        .zip(1..)
        .map(|(square, n)| (Token { acting: n == 1, ..token(&format!("Orc {n}"), Side::Foes) }, space(square)));
    let (title, tokens) = ("Round 1".into(), tokens.collect());
    MapScene {
        title,
        field,
        background: None,
        tokens,
        aimed: vec![],
        origins: vec![],
        damage: None,
        fog: None,
        lasting: vec![],
        planes: vec![],
        whole: false,
    }
}

#[test]
fn any_crowd_fits_a_phones_screen_and_an_upload() {
    for size in [0, 4, 60, 200] {
        let file = melee(&crowd(size)).unwrap();
        let picture = image::load_from_memory_with_format(&file, ImageFormat::Png).unwrap();
        assert!(picture.width() >= 1080 && picture.height() * 10 <= picture.width() * 22, "{size}");
        assert!(file.len() < 3_000_000, "{size}");
    }
}

#[test]
fn every_group_has_a_card_that_holds_it_and_touches_no_other() {
    for size in [4, 16, 60, 200] {
        let (crowd, sizes) = (crowd(size), Sizes::for_crowd(size));
        let cards = shelve(&crowd.clusters, sizes, [0.0, 0.0], 344.0);
        let rows =
            cards.iter().flat_map(|(card, frame)| card.bands.iter().flat_map(|band| band.rows(sizes, frame.width)));
        assert_eq!(rows.flatten().unique_by(|token| &token.name).count(), size);
        for (card, frame) in &cards {
            assert!(frame.x + frame.width < 344.1 && card.height(sizes, frame.width) < frame.height + 0.1);
        }
        for (a, b) in cards.iter().map(|(_, frame)| frame.corners()).tuple_combinations() {
            assert!((0..2).any(|axis| a[2][axis] < b[0][axis] || b[2][axis] < a[0][axis]), "{a:?} {b:?}");
        }
    }
}

#[test]
fn every_state_can_be_told_apart_without_colour() {
    let bob = || token("Bob", Side::Party);
    let states = [
        bob(),
        token("Bob", Side::Foes),
        token("Bob", Side::Neutral),
        Token { vigour: VisibleHealth::Hurt, ..bob() },
        Token { vigour: VisibleHealth::Bloodied, ..bob() },
        Token { vigour: VisibleHealth::Down, ..bob() },
        Token { fraction: Some(0.2), ..bob() },
        Token { acting: true, ..bob() },
        Token { mark: Mark::Hit(None), ..bob() },
        Token { mark: Mark::Spared, ..bob() },
    ];
    // Only the token itself: the key below it would differ anyway.
    let grey = |token| image::load_from_memory(&melee(&alone(token)).unwrap()).unwrap().crop_imm(440, 120, 200, 200);
    let greys: Vec<GrayImage> = states.map(|token| grey(token).into_luma8()).into();
    for ((first, a), (second, b)) in greys.iter().enumerate().tuple_combinations() {
        let contrasting = a.iter().zip(b.iter()).filter(|(a, b)| a.abs_diff(**b) > 60).count();
        assert!(contrasting > 200, "states {first} and {second} differ in {contrasting} pixels");
    }
}

#[test]
fn a_name_that_the_font_lacks_is_drawn_as_it_is_spelled() {
    let drawn = |name| melee(&alone(token(name, Side::Party))).unwrap();
    assert!(drawn("孫悟空") == drawn("Sun Wu Kong") && drawn("孫悟空") != drawn("猪八戒"));
    assert!(drawn("\u{200b}") == drawn(""));
}

#[test]
fn a_small_map_is_shown_whole_and_a_large_one_is_cropped_to_the_action() {
    assert_eq!(Crop::of(&scene(&open(16, 12), &["A1"])), Crop { columns: 0..16, rows: 0..12 });
    let field = open(200, 200);
    let far_apart = scene(&field, &["GR200", "GK195", "A1"]);
    assert_eq!(Crop::of(&far_apart), Crop { columns: 186..200, rows: 189..200 });
    assert_eq!(Crop::of(&MapScene { whole: true, ..far_apart.clone() }), Crop { columns: 0..200, rows: 0..200 });
    let bolt = (50..80).map(|column| Square::new(column, 90)).collect();
    assert_eq!(Crop::of(&MapScene { aimed: bolt, ..far_apart }), Crop { columns: 49..81, rows: 85..96 });
}

#[test]
fn an_aim_is_drawn_only_when_there_is_one() {
    let field = open(8, 8);
    let plain = scene(&field, &["A1"]);
    let aimed = MapScene { aimed: vec![Square::new(4, 4)], ..plain.clone() };
    assert_eq!([plain, aimed].map(|scene| count(&pixels(map(&scene)), BLAST) > 0), [false, true]);
}

#[test]
fn a_closed_door_is_heavier_than_an_open_one() {
    let cell = Map::from_text(".#.\n.+.\n.#.").unwrap();
    let mut opened = Alterations::default();
    opened.toggle(Field::new(&cell, &opened).doors()[0]);
    let ink = |alterations| count(&pixels(map(&scene(&Field::new(&cell, &alterations), &[]))), DOOR);
    let (closed, open) = (ink(Alterations::default()), ink(opened));
    assert!(open > 0 && closed > 2 * open, "{closed} and {open}");
}

#[test]
fn the_background_is_cropped_with_the_map() {
    // An export that was edited by hand may bring one in grey.
    let halves = GrayImage::from_fn(200, 40, |x, _| image::Luma([if x < 100 { 0 } else { 255 }]));
    let mut file = std::io::Cursor::new(Vec::new());
    halves.write_to(&mut file, ImageFormat::Jpeg).unwrap();
    let field = open(100, 20);
    let is_light = |square| {
        let scene = MapScene { background: Some(file.get_ref()), ..scene(&field, &[square]) };
        let drawn = map(&scene).unwrap();
        let format = ImageFormat::from_extension(scene.extension()).unwrap();
        image::load_from_memory_with_format(&drawn, format).unwrap().into_rgb8()[(600, 500)][0] > 128
    };
    assert_eq!(["A1", "CV1"].map(is_light), [false, true]);
    let damaged = MapScene { background: Some(b"JFIF"), ..scene(&field, &[]) };
    assert!(matches!(map(&damaged), Err(DrawError::Background(_))));
}

#[test]
fn those_who_share_a_square_all_show() {
    let field = open(3, 3);
    let mut shared = scene(&field, &["B2", "B2", "B2"]);
    (shared.tokens[1].0.side, shared.tokens[2].0.side) = (Side::Party, Side::Neutral);
    let square = image::imageops::crop_imm(&pixels(map(&shared)), 486, 267, 144, 144).to_image();
    assert!([Side::Party, Side::Foes, Side::Neutral].iter().all(|side| count(&square, (*side).into()) > 300));
}

#[test]
fn alt_text_says_the_same_within_discords_limit() {
    let mut pair = crowd(2);
    pair.clusters[0].members[1] = (Token { mark: Mark::Hit(None), ..token("Ogre", Side::Foes) }, Rank::Back);
    assert_eq!(pair.alt_text(), "Round 1. Group A: Goblin 0 (party), Ogre (foes, hit, back rank).");
    assert_eq!(crowd(200).alt_text().chars().count(), 1024);
    assert_eq!(scene(&open(8, 6), &["C4"]).alt_text(), "Round 1. A map of 8 × 6 squares. Orc 1 (foes, turn) at C4.");
}

#[test]
fn groups_come_in_reading_order_and_large_tokens_have_room() {
    for count in [6, 15, 40] {
        let (mut crowd, sizes) = (crowd(count), Sizes::for_crowd(count));
        crowd.clusters[0].members[1].0.size = Size::Colossal;
        let cards = shelve(&crowd.clusters, sizes, [0.0, 0.0], 344.0);
        assert!(cards.iter().map(|(card, _)| card.label).eq(crowd.clusters.iter().map(|it| it.label.as_deref())));
        let (card, frame) = &cards[0];
        let band = card.bands[0].sizes(sizes);
        assert!(
            card.bands[0].rows(sizes, frame.width).all(|row| band.pitch(row.len(), frame.width) > 3.0 * band.radius)
        );
        assert_eq!(band.radius, 2.0 * sizes.radius);
    }
}

#[test]
fn kinds_of_foe_and_of_damage_have_their_own_colours() {
    let orc = |kind| pixels(melee(&alone(Token { kind, ..token("Orc", Side::Foes) })));
    assert_eq!([0, 1].map(|kind| count(&orc(kind), palette::KINDS[1]) > 1000), [false, true]);
    let (field, cold) = (open(8, 8), Some(crate::dice::DamageType::Cold));
    let frost = pixels(map(&MapScene { aimed: vec![Square::new(4, 4)], damage: cold, ..scene(&field, &["A1"]) }));
    assert!(count(&frost, Colour::of_damage(cold)) > 0 && count(&frost, BLAST) == 0);
}

#[test]
fn no_wall_door_or_painting_under_the_fog_changes_a_pixel() {
    let drawn = |behind: &[[[f64; 2]; 2]], has_door: bool, paint: u8, is_foggy: bool| {
        let walls = [[[3.0, 0.0], [3.0, 4.0]]].into_iter().chain(behind.iter().copied());
        let door = has_door.then_some(crate::grid::Portal { ends: [[5.0, 1.0], [5.0, 2.0]], open: false });
        let field = Field::new(&Map::from_segments(7, 4, walls, door).unwrap(), &Alterations::default());
        let (mut explored, lookouts) = (Default::default(), &[space("A1")]);
        field.explore(&mut explored, lookouts);
        let mut file = std::io::Cursor::new(Vec::new());
        // The paint begins with one of JPEG's blocks, so that none of it bleeds into the room.
        RgbImage::from_fn(56, 32, |x, _| image::Rgb([if x < 24 { 99 } else { paint }; 3]))
            .write_to(&mut file, ImageFormat::Jpeg)
            .unwrap();
        let fog = is_foggy.then_some(Fog { explored: &explored, lookouts });
        map(&MapScene { fog, background: Some(file.get_ref()), ..scene(&field, &["A1"]) }).unwrap()
    };
    let twins = |is_foggy| drawn(&[], false, 0, is_foggy) == drawn(&[[[3.0, 2.0], [7.0, 2.5]]], true, 255, is_foggy);
    assert!(twins(true) && !twins(false));
}

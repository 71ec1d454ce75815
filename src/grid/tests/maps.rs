//! Reading and altering maps, walls that are off the grid, and where everyone starts.

use super::*;

const RULES: Conventions = Conventions::DND_5E;

#[test]
fn a_text_map_as_editors_save_it() {
    let plain = Map::from_text("####\n#.+.\n#.##").unwrap();
    assert_eq!(Map::from_text("\u{feff}\r\n####  \r\n#.+.\t\r\n#.\r\n\r\n"), Ok(plain.clone()));
    assert_eq!(serde_json::from_str::<Map>(&serde_json::to_string(&plain).unwrap()).unwrap(), plain);
    assert_eq!(Map::from_text("\n..\n.é"), Err(MapError::BadCharacter { row: 3, column: 2, found: 'é' }));
    assert_eq!(Map::from_text(" \n"), Err(MapError::Empty));
    assert_eq!(Map::from_text(&".".repeat(201)), Err(MapError::TooLarge { columns: 201, rows: 1 }));
}

#[test]
fn segments_are_clipped_before_they_are_counted() {
    let (outside, point, across) =
        ([[-3.0, 1.0], [-1.0, 9.0]], [[1.0, 1.0], [1.0, 1.000_01]], [[-5.0, 2.0], [9.0, 2.0]]);
    let walls = std::iter::repeat_n(outside, 30_000).chain([point, across]);
    let kept = Barrier::Segment(Segment::between(square("A3"), square("E3")));
    assert_eq!(field(&Map::from_segments(4, 4, walls, []).unwrap()).walls(), [kept]);
    assert_eq!(Map::from_segments(4, 4, std::iter::repeat(across), []), Err(MapError::TooManySegments));
    assert_eq!(Map::from_segments(4, 4, [[[f64::NAN, 0.0], [1.0, 1.0]]], []), Err(MapError::BadCoordinate));
}

#[test]
fn alterations_change_what_blocks_and_can_be_taken_back() {
    let map = Map::from_text(".#.\n.+.\n.#.").unwrap();
    let sees = |alterations: &Alterations| Field::new(&map, alterations).line_of_effect(space("A2"), space("C2"));
    let (door, wall) = (field(&map).door_near(square("A2")).unwrap(), Barrier::Square(square("B1")));
    let force = Segment::between(square("C1"), square("C4"));
    let mut alterations = Alterations::default();
    assert!(!sees(&alterations));
    alterations.toggle(door);
    assert!(sees(&alterations));
    alterations.add_force(force);
    alterations.remove_wall(&map, wall);
    assert!(!sees(&alterations) && Field::new(&map, &alterations).fits(space("B1")));
    assert_eq!(
        serde_json::from_str::<Alterations>(&serde_json::to_string(&alterations).unwrap()).unwrap(),
        alterations
    );
    alterations.add_wall(&map, wall);
    alterations.toggle(door);
    let mut force_alone = Alterations::default();
    force_alone.add_force(force);
    assert_eq!(alterations, force_alone);
}

#[test]
fn nothing_leaks_through_a_wall_that_crosses_squares() {
    let through_centres = walled(6, 6, &[[[0.0, 0.0], [3.0, 3.0]], [[3.0, 3.0], [6.0, 6.0]]]);
    let off_the_lines = walled(6, 6, &[[[2.64, 0.0], [2.64, 6.0]]]);
    for (field, shape) in itertools::iproduct!(
        [through_centres, off_the_lines],
        [TemplateShape::Sphere { radius: 60 }, TemplateShape::Spread { radius: 60 }]
    ) {
        let from = |name| open(RULES, shape).on(field.clone()).at(square(name)).cast(&[]).squares;
        let (west, east) = (from("B5"), from("F2"));
        assert!(west.len() + east.len() == 36 && west.iter().all(|square| !east.contains(square)));
        assert!(!field.fits(Space::new(square("C3"), 2)));
    }
}

#[test]
fn a_spread_gets_through_a_doorway_that_is_off_the_grid() {
    let rooms = walled(6, 4, &[[[3.0, 0.0], [3.0, 1.6]], [[3.0, 2.4], [3.0, 4.0]]]);
    assert!(
        open(Conventions::DND_35, TemplateShape::Spread { radius: 20 })
            .on(rooms)
            .at(square("C3"))
            .catches(square("D1"))
    );
}

#[test]
fn reach_stops_at_a_wall() {
    let rooms = walled(4, 4, &[[[2.0, 0.0], [2.0, 4.0]]]);
    let reaches = |rules, a, b, feet| rooms.within_reach(&rules, space(a), space(b), feet);
    assert!(reaches(Conventions::TRUE_SHAPES, "A1", "B2", 5) && !reaches(RULES, "B2", "C2", 5));
    assert!(reaches(RULES, "A1", "A3", 10) && !reaches(RULES, "A1", "A3", 5));
}

#[test]
fn everyone_starts_indoors_with_their_group() {
    let corners = [[20.0, 2.0], [32.0, 2.0], [32.0, 12.0], [20.0, 12.0]];
    let dungeon = walled(40, 30, &corners.into_iter().circular_tuple_windows().map(|(a, b)| [a, b]).collect_vec());
    let recruit = |side, team| Footprint { side, team };
    let groups =
        [vec![recruit(1, 0), recruit(1, 0), recruit(3, 1)], vec![recruit(1, 0), recruit(1, 1)], vec![recruit(2, 1)]];
    let placed = dungeon.deploy(&groups, &[]).unwrap();
    for (group, spaces) in groups.iter().zip(&placed) {
        assert!(group.iter().map(|recruit| recruit.side).eq(spaces.iter().map(|space| space.side())));
        assert!(RULES.chained(spaces, 5) && spaces.iter().tuple_combinations().all(|(a, b)| !a.overlaps(*b)));
        assert!(spaces.iter().all(|&at| dungeon.fits(at) && dungeon.line_of_effect(at, space("V4"))));
    }
    for (a, b) in placed.iter().tuple_combinations() {
        assert!(itertools::iproduct!(a, b).all(|(&a, &b)| RULES.distance(a, b) > 10));
    }
}

#[test]
fn a_crowd_fills_every_square_before_it_is_refused() {
    let (cells, one) = (drawn("..#.. ..#.."), Footprint { side: 1, team: 0 });
    assert_eq!(cells.deploy(&[vec![one; 7]], &[space("A1")]).unwrap()[0].iter().unique().count(), 7);
    assert_eq!(cells.deploy(&[vec![one; 8]], &[space("A1")]), Err(NoRoom));
}

#[test]
fn a_field_can_be_shared_between_threads() {
    fn shared<T: Send + Sync>() {}
    shared::<Field>();
}

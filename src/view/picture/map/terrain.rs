//! What lies under the tokens on a map: the floor, its grid, walls, doors and areas.

use std::collections::BTreeSet;

use itertools::{Either, Itertools};

use super::viewport::Viewport;
use crate::{
    grid::{Barrier, Door, MapSize, Point, Segment, Square},
    lists::Lean,
    raster::{Shrinker, jpeg::Jpeg},
    view::picture::{
        DrawError, Fog, MapScene,
        canvas::{Canvas, Frame, Outline, Pixel},
        palette::{BLAST, Colour, DOOR, FLOOR, FORCE, INK, NIGHT, ROCK},
    },
};

/// A square of an area, and which of its sides, clockwise from the top, are on the area's edge.
pub type FloorTile = (Frame, [bool; 4]);

pub fn draw_floor(canvas: &mut Canvas, view: &Viewport, scene: &MapScene) -> Result<(), DrawError> {
    let background = scene.background;
    match background {
        Some(file) => draw_background(canvas, view, scene.field.size(), file, scene.fog)?,
        None => canvas.fill(&Outline::frames([view.frame]), FLOOR),
    }
    let (Viewport { crop, frame, cell }, thickness) = (view, (view.cell / 40.0).min(0.6));
    let down = (0..=crop.columns.len()).map(|n| Frame { x: frame.x + n as f32 * cell, width: thickness, ..*frame });
    let across = (0..=crop.rows.len()).map(|n| Frame { y: frame.y + n as f32 * cell, height: thickness, ..*frame });
    let colour = if background.is_some() { NIGHT.faded(0.4) } else { INK.faded(0.14) };
    down.chain(across).for_each(|line| canvas.fill(&Outline::frames([line]), colour));
    Ok(())
}

fn draw_background(
    canvas: &mut Canvas,
    view: &Viewport,
    size: MapSize,
    file: &[u8],
    fog: Option<Fog>,
) -> Result<(), DrawError> {
    let mut whole = Jpeg::open(file, None)?.decode()?;
    let [whole_width, whole_height] = whole.size;
    let across = |column: u16| whole_width * u32::from(column) / u32::from(size.columns);
    let down = |row: u16| whole_height * u32::from(row) / u32::from(size.rows);
    // Blacked out before scaling, which blends each pixel with its neighbours.
    for (first, count) in fog.iter().flat_map(|fog| view.crop.runs(|square| !fog.explored.contains(square))) {
        for y in down(first.row)..down(first.row + 1) {
            let byte = |column| 3 * (y * whole_width + across(column)) as usize;
            whole.samples[byte(first.column)..byte(first.column + count)].fill(0);
        }
    }
    let [left, right] = [view.crop.columns.start, view.crop.columns.end].map(across);
    let [top, bottom] = [view.crop.rows.start, view.crop.rows.end].map(down);
    if let Some(mut shrinker) = Shrinker::new([right - left, bottom - top], canvas.pixels_in(view.frame)) {
        for row in whole.rows().take(bottom as usize).skip(top as usize) {
            shrinker.add_row(&row[3 * left as usize..3 * right as usize]);
        }
        shrinker.finish().inspect(|part| canvas.paste(part.as_ref(), view.frame));
    }
    // Dimmed, so that tokens and areas stand out from the brightest art.
    canvas.fill(&Outline::frames([view.frame]), NIGHT.faded(0.2));
    Ok(())
}

pub fn draw_barriers(canvas: &mut Canvas, view: &Viewport, scene: &MapScene) {
    let MapScene { field, planes, fog, .. } = scene;
    let ends = |segment: &Segment| [segment.0, segment.1].map(|end| view.spot(end.in_squares()));
    let lines = |segments: &[Segment]| {
        let shown = segments.iter().filter(|segment| view.may_show(ends(segment)));
        let parts = shown.flat_map(|segment| known_parts(segment, *fog));
        Outline::lines(parts.map(|part| part.map(|end| view.spot(end))))
    };
    let (mut solid, thin): (BTreeSet<_>, Vec<_>) = field.walls().iter().partition_map(|wall| match wall {
        Barrier::Square(square) => Either::Left(*square),
        Barrier::Segment(segment) => Either::Right(*segment),
    });
    solid.retain(|square| fog.is_none_or(|fog| fog.explored.contains(*square)));
    canvas.fill(&Outline::frames(tiles(view, &solid).into_iter().map(|(frame, _)| frame)), ROCK);
    let thickness = (view.cell * 0.08).clamp(0.6, 2.2);
    canvas.cased(&lines(&thin), INK, thickness);
    canvas.cased(&lines(planes), BLAST, thickness * 1.5);
    canvas.cased(&lines(field.walls_of_force()), FORCE, thickness * 1.5);

    for door in doors_in_view(view, scene) {
        let ends = match door.barrier {
            Barrier::Segment(segment) => ends(&segment),
            Barrier::Square(square) => {
                // It hangs between the walls on either side of it.
                let [above, _, below, _] = neighbours(square).map(|next| solid.contains(&next));
                let ([x, y], half) = (view.place(square).centre(), view.cell / 2.0);
                if above || below { [[x, y - half], [x, y + half]] } else { [[x - half, y], [x + half, y]] }
            }
        };
        draw_door(canvas, ends, door.open, view.cell);
    }
}

pub fn doors_in_view<'a>(view: &'a Viewport, scene: &'a MapScene) -> impl Iterator<Item = &'a Door> {
    let is_known = |door: &Door| match door.barrier {
        Barrier::Square(square) => scene.fog.is_none_or(|fog| fog.explored.contains(square)),
        Barrier::Segment(segment) => !known_parts(&segment, scene.fog).is_empty(),
    };
    scene.field.doors().iter().filter(move |door| view.crop.shows(door.barrier.square().into()) && is_known(door))
}

fn known_parts(segment: &Segment, fog: Option<Fog>) -> Vec<[[f64; 2]; 2]> {
    let ends = [segment.0, segment.1].map(Point::in_squares);
    fog.map_or(vec![ends], |fog| fog.known_parts(ends))
}

/// A thick bar when it is closed, and a dotted line between its posts when it is open.
pub fn draw_door(canvas: &mut Canvas, ends: [Pixel; 2], open: bool, cell: f32) {
    let (line, thickness) = (Outline::lines([ends]), (cell * 0.17).clamp(1.0, 4.5));
    if open {
        canvas.cased(&line.dashed(thickness * 0.7), DOOR, thickness * 0.25);
        for post in ends {
            canvas.fill(&Outline::circle(post, thickness * 0.75), NIGHT);
            canvas.fill(&Outline::circle(post, thickness * 0.5), DOOR);
        }
    } else {
        canvas.cased(&line, DOOR, thickness);
    }
}

/// Those of the squares that are in view.
pub fn tiles(view: &Viewport, squares: &BTreeSet<Square>) -> Vec<FloorTile> {
    let shown = squares.iter().copied().filter(|square| view.crop.shows((*square).into()));
    shown.map(|square| (view.place(square), neighbours(square).map(|next| !squares.contains(&next)))).gather()
}

pub fn draw_aim(canvas: &mut Canvas, tiles: &[FloorTile], colour: Colour) {
    canvas.fill(&Outline::frames(tiles.iter().map(|(frame, _)| *frame)), colour.faded(0.3));
    canvas.cased(&edge(tiles), colour, 1.3);
}

/// Crosshairs, on the point that an area spreads from.
pub fn draw_origin(canvas: &mut Canvas, [x, y]: Pixel, cell: f32) {
    let reach = (cell * 0.26).clamp(3.0, 6.0);
    let hairs = [[[x - reach, y], [x + reach, y]], [[x, y - reach], [x, y + reach]]];
    canvas.cased(&Outline::circle([x, y], reach * 0.6), INK, reach * 0.2);
    canvas.cased(&Outline::lines(hairs), INK, reach * 0.2);
}

/// Hatched, so that it can be told from an aim that covers it.
pub fn draw_lasting(canvas: &mut Canvas, tiles: &[FloorTile], colour: Colour) {
    let hatching = tiles.iter().flat_map(|(frame, _)| {
        let ([[left, top], _, [right, bottom], _], [x, y]) = (frame.corners(), frame.centre());
        [[[left, y], [x, top]], [[left, bottom], [right, top]], [[x, bottom], [right, y]]]
    });
    canvas.fill(&Outline::frames(tiles.iter().map(|(frame, _)| *frame)), colour.faded(0.2));
    canvas.stroke(&Outline::lines(hatching), colour.faded(0.6), 0.6);
    canvas.cased(&edge(tiles), colour, 1.0);
}

fn edge(tiles: &[FloorTile]) -> Outline {
    Outline::lines(tiles.iter().flat_map(|(frame, outer)| {
        let sides = frame.corners().into_iter().circular_tuple_windows().zip(outer);
        sides.filter_map(|((from, to), outer)| outer.then_some([from, to]))
    }))
}

/// Clockwise from the north. A step off the top or the left wraps round, and so lands on no map.
fn neighbours(Square { column, row }: Square) -> [Square; 4] {
    [(0, -1), (1, 0), (0, 1), (-1, 0)]
        .map(|(east, south)| Square::new(column.wrapping_add_signed(east), row.wrapping_add_signed(south)))
}

//! Times the placement search against the plain search, as walls multiply, and on the largest map; and a preview.

use std::{
    error::Error,
    hint::black_box,
    time::{Duration, Instant},
};

use tussle::{
    fight::{Side, Vigour},
    grid::{Alterations, Casting, Conventions, Feet, Field, Map, Shape, Space, Square, Template},
    mapfile,
    picture::{self, MapScene, Mark, Token},
};

type Ends = [[f64; 2]; 2];

const FIREBALLS: [(&str, Conventions, Shape); 3] = [
    ("5e, in straight lines", Conventions::DND_5E, Shape::Sphere { radius: 20 }),
    ("5e, round corners", Conventions::DND_5E, Shape::Spread { radius: 20 }),
    ("3.5 spread", Conventions::DND_35, Shape::Spread { radius: 20 }),
];

fn main() -> Result<(), Box<dyn Error>> {
    let walls = dungeon(48, 27, 170);
    let (plain, curved) = (Battle::new(48, 27, &walls, 30)?, Battle::new(48, 27, &roughen(&walls), 30)?);
    println!("Fireball on 48 × 27 squares with 170 segments and 30 creatures, each casting in turn");
    for (name, conventions, shape) in FIREBALLS {
        let template = ranged(shape, 150);
        let search = |battle: &Battle| battle.mean(&conventions, &template, |casting| casting.search(&battle.spaces));
        let (fast, dense) = (search(&plain), search(&curved));
        let slow = plain.mean(&conventions, &template, |casting| casting.search_plainly(&plain.spaces));
        println!("  {name}: search {fast:.2?}, plain search {slow:.2?}, search with 1,700 segments {dense:.2?}");
        println!("    {:.0} times as fast as the plain search (target: at least 20)", slow.div_duration_f64(fast));
        println!(
            "    {:.1} times as long with ten times the segments (target: at most 3)",
            dense.div_duration_f64(fast)
        );
    }
    preview(&plain)?;

    for segments in [0, 2_000, 20_000] {
        let walls = dungeon(200, 200, segments);
        let (battle, built) = timed(|| Battle::new(200, 200, &walls, 200));
        let Battle { field, spaces } = &battle?;
        println!("200 × 200 squares with {segments} segments and 200 creatures, no caster (built in {built:.0?})");
        for (conventions, shape) in [
            (Conventions::DND_35, Shape::Spread { radius: 20 }),
            (Conventions::DND_5E, Shape::cone(60)),
            (Conventions::DND_5E, Shape::Sphere { radius: 360 }),
            (Conventions::DND_35, Shape::Spread { radius: 360 }),
            (Conventions::DND_35, Shape::Cylinder { radius: 360 }),
        ] {
            let casting = Casting { field, conventions: &conventions, template: &Template::new(shape), caster: None };
            let (choices, time) = timed(|| casting.search(spaces));
            println!("  {time:>6.0?}, {:>5} sets: {shape:?}", choices.len());
        }
    }
    Ok(())
}

/// A search, and the picture of its fullest placement over a background as large as any that is stored for this map.
fn preview(Battle { field, spaces }: &Battle) -> Result<(), Box<dyn Error>> {
    let art = image::RgbImage::from_fn(48 * 64, 27 * 64, |x, y| image::Rgb([x ^ y, x, y].map(|shade| shade as u8)));
    let mut upload = std::io::Cursor::new(Vec::new());
    art.write_to(&mut upload, image::ImageFormat::Png)?;
    let stored = mapfile::read("art.png", upload.get_ref(), Some((48, 27)), mapfile::Megapixels::MAX)?.background;
    let tokens = spaces.iter().zip(1..).map(|(&space, number)| {
        let (name, side, vigour) = (format!("Goblin {number}"), Side::Foes, Vigour::Hurt);
        (Token { name, side, vigour, fraction: None, conditions: vec![], acting: false, mark: Mark::None }, space)
    });
    let template = &ranged(Shape::Spread { radius: 20 }, 150);
    let casting = Casting { field, conventions: &Conventions::DND_5E, template, caster: Some(spaces[0]) };
    let (drawn, time) = timed(|| -> Result<_, Box<dyn Error>> {
        let best = casting.search(spaces).into_iter().max_by_key(|choice| choice.caught.len()).ok_or("no placement")?;
        let aimed = casting.cast(&best.placement, spaces)?.squares;
        let (title, background, tokens) = (best.placement.to_string(), stored.as_deref(), tokens.collect());
        Ok(picture::map(&MapScene {
            title,
            field,
            background,
            tokens,
            aimed,
            lasting: vec![],
            planes: vec![],
            whole: false,
        })?)
    });
    println!("  search and picture: {time:.0?} for {} kB (target: at most 300 ms)", drawn?.len() / 1000);
    Ok(())
}

struct Battle {
    field: Field,
    spaces: Vec<Space>,
}

impl Battle {
    /// Every tenth creature is Large.
    fn new(columns: u16, rows: u16, walls: &[Ends], creatures: usize) -> Result<Self, Box<dyn Error>> {
        let map = Map::from_segments(columns.into(), rows.into(), walls.iter().copied(), [])?;
        let mut dice = Dice(2);
        let mut square = || Square::new(dice.below(columns - 1), dice.below(rows - 1));
        let spaces = (0..creatures).map(|number| Space::new(square(), 1 + u8::from(number % 10 == 9))).collect();
        Ok(Self { field: Field::new(&map, &Alterations::default()), spaces })
    }

    /// The mean over all casters of the best of five runs.
    fn mean<T>(&self, conventions: &Conventions, template: &Template, search: impl Fn(Casting) -> T) -> Duration {
        let times = self.spaces.iter().filter_map(|&caster| {
            let casting = Casting { field: &self.field, conventions, template, caster: Some(caster) };
            (0..5).map(|_| timed(|| search(casting)).1).min()
        });
        times.sum::<Duration>() / self.spaces.len() as u32
    }
}

fn ranged(shape: Shape, range: Feet) -> Template {
    Template { range: Some(range), ..Template::new(shape) }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (black_box(work()), start.elapsed())
}

/// Short walls scattered over the map: a third run across, a third down, and a third at a slant off the grid lines.
fn dungeon(columns: u16, rows: u16, segments: usize) -> Vec<Ends> {
    let mut dice = Dice(1);
    let wall = |number| {
        let [x, y, length] = [dice.below(columns), dice.below(rows), 1 + dice.below(3)].map(f64::from);
        match number % 3 {
            0 => [[x, y], [x + length, y]],
            1 => [[x, y], [x, y + length]],
            _ => [[x + 0.3, y + 0.1], [x + 0.9, y + 0.7 * length]],
        }
    };
    (0..segments).map(wall).collect()
}

/// The same walls, each as ten slightly crooked segments, which is how map editors write curves.
fn roughen(walls: &[Ends]) -> Vec<Ends> {
    let pieces = walls.iter().flat_map(|&[from, to]| {
        let joint = move |n: u8| {
            let wobble = f64::from(n % 2) * 0.03;
            [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * f64::from(n) / 10.0 + wobble)
        };
        (0..10).map(move |n| [joint(n), joint(n + 1)])
    });
    pieces.collect()
}

/// A generator of its own, so that the maps never change with a library's version.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: u16) -> u16 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((self.0 >> 33) % u64::from(limit)) as u16
    }
}

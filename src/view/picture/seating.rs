//! Where everything goes in the picture without a map: tokens in rows, rows in bands, bands on cards, cards on shelves.

use itertools::Itertools;

use super::{
    Cluster, Token,
    canvas::{Frame, Pixel},
};
use crate::{
    lists::Sorting,
    model::{Rank, Side},
};

/// The room for a card's label.
pub const HEADING: f32 = 16.0;
pub const PADDING: f32 = 3.0;
const GAP: f32 = 5.0;

/// How large each combatant is drawn.
#[derive(Debug, Clone, Copy)]
pub struct Sizes {
    pub radius: f32,
    /// The type size of a name.
    pub name: f32,
    /// The least width for a token and its name.
    pub seat: f32,
}

impl Sizes {
    pub fn for_crowd(count: usize) -> Sizes {
        match count {
            0..=10 => Sizes { radius: 19.0, name: 13.0, seat: 70.0 },
            11..=28 => Sizes { radius: 14.0, name: 11.0, seat: 52.0 },
            _ => Sizes { radius: 10.5, name: 9.5, seat: 40.0 },
        }
    }

    /// With room for a token that is so many times the usual size.
    fn grown(self, scale: f32) -> Sizes {
        Sizes { radius: self.radius * scale, seat: self.seat.max(self.radius * scale * 3.3), ..self }
    }

    /// With its marks and its health.
    pub fn token_height(self) -> f32 {
        self.radius * 2.9
    }

    pub fn row_height(self, row: &[&Token]) -> f32 {
        let lines = if row.iter().all(|token| token.conditions.is_empty()) { 1.3 } else { 2.3 };
        self.token_height() + self.name * lines
    }

    /// From one token to the next in a row of so many.
    pub fn pitch(self, count: usize, card_width: f32) -> f32 {
        ((card_width - 2.0 * PADDING) / count as f32).min(self.seat * 2.0)
    }

    fn columns(self, card_width: f32) -> usize {
        (((card_width - 2.0 * PADDING) / self.seat + 0.01) as usize).max(1)
    }
}

/// Packs the cards onto shelves in reading order, and stretches them to fill each shelf.
pub fn shelve(clusters: &[Cluster], sizes: Sizes, [left, mut y]: Pixel, width: f32) -> Vec<(GroupCard<'_>, Frame)> {
    let groups = clusters.iter().filter_map(|cluster| GroupCard::new(Some(cluster.label.as_ref()?), &cluster.members));
    let alone = clusters.iter().filter(|cluster| cluster.label.is_none()).flat_map(|cluster| &cluster.members);
    let spare = |shelf: &[Pile]| width + GAP - shelf.iter().map(|pile| pile.width + GAP).sum::<f32>();
    let tallest = |shelf: &[Pile]| shelf.iter().map(|pile| pile.height(sizes)).fold(0.0, f32::max);

    let mut shelves: Vec<Vec<Pile>> = Vec::new();
    for card in groups.chain(GroupCard::new(None, alone)) {
        let needed = card.width(sizes, width);
        let gap_beneath = shelves.last_mut().and_then(|shelf| {
            // A shelf may grow a little, since that costs less than another shelf.
            let most = tallest(shelf) + sizes.token_height();
            shelf.last_mut().filter(|pile| {
                pile.width >= card.least_width(sizes)
                    && pile.height(sizes) + GAP + card.height(sizes, pile.width) <= most
            })
        });
        if let Some(pile) = gap_beneath {
            pile.cards.push(card);
            continue;
        }
        let pile = Pile { cards: vec![card], width: needed };
        match shelves.last_mut().filter(|shelf| spare(shelf) >= needed + GAP) {
            Some(shelf) => shelf.push(pile),
            None => shelves.push(vec![pile]),
        }
    }
    let mut placed = Vec::new();
    for mut shelf in shelves {
        let extra = spare(&shelf) / shelf.len() as f32;
        shelf.iter_mut().for_each(|pile| pile.width += extra);
        let (mut x, height) = (left, tallest(&shelf));
        for pile in shelf {
            let (mut top, extra) = (y, (height - pile.height(sizes)) / pile.cards.len() as f32);
            for card in pile.cards {
                let frame = Frame::new([x, top], pile.width, card.height(sizes, pile.width) + extra);
                top += frame.height + GAP;
                placed.push((card, frame));
            }
            x += pile.width + GAP;
        }
        y += height + GAP;
    }
    placed
}

/// Short cards, one above another beside a tall one.
struct Pile<'a> {
    cards: Vec<GroupCard<'a>>,
    width: f32,
}

impl Pile<'_> {
    fn height(&self, sizes: Sizes) -> f32 {
        self.cards.iter().map(|card| card.height(sizes, self.width) + GAP).sum::<f32>() - GAP
    }
}

/// A group, or everyone who stands alone.
pub struct GroupCard<'a> {
    pub label: Option<&'a str>,
    pub bands: Vec<Band<'a>>,
}

impl<'a> GroupCard<'a> {
    fn new(label: Option<&'a str>, members: impl IntoIterator<Item = &'a (Token, Rank)>) -> Option<GroupCard<'a>> {
        // Foes are above the line of battle, with their front rank nearest to it, and everyone else is below.
        let depth = |(token, rank): &(Token, Rank)| match token.side {
            Side::Foes if label.is_some() => -1 - *rank as i8,
            _ => *rank as i8,
        };
        let members = members.into_iter().in_order_of(|member| (depth(member), member.0.side)).collect_vec();
        let opposed = members.iter().any(|(token, _)| token.side == Side::Party) && depth(members.first()?) < 0;
        let mut bands = Vec::new();
        let mut above = 0;
        for band in members.chunk_by(|a, b| depth(a) == depth(b)) {
            let (rank, tokens) = (band[0].1, band.iter().map(|(token, _)| token).collect());
            let clashes = opposed && above < 0 && depth(band[0]) >= 0;
            bands.push(Band { rank, tokens, clashes, captioned: rank != Rank::Front });
            above = depth(band[0]);
        }
        (!bands.is_empty()).then_some(GroupCard { label, bands })
    }

    pub fn height(&self, sizes: Sizes, width: f32) -> f32 {
        HEADING + self.bands.iter().map(|band| band.height(sizes, width)).sum::<f32>() + PADDING / 2.0
    }

    /// As narrow as it can be without taking more rows than it would on a shelf of its own.
    fn width(&self, sizes: Sizes, shelf: f32) -> f32 {
        let widest_row =
            |band: &Band| band.rows(sizes, shelf).map(<[_]>::len).max().unwrap_or(1) as f32 * band.sizes(sizes).seat;
        self.bands.iter().map(widest_row).fold(0.0, f32::max) + 2.0 * PADDING
    }

    fn least_width(&self, sizes: Sizes) -> f32 {
        self.width(sizes, 0.0)
    }
}

/// Those on a card who hold one rank on one side of the line.
pub struct Band<'a> {
    pub rank: Rank,
    tokens: Vec<&'a Token>,
    /// The line of battle runs along its top.
    pub clashes: bool,
    pub captioned: bool,
}

impl<'a> Band<'a> {
    pub const CLASH: f32 = 10.0;
    const CAPTION: [f32; 2] = [36.0, 10.0];

    /// Its rows are spaced for its largest token.
    pub fn sizes(&self, usual: Sizes) -> Sizes {
        usual.grown(self.tokens.iter().map(|token| token.scale()).fold(1.0, f32::max))
    }

    /// The room above the first row. A caption takes none where it fits beside the first token.
    pub fn lead(&self, sizes: Sizes, width: f32) -> f32 {
        let count = self.rows(sizes, width).next().map_or(1, <[_]>::len);
        let sizes = self.sizes(sizes);
        let beside = (width - (count - 1) as f32 * sizes.pitch(count, width)) / 2.0 - sizes.radius * 1.5;
        let crowded = self.captioned && beside < PADDING + Self::CAPTION[0];
        f32::from(self.clashes) * Self::CLASH + f32::from(crowded) * Self::CAPTION[1] + f32::from(self.captioned) * 2.0
    }

    /// Of even length, so that nobody is left over on a row alone.
    pub fn rows(&self, sizes: Sizes, width: f32) -> impl Iterator<Item = &[&'a Token]> {
        let rows = self.tokens.len().div_ceil(self.sizes(sizes).columns(width));
        self.tokens.chunks(self.tokens.len().div_ceil(rows))
    }

    pub fn height(&self, sizes: Sizes, width: f32) -> f32 {
        self.lead(sizes, width) + self.rows(sizes, width).map(|row| self.sizes(sizes).row_height(row)).sum::<f32>()
    }
}

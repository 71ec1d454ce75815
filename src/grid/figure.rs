//! The solid that an area would fill if there were no walls, and which squares that takes.

use super::{
    Fit, Segment, Space, Square,
    beam::{Beam, Slant},
    distance::alternating,
    plane::{Rect, SQUARE, Span},
};

/// What lies within all of some forms.
#[derive(Clone, Debug)]
pub(super) struct Figure {
    /// No square outside these is taken.
    pub bounds: Rect,
    forms: Vec<Form>,
}

#[derive(Clone, Debug)]
pub(super) enum Form {
    Round(Round),
    /// Boxes, each taking the squares whose centres it holds.
    Blocks(Vec<(Rect, Span)>),
    Beam(Beam),
    Slant(Slant),
    /// Every square, between two heights.
    Slab(Span),
    /// Everything but a creature's space.
    Outside(Space),
}

impl Figure {
    pub fn new(bounds: Rect, form: Form) -> Self {
        Self { bounds, forms: vec![form] }
    }

    pub fn round(round: Round) -> Self {
        Self::new(round.centre.grown(round.radius), Form::Round(round))
    }

    pub fn beam(beam: Beam) -> Self {
        Self::new(beam.bounds().grown(1), Form::Beam(beam))
    }

    pub fn blocks(blocks: Vec<(Rect, Span)>) -> Option<Self> {
        let bounds = blocks.iter().map(|block| block.0).reduce(Rect::union)?;
        Some(Self::new(bounds, Form::Blocks(blocks)))
    }

    pub fn and(mut self, form: impl Into<Option<Form>>) -> Self {
        self.forms.extend(form.into());
        self
    }

    /// Whether it takes a square at the height of its occupant, or, with none, at any height.
    pub fn holds(&self, square: Square, occupant: Option<Space>) -> bool {
        let span = occupant.map_or(Span::ALL, Space::span);
        self.bounds.overlaps(square.rect())
            && self.forms.iter().all(|form| match form {
                Form::Round(round) => round.holds(square, span),
                Form::Blocks(blocks) => {
                    blocks.iter().any(|(rect, tall)| rect.contains(square.centre()) && tall.overlaps(span))
                }
                Form::Beam(beam) => beam.holds(square, occupant),
                Form::Slant(slant) => slant.holds(square, span),
                Form::Slab(slab) => slab.overlaps(span),
                Form::Outside(space) => !(space.rect().contains(square.centre()) && space.span().overlaps(span)),
            })
    }

    /// The centre line, if it is a beam.
    pub fn axis(&self) -> Option<Segment> {
        self.forms.iter().find_map(|form| if let Form::Beam(beam) = form { Some(beam.axis()) } else { None })
    }

    /// The heights to which it is confined, if it has a flat top.
    pub fn heights(&self) -> Span {
        let slab = self.forms.iter().find_map(|form| if let Form::Slab(slab) = form { Some(*slab) } else { None });
        slab.unwrap_or(Span::ALL)
    }
}

/// What lies within a radius of a point or of a box.
#[derive(Clone, Copy, Debug)]
pub(super) struct Round {
    pub centre: Rect,
    pub span: Span,
    pub radius: i64,
    pub fit: Fit,
}

impl Round {
    /// Height is measured to the nearest part of the occupant, so a sphere on the floor takes its whole circle.
    fn holds(self, square: Square, span: Span) -> bool {
        let (near, rise) = (self.centre.gap(square.rect()), self.span.gap(span));
        match self.fit {
            Fit::Centre => {
                self.centre.gap(Rect::at(square.centre())).length_squared() + rise * rise <= self.radius.pow(2)
            }
            Fit::AnyPart => near.length_squared() + rise * rise < self.radius.pow(2),
            Fit::Boxed => near.x.max(near.y).max(rise) < self.radius,
            Fit::FarCorner => alternating([near.x, near.y, rise].map(|gap| gap / SQUARE + 1)) * SQUARE <= self.radius,
        }
    }
}

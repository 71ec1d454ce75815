//! A sheet to draw on, the shapes to draw, and the file that comes of it.

use tiny_skia::{
    FillRule, FilterQuality, LineCap, LineJoin, Paint, Path, PathBuilder, Pattern, Pixmap, PixmapRef, SpreadMode,
    Stroke, StrokeDash, Transform,
};

use super::{
    DrawError,
    palette::{Colour, NIGHT},
};
use crate::raster::jpeg;

/// Across, then down.
pub type Pixel = [f32; 2];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Frame {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Frame {
    pub fn new([x, y]: Pixel, width: f32, height: f32) -> Frame {
        Frame { x, y, width, height }
    }

    pub fn around([x, y]: Pixel, width: f32, height: f32) -> Frame {
        Frame::new([x - width / 2.0, y - height / 2.0], width, height)
    }

    pub fn centre(self) -> Pixel {
        [self.x + self.width / 2.0, self.y + self.height / 2.0]
    }

    /// Clockwise from the top left.
    pub fn corners(self) -> [Pixel; 4] {
        let (right, bottom) = (self.x + self.width, self.y + self.height);
        [[self.x, self.y], [right, self.y], [right, bottom], [self.x, bottom]]
    }
}

/// Any number of outlines that are painted as one. An empty shape paints nothing.
pub struct Outline(pub Option<Path>);

impl Outline {
    pub fn circle([x, y]: Pixel, radius: f32) -> Outline {
        Outline(PathBuilder::from_circle(x, y, radius))
    }

    pub fn rounded(frame: Frame, radius: f32) -> Outline {
        let radius = radius.min(frame.width / 2.0).min(frame.height / 2.0);
        let sides = [[0.0, -radius], [radius, 0.0], [0.0, radius], [-radius, 0.0]];
        let mut path = PathBuilder::new();
        path.move_to(frame.x, frame.y + radius);
        for (turn, [x, y]) in frame.corners().into_iter().enumerate() {
            let (before, after) = (sides[turn], sides[(turn + 1) % 4]);
            path.line_to(x - before[0], y - before[1]);
            path.quad_to(x, y, x + after[0], y + after[1]);
        }
        path.close();
        Outline(path.finish())
    }

    pub fn polygon(corners: impl IntoIterator<Item = Pixel>) -> Outline {
        let mut path = PathBuilder::new();
        for [x, y] in corners {
            if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
        }
        path.close();
        Outline(path.finish())
    }

    pub fn frames(frames: impl IntoIterator<Item = Frame>) -> Outline {
        let mut path = PathBuilder::new();
        let rects = frames.into_iter().filter_map(|it| tiny_skia::Rect::from_xywh(it.x, it.y, it.width, it.height));
        rects.for_each(|rect| path.push_rect(rect));
        Outline(path.finish())
    }

    pub fn lines(lines: impl IntoIterator<Item = [Pixel; 2]>) -> Outline {
        let mut path = PathBuilder::new();
        for [from, to] in lines {
            path.move_to(from[0], from[1]);
            path.line_to(to[0], to[1]);
        }
        Outline(path.finish())
    }

    /// Dashes and gaps of the same length.
    pub fn dashed(&self, length: f32) -> Outline {
        Outline(self.0.as_ref().and_then(|path| path.dash(&StrokeDash::new(vec![length; 2], 0.0)?, 4.0)))
    }
}

pub struct Canvas {
    pixmap: Pixmap,
    scale: Transform,
}

impl Canvas {
    /// The file will be `pixels` wide.
    pub fn new(width: f32, height: f32, pixels: u32) -> Result<Canvas, DrawError> {
        let scale = pixels as f32 / width;
        let mut pixmap = Pixmap::new(pixels, (height * scale).ceil() as u32).ok_or(DrawError::TooLarge)?;
        pixmap.fill(NIGHT.into());
        Ok(Canvas { pixmap, scale: Transform::from_scale(scale, scale) })
    }

    /// The width and height of a frame in the file.
    pub fn pixels_in(&self, frame: Frame) -> [u32; 2] {
        [frame.width, frame.height].map(|length| (length * self.scale.sx).ceil() as u32)
    }

    pub fn fill(&mut self, shape: &Outline, colour: Colour) {
        self.paint(shape, &solid(colour));
    }

    pub fn stroke(&mut self, shape: &Outline, colour: Colour, width: f32) {
        let stroke = Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
        if let Some(path) = &shape.0 {
            self.pixmap.stroke_path(path, &solid(colour), &stroke, self.scale, None);
        }
    }

    /// A stroke with a dark edge, which shows on any background.
    pub fn cased(&mut self, shape: &Outline, colour: Colour, width: f32) {
        self.stroke(shape, NIGHT.faded(0.8), width * 1.9);
        self.stroke(shape, colour, width);
    }

    /// Stretches a picture over a frame.
    pub fn paste(&mut self, picture: PixmapRef, frame: Frame) {
        self.paste_within(picture, frame, &Outline::frames([frame]));
    }

    /// The same, cut to a shape.
    pub fn paste_within(&mut self, picture: PixmapRef, frame: Frame, shape: &Outline) {
        let fit = Transform::from_scale(frame.width / picture.width() as f32, frame.height / picture.height() as f32);
        let place = fit.post_translate(frame.x, frame.y);
        let shader = Pattern::new(picture, SpreadMode::Pad, FilterQuality::Bilinear, 1.0, place);
        self.paint(shape, &Paint { shader, anti_alias: false, ..Paint::default() });
    }

    /// Thorough compression would take ten times as long as the drawing.
    pub fn png(self) -> Result<Vec<u8>, DrawError> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.pixmap.width(), self.pixmap.height());
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(png::Filter::Up);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixmap.data())?;
        writer.finish()?;
        Ok(file)
    }

    pub fn jpeg(self) -> Result<Vec<u8>, DrawError> {
        Ok(jpeg::encode(&self.pixmap, 88)?)
    }

    fn paint(&mut self, shape: &Outline, paint: &Paint) {
        if let Some(path) = &shape.0 {
            self.pixmap.fill_path(path, paint, FillRule::Winding, self.scale, None);
        }
    }
}

fn solid(colour: Colour) -> Paint<'static> {
    Paint { shader: tiny_skia::Shader::SolidColor(colour.into()), ..Paint::default() }
}

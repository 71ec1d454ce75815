//! Scaling a picture down a row at a time, so that it never has to be copied, or even held, whole.

use tiny_skia::Pixmap;

use super::PAPER;

/// Each pixel of its result is the mean of those that merge into it, laid on paper.
pub struct Shrinker {
    from: [u32; 2],
    shrunk: Pixmap,
    /// For each column of the result: where it ends in a row that is added, and its red, green and blue so far.
    columns: Vec<(usize, [u64; 3])>,
    rows_added: u32,
    rows_done: u32,
}

impl Shrinker {
    /// A side that is shorter than `to` already is left as it is. None if the picture is empty.
    pub fn new(from: [u32; 2], to: [u32; 2]) -> Option<Shrinker> {
        let [width, height] = [0, 1].map(|axis| to[axis].max(1).min(from[axis]));
        let columns = (1..=width).map(|column| (start_of(column, width, from[0]) as usize, [0; 3])).collect();
        Some(Shrinker { from, shrunk: Pixmap::new(width, height)?, columns, rows_added: 0, rows_done: 0 })
    }

    /// Takes the next row from the top, with one to four samples for each pixel.
    pub fn add_row(&mut self, samples: &[u8]) {
        let (channels, mut at) = (samples.len() / self.from[0] as usize, 0);
        for (end, sums) in &mut self.columns {
            while at < *end {
                let [red, green, blue] = match samples[at * channels..(at + 1) * channels] {
                    [red, green, blue] => [red, green, blue],
                    [red, green, blue, alpha] => [on_paper(red, alpha), on_paper(green, alpha), on_paper(blue, alpha)],
                    [grey, alpha] => [on_paper(grey, alpha); 3],
                    [grey] => [grey; 3],
                    _ => [PAPER; 3],
                };
                *sums = [sums[0] + red as u64, sums[1] + green as u64, sums[2] + blue as u64];
                at += 1;
            }
        }
        self.rows_added += 1;
        if self.rows_added == self.start_of_row(self.rows_done + 1) {
            self.finish_row();
        }
    }

    /// None if rows are missing.
    pub fn finish(self) -> Option<Pixmap> {
        (self.rows_done == self.shrunk.height()).then_some(self.shrunk)
    }

    fn finish_row(&mut self) {
        let (rows, mut start) = (u64::from(self.rows_added - self.start_of_row(self.rows_done)), 0);
        let pixels = self.shrunk.data_mut().as_chunks_mut().0.iter_mut();
        for (pixel, (end, sums)) in pixels.skip(self.rows_done as usize * self.columns.len()).zip(&mut self.columns) {
            let count = rows * (*end - start) as u64;
            let mean = |sum: u64| ((sum + count / 2) / count) as u8;
            (*pixel, *sums, start) = ([mean(sums[0]), mean(sums[1]), mean(sums[2]), u8::MAX], [0; 3], *end);
        }
        self.rows_done += 1;
    }

    fn start_of_row(&self, row: u32) -> u32 {
        start_of(row, self.shrunk.height(), self.from[1])
    }
}

/// Where one of so many even parts of a length begins.
fn start_of(part: u32, parts: u32, length: u32) -> u32 {
    (u64::from(part) * u64::from(length) / u64::from(parts)) as u32
}

fn on_paper(ink: u8, alpha: u8) -> u8 {
    ((ink as u16 * alpha as u16 + PAPER as u16 * (255 - alpha as u16)) / 255) as u8
}

#[cfg(test)]
mod tests {
    use crate::raster::{PAPER, Raster};

    fn reds(size: [u32; 2], samples: &[u8], to: [u32; 2]) -> Option<Vec<u8>> {
        let shrunk = Raster { size, samples: samples.to_vec() }.shrunk_to(to)?;
        Some(shrunk.pixels().iter().map(|pixel| pixel.red()).collect())
    }

    #[test]
    fn a_pixel_is_the_mean_of_those_that_merge_into_it() {
        let greys = [10, 20, 30, 40, 50, 60, 70, 80, 90];
        assert_eq!(reds([3, 3], &greys, [1, 1]), Some(vec![50]));
        assert_eq!(reds([3, 3], &greys, [2, 2]), Some(vec![10, 25, 55, 70]));
        assert_eq!(reds([3, 3], &greys, [9, 1]), Some(vec![40, 50, 60]));
        assert_eq!(reds([0, 3], &[], [1, 1]), None);
    }

    #[test]
    fn the_colour_of_what_is_transparent_does_not_show() {
        assert_eq!(reds([2, 1], &[0, 0, 0, 0, 255, 255, 255, 0], [1, 1]), Some(vec![PAPER]));
        assert_eq!(reds([2, 1], &[0, 0, 0, 255], [1, 1]), Some(vec![PAPER / 2]));
    }
}

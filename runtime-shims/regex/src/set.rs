//! Sets of code points, with complement and case folding.

use crate::fold_table::FOLD_RUNS;

/// The first and the last of some consecutive code points.
pub type Range = (i32, i32);

pub const MAX_CODE_POINT: i32 = char::MAX as i32;

/// Ranges that ascend and neither overlap nor touch.
pub struct Set(Vec<Range>);

impl Set {
    pub fn new(mut ranges: Vec<Range>) -> Self {
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let joins = next.0 <= kept.1 + 1;
            if joins {
                kept.1 = kept.1.max(next.1);
            }
            joins
        });
        Self(ranges)
    }

    pub fn ranges(&self) -> &[Range] {
        &self.0
    }

    pub fn complement(self) -> Self {
        let mut gaps = Vec::with_capacity(self.0.len() + 1);
        let mut next = 0;
        for (low, high) in self.0 {
            if next < low {
                gaps.push((next, low - 1));
            }
            next = high + 1;
        }
        if next <= MAX_CODE_POINT {
            gaps.push((next, MAX_CODE_POINT));
        }
        Self(gaps)
    }

    /// Adds what differs from a member only in case: first what the members fold to, and then
    /// whatever folds to those.
    pub fn folded(self) -> Self {
        let backwards = |&[first, last, stride, delta]: &[i32; 4]| {
            [first + delta, last + delta, stride, -delta]
        };
        self.with_images(FOLD_RUNS.iter().copied()).with_images(FOLD_RUNS.iter().map(backwards))
    }

    fn with_images(self, runs: impl Iterator<Item = [i32; 4]>) -> Self {
        let mut ranges = self.0.clone();
        for [first, last, stride, delta] in runs {
            for &(low, high) in &self.0 {
                for code in low.max(first)..=high.min(last) {
                    let image = code + delta;
                    if (image < low || image > high) && (code - first) % stride == 0 {
                        ranges.push((image, image));
                    }
                }
            }
        }
        Self::new(ranges)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_that_touch_or_overlap_are_joined() {
        let set = Set::new(vec![(7, 9), (0, 2), (3, 4), (8, 8)]);
        assert_eq!(set.ranges(), [(0, 4), (7, 9)]);
        assert_eq!(set.complement().ranges(), [(5, 6), (10, MAX_CODE_POINT)]);
    }

    #[test]
    fn every_spelling_of_a_letter_folds_to_all_the_others() {
        for letter in ["Kk\u{212a}", "Σςσ", "Ǆǅǆ", "Θθϑϴ", "ßẞ", "İ", "ı"] {
            let spellings: Vec<Range> = letter.chars().map(|c| (c as i32, c as i32)).collect();
            let all = Set::new(spellings.clone());
            for spelling in spellings {
                assert_eq!(Set::new(vec![spelling]).folded().ranges(), all.ranges(), "{letter}");
            }
        }
    }
}

//! A set of bytes.

use std::ops::Range;

/// Sorted, and with a gap between each two.
pub struct Ranges(Vec<Range<usize>>);

impl FromIterator<Range<usize>> for Ranges {
    fn from_iter<I: IntoIterator<Item = Range<usize>>>(ranges: I) -> Ranges {
        let mut ranges: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|next, last| {
            let touches = next.start <= last.end;
            if touches {
                last.end = last.end.max(next.end);
            }
            touches
        });
        Ranges(ranges)
    }
}

impl Ranges {
    /// The first range that ends after this byte.
    fn from(&self, byte: usize) -> Option<&Range<usize>> {
        self.0.get(self.0.partition_point(|range| range.end <= byte))
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(Range::len).sum()
    }

    pub fn overlaps(&self, bytes: &Range<usize>) -> bool {
        !bytes.is_empty() && self.from(bytes.start).is_some_and(|range| range.start < bytes.end)
    }

    pub fn covers(&self, bytes: &Range<usize>) -> bool {
        bytes.is_empty()
            || self
                .from(bytes.start)
                .is_some_and(|range| range.start <= bytes.start && bytes.end <= range.end)
    }
}

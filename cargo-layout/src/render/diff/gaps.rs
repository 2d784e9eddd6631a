//! What a comparison couldn't see, in words.

use crate::analysis::diff::Both;
use crate::analysis::growth::Comparison;
use crate::model::BlindSpot;
use crate::words::quoted;

/// `baseline` is the old side, as a sentence has it.
pub fn gaps(comparison: &Comparison<'_>, baseline: &str) -> Vec<String> {
    let Both { old, new } = comparison.snapshots.map(|snapshot| &snapshot.blind_spots);
    let mut gaps: Vec<_> = new.iter().map(BlindSpot::to_string).collect();
    // A generic that had no instance then, and has one now, is among the added types.
    let only_old = old
        .iter()
        .filter(|spot| !new.contains(spot) && !matches!(spot, BlindSpot::WithoutInstances(_)));
    gaps.extend(only_old.map(|spot| format!("in {baseline}, {spot}")));
    if !comparison.doubtful.is_empty() {
        let names = quoted(comparison.doubtful.iter().map(|outline| &outline.label));
        gaps.push(format!(
            "fields moved in {names}, which matters if the `repr`, unknown here, is `C`"
        ));
    }
    gaps.iter().map(|gap| gap.replace(char::is_control, "?")).collect()
}

//! What to say about a misspelt name.

/// Names the candidate that `wrong` is a slip for, or else lists them.
pub fn suggest<'a>(wrong: &str, candidates: impl Iterator<Item = &'a str> + Clone) -> String {
    const LISTED: usize = 16;
    let nearest =
        candidates.clone().map(|candidate| (edit_distance(wrong, candidate), candidate)).min();
    if let Some((_, near)) =
        nearest.filter(|(distance, _)| *distance <= wrong.len().div_ceil(3).min(wrong.len() - 1))
    {
        return format!("did you mean `{near}`?");
    }
    let mut names: Vec<_> =
        candidates.take(LISTED + 1).map(|candidate| format!("`{candidate}`")).collect();
    if let Some(overflow) = names.get_mut(LISTED) {
        *overflow = "...".to_owned();
    }
    if names.is_empty() {
        "there are none".to_owned()
    } else {
        format!("expected one of {}", names.join(", "))
    }
}

/// Written out, since a crate for it would be built by every user.
fn edit_distance(a: &str, b: &str) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (i, left) in a.bytes().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], i + 1);
        for (j, right) in b.bytes().enumerate() {
            let best = (diagonal + usize::from(left != right)).min(row[j] + 1).min(row[j + 1] + 1);
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    row[b.len()]
}

//! The crate's one sort.

/// A stable sort by two numbers. `sort_by_key` would compile a whole sort for each caller. This way
/// all callers share one.
pub(crate) fn sort_by<T>(items: &mut [T], key: impl FnMut(&T) -> (usize, usize)) {
    items.sort_by_cached_key(key);
}

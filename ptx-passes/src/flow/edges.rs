//! The edges between blocks, and a depth-first search of them.

use super::ids::BlockId;

/// A list for each of some ids, all in one allocation.
#[derive(Debug)]
pub(super) struct Lists<T> {
    items: Vec<T>,
    ends: Vec<u32>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ends: Vec::new() }
    }
}

impl<T> Lists<T> {
    /// The lists of `count` ids, from items that each name their id. Each list keeps the order given.
    pub(super) fn grouped(count: usize, mut items: Vec<(usize, T)>) -> Self {
        items.sort_by_key(|(id, _)| *id);
        let (mut lists, mut items) = (Self::default(), items.into_iter().peekable());
        for id in 0..count {
            lists.push(std::iter::from_fn(|| Some(items.next_if(|(own, _)| *own == id)?.1)));
        }
        lists
    }

    /// Adds the list of the next id.
    pub(super) fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.ends.push(self.items.len() as u32);
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    /// Where the list of this id lies among all items.
    pub(super) fn range(&self, id: usize) -> std::ops::Range<usize> {
        id.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[id] as usize
    }

    pub(super) fn of(&self, id: usize) -> &[T] {
        &self.items[self.range(id)]
    }
}

/// For each block, those that its edges lead to.
pub(super) type Edges = Lists<BlockId>;

/// The blocks that a depth-first search reaches. It takes a block's edges in their order.
pub(super) struct Search {
    pub(super) preorder: Vec<BlockId>,
    pub(super) postorder: Vec<BlockId>,
    /// For each block, its position in `preorder`.
    pub(super) number: Vec<Option<usize>>,
    /// By that number: the number of the parent, and the first one past the block's descendants.
    pub(super) parent: Vec<usize>,
    pub(super) end: Vec<usize>,
}

impl Search {
    pub(super) fn new(edges: &Edges, root: BlockId) -> Self {
        let (preorder, postorder, parent, end) = (vec![root], Vec::new(), vec![0], vec![0]);
        let mut search = Self { preorder, postorder, number: vec![None; edges.len()], parent, end };
        search.number[root.index()] = Some(0);
        let mut path = vec![(0, edges.of(root.index()).iter())];
        while let Some((number, rest)) = path.last_mut() {
            let (number, next) = (*number, search.preorder.len());
            if let Some(&block) = rest.find(|block| search.number[block.index()].is_none()) {
                search.number[block.index()] = Some(next);
                search.preorder.push(block);
                search.parent.push(number);
                search.end.push(0);
                path.push((next, edges.of(block.index()).iter()));
            } else {
                search.end[number] = next;
                search.postorder.push(search.preorder[number]);
                path.pop();
            }
        }
        search
    }

    /// Whether the block of the first number is that of the second, or an ancestor of it.
    pub(super) fn encloses(&self, ancestor: usize, descendant: usize) -> bool {
        (ancestor..self.end[ancestor]).contains(&descendant)
    }
}

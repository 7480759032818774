//! Bins with neighbouring keys, of which only the range in use takes memory.

#[derive(Clone, Debug, Default)]
pub(super) struct Span<T> {
    first: usize,
    bins: Vec<T>,
}

crate::packed!([T: crate::parallel::Pack] Span<T>: first, bins);

impl<T: Clone + Default> Span<T> {
    #[inline(always)]
    pub fn get_mut(&mut self, key: usize) -> Option<&mut T> {
        self.bins.get_mut(key.wrapping_sub(self.first))
    }

    /// The bin of `key`, which is at least 1.
    #[inline(always)]
    pub fn entry(&mut self, key: usize) -> &mut T {
        if self.get_mut(key).is_none() {
            self.widen(key);
        }
        &mut self.bins[key - self.first]
    }

    #[cold]
    fn widen(&mut self, key: usize) {
        if self.bins.is_empty() {
            self.first = key;
        } else if key < self.first {
            // Doubling keeps a falling series of values from moving all the bins each time.
            let first = key.min(self.first.saturating_sub(self.bins.len())).max(1);
            self.bins.splice(..0, std::iter::repeat_n(T::default(), self.first - first));
            self.first = first;
        }
        self.bins.resize(self.bins.len().max(key + 1 - self.first), T::default());
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (usize, &T)> + Clone {
        self.bins.iter().enumerate().map(|(offset, bin)| (self.first + offset, bin))
    }
}

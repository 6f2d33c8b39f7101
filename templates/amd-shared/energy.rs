use crate::Energy;

impl Energy {
    /// The total in joules.
    #[inline]
    pub fn joules(&self) -> f64 {
        self.count as f64 * f64::from(self.resolution) / 1e6
    }
}

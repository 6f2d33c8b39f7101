use bindsmith_runtime::safe::error;

use crate::{Error, ErrorKind, LinkType, Neighbours, Processor};

/// # Links and topology
impl Processor {
    /// Lists the GPUs that this one reaches over a kind of link, nearest first.
    ///
    /// Releases: {amdsmi_get_link_topology_nearest}.
    ///
    /// # Errors
    ///
    /// - `InvalidArgument` if `link` is `Unrecognized`.
    /// - `InvalidData` if the library counts more GPUs than it lists. Older releases have room for
    ///   32.
    /// - Any that a call into the library can give.
    ///
    /// # Examples
    ///
    /// ```
    /// use amd_smi::LinkType;
    ///
    /// # let smi = amd_smi::AmdSmi::from_fake(&amd_smi::fake::Fake::mi300_node());
    /// # let gpu = smi.device(0)?;
    /// let peers = gpu.neighbors(LinkType::Xgmi)?;
    /// assert_eq!(peers.len(), 7);
    /// assert!(!peers.contains(&gpu));
    /// # Ok::<(), amd_smi::Error>(())
    /// ```
    #[doc(alias = "amdsmi_get_link_topology_nearest")]
    pub fn neighbors(&self, link: LinkType) -> Result<Vec<Self>, Error> {
        answerable!(self.neighbors(link));
        let Neighbours { count, gpus } = self.neighbour_handles(link)?;
        let listed = gpus.get(..count as usize).and_then(|gpus| gpus.iter().cloned().collect());
        listed.ok_or_else(|| {
            let message = format!("the library counts {count} neighbours, and lists fewer");
            error(ErrorKind::InvalidData, "amdsmi_get_link_topology_nearest", message)
        })
    }
}

use bindsmith_runtime::safe::error;

use crate::{Error, ErrorKind, LinkType, Neighbours, Processor};

impl Processor {
    /// Lists the GPUs that this one reaches over a kind of link, nearest first.
    ///
    /// Older releases have room for 32, and more than that is `ErrorKind::InvalidData`.
    ///
    /// Releases: {amdsmi_get_link_topology_nearest}.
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

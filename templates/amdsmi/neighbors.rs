use bindsmith_runtime::safe::error;

use crate::{Error, ErrorKind, LinkType, Processor};

impl Processor {
    /// Lists the GPUs that this one reaches over a kind of link, nearest first.
    ///
    /// Releases: 6.3 and later.
    #[doc(alias = "amdsmi_get_link_topology_nearest")]
    pub fn neighbors(&self, link: LinkType) -> Result<Vec<Self>, Error> {
        let handles = self.neighbour_handles(link)?.handles;
        if handles.contains(&0) {
            let message = "the library gave a null handle";
            return Err(error(ErrorKind::InvalidData, "amdsmi_get_link_topology_nearest", message));
        }
        Ok(handles
            .into_iter()
            .map(|handle| Self { session: self.session.clone(), handle })
            .collect())
    }
}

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
        let Neighbours { count, mut handles } = self.neighbour_handles(link)?;
        handles.truncate(count as usize);
        if handles.len() < count as usize || handles.contains(&0) {
            let message =
                format!("the library counts {count} neighbours, and does not list them all");
            return Err(error(ErrorKind::InvalidData, "amdsmi_get_link_topology_nearest", message));
        }
        Ok(handles
            .into_iter()
            .map(|handle| Self { session: self.session.clone(), handle })
            .collect())
    }
}

use std::ffi::c_char;
use std::hash::{Hash, Hasher};

use bindsmith_runtime::safe::{Buffer, Session, Value, error};

use crate::signatures::Function;
use crate::sys::AdapterInfo;
use crate::{Context, Error, ErrorKind, PciAddress, calls};

/// AMD's PCI vendor identifier, 0x1002, which the library reports as the decimal number 1002. It
/// reports -1002 for a GPU that uses another driver.
const AMD_VENDOR_ID: i32 = 1002;
/// A count above this is garbage.
const MAX_ADAPTERS: u32 = 4096;

/// A logical adapter: one of a GPU's display outputs. It keeps its context alive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias = "AdapterInfo")]
pub struct Adapter {
    context: Context,
    facts: AdapterFacts,
}

/// What the library lists of an adapter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "fake", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct AdapterFacts {
    pub(super) index: i32,
    pub(super) name: String,
    pub(super) display_name: String,
    pub(super) address: Option<PciAddress>,
    pub(super) is_amd: bool,
}

impl Hash for Adapter {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.facts.index.hash(state);
    }
}

/// A physical AMD GPU.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Gpu {
    address: PciAddress,
    /// Never empty.
    adapters: Vec<Adapter>,
}

/// # Adapters and their memory
impl Context {
    /// Lists every logical adapter, including those of other vendors.
    ///
    /// # Errors
    ///
    /// - `InvalidData` if the library counts more than 4096 adapters.
    /// - Any that a call into the library can give.
    #[doc(alias = "ADL2_Adapter_AdapterInfo_Get")]
    pub fn adapters(&self) -> Result<Vec<Adapter>, Error> {
        let adapter = |facts| Adapter { context: self.clone(), facts };
        Ok(self.adapter_facts()?.into_iter().map(adapter).collect())
    }

    pub(crate) fn adapter_facts(&self) -> Result<Vec<crate::AdapterFacts>, Error> {
        answerable!(self.adapter_facts());
        let count = match self.adapter_count()? {
            0 => return Ok(Vec::new()),
            count @ ..=MAX_ADAPTERS => count as usize,
            count => {
                let message = format!("the library gave a count of {count}");
                return Err(error(
                    ErrorKind::InvalidData,
                    "ADL2_Adapter_NumberOfAdapters_Get",
                    message,
                ));
            }
        };
        let call = self.session().call(Function::ADL2_Adapter_AdapterInfo_Get)?;
        let size = count * size_of::<AdapterInfo>();
        let mut buffer = Buffer::new(size);
        // SAFETY: the buffer has `size` bytes and is aligned for any struct, and any bytes are a
        // valid `AdapterInfo`.
        let entries: &[AdapterInfo] = unsafe {
            let (context, first) = (self.ADL_CONTEXT_HANDLE(), buffer.as_mut_ptr().cast());
            calls::ADL2_Adapter_AdapterInfo_Get(&call, context, first, size as i32)?;
            std::slice::from_raw_parts(first, count)
        };
        let text = |text: &[c_char; 256]| call.decode(Value::Text(&text.map(|byte| byte as u8)));
        let adapter = |info: &AdapterInfo| {
            Ok(AdapterFacts {
                index: info.iAdapterIndex,
                name: text(&info.strAdapterName)?,
                display_name: text(&info.strDisplayName)?,
                address: address(info),
                is_amd: info.iVendorID == AMD_VENDOR_ID,
            })
        };
        entries.iter().map(adapter).collect()
    }

    /// Lists AMD's GPUs, each once, with or without a display.
    ///
    /// # Errors
    ///
    /// Those of [`adapters`](Self::adapters).
    ///
    /// # Examples
    ///
    /// ```
    /// # let fake = amd_adl::fake::Fake::new();
    /// # let address = amd_adl::PciAddress { domain: 0, bus: 3, device: 0, function: 0 };
    /// # for _ in 0..2 { fake.add_adapter("Radeon", address); }
    /// # let adl = amd_adl::Adl::from_fake(&fake);
    /// // This machine has one card with two display outputs.
    /// let context = adl.context()?;
    /// assert_eq!(context.adapters()?.len(), 2);
    /// assert_eq!(context.gpus()?.len(), 1);
    /// # Ok::<(), amd_adl::Error>(())
    /// ```
    pub fn gpus(&self) -> Result<Vec<Gpu>, Error> {
        let mut gpus: Vec<Gpu> = Vec::new();
        for adapter in self.adapters()? {
            let Some(address) = adapter.pci_address().filter(|_| adapter.is_amd()) else {
                continue;
            };
            match gpus.iter_mut().find(|gpu| gpu.address == address) {
                Some(gpu) => gpu.adapters.push(adapter),
                None => gpus.push(Gpu { address, adapters: vec![adapter] }),
            }
        }
        Ok(gpus)
    }
}

fn address(info: &AdapterInfo) -> Option<PciAddress> {
    let numbers = [info.iBusNumber, info.iDeviceNumber, info.iFunctionNumber];
    let [bus, device, function] = numbers.map(|number| u8::try_from(number).ok());
    Some(PciAddress { domain: 0, bus: bus?, device: device?, function: function? })
}

/// # Names and identifiers
impl Adapter {
    /// The adapter's index in the library.
    pub fn index(&self) -> i32 {
        self.facts.index
    }

    /// The product's name.
    pub fn name(&self) -> &str {
        &self.facts.name
    }

    /// The name that Windows has for it, such as `\\.\DISPLAY1`.
    pub fn display_name(&self) -> &str {
        &self.facts.display_name
    }

    /// Its address on the PCI bus, if it has one. The library does not report the domain, so that
    /// is 0.
    pub fn pci_address(&self) -> Option<PciAddress> {
        self.facts.address
    }

    /// Whether it is an AMD adapter that uses this library's driver.
    pub fn is_amd(&self) -> bool {
        self.facts.is_amd
    }

    /// The context that it came from.
    pub fn context(&self) -> &Context {
        &self.context
    }

    pub(crate) fn session(&self) -> &Session {
        self.context.session()
    }

    #[allow(non_snake_case, reason = "generated code calls a handle by its C type")]
    pub(crate) fn ADL_CONTEXT_HANDLE(&self) -> usize {
        self.context.ADL_CONTEXT_HANDLE()
    }
}

/// # Address and adapters
impl Gpu {
    /// Its address on the PCI bus. The library does not report the domain, so that is 0.
    pub fn pci_address(&self) -> PciAddress {
        self.address
    }

    /// The GPU's first adapter. Use it to read values of the whole GPU.
    pub fn adapter(&self) -> &Adapter {
        &self.adapters[0]
    }

    /// All of its adapters.
    pub fn adapters(&self) -> &[Adapter] {
        &self.adapters
    }
}

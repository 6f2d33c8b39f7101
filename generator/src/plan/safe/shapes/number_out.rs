//! A pointer through which C gives one number, `bool` or enum.

use super::site::{Site, is_unconverted};
use super::stages::{Found, Memory, Passing, Recognition, Retrieving, Safety, Stages};
use super::view::ParamView;
use crate::plan::safe::call::{Conversion, Operand, Retrieval, runtime};
use crate::plan::safe::storage::Scalar;
use crate::rules::KeySpec;

#[derive(Clone, Debug, PartialEq)]
pub struct NumberOut(Scalar);

impl Stages for NumberOut {
    const KEYS: &[KeySpec] = &[];

    fn recognize(param: &ParamView) -> Recognition<Self> {
        // A union that is read as one number can grow like any record, and so needs a buffer with slack.
        let result = param.single_result()?.filter(|to| param.header().record(to).is_none());
        let Some(to) = result else { return Ok(None) };
        let value = param.value(to)?;
        Ok(value.storage.scalar().map(|scalar| Found::output(Self(scalar), value)))
    }

    fn memory(&self) -> Memory {
        Memory::Number(self.0)
    }

    fn pass(&self, _: &Site) -> Passing {
        Conversion::ZeroedNumber(self.0).into()
    }

    fn retrieve(&self, site: &Site) -> Option<Retrieving> {
        let retrieval = if !is_unconverted(&site.output_places) {
            let bytes = site.local().method("to_ne_bytes").reference();
            Retrieval::Converted(runtime(
                "read",
                [bytes, Operand::Places(site.output_places.clone())],
            ))
        } else if *site.output_type() == self.0.safe_type() {
            Retrieval::Unchanged(site.local())
        } else {
            Retrieval::Converted(runtime("decode", [site.local()]))
        };
        Some(retrieval.into())
    }

    fn safety(&self) -> Safety {
        Safety::Because("C writes each number to a local of its type")
    }
}

//! Like monsters share one sheet in memory, whichever fights they are in.

use std::sync::Arc;

use quick_cache::{Weighter, sync::Cache};

use crate::{model::Sheet, workload::MIB};

/// The bytes of sheets that are kept.
const CAPACITY: usize = 2 * MIB;

/// By their stored text.
pub struct Sheets(Cache<String, Arc<Sheet>, ByMemory>);

#[derive(Clone)]
struct ByMemory;

impl Sheets {
    pub fn read(&self, text: String) -> serde_json::Result<Arc<Sheet>> {
        self.0.get_or_insert_with(&text, || serde_json::from_str(&text))
    }
}

impl Default for Sheets {
    fn default() -> Sheets {
        Sheets(crate::store::weighted_cache(CAPACITY, ByMemory))
    }
}

impl Weighter<String, Arc<Sheet>> for ByMemory {
    fn weight(&self, text: &String, _: &Arc<Sheet>) -> u64 {
        (size_of::<Sheet>() + 6 * text.len()) as u64
    }
}

//! Like monsters share one sheet in memory, whichever fights they are in.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use crate::catalog::Sheet;

/// By their stored text.
#[derive(Default)]
pub(super) struct Sheets(Mutex<HashMap<String, Weak<Sheet>>>);

impl Sheets {
    pub(super) fn read(&self, text: String) -> serde_json::Result<Arc<Sheet>> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(sheet) = known.get(&text).and_then(Weak::upgrade) {
            return Ok(sheet);
        }
        let sheet: Arc<Sheet> = serde_json::from_str(&text)?;
        // Before the map grows, so that it stays as small as the fights in memory need.
        if known.len() == known.capacity() {
            known.retain(|_, sheet| sheet.strong_count() > 0);
        }
        known.insert(text, Arc::downgrade(&sheet));
        Ok(sheet)
    }
}

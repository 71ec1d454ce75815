//! Whatever a release stored, posted or registered keeps working. `tests/formats/0.1.0/README.md` describes the files.
//!
//! These tests see the bot only as its users do, so that they hold however its insides change.

mod buttons;
mod commands;
mod fights;
mod library;
mod outcome;
mod record;
mod recording;
mod script;
mod state;
mod v1;

/// Runs each check on each rule set's recording, as a test of its own.
macro_rules! rule_sets {
    ($($module:ident: $rules:literal),*) => {
        $(mod $module {
            use super::{buttons, fights, library, record, recording::Recording};

            const RECORDING: Recording = Recording { rules: $rules };

            #[tokio::test]
            async fn posted_buttons_work() {
                buttons::still_work(RECORDING).await;
            }

            #[tokio::test]
            async fn stored_fights_open_undo_and_redo() {
                fights::open_undo_and_redo(RECORDING).await;
            }

            #[tokio::test]
            async fn exported_fights_import() {
                fights::import(RECORDING).await;
            }

            #[tokio::test]
            async fn the_library_opens_and_its_exports_import() {
                library::opens_and_imports(RECORDING).await;
            }

            #[tokio::test]
            #[ignore = "records a release"]
            async fn record_the_rule_set() {
                record::rule_set(RECORDING).await;
            }
        })*
    };
}

rule_sets!(dnd5e: "5e", dnd5e_2024: "5e-2024", dnd35: "3.5", adnd: "adnd", mage: "mage", marvel: "marvel");

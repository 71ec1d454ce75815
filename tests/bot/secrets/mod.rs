//! Players learn nothing of what is hidden from them.

mod fog;
mod twins;

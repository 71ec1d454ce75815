//! What users keep between fights, and what they erase.

mod characters;
mod erasing;
mod library;

//! What a table meets in play.

mod adding;
mod countering;
mod evenings;
mod following_up;
mod gazes;
mod holds;
mod intent;
mod late_answers;
mod maximums;
mod newcomers;
mod opportunities;
mod shared_turns;
mod simulating;
mod suggestions;
mod table;

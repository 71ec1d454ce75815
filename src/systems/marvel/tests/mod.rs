//! The rules of Marvel in small scenes, with the dice written down.

mod spells;
mod table;

use crate::systems::trial::*;

fn scene() -> Bout {
    Bout::under(Rules::Marvel)
        .enter("Adept", Side::Party, "hp = 60", "psyche good, eldritch bolt remarkable, magic good, agility good")
        .enter("Fiend", Side::Foes, "hp = 100", "psyche good")
}

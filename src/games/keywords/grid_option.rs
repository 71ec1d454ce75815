//! What a table may choose about how shapes lie on squares.

use super::keywords;
use crate::grid::Method;

keywords! {
    /// `docs/maps.md` says what each does.
    GridOption {
        // 3.5.
        NarrowLines = "narrow lines",
        SevenSquareCones = "seven square cones",

        // AD&D.
        ConfinedFireballs = "confined fireballs",
        ;
        // 5e.
        Method(Method) = "" "",
    }
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::GridOption;
    use crate::{data::GameId, games::game_of};

    #[test]
    fn each_option_that_a_game_offers_is_known_and_stored_as_it_is_typed() {
        for word in GameId::iter().flat_map(|game| game_of(game).grid_options()) {
            let option = GridOption::from(*word);
            assert!(!matches!(option, GridOption::Unknown(_)) && option.to_string() == *word, "{word}");
        }
    }
}

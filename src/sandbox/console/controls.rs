//! Finds the card that `2`, `press` and `pick` mean: the newest one that fits, among those the user can see.

use itertools::Itertools;

use super::Console;
use crate::sandbox::{
    Answer, Error, Menu, Message,
    client::{mistake, names, pairs},
};

impl Console {
    pub(super) async fn press_number(&self, user: &str, number: usize) -> Result<Answer, Error> {
        let cards = self.cards_for(user);
        let Some(card) = cards.first() else { mistake!("{user} sees no card with buttons here.") };
        match card.buttons().zip(1..).find(|(_, position)| *position == number) {
            Some((button, _)) => self.sandbox.press_button(user, card, button).await,
            None => mistake!("The newest card has no button {number}. For an older card, use `press` and a label."),
        }
    }

    pub(super) async fn press(&self, user: &str, label: &str) -> Result<Answer, Error> {
        let label = pairs::unquote(label);
        let cards = self.cards_for(user);
        let captions = |card: &Message| card.buttons().map(|button| button.caption()).collect_vec();
        if let Ok(number) = label.parse()
            && !cards.iter().flat_map(captions).any(|caption| caption == label)
        {
            return self.press_number(user, number).await;
        }
        match cards.iter().find(|card| captions(card).iter().any(|caption| names::fit(caption, label).is_some())) {
            Some(card) => self.sandbox.press(user, card, label).await,
            None => {
                let recent = cards.iter().take(3).flat_map(captions);
                mistake!("{user} sees no button \"{label}\".{}", names::hint(label, recent));
            }
        }
    }

    pub(super) async fn pick(&self, user: &str, letter: Option<char>, text: &str) -> Result<Answer, Error> {
        let cards = self.cards_for(user);
        let menus = cards
            .iter()
            .flat_map(|card| card.menus().zip('a'..).map(move |(menu, printed)| (card, menu, printed)))
            .filter(|(_, _, printed)| letter.is_none_or(|letter| letter == *printed))
            .collect_vec();
        // Failing a menu with every label, the newest with any of them explains the mistake best.
        let has = |menu, label| names::options(menu, &[label]).is_ok();
        let whole = menus.iter().find(|(_, menu, _)| labels(menu, text).into_iter().all(|label| has(menu, label)));
        let partial = || menus.iter().find(|(_, menu, _)| labels(menu, text).into_iter().any(|label| has(menu, label)));
        match (whole.or_else(partial).or(menus.first()), letter) {
            (Some((card, menu, _)), _) => self.sandbox.select_in(user, card, menu, &labels(menu, text)).await,
            (None, Some(letter)) => mistake!("{user} sees no menu ({letter}) here."),
            (None, None) => mistake!("{user} sees no menu here."),
        }
    }

    /// The printed cards that still have controls, as they stand now, newest first.
    fn cards_for(&self, user: &str) -> Vec<Message> {
        let cards = self.printed.iter().rev().filter_map(|id| self.sandbox.message(*id));
        cards.filter(|card| card.channel == self.channel && card.visible_to(user) && !card.rows.is_empty()).collect()
    }
}

/// Commas separate labels, unless the whole text is one option's label.
fn labels<'a>(menu: &Menu, text: &'a str) -> Vec<&'a str> {
    let whole = pairs::unquote(text);
    if menu.options.iter().any(|option| option.label.eq_ignore_ascii_case(whole)) {
        return vec![whole];
    }
    text.split(',').map(pairs::unquote).filter(|label| !label.is_empty()).collect()
}

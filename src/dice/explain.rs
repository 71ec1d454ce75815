//! Saying in words what the modifiers of a roll did, because the same letters mean other things in other tools.

use itertools::Itertools;

use super::{
    Expr,
    tree::die::{Die, Faces, Scoring},
};
use crate::lists::Lean;

impl Expr {
    /// A sentence for each kind of die that has a rule whose meaning the printed roll leaves open.
    pub(super) fn explanations(&self) -> Vec<String> {
        self.pools().into_iter().filter_map(|pool| explain(pool.die)).unique().gather()
    }
}

fn explain(die: Die) -> Option<String> {
    let list = |faces: Faces| match faces.on_die(die.sides).into_inner() {
        (first, last) if first == last => first.to_string(),
        (first, last) if first + 1 == last => format!("{first} or {last}"),
        (first, last) => format!("{first} to {last}"),
    };
    let mut rules = Vec::new();
    if let Some(reroll) = die.reroll {
        let how_often = if reroll.once { "once" } else { "until it shows something else" };
        rules.push(format!("is rerolled on {}, {how_often}", list(reroll.on)));
    }
    if let Some(explode) = die.explode.filter(|explode| *explode != die.usual_explosion() || die.penetrates) {
        rules.push(format!("explodes on {}{}", list(explode.on), if explode.once { ", once" } else { "" }));
    }
    rules.extend(die.penetrates.then(|| "counts 1 less for each added throw".to_owned()));
    rules.extend(die.min.map(|min| format!("counts as at least {min}")));
    rules.extend(die.max.map(|max| format!("counts as at most {max}")));
    if let Scoring::Successes { success, failure } = die.scoring {
        rules.push(format!("is a success on {}", list(success)));
        rules.extend(failure.map(|failure| format!("takes a success away on {}", list(failure))));
    }
    (!rules.is_empty()).then(|| format!("Each d{} {}.", die.sides, rules.join("; it ")))
}

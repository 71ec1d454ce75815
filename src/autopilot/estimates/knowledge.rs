//! What one combatant knows of another. It chooses by this, so that its choices give no secret away.

use crate::{
    games::game_of,
    model::{Against, Combatant, Defence, Fight, Health, Life, Sheet, Side, Trait, Traits, VisibleHealth},
};

/// Whether an actor has to guess at a target's numbers.
#[inline]
pub fn must_guess(fight: &Fight, actor: &Combatant, target: &Combatant) -> bool {
    actor.side == Side::Party && fight.is_secret(target)
}

/// The sheet that an actor takes a target to have. It has only the defences that someone has met.
pub fn sheet(fight: &Fight, actor: &Combatant, target: &Combatant) -> Sheet {
    let real = &*target.sheet;
    let taken_for = if must_guess(fight, actor, target) { &guess(fight, actor, target) } else { real };
    let is_met = |defence: &Defence| match defence.against {
        Against::Type(kind) => target.history.damage_met.iter().any(|met| met.is(kind)),
        Against::Spells | Against::All => !target.history.damage_met.is_empty(),
    };
    // One plain weapon that fails shows that all would.
    let stops_plain_weapons = |defence: &Defence| defence.magical == Some(false);
    let plain_weapon_failed = real.traits.defences().any(|it| stops_plain_weapons(&it) && is_met(&it));
    let is_plain_to_see = |it: &&Trait| match it {
        Trait::Defence(defence) => is_met(defence) || plain_weapon_failed && stops_plain_weapons(defence),
        Trait::Proof(condition) => target.history.conditions_met.contains(condition),
        Trait::Kind(_) => true,
        Trait::Feature(_) | Trait::Stat(_) => false,
    };
    let assumed = taken_for.traits.iter().filter(|it| matches!(it, Trait::Feature(_) | Trait::Stat(_)));
    let mut traits = Traits::default();
    real.traits.iter().filter(is_plain_to_see).chain(assumed).for_each(|it| traits.insert(it.clone()));
    Sheet { traits, size: real.size, ..taken_for.clone() }
}

/// The book's creature of the same name or, failing that, the actor's own match.
fn guess(fight: &Fight, actor: &Combatant, target: &Combatant) -> Sheet {
    let name = target.sheet.beneath.as_ref().map_or(target.name.split_number().0, |beneath| &beneath.form);
    let monsters = game_of(fight.scene.rules).book().monsters();
    if let Some((_, listed)) = monsters.listed_name(name).and_then(|name| monsters.get(name)) {
        return listed.clone();
    }
    let Sheet { hp, ac, saves, level, abilities, actions, multiattack, traits: own, .. } = Sheet::clone(&actor.sheet);
    let mut traits = Traits::default();
    own.iter().filter(|it| matches!(it, Trait::Stat(_))).for_each(|it| traits.insert(it.clone()));
    Sheet { hp, ac, saves, level, abilities, actions, multiattack, traits, ..Sheet::default() }
}

/// Its health by how hurt it looks, if it has the sheet that was guessed.
pub fn guessed_health(target: &Combatant, guessed: &Sheet) -> Health {
    let full = Health::full(guessed.hp);
    let hp = match target.health.vigour(target.sheet.hp) {
        VisibleHealth::Healthy => full.hp,
        VisibleHealth::Hurt => full.hp * 3 / 4,
        VisibleHealth::Bloodied => (full.hp / 3).max(1),
        VisibleHealth::Down => return Health::fallen(target.health.life),
    };
    Health { hp, ..full }
}

/// How a guessed health would be left by the damage or the healing between two real ones.
pub fn foreseen_health(guessed: Health, before: Health, after: Health) -> Health {
    let whole = |it: Health| it.hp.saturating_add_unsigned(it.temp);
    let hp = guessed.hp.saturating_add(whole(after).saturating_sub(whole(before)));
    let falls = guessed.hp > 0 && hp <= 0;
    Health { hp, life: if falls { Life::Dead } else { guessed.life }, ..guessed }
}

//! A character's features, by name: one that the game knows works at once, and any other is a counter or a note.

use super::{Draft, hero::Origin, note};
use crate::{
    import::{clipped, prose},
    lists::Lean,
    model::{
        Action, Feature, FeatureId, Name, Trait,
        effect::{Cost, Effect, EffectTable, Modifier, Quantity, Refill, Uses},
        key,
    },
};

/// Other programs' names for the features that hold a pool.
const POOLS: &[(&str, &str)] = &[
    ("font of magic", "Sorcery Points"),
    ("focus points", "Monk's Focus"),
    ("lay on hands pool", "Lay on Hands"),
    ("healing pool", "Lay on Hands"),
];

/// Headings on a character sheet whose effect is in its numbers already.
const BOOKKEEPING: &str = "ability score (?:improvement|increase)s?|ability scores|age|alignment|size|speed|languages?|extra language|creature type|hit points|equipment|(?:bonus |tool |skill )?proficienc(?:y|ies)|expertise|spellcasting|ritual casting|cantrips?|darkvision|superior darkvision|fighting style|eldritch invocations?|pact boon|core [a-z]+ traits|[a-z]+ (?:subclass|archetype)|primal path|bard college|divine domain|druid circle|monastic tradition|sacred oath|sorcerous origin|otherworldly patron|arcane tradition";

#[derive(Default)]
pub struct Talent {
    pub name: String,
    pub text: String,
    /// How many, and when they come back.
    pub uses: Option<(i32, Refill)>,
    pub used: i32,
    pub cost: Option<Cost>,
    /// It is a spell that takes these uses in place of a slot.
    pub is_spell: bool,
    /// What it does, if the file says.
    pub actions: Vec<Action>,
}

/// A feature's name, and the shorter ones that it may go by: `Fighting Style: Archery` is Archery.
fn spellings(name: &str) -> Vec<String> {
    let name = key(&clipped(&name.replace(" - ", ": "), 150));
    let parts = prose::title(&name).rsplit_once(": ").map(|(group, own)| [own, group]);
    let in_brackets = name.strip_prefix("fighting style (").map(|style| style.trim_end_matches(')'));
    let all = [Some(&*name), in_brackets, Some(prose::title(&name))].into_iter().flatten();
    all.chain(parts.into_iter().flatten().take(1)).map(str::to_owned).gather()
}

impl Draft {
    /// Whether the game adds this feature's bonus as a roll is made, so that it must stay out of the sheet's numbers.
    pub fn adds_by_itself(&self, name: &str) -> bool {
        let adds = |modifier: &Modifier| {
            use Quantity::*;
            matches!(modifier, Modifier::Add { to: Attacks | Damage | Saves | Checks | Initiative, .. })
        };
        self.knows(name).is_some_and(|(_, effect)| effect.modifiers().any(adds))
    }

    pub fn knows(&self, name: &str) -> Option<(Feature, &'static Effect)> {
        spellings(name).iter().find_map(|name| self.known(name))
    }

    /// Returns the id under which its uses are counted.
    pub(super) fn take_talent(&mut self, talent: &Talent, origin: &Origin) -> Option<FeatureId> {
        let names = spellings(&talent.name);
        let table = EffectTable::of(self.game.vocabulary().game);
        let brought = || origin.features.iter().filter_map(|it| Some((*it, table.feature(it.id)?)));
        if talent.is_spell {
            let spell = self.knows_spell(&talent.name)?;
            let casts = |effect: &Effect| effect.casts.contains(&spell) || *effect.name == format!("Innate {spell}");
            return match brought().find(|(_, effect)| casts(effect)) {
                Some((feature, _)) => Some(feature.id),
                None => self.counter(talent, &format!("{spell} (no slot)"), vec![spell]),
            };
        }
        let pool = POOLS.iter().filter(|(other, _)| talent.uses.is_some() && names.iter().any(|name| name == other));
        let names: Vec<String> = pool.map(|(_, own)| key(own)).chain(names.clone()).gather();
        let is_called = |effect: &Effect, name: &String| {
            FeatureId::of(name) == effect.name.id || key(prose::title(&effect.name)) == *name
        };
        let has = names.iter().find_map(|name| brought().find(|(_, effect)| is_called(effect, name)));
        // `Breath Weapon - White` is the Breath Weapon that its species brings.
        let has = has.or_else(|| {
            let group = key(talent.name.split_once(" - ")?.0);
            brought().find(|(_, effect)| is_called(effect, &group))
        });
        let known = || {
            let known = names.iter().find_map(|name| self.known(name))?;
            // A bare counter would stand in for an attack or a save that the file has.
            let does_less = known.1.rules.is_empty() && !known.1.is_button() && !talent.actions.is_empty();
            (!does_less && origin.foreign.iter().all(|other| other.id != known.0.id)).then_some(known)
        };
        // One with uses is not its namesake without any: the feat Lucky is not the halfling's.
        let counts_alike = |(_, effect): &(Feature, &Effect)| {
            talent.uses.is_none() || effect.uses.is_some() || effect.spends.is_some()
        };
        match (has.filter(counts_alike), known().filter(counts_alike)) {
            (Some((feature, _)), _) => Some(feature.id),
            (_, Some((feature, _))) => {
                self.add(Trait::Feature(feature));
                Some(feature.id)
            }
            _ if talent.uses.is_none() && names.iter().any(|it| pattern!("^(?:{BOOKKEEPING})$").is_match(it)) => None,
            _ => self.unknown_talent(talent),
        }
    }

    fn unknown_talent(&mut self, talent: &Talent) -> Option<FeatureId> {
        let Some(first) = talent.actions.first() else {
            if talent.uses.is_none() {
                self.leave(&talent.name, None);
                return None;
            }
            self.unread(&talent.name);
            let is_taken = matches!(FeatureId::of(&talent.name), FeatureId::Known(_));
            let name = if is_taken { format!("{} (uses)", talent.name) } else { talent.name.clone() };
            return self.counter(talent, &name, Vec::new());
        };
        let gm = Some(clipped(&prose::unmarked(&talent.text), 100)).filter(|text| !text.is_empty());
        for action in talent.actions.iter().cloned() {
            let cost = talent.cost.filter(|cost| *cost != Cost::Action);
            self.action(Action { uses: uses(talent).map(Box::new), cost, gm: gm.clone(), ..action });
        }
        Some(FeatureId::of(&first.name))
    }

    fn counter(&mut self, talent: &Talent, name: &str, casts: Vec<String>) -> Option<FeatureId> {
        let feature = Effect {
            name: clipped(name, Name::MAX).parse().ok()?,
            uses: uses(talent),
            cost: talent.cost.filter(|_| casts.is_empty()),
            manual: Some(note(&prose::unmarked(&talent.text))).filter(|text| !text.is_empty() && casts.is_empty()),
            casts,
            ..Effect::default()
        };
        let id = feature.name.id;
        self.define(feature);
        Some(id)
    }
}

fn uses(talent: &Talent) -> Option<Uses> {
    talent.uses.and_then(|(count, refill)| format!("{} per {refill}", count.clamp(0, u8::MAX.into())).parse().ok())
}

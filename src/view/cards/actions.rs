//! The buttons and menus for what a combatant can do. Each comes from one of its legal moves.

use itertools::Itertools;

use crate::{
    engine::{Authority, Move, Targeting, WeaponChoice, legal_actions},
    games::Tag,
    lists::{Lean, Sorting},
    model::{
        AttackKind, Combatant, CombatantId, FeatureId, Fight, Life, MULTIATTACK, Sheet, Viewer, WeaponProperty,
        effect::{Cost, Property, Refill},
        name_mark,
    },
    view::{
        Button, ButtonStyle, Card, Choice, MENU_OPTIONS, Perspective, Press, Tone, small, tappable,
        wording::spell::dotted,
    },
};

/// Three rows, less End turn, Undo and GM. The two menus take the others.
pub const MOST_BUTTONS: usize = 12;
/// How many members of a band are asked for their moves.
const MOST_SAMPLED: usize = 12;

/// One thing that can be done, on whatever targets.
struct Offer {
    name: String,
    button: Button,
    place: Place,
}

/// All that the members of one turn can do.
struct TurnOffers<'a> {
    /// The first who can act.
    leader: &'a Combatant,
    moves: Vec<Move>,
    offers: Vec<Offer>,
}

/// In the order in which they are shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Attack,
    Urgent,
    Feature,
    /// Everyone has it, or it is seldom the best choice.
    Menu,
    Spell,
    AfterOthersTurns,
}

/// Adds at most `room` buttons. What does not fit goes into the menu.
pub fn add(mut card: Card, perspective: Perspective, band: &[&Combatant], room: usize) -> Card {
    let Some(TurnOffers { leader, moves, offers }) = TurnOffers::of(perspective, band, |_, _| true) else {
        return card;
    };
    let sheet = &leader.sheet;
    if sheet.actions.is_empty() && sheet.spells.is_empty() {
        card = card.line(small(tappable("Use /attack or /cast once, and it becomes a button here.")));
    } else if perspective.fight.has_map()
        && sheet.weapons().next().is_some()
        && !offers.iter().any(|offer| offer.place < Place::Menu && is_an_attack(leader, &moves, offer))
    {
        let lack = if moves.iter().any(|it| matches!(it, Move::Attack(_))) { "reach" } else { "reach or range" };
        card = card.line(small(tappable(format!("No enemy is in {lack}. /move brings the attacks as buttons."))));
    }
    let spells = spell_choices(&offers);
    let is_open = perspective.knows(leader);
    let room = room - usize::from(!is_open && !spells.is_empty());
    let shown = offers.iter().filter(|offer| offer.place < Place::Menu).take(room).count();
    card.buttons.extend(offers[..shown].iter().map(|offer| offer.button.clone()));

    let rest = offers[shown..]
        .iter()
        .filter(|offer| offer.place <= Place::Menu)
        .map(|offer| Choice::new(name_mark(&offer.name), &offer.button.label));
    let aimed = offers[..shown]
        .iter()
        .filter(|offer| matches!(offer.button.press, Press::AttackOn(..)) && has_other_targets(&moves, &offer.name));
    let elsewhere = aimed.map(|offer| Choice::new(name_mark(&offer.name), format!("{} on someone else…", offer.name)));
    let card = match is_open {
        true => card.menu("Cast a spell", Press::Spells(leader.id), spells, false),
        false => card.button_if(!spells.is_empty(), "Spells…", Press::Spells(leader.id)),
    };
    card.menu(
        "More actions",
        Press::More(leader.id),
        elsewhere.chain(rest).unique_by(|it| it.value).take(MENU_OPTIONS).gather(),
        false,
    )
}

pub fn spell_menu(card: Card, perspective: Perspective, caster: &Combatant, moves: &[Move]) -> Card {
    card.menu("Cast a spell", Press::Spells(caster.id), spell_choices(&offers(perspective, caster, moves)), false)
}

/// The GM's private card of a creature's legendary and lair actions.
pub fn legendary(perspective: Perspective, creature: &Combatant) -> Card {
    let pools = creature
        .own_features()
        .filter(|it| it.effect.has(Property::SpentAfterOthersTurns))
        .filter_map(|it| it.counter());
    let mut card = Card::new(creature.name.to_string())
        .private(true)
        .line(dotted(pools.map(|pool| format!("{}: {} of {} left", pool.name, pool.left, pool.most))));
    let offers = offers(perspective, creature, &legal_actions(perspective.fight, creature, Authority::default()));
    card.buttons.extend(
        offers.into_iter().filter(|offer| offer.place == Place::AfterOthersTurns).map(|offer| offer.button).take(20),
    );
    let is_empty = card.buttons.is_empty();
    card.lines(is_empty.then(|| "It can use none just now.".to_owned()))
}

/// The buttons for the attacks and the other actions on the sheet of whoever's turn it is.
pub fn attack_buttons(perspective: Perspective) -> Vec<Button> {
    buttons_for(perspective, Place::Attack, |actor, chosen| {
        !(actor.turn.used.has(Cost::BonusAction) && cost_of(actor, chosen) == Some(Cost::BonusAction))
    })
}

fn cost_of(actor: &Combatant, chosen: &Move) -> Option<Cost> {
    let name = name_of(actor, chosen)?;
    actor.sheet.action(name).map_or_else(|| actor.feature(FeatureId::of(name))?.effect.cost, |action| action.cost)
}

/// The buttons for the features that whoever's turn it is can switch on.
pub fn switch_buttons(perspective: Perspective) -> Vec<Button> {
    buttons_for(perspective, Place::Feature, |_, chosen| matches!(chosen, Move::Activate { .. }))
}

/// The buttons for the attacks that are left to them once their action is used.
pub fn extra_attack_buttons(perspective: Perspective) -> Vec<Button> {
    buttons_for(perspective, Place::Attack, |actor, chosen| match chosen {
        Move::Attack(attack) if let WeaponChoice::Feature(id) = attack.with => {
            actor.feature(id).is_some_and(|it| it.effect.is_an_extra_attack())
        }
        _ => false,
    })
}

fn buttons_for(perspective: Perspective, place: Place, is_wanted: fn(&Combatant, &Move) -> bool) -> Vec<Button> {
    let wanted = TurnOffers::of(perspective, &perspective.fight.acting(Viewer::Table), is_wanted);
    let offers = wanted.into_iter().flat_map(|it| it.offers).filter(|it| it.place == place);
    offers.map(|it| it.button).take(MOST_BUTTONS).gather()
}

fn is_an_attack(actor: &Combatant, moves: &[Move], offer: &Offer) -> bool {
    moves.iter().any(|it| matches!(it, Move::Attack(_)) && name_of(actor, it) == Some(&offer.name))
}

/// The name of the action or the feature that a move uses.
pub fn name_of<'a>(actor: &'a Combatant, chosen: &'a Move) -> Option<&'a str> {
    let feature = |id| actor.feature(id).map(|it| it.title());
    match chosen {
        Move::Use(aiming) => {
            aiming.intent.action.feature.map_or(Some(&aiming.intent.action.name), |usage| feature(usage.id))
        }
        Move::Activate { feature: usage, .. } => feature(usage.id),
        Move::Attack(attack) => match &attack.with {
            WeaponChoice::Named(name) => Some(name),
            WeaponChoice::Multiattack => Some(MULTIATTACK),
            WeaponChoice::Feature(id) => feature(*id),
            WeaponChoice::Usual => None,
        },
        _ => None,
    }
}

impl<'a> TurnOffers<'a> {
    /// Where a side shares a turn, each hero's offers are their own, and bear their name.
    fn of(
        perspective: Perspective<'a>,
        members: &[&'a Combatant],
        is_wanted: fn(&Combatant, &Move) -> bool,
    ) -> Option<TurnOffers<'a>> {
        let owner = |c: &Combatant| (c.player, c.is_hero().then_some(c.id));
        let band = |key| members.iter().copied().filter(|c| owner(c) == key).gather();
        let owners = members.iter().map(|c| owner(c)).unique().take(MOST_SAMPLED);
        let mut bands = owners.filter_map(|key| band_moves(perspective, &band(key))).gather();
        bands.iter_mut().for_each(|(leader, moves)| moves.retain(|chosen| is_wanted(leader, chosen)));
        let (leader, is_shared) = (bands.first()?.0, bands.len() > 1);
        let of_band = |(leader, moves): &(&Combatant, Vec<Move>)| {
            let mut own = offers(perspective, leader, moves);
            for offer in own.iter_mut().filter(|it| is_shared && leader.is_hero() && it.place != Place::Menu) {
                offer.button.label = format!("{}: {}", leader.name, offer.button.label);
            }
            own
        };
        let offers = bands.iter().flat_map(of_band).in_order_of(|offer| offer.place).collect();
        Some(TurnOffers { leader, offers, moves: bands.into_iter().flat_map(|(_, moves)| moves).gather() })
    }
}

/// The first of a band who can act, and the moves of a few members, who stand for all.
fn band_moves<'a>(perspective: Perspective<'a>, band: &[&'a Combatant]) -> Option<(&'a Combatant, Vec<Move>)> {
    let able = band.iter().copied().filter(|c| c.can_take_turn());
    let leader = able.clone().next()?;
    // Leaving a foe's spent breath off the card would tell the table when it recharges. The GM may use it anyway.
    let by = Authority { overrules: !perspective.knows(leader), ..Authority::default() };
    let unlike =
        able.unique_by(|c| (c.at.map(|at| at.square), c.standing.rank as u8, c.endable().map(|(it, _)| it).gather()));
    Some((leader, unlike.take(MOST_SAMPLED).flat_map(|c| legal_actions(perspective.fight, c, by)).gather()))
}

fn offers(perspective: Perspective, leader: &Combatant, moves: &[Move]) -> Vec<Offer> {
    let offer = |chosen: &Move| {
        let quiet = |label: &str, press| Button { label: label.to_owned(), press, style: ButtonStyle::Quiet };
        let urgent =
            |label: &str, press| Offer { name: label.to_owned(), button: quiet(label, press), place: Place::Urgent };
        let name = match chosen {
            Move::Escape(who) => return Some(urgent("Escape", Press::Escape(*who))),
            Move::ShakeOff { condition, .. } => {
                let label = leader.effect_table().condition(condition)?.ended_by.as_ref()?;
                return Some(urgent(label, Press::ShakeOff(leader.id, name_mark(condition.name()))));
            }
            _ => name_of(leader, chosen)?,
        };
        let (place, detail) = describe(perspective, leader, chosen, name);
        let target = sole_target(perspective.fight, leader, moves, name).filter(|_| place == Place::Attack);
        let button = match target {
            Some(target) => quiet(
                &format!("{name}{detail} → {}", target.name),
                Press::AttackOn(leader.id, name_mark(name), target.id),
            ),
            None if name == MULTIATTACK => quiet(name, Press::Multiattack(leader.id)),
            None => quiet(&format!("{name}{detail}"), Press::Act(leader.id, name_mark(name))),
        };
        Some(Offer { name: name.to_owned(), button, place })
    };
    let unlike = moves.iter().unique_by(|chosen| {
        let ended = if let Move::ShakeOff { condition, .. } = chosen { Some(condition.name()) } else { None };
        (name_of(leader, chosen).or(ended), std::mem::discriminant(*chosen))
    });
    unlike.filter_map(offer).in_order_of(|offer| offer.place).collect()
}

/// Where an offer goes, and what its label adds to its name: how many attacks it makes, or what is left of it.
fn describe(perspective: Perspective, leader: &Combatant, chosen: &Move, name: &str) -> (Place, String) {
    let feature = match chosen {
        Move::Use(aiming) => aiming.intent.action.feature.map(|usage| usage.id),
        Move::Activate { feature, .. } => Some(feature.id),
        Move::Attack(attack) if let WeaponChoice::Feature(id) = attack.with => Some(id),
        _ => None,
    };
    let (feature, action) = (feature.and_then(|id| leader.feature(id)), leader.sheet.action(name));
    let spends = feature.and_then(|it| it.effect.spends.as_ref()).or(action.and_then(|it| it.spends.as_deref()));
    let counter = feature.and_then(|it| it.counter()).or(action.and_then(|it| leader.counter_of(it)));
    let counter = counter.filter(|it| it.refill > Refill::Round).or(spends.and_then(|it| leader.counter(it.of.id)));
    let left =
        counter.filter(|_| perspective.knows(leader)).map(|it| format!(" {}/{}", it.left, it.most)).unwrap_or_default();
    let rolls_to_hit = matches!(chosen, Move::Attack(_))
        || matches!(chosen, Move::Use(aiming) if aiming.intent.action.attack.is_some());
    match (feature, action) {
        _ if leader.is_out_of_turn(spends) => (
            Place::AfterOthersTurns,
            spends.filter(|it| it.count > 1).map(|it| format!(" (costs {})", it.count)).unwrap_or_default(),
        ),
        (Some(it), _) if it.effect.toggle && it.condition().is_some() => (Place::Feature, ": on".to_owned()),
        (Some(it), _) if it.effect.everyone => {
            (if it.effect.prominent && leader.sheet.cr.is_none() { Place::Feature } else { Place::Menu }, left)
        }
        (Some(it), _) if it.condition().is_some() && rolls_to_hit => (Place::Attack, format!(": attack{left}")),
        (Some(_), _) => (Place::Feature, left),
        (None, Some(weapon)) if weapon.wielded.is_some() => {
            let is_spare = weapon.weapon_is(WeaponProperty::Thrown)
                || weapon.weapon_is(WeaponProperty::Unarmed)
                    && weapon.damage.as_ref().is_some_and(|it| it.constant().is_some());
            let attacks = Targeting { fight: perspective.fight }.attack_action(leader, weapon).len();
            (
                if is_spare { Place::Menu } else { Place::Attack },
                if attacks > 1 { format!(" ×{attacks}") } else { left },
            )
        }
        (None, Some(_)) => (Place::Attack, left),
        (None, None) if name == MULTIATTACK => (Place::Attack, left),
        (None, None) if is_repeatable(perspective.fight, leader, chosen) && perspective.knows(leader) => {
            (Place::Feature, " again".to_owned())
        }
        (None, None) => {
            (Place::Spell, spell_detail(leader, chosen).filter(|_| perspective.knows(leader)).unwrap_or_default())
        }
    }
}

/// Whether it is a spell that its caster still holds, and can use again for no slot.
fn is_repeatable(fight: &Fight, caster: &Combatant, chosen: &Move) -> bool {
    let Move::Use(aiming) = chosen else { return false };
    let spell = &aiming.intent.action;
    spell.tagged(Tag::Again) && caster.sustains(&spell.name).is_some()
        || Targeting { fight }.has_lost_its_mark(caster, spell)
}

/// The private menu of the forms that a feature lets its owner take.
pub fn forms(owner: &Combatant, feature: &str, forms: &[(&str, &Sheet)]) -> Card {
    let choice = |(name, form): &(&str, &Sheet)| {
        let figures = [form.hp.map(|hp| format!("{hp} HP")), form.ac.map(|ac| format!("AC {ac}"))];
        Choice::new(name_mark(name), dotted([(*name).to_owned()].into_iter().chain(figures.into_iter().flatten())))
    };
    let card = Card::new(format!("{feature}: which form?")).tone(Tone::Asking).private(true);
    let card = card.line(format!("These are the strongest. /use {} as: takes any other.", feature.to_lowercase()));
    let choices = forms.iter().take(MENU_OPTIONS).map(choice).collect();
    card.menu("Pick a form", Press::TakeForm(owner.id, name_mark(feature)), choices, false)
}

/// ` · level 2, 3 left`, for a spell whose uses are counted.
fn spell_detail(caster: &Combatant, chosen: &Move) -> Option<String> {
    let Move::Use(aiming) = chosen else { return None };
    let spell = &aiming.intent.action;
    if let Some(free) = caster.free_cast(&spell.name) {
        return free.counter().map(|counter| format!(" · {} left", counter.left));
    }
    let slots = caster.slots()?;
    let (level, left) = (1..)
        .zip(slots)
        .find(|(level, left)| *left > 0 && spell.level.is_some_and(|own| (1..=*level).contains(&own)))?;
    Some(format!(" · level {level}, {left} left"))
}

fn spell_choices(offers: &[Offer]) -> Vec<Choice> {
    let spells = offers.iter().filter(|offer| offer.place == Place::Spell);
    spells
        .map(|offer| Choice::new(name_mark(&offer.name), &offer.button.label))
        .unique_by(|it| it.value)
        .take(MENU_OPTIONS)
        .gather()
}

fn targets_of<'m>(moves: &'m [Move], name: &'m str) -> impl Iterator<Item = CombatantId> + 'm {
    moves.iter().filter_map(move |chosen| match chosen {
        Move::Attack(attack) if matches!(&attack.with, WeaponChoice::Named(own) if **own == *name) => {
            attack.targets.first().copied()
        }
        _ => None,
    })
}

fn has_other_targets(moves: &[Move], name: &str) -> bool {
    targets_of(moves, name).nth(1).is_some()
}

/// For a player's own character: the only enemy who is standing or, in mêlée, the only one beside them.
fn sole_target<'a>(fight: &'a Fight, attacker: &Combatant, moves: &[Move], name: &str) -> Option<&'a Combatant> {
    let weapon = attacker.sheet.action(name).filter(|_| attacker.player.is_some() && !attacker.conjured)?;
    let targets = targets_of(moves, name).filter_map(|id| fight.find(id));
    let standing = targets.filter(|c| c.side.opposes(attacker.side) && c.health.life == Life::Up).gather();
    let is_beside = |c: &&&Combatant| weapon.attack == Some(AttackKind::Melee) && c.shares_a_group_with(attacker);
    standing.iter().exactly_one().ok().or_else(|| standing.iter().filter(is_beside).exactly_one().ok()).copied()
}

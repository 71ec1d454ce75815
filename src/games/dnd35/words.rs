//! What users type in 3.5: its vocabulary, its traits, and weapons as its books write them.

use super::{Bonuses, Bypass, Critical};
use crate::{
    data::GameId,
    dice::Expr,
    engine::TypedWeapon,
    games::{Stat, StatName, Tag, Vocabulary, classic::HitDice, vocabulary::stat},
    model::{CreatureType, Refusal, Save, Sheet, Trait},
    refuse,
};

pub static VOCABULARY: Vocabulary = Vocabulary {
    title: "D&D 3.5",
    game: GameId::Dnd35,
    saves: &[Save::Fort, Save::Ref, Save::Will],
    situations: &[
        "cover",
        "improved cover",
        "concealment",
        "total concealment",
        "flanking",
        "no flanking",
        "flat footed",
        "charging",
        "fighting defensively",
        "power attack 2",
        "two handed",
        "nonlethal",
        "full attack",
        "single attack",
        "empowered",
        "maximized",
        "widened",
        "extended",
        "willing",
        "unwilling",
        "forgoes save",
        "no evasion",
        "metal armor",
        "bonus 2",
        "penalty 2",
    ],
    stats: &[
        "sr 18",
        "dr 10/silver",
        "resist fire 10",
        "modifier 4",
        "touch 12",
        "flat-footed 14",
        "caster level 5",
        "casts as cleric",
        "hd 4",
        "cha 14",
        "turning level 3",
        "turn resistance 2",
        "wounded by fire or acid",
        "strikes as magic",
        "armor bonus 4",
        "shield bonus 2",
        "deflection bonus 1",
    ],
    tags: &[
        "no sr",
        "harmless",
        "creatures only",
        "living only",
        "objects only",
        "animals only",
        "willing only",
        "affects objects",
        "within 30 ft",
        "touch",
        "full ac",
        "seeks metal",
        "stopped by shield",
        "critical: 19-20/x3",
        "full attack: +12/+7",
        "counts as: silver",
        "fear",
        "sonic",
        "mind affecting effect",
        "death effect",
        "disease effect",
        "negative energy effect",
        "poison effect",
        "polymorph effect",
        "sight effect",
        "sleep effect",
        "lasts: 1 per level",
        "lingers: 1 per 3 levels",
        "amount: 1d4",
        "on save: entangled",
        "briefly on save: shaken",
        "save leaves: 5d6",
        "saps: 1d6",
        "slays",
        "needs 100 or fewer",
        "leaves 1 hp",
        "immune after a pass",
        "hd under: 5",
        "if hd: at most 4 then blinded for 1d4",
        "stage if hd: at most 2 then unconscious for 2d4",
        "worse by hit dice",
        "half divine",
        "smites: evil",
        "harms undead",
        "heals undead",
        "turns undead",
        "undead double",
        "undead take: 1d6 per level",
        "plants take: 1d8 per level",
        "chain halves",
        "antimagic",
        "silence",
        "negates as raised",
        "magical",
        "mundane",
        "level: 2 for a cleric",
    ],
    help: &[
        (
            "/join hp:24 ac:14 saves:fort +2, ref +5, will +1 level:7 stats:modifier 4",
            "a DC is 10 + spell level + modifier",
        ),
        ("/add name:2 trolls", "any SRD monster; /import reads a stat block"),
        ("/attack targets:troll with:Longsword +12/+7 damage:1d8+5/19-20", "remembered once given"),
        ("situation:charging, power attack 2", "also flanking, nonlethal, cover, concealment"),
        ("/cast fireball situation:empowered", "any SRD spell; also /cast turn undead"),
        ("traits:dr 5/silver, sr 18, touch 12, sneak attack 3", "these apply by themselves"),
    ],
    health: "hit points",
    slots: false,
    advantage: false,
    d20: true,
    dc: true,
};

pub fn check_trait(given: Trait) -> Result<Trait, Refusal> {
    let Trait::Stat(typed) = &given else {
        return match given {
            Trait::Kind(CreatureType::Beast) => Ok("animal".parse()?),
            _ => VOCABULARY.plain_trait(given),
        };
    };
    if let Some(read) = Bypass::read(&typed.to_string()) {
        return read.map(|it| Trait::Stat(Stat::Bypass(it))).map_err(Refusal::Because);
    }
    match (typed.name(), &typed.value()) {
        ("sr" | "spell resistance", value) => stat("sr", value, 0..=99),
        ("touch" | "touch ac", value) => stat("touch", value, -9..=99),
        ("flat-footed" | "flat-footed ac" | "flat footed" | "flatfooted" | "ff", value) => {
            stat("flat-footed", value, 0..=99)
        }
        ("caster level" | "cl", value) => stat("caster level", value, 1..=99),
        ("modifier", value) => stat("modifier", value, -5..=50),
        ("cha" | "charisma", value) => stat("cha", value, 1..=99),
        (name @ ("turning level" | "turn resistance" | "armor bonus" | "shield bonus" | "deflection bonus"), value) => {
            stat(name, value, 1..=99)
        }
        ("hd", value) => Ok(Trait::Stat(Stat::HitDice(value.parse::<HitDice>()?))),
        ("casts as", _) if matches!(typed, Stat::CastsAs(_)) => Ok(given),
        ("casts as", value) => {
            refuse!("“{value}” casts no spells. Use bard, cleric, druid, paladin, ranger or wizard.")
        }
        _ => Err(VOCABULARY.unknown(&given)),
    }
}

/// A new AC is taken to be a change of armor: the flat-footed AC moves with it, and the touch AC only stays below it.
pub fn follow_ac(old: &Sheet, sheet: &mut Sheet) {
    let Some((was, now)) = old.ac.zip(sheet.ac).filter(|(was, now)| was != now) else { return };
    let kept = |name| sheet.traits.number(name).filter(|number| old.traits.number(name) == Some(*number));
    let flat_footed =
        kept(StatName::FlatFootedAc).map(|ac| Stat::Number(StatName::FlatFootedAc, (ac + now - was).clamp(0, 99)));
    let touch = kept(StatName::TouchAc).filter(|ac| *ac > now).map(|_| Stat::Number(StatName::TouchAc, now.max(-9)));
    flat_footed.into_iter().chain(touch).for_each(|stat| sheet.traits.insert(Trait::Stat(stat)));
}

/// A trait's own spelling, where the books write it another way.
pub fn usual_spelling(typed: &str) -> Option<String> {
    let sneak =
        pattern!(r"^sneak attack \+?(\d+)(?:d6)?$").captures(typed).map(|it| format!("sneak attack dice {}", &it[1]));
    sneak.or_else(|| {
        pattern!(r"^\+(\d+) turn resistance$").captures(typed).map(|it| format!("turn resistance {}", &it[1]))
    })
}

/// Takes the threat range and the multiplier out of `1d8+5/19-20/x3 plus 1d6 fire`.
pub fn damage_and_critical(typed: &str) -> Result<(String, Option<Critical>), Refusal> {
    let marked =
        pattern!(r"(?i) ?(?:[/,(]|crit(?:ical)? ) ?(\d\d? ?[-–—−] ?20(?: ?/? ?[x×*] ?\d+|/\d)?|(?:20/)?[x×] ?\d+)\)?");
    let critical = marked.captures(typed).map(|it| pattern!(r"0 ?([x×*X])").replace(&it[1], "0/$1").parse());
    let dice = marked.replace(typed, "").replace(" plus ", " + ");
    Ok((dice, critical.transpose().map_err(Refusal::Because)?))
}

/// Reads `Longsword +12/+7`, with its damage in brackets or given apart. A lone bonus, as in `Longsword +1`, is part
/// of the name.
pub fn read_weapon(
    name: Option<&str>,
    damage: Option<&str>,
    typed: &mut TypedWeapon,
) -> Result<Option<String>, Refusal> {
    let whole = pattern!(
        r"(?i)^(.*?) ?(?:([+-]\d+(?:/[+-]?\d+)+)|([+-]\d+)( melee| ranged)? ?\((.*\d.*)\))( melee| ranged)? ?(?:\((.*)\))?$"
    );
    let found = name.and_then(|name| whole.captures(name.trim()));
    let either = |one, other| found.as_ref().and_then(|it| it.get(one).or(it.get(other))).map(|it| it.as_str());
    if let Some(bonuses) = either(2, 3) {
        let bonuses: Bonuses = bonuses.parse().map_err(Refusal::Because)?;
        if typed.to_hit.is_some_and(|given| given != bonuses.first()) {
            refuse!("to_hit: differs from the {bonuses} after the weapon's name. Give one of them.");
        }
        typed.to_hit = Some(bonuses.first());
        typed.tags.push(Tag::FullAttack(bonuses));
    }
    typed.style = typed.style.or(either(4, 6).and_then(|style| style.trim().to_lowercase().parse().ok()));
    if damage.is_some() && either(5, 7).is_some() {
        refuse!("The damage is given twice. Leave out damage:, or the brackets after the weapon's name.");
    }
    if let Some(damage) = damage.or(either(5, 7)) {
        let (own, more) = damage.split_once(" plus ").map_or((damage, None), |(own, more)| (own, Some(more)));
        let (dice, critical) = damage_and_critical(own)?;
        let (dice, more) = (Expr::parse_damage(&dice)?, more.map(Expr::parse_damage).transpose()?);
        typed.damage = Some(more.map_or(Ok(dice.clone()), |more| dice.beside(&more))?);
        typed.tags.extend(critical.map(Tag::Critical));
    }
    Ok(either(1, 1).or(name).filter(|name| !name.is_empty()).map(str::to_owned))
}

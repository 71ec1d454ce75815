//! What an action does beyond its fields.

use std::{fmt, str::FromStr};

use itertools::Itertools;

use super::keywords;
use crate::{
    dice::{DamageType, DiceError, Expr},
    games::{
        StatName,
        adnd::{ByTargets, Rate, Routine},
        classic::HitDice,
        dnd35::{Bonuses, ClassLevel, Critical, Descriptor, Material, Qualities, Tier},
        marvel::{AttackForm, Energy, OwnFeat, PowerRank},
        named,
    },
    lists::Lean,
    model::{Condition, Skill},
};

keywords! {
    /// `data/README.md` and each game's page say what they do. Distances are in feet.
    Tag {
        // In every game.
        ByHand = "by hand",
        DrainsHalf = "drains half",
        Hostile = "hostile",
        Revives = "revives",
        Ring = "ring",
        Solid = "solid",
        Stabilises = "stabilises",
        Split = "split",

        // 5e.
        Again = "again",
        Charm = "charm",
        AgainstPassive = "against passive perception",
        Counters = "counters",
        HealsToHalf = "heals to half",
        IncludesCaster = "includes caster",
        LeavesOneHp = "leaves 1 hp",
        NoFirstSave = "no first save",
        Dispels = "dispels",
        Drifts = "drifts",
        FollowsTarget = "follows its target",
        ImmuneAfterPass = "immune after a pass",
        IgnoresCover = "ignores cover",
        OpensMultiattack = "opens multiattack",
        RepeatsAsBonusAction = "repeats as a bonus action",
        ReplacesAnAttack = "replaces an attack",
        TakesMinutes = "takes minutes",
        /// It is stopped by whatever blocks missiles.
        Missile = "stopped by shield",

        // 3.5 and AD&D.
        NoSpellResistance = "no sr",
        NoMagicResistance = "no mr",
        Harmless = "harmless",
        CreaturesOnly = "creatures only",
        LivingOnly = "living only",
        ObjectsOnly = "objects only",
        AnimalsOnly = "animals only",
        WillingOnly = "willing only",
        Touch = "touch",
        Physical = "physical",
        FullAc = "full ac",
        SeeksMetal = "seeks metal",
        Fear = "fear",
        Sonic = "sonic",
        WorseByHitDice = "worse by hit dice",
        KillsByHitDice = "kills by hit dice",
        HalfDivine = "half divine",
        HarmsUndead = "harms undead",
        UndeadDouble = "undead double",
        ChainHalves = "chain halves",
        ChainFades = "chain fades",
        Antimagic = "antimagic",
        Silence = "silence",
        NegatesAsRaised = "negates as raised",
        Rebounds = "rebounds",
        Expands = "expands",
        Magical = "magical",
        Mundane = "mundane",

        // 3.5.
        AffectsObjects = "affects objects",
        HealsUndead = "heals undead",
        Slays = "slays",
        TurnsUndead = "turns undead",

        // AD&D.
        PoolOfHitPoints = "pool of hit points",
        PoolInBands = "pool in bands",

        // Mage.
        Aimed = "aimed",
        Contested = "contested",
        NoArmor = "no armor",
        GeneralArmor = "general armor",
        BallisticArmor = "ballistic armor",
        DefenseApplies = "defense applies",
        Extended = "extended",
        /// In Marvel too: a roll that was asked for with `/check`.
        Check = "check",
        NineAgain = "9 again",
        /// In Marvel too: the attack of someone who has no other.
        BareHands = "bare hands",

        // Marvel.
        DamageByRank = "damage by rank",
        OneGroup = "one group",
        NoFeat = "no feat",
        CeremonyOnly = "ceremony only",
        Breaks = "breaks",
        ;
        AroundFirst(u32) = "around first " " ft",
        Choose(DamageChoice) = "choose " "",

        KillsAt(u32) = "kills at " "",
        NeedsAtMost(u32) = "needs " " or fewer",
        TakesCheck(Skill) = "takes a " " check",

        Within(u32) = "within " " ft",
        StartsWide(u32) = "starts " " ft wide",
        Lasts(Expr) = "lasts " "",
        Lingers(Expr) = "lingers " "",
        Saps(Expr) = "saps " "",
        OnSave(Condition) = "on save " "",
        BrieflyOnSave(Condition) = "briefly on save " "",
        HitDiceUnder(HitDice) = "hd under " "",
        UndeadTake(Expr) = "undead take " "",
        PlantsTake(Expr) = "plants take " "",

        Amount(Expr) = "amount " "",
        SaveLeaves(Expr) = "save leaves " "",
        Tier(Tier) = "if hd " "",
        Stage(Tier) = "stage if hd " "",
        Critical(Critical) = "critical " "",
        FullAttack(Bonuses) = "full attack " "",
        CountsAs(Qualities) = "counts as " "",
        Smites(Material) = "smites " "",
        ClassLevel(ClassLevel) = "level " "",
        Descriptor(Descriptor) = "" " effect",

        HpTier(Tier) = "if hp " "",
        LargeTake(Expr) = "large take " "",
        LeavesHp(Expr) = "leaves hp " "",
        Rate(Rate) = "rate " "",
        RiderOn(u32) = "rider on " "",
        Routine(Routine) = "routine " "",
        SaveBonus(u8) = "save bonus " "",
        SavePenalty(u8) = "save penalty " "",
        SavePenaltyByTargets(ByTargets) = "save penalty by targets " "",
        SavesFrom(HitDice) = "saves from hd " "",
        StrikesAsWarrior(Expr) = "strikes as warrior " "",
        /// The result of a turning's roll.
        TurnsUpTo(u8) = "turns up to type " "",

        Pool(i32) = "pool " "",
        Mana(u8) = "mana " "",
        /// A check's or a weapon's pool has the roller's dots in this.
        Dots(StatName) = "dots " "",
        Arcanum(StatName) = "" "",

        Energy(Energy) = "" "",
        Form(AttackForm) = "" " attack",
        Rank(PowerRank) = "rank " "",
        Feat(OwnFeat) = "feat " "",
        OnFailure(Condition) = "on failure " "",
    }
}

/// `fire/cold`: the caster picks one.
#[derive(Debug, Clone, PartialEq)]
pub struct DamageChoice(pub Vec<DamageType>);

impl Tag {
    /// Whether it narrows whom an action affects.
    pub fn is_limit(&self) -> bool {
        matches!(
            self,
            Tag::CreaturesOnly
                | Tag::LivingOnly
                | Tag::ObjectsOnly
                | Tag::AnimalsOnly
                | Tag::WillingOnly
                | Tag::Within(_)
        )
    }

    /// The condition that a target must be open to for the action to work at all.
    pub fn works_through(&self) -> Option<Condition> {
        matches!(self, Tag::Charm).then(|| named!(Condition, "charmed"))
    }
}

impl FromStr for DamageChoice {
    type Err = DiceError;

    fn from_str(text: &str) -> Result<DamageChoice, DiceError> {
        let kinds: Vec<DamageType> = text.split('/').map(str::parse).try_collect()?;
        Ok(DamageChoice(kinds.into_iter().unique().gather()))
    }
}

impl fmt::Display for DamageChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.iter().format("/"))
    }
}

//! The closed list of things that an effect can make true of its owner.

use strum::{Display, EnumIter, EnumString};

/// Something that is simply true of whoever has the effect.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, EnumIter)]
pub enum Property {
    #[strum(to_string = "can't act")]
    CantAct,
    /// Unlike one who can't act, it keeps its concentration and its hold on others.
    #[strum(to_string = "loses its turn")]
    LosesTurn,
    /// It counts as defeated for as long as this lasts.
    #[strum(to_string = "is out of the fight")]
    OutOfTheFight,
    /// It moves or it acts, but not both. Only the bot heeds it.
    #[strum(to_string = "takes a single action")]
    SingleAction,
    #[strum(to_string = "can't move")]
    CantMove,
    #[strum(to_string = "can't react")]
    CantReact,
    #[strum(to_string = "can't attack")]
    CantAttack,
    #[strum(to_string = "can't make opportunity attacks")]
    NoOpportunityAttacks,
    #[strum(to_string = "is proficient with martial weapons")]
    MartialTraining,
    /// The first N of its gear have their mastery.
    #[strum(to_string = "masters its weapons")]
    MastersWeapons,
    #[strum(to_string = "comes with noisy armor")]
    NoisyArmor,
    #[strum(to_string = "can't cast spells")]
    CantCast,
    /// The bot heeds it. Players move as they say.
    #[strum(to_string = "can't approach its source")]
    CantApproach,
    /// The bot heeds these three too, and holds no player to them.
    #[strum(to_string = "can't harm its source")]
    SparesSource,
    #[strum(to_string = "flees")]
    Flees,
    /// The GM plays its turns.
    #[strum(to_string = "obeys its source")]
    Obeys,
    #[strum(to_string = "can't regain hp")]
    CantHeal,
    #[strum(to_string = "keeps concentration when damaged")]
    KeepsConcentration,
    #[strum(to_string = "provokes no opportunity attacks")]
    ProvokesNothing,
    #[strum(to_string = "joins the attack action")]
    JoinsAttackAction,
    #[strum(to_string = "is spent after others' turns")]
    SpentAfterOthersTurns,
    #[strum(to_string = "is spent on short rests")]
    SpentOnShortRests,
    #[strum(to_string = "regains half on a long rest")]
    HalfOnLongRest,
    #[strum(to_string = "is helpless")]
    Helpless,
    #[strum(to_string = "is senseless")]
    Senseless,
    /// Whatever else the same attack did to pin it ends then too.
    #[strum(to_string = "is held until its holder can't act")]
    Held,
    /// Swallowed or the like. It has total cover from all outside, and can reach only its holder.
    #[strum(to_string = "is inside its holder")]
    Enclosed,
    /// Its holder clings to it, and goes wherever it goes.
    #[strum(to_string = "carries its holder")]
    CarriesHolder,
    #[strum(to_string = "stays alive at 0 hp")]
    SurvivesAtZero,
    #[strum(to_string = "never checks morale")]
    Fearless,
    #[strum(to_string = "is an object")]
    Object,
    #[strum(to_string = "is an animal")]
    Animal,
    #[strum(to_string = "is made of water")]
    MadeOfWater,
    #[strum(to_string = "has reach")]
    Reach,
    #[strum(to_string = "slips past guards")]
    SlipsPastGuards,
    #[strum(to_string = "its weapons are magical")]
    MagicalWeapons,
    #[strum(to_string = "silver weapons count as magical against it")]
    PiercedBySilver,
    #[strum(to_string = "adamantine weapons count as magical against it")]
    PiercedByAdamantine,
    #[strum(to_string = "blocks missiles")]
    BlocksMissiles,
    #[strum(to_string = "regains slots on a short rest")]
    SlotsOnShortRest,
    #[strum(to_string = "can't evade")]
    CantEvade,
    #[strum(to_string = "shoots into melee without penalty")]
    ShootsIntoMelee,
    #[strum(to_string = "consents to spells")]
    Consents,
    #[strum(to_string = "can't consent")]
    CantConsent,
    #[strum(to_string = "saves at half its hit dice")]
    SavesAtHalfHitDice,
    #[strum(to_string = "has no defense")]
    NoDefense,
    #[strum(to_string = "has double defense")]
    DoubleDefense,
    #[strum(to_string = "takes bashing for lethal from bullets")]
    SoftensBullets,
    #[strum(to_string = "can't cast dimensional spells")]
    NoDimensionalSpells,
    #[strum(to_string = "has a type of its own")]
    OwnType,
    #[strum(to_string = "can't see")]
    CantSee,
    #[strum(to_string = "has blindsight")]
    Blindsight,
    #[strum(to_string = "is invisible")]
    Invisible,
    #[strum(to_string = "sees the invisible")]
    SeesInvisible,
    #[strum(to_string = "is incorporeal")]
    Incorporeal,
    #[strum(to_string = "has no vitals")]
    NoVitals,
    #[strum(to_string = "loses its dexterity bonus")]
    LosesDexterity,
    #[strum(to_string = "is never flat-footed")]
    NeverFlatFooted,
    #[strum(to_string = "can't be flanked")]
    CantBeFlanked,
    #[strum(to_string = "is vulnerable to areas")]
    WeakToAreas,
    #[strum(to_string = "fights on while dying")]
    FightsOn,
    #[strum(to_string = "is not disabled at 0 hp")]
    FightsOnUnhindered,
    #[strum(to_string = "regenerates")]
    Regenerates,
    #[strum(to_string = "pounces")]
    Pounces,
    #[strum(to_string = "resists every spell")]
    ResistsEverySpell,
}

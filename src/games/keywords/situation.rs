//! The circumstances that a user can name for one cast or attack.

use super::keywords;
use crate::{
    games::{
        StatName,
        marvel::{AttackForm, Colour, PowerRank},
    },
    model::Save,
};

keywords! {
    /// One item of the option `situation`.
    Situation {
        // 5e.
        HalfCover = "half cover",
        ThreeQuartersCover = "three quarters cover",
        Advantage = "advantage",
        Disadvantage = "disadvantage",

        // 3.5.
        Cover = "cover",
        ImprovedCover = "improved cover",
        Willing = "willing",
        Unwilling = "unwilling",
        ForgoesSave = "forgoes save",
        NoEvasion = "no evasion",
        MetalArmor = "metal armor",
        Concealment = "concealment",
        TotalConcealment = "total concealment",
        Flanking = "flanking",
        NoFlanking = "no flanking",
        FlatFooted = "flat footed",
        Charging = "charging",
        Defensively = "fighting defensively",
        TwoHanded = "two handed",
        Nonlethal = "nonlethal",
        FullAttack = "full attack",
        SingleAttack = "single attack",
        Empowered = "empowered",
        Maximized = "maximized",
        Widened = "widened",

        // AD&D.
        Avoiding = "avoiding",
        Held = "held",
        Unresisting = "unresisting",
        Wand = "wand",
        LoweredMr = "lowered mr",
        FirstEditionMr = "first edition mr",

        // Mage.
        PointBlank = "point blank",
        Prone = "prone",
        BarelyConcealed = "barely concealed",
        PartiallyConcealed = "partially concealed",
        SubstantiallyConcealed = "substantially concealed",
        AttackerBarelyConcealed = "attacker barely concealed",
        AttackerPartiallyConcealed = "attacker partially concealed",
        AttackerSubstantiallyConcealed = "attacker substantially concealed",
        FullCover = "full cover",
        Willpower = "willpower",
        TargetWillpower = "target willpower",
        Dodging = "dodging",
        Surprised = "surprised",
        TargetAiming = "target aiming",
        RoteAction = "rote action",
        Extended = "extended",
        Sympathetic = "sympathetic",
        HighSpeech = "high speech",
        NoArmor = "no armor",
        GeneralArmor = "general armor",
        BallisticArmor = "ballistic armor",

        // Marvel.
        Ceremony = "ceremony",
        Astral = "astral",
        AncientBook = "ancient book",
        MindControlled = "mind controlled",
        FavorablePlace = "favorable place",
        WeakToSchool = "weak to school",
        OtherDimension = "other dimension",
        Tall = "tall",
        Wide = "wide",
        FailedTwoSpells = "failed two spells",
        Karma = "karma",
        Pulled = "pulled",
        ;
        Bonus(i32) = "bonus " "",
        Penalty(i32) = "penalty " "",
        PowerAttack(i32) = "power attack " "",

        Yards(u32) = "" " yards",
        Yard(u32) = "" " yard",
        Durability(i32) = "durability " "",
        Aiming(i32) = "aiming " "",
        AvoidingGrappled(i32) = "avoiding " " grappled",
        AvoidingFree(i32) = "avoiding " "",
        EarlierAttacks(i32) = "earlier attacks " "",
        Rote(i32) = "rote " "",
        Pool(i32) = "pool " "",
        Again(u32) = "" " again",
        Mana(u8) = "mana " "",
        Arcanum(StatName) = "" "",
        Against(Save) = "against " "",

        Breaking(PowerRank) = "breaking " "",
        Rank(PowerRank) = "rank " "",
        AtMost(PowerRank) = "at most " "",
        Intensity(PowerRank) = "intensity " "",
        KarmaPoints(u32) = "karma " "",
        KarmaFor(Colour) = "karma " "",
        Needs(Colour) = "needs " "",
        Form(AttackForm) = "" "",
    }
}

impl Situation {
    /// Whether it holds whoever the target is.
    pub fn goes_with_the_attacker(&self) -> bool {
        use Situation::*;
        matches!(
            self,
            Advantage
                | Disadvantage
                | Bonus(_)
                | Penalty(_)
                | Defensively
                | TwoHanded
                | Nonlethal
                | FullAttack
                | PowerAttack(_)
                | Wand
                | FirstEditionMr
                | AttackerBarelyConcealed
                | AttackerPartiallyConcealed
                | AttackerSubstantiallyConcealed
                | Pulled
                | Form(_)
        )
    }
}

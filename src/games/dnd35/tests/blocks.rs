//! Stat blocks, in the layouts that the books and the adventures use.

use super::*;

const SRD: &str = "Fen Brute
Size/Type: Large Giant
Hit Dice: 5d8+25 (47 hp)
Initiative: +1
Speed: 30 ft. (6 squares), swim 20 ft.
Armor Class: 15 (–1 size, +1 Dex, +2 natural, +3 hide armor), touch 10, flat-footed 14
Base Attack/Grapple: +3/+12
Attack: Claw +7 melee (1d6+5) or javelin +3 ranged (1d8+5)
Full Attack: 2 claws +7 melee (1d6+5) and bite +2 melee (1d8+2/19–20 plus poison);
or greatclub +7/+2 melee (2d8+7)
Space/Reach: 10 ft./10 ft.
Special Attacks: Poison, breath weapon, wallow, spell-like abilities
Special Qualities: Damage reduction 5/silver and magic, regeneration 3, immunity to cold, sleep, and
paralysis, resistance to acid 5 and fire 10, spell resistance 14, scent
Saves: Fort +9, Ref +2, Will +1
Abilities: Str 21, Dex 12, Con 21, Int 6, Wis 10, Cha 6
Challenge Rating: 4
Alignment: Usually chaotic evil

It lurks in the reeds.

Poison (Ex): Injury, Fortitude DC 17, initial damage 1d4 Dex, secondary damage 2d4 Dex.
Breath Weapon (Su): 15-foot cone, once every 1d4 rounds, damage 3d6 acid, Reflex DC 17 half.
Regeneration (Ex): Electricity deals normal damage to it.
Spell-Like Abilities: At will—fog cloud; 2/day—entangle (DC 12), marsh song. Caster level 4th.
";

fn read(text: &str) -> Vec<StatBlock> {
    scene().game().stat_blocks(text).collect()
}

fn summary(sheet: &Sheet) -> String {
    let weapon = |it: &Action| format!("{} {:?} {}", it.name, it.to_hit.unwrap_or(0), it.damage.iter().format(""));
    let (saves, actions) = (sheet.saves.values().join("/"), sheet.actions.iter().map(|it| weapon(it)).join(", "));
    format!(
        "hp {:?}, ac {:?}, {saves}; {actions}; {}",
        sheet.hp.unwrap(),
        sheet.ac.unwrap(),
        sheet.multiattack.join("+")
    )
}

#[test]
fn the_srds_layout_is_read_whole() {
    let [StatBlock { name, sheet, unread, faults, .. }] = &read(SRD)[..] else { panic!() };
    assert_eq!((name.as_str(), &faults[..]), ("Fen Brute", &[][..]));
    assert_eq!(
        summary(sheet),
        "hp 47, ac 15, 9/2/1; Claw 7 1d6+5 slashing, Bite 2 1d8+2 piercing, Greatclub 7 2d8+7 bludgeoning, \
         Javelin 3 1d8+5 piercing, Breath Weapon 0 3d6 acid; Claw+Claw+Bite"
    );
    assert_eq!(
        sheet.traits.to_string(),
        "giant, chaotic, evil, touch 10, flat-footed 14, armor bonus 3, caster level 4, modifier 1, \
         dr 5/silver and magic, wounded by electricity, regeneration 3, immune cold, immune to sleep, \
         immune paralyzed, resist acid 5, resist fire 10, sr 14, strikes as magic"
    );
    let bite = sheet.action("Bite").unwrap();
    assert_eq!(
        (bite.reach, bite.dc, bite.tags.iter().join(", ")),
        (Some(10), Some(17), "critical 19-20, amount 1d4, poison effect".into())
    );
    assert_eq!(sheet.features.iter().map(|it| it.casts.join("")).collect_vec(), ["Fog Cloud", "Entangle"]);
    assert_eq!(
        (sheet.size, sheet.level, sheet.cr, sheet.speed.as_deref()),
        (Some(Size::Large), Some(5), Some(4.0), Some("30, swim 20"))
    );
    assert_eq!(unread, &["marsh song", "wallow"]);
}

#[test]
fn several_blocks_keep_their_own_names_whatever_parts_labels_from_values() {
    let second =
        SRD.replace("Fen Brute", "## Bog Brute").replace("Size/Type: ", "").replace("Hit Dice: ", "**Hit Dice:**\t");
    let blocks = read(&format!("{SRD}\n{second}"));
    assert_eq!(blocks.iter().map(|it| it.name.as_str()).collect_vec(), ["Fen Brute", "Bog Brute"]);
    assert_eq!(blocks[0].sheet, blocks[1].sheet);
}

#[test]
fn the_adventures_layouts() {
    let run_on = "Reed Witch: CR 3; Medium fey; HD 4d6+4; hp 18; Init +2; Spd 30 ft.; AC 14, touch 12, flat-footed 12; \
                  Base Atk +2; Grp +2; Full Atk +4 melee (1d4+1/19-20, dagger); SQ DR 5/cold iron; AL NE; \
                  SV Fort +2, Ref +6, Will +5; Str 10, Dex 14, Con 12, Int 12, Wis 13, Cha 16.";
    let late = "Reed Witch CR 3\nNE Medium fey\nInit +2; Senses low-light vision\nAC 14, touch 12, flat-footed 12\n\
                hp 18 (4 HD); DR 5/cold iron\nFort +2, Ref +6, Will +5\nSpeed 30 ft.\nMelee dagger +4 (1d4+1/19-20)\n\
                Abilities Str 10, Dex 14, Con 12, Int 12, Wis 13, Cha 16";
    for text in [run_on, late] {
        let [StatBlock { name, sheet, unread, faults, .. }] = &read(text)[..] else { panic!("{text}") };
        assert_eq!((name.as_str(), unread.len(), faults.len()), ("Reed Witch", 0, 0), "{unread:?} {faults:?}");
        assert_eq!(summary(sheet), "hp 18, ac 14, 2/6/5; Dagger 4 1d4+1 piercing; ");
        assert_eq!(sheet.traits.to_string(), "fey, evil, touch 12, flat-footed 12, dr 5/cold iron");
        assert_eq!((sheet.level, sheet.cr, sheet.init), (Some(4), Some(3.0), Some(2)));
    }
}

#[test]
fn what_makes_no_sense_is_named_and_the_rest_is_kept() {
    let broken = SRD.replace("Initiative: +1", "Initiative: quick").replace("2 claws +7 melee", "claws galore");
    let [StatBlock { sheet, faults, .. }] = &read(&broken)[..] else { panic!() };
    assert_eq!(faults.iter().map(|(field, _)| field.as_str()).collect_vec(), ["initiative", "attacks"]);
    assert!(sheet.hp == Some(47) && sheet.action("Bite").is_some());
}

#[test]
fn another_games_block_is_left_alone() {
    assert_eq!(read("Hag\nMedium fey\nArmor Class 17\nHit Points 82 (11d8+33)\nSpeed 30 ft.\nSaves Dex +3"), []);
}

#[test]
fn no_cut_of_a_block_makes_the_reader_panic() {
    for (at, _) in SRD.char_indices().step_by(7) {
        assert!(read(&SRD[..at]).len() + read(&SRD[at..]).len() <= 2);
    }
}

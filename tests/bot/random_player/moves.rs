//! The commands that the random player types.
//!
//! In a pattern `{a|b}` is one of them, `[a]` is there one time in four, `$word` is filled in from the fight, and `&&`
//! comes between commands.

use self::{By::*, Ground::*};

#[derive(Clone, Copy, PartialEq)]
pub enum By {
    Gm,
    Player,
    Anyone,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ground {
    Map,
    Groups,
    Either,
}

/// How many copies the deck has, who types it, where it makes sense, and its pattern.
pub type Pattern = (usize, By, Ground, &'static str);

pub const NAMES: [&str; 14] = [
    "@everyone",
    "$mention",
    "**Bold** _it_ ||spy||",
    "`code` \\ ~~x~~",
    "[x](https://example.com)",
    "# Big > - 1.",
    "Smith, John",
    "A + B; C",
    "🐉 Drake 🔥",
    "Élan O'Neil",
    "Wolfeschlegelsteinhausenbergerdorff the Unpronounceable, Esq",
    "😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀",
    "Agent 47",
    "B2",
];

pub const HERO: &str = "/join name:$name hp:{40|90} ac:{5|14} dc:14 level:{5|11} stats:$build[ traits:$trait]";

pub const OPENING: [&str; 5] = [
    "/add name:$monster count:3 hp:45 stats:$build",
    "/add name:Boss $boss stats:$build",
    "/add name:$monster called:$lurker hidden:true hp:50 stats:$build[ count:2]",
    "/add name:Extra called:$name hp:30 side:{neutral|foes|party}",
    "/initiative",
];

pub const ATTACH: &str = "/map attach {size:10x8|file:crypt.txt}";

pub const FILES: [(&str, &str); 3] = [
    ("crypt.txt", "..........\n....#.....\n....+.....\n....#.....\n..........\n.......#..\n..........\n..........\n"),
    ("roster.csv", "Name,HP,AC\nBog Troll,40,12\n@everyone,9,9\n"),
    ("hero.csv", "Name,HP,AC,Level\nMira,44,12,5\n"),
];

#[rustfmt::skip]
pub const DECK: &[Pattern] = &[
    (9, Anyone, Either, "/cast spell:$area caster:$own[ targets:$list]"),
    (3, Player, Either, "/cast spell:$area[ slot:9][ situation:$situation][ caster_level:{1|9|20}]"),
    (7, Anyone, Either, "/cast spell:$spell caster:$own{| targets:$other| targets:$list}[ situation:$situation]"),
    (2, Gm, Either, "/cast spell:{$area|$spell}[ dc:{1|30}][ protect:nobody]"),
    (2, Gm, Groups, "/cast spell:$area caster:$own {spacing:tight|spacing:spread|count:1|count:9}[ targets:$list]"),
    (3, Anyone, Map, "/cast spell:$area caster:$own {at:$square|at:$other|toward:$other|toward:ne}[ height:10]"),
    (3, Gm, Either, "/area shape:{sphere|cube|cone|line|wall|cylinder|emanation|spread|ray} size:{1|5|15|30|200}[ width:{1|20}] damage:$damage\
        {| save:$save dc:13}[ condition:$condition][ caster:$own][ targets:$list]"),
    (6, Anyone, Either, "/attack targets:$other attacker:$own with:{Longbow|Longbow|Sword|Whip|$name} to_hit:6 \
        damage:$damage[ times:3][ extra:1d6]"),
    (2, Anyone, Either, "/attack targets:$other to_hit:5 damage:$damage kind:ranged[ situation:$situation]"),
    (1, Gm, Either, "/attack targets:$other attacker:{$own|foes}[ roll:advantage]"),
    (9, Gm, Either, "/next"),
    (1, Player, Either, "/next"),
    (2, Gm, Either, "/initiative {again:true|who:$own|who:$own value:{1|12|25}[ fixed:true]|who:lair}"),
    (2, Anyone, Either, "/save who:$list ability:$save dc:{5|15|25}"),
    (5, Anyone, Either, "/hp who:$list change:{-7|-2d6|+2d4+2|+30|=10|=0|temp 5|-60}"),
    (1, Gm, Either, "/hp who:$minion change:{-99999|+99999|temp 99999|-1000d1000|1d4-9|1/0|=-3}"),
    (1, Player, Either, "/hp who:{$hidden|lurk|l1} change:-1"),
    (2, Anyone, Either, "/condition add who:$list name:{$condition|$name}[ rounds:2][ save:$save dc:12]"),
    (1, Anyone, Either, "/condition add who:$any name:prone && /condition remove who:all name:{prone|all}"),
    (1, Anyone, Either, "/rest kind:{short|long}[ who:$own]"),
    (1, Gm, Either, "/spell end[ caster:$own]"),
    (1, Gm, Either, "/spell define name:Ward level:1 range:self targets:self temp:3 tags:concentration \
        && /cast spell:Ward caster:$own && /spell end spell:Ward caster:$own"),
    (1, Gm, Either, "/spell define name:Mist level:1 range:60 ft shape:sphere size:10 ft damage:$damage \
        lasting:{cast, start|enter, end} duration:3 rounds[ tags:concentration] && /cast spell:Mist caster:$own"),
    (1, Gm, Either, "/spell define name:$name level:2 range:{self|touch|30 ft} {targets:3|darts:4|shape:cone size:15 ft} \
        {damage:$damage|heal:2d8|conditions:$condition}[ save:$save][ attack:ranged][ duration:2 rounds]"),
    (1, Anyone, Either, "/cast spell:$name caster:$own[ targets:$list]"),
    (1, Gm, Either, "/spell define name:Ember level:1 range:60 ft targets:2 damage:$damage && /spell delete name:Ember"),

    (1, Player, Either, HERO),
    (1, Player, Either, "/join{| file:hero.csv}"),
    (1, Player, Either, "/summon name:$monster hp:12[ count:2][ called:$name]"),
    (1, Gm, Either, "/add name:{$monster|2 goblins, ogre}[ hp:25][ side:{party|neutral}][ player:ann]"),
    (1, Gm, Either, "/add name:$monster called:$lurker hidden:true hp:40[ size:large][ player:bob][ side:party]"),
    (2, Anyone, Either, "/edit who:$own{| called:$name| traits:$trait| stats:$stat| size:{large|tiny}| level:9}"),
    (2, Gm, Either, "/edit who:$minion {hidden:true|hidden:false|side:party|side:foes|player:bob|player:gm|hp:35}"),
    (1, Gm, Either, "/remove who:$minion"),
    (1, Gm, Either, "/add name:$monster called:$lurker hidden:true count:2 hp:20 && /initiative again:true"),
    (2, Gm, Either, "/edit who:$hidden called:$name hidden:false[ && /initiative again:true]"),
    (3, Gm, Either, "/cast spell:{$area|$spell} caster:$hidden[ targets:$list]"),
    (1, Gm, Groups, "/group join who:$hidden with:$any"),
    (1, Gm, Map, "/move who:$hidden to:$any"),
    (1, Gm, Groups, "/add name:Rat count:26 hp:9 && /cast spell:$area caster:$own && /fight status"),

    (3, Gm, Groups, "/group set{| layout:$any + $any + $any; $any + $any| layout:Bridge: $any + $any| layout:all}"),
    (3, Anyone, Groups, "/group join who:$own with:$other"),
    (1, Anyone, Groups, "/group leave who:$own"),
    (3, Anyone, Groups, "/rank who:$own rank:{front|middle|back|back because:{hidden|out of reach}}"),
    (4, Anyone, Map, "/move who:$own to:{$square|$other}[ height:{0|10}]"),
    (1, Gm, Map, "/map wall at:$square[ to:$square]"),
    (1, Gm, Map, "/map attach file:crypt.txt && /map door at:E3"),
    (1, Gm, Map, "/map set options:$option"),
    (1, Anyone, Map, "/map show[ whole:true][ private:true]"),
    (1, Gm, Map, "/map detach"),
    (1, Gm, Map, "/map attach file:crypt.txt fog:true && /move who:party to:$square && /map fog on:{true|false}"),
    (1, Anyone, Map, "/move who:$own to:10 ft {east|north} && /map door"),
    (2, Gm, Either, "/auto"),
    (1, Gm, Either, "/fight set monsters:auto morale:{on|off} && /next && /next && /fight set monsters:gm"),

    (2, Anyone, Either, "/undo{| && /redo| && /undo && /redo}"),
    (2, Anyone, Either, "/fight status[ private:true]"),
    (1, Anyone, Either, "/fight log"),
    (1, Gm, Either, "/fight forecast"),
    (1, Anyone, Groups, "/fight picture[ private:true]"),
    (2, Gm, Either, "/fight set {spacing:{tight|spread|normal}|ranks:{strict|easy}|rolls:{auto|ask}}"),
    (1, Gm, Either, "/fight gm user:deputy && /fight gm {user:deputy action:remove|user:gm action:transfer}"),
    (1, Gm, Either, "/fight export && /fight import file:fight.json"),
    (1, Gm, Either, "/fight end && {/next|/cast spell:$area|/rest kind:long|/fight status} && /undo"),
    (1, Gm, Either, "/library save name:Den && /library show name:Den && /library start name:Den \
        && /library delete name:Den"),
    (1, Anyone, Either, "/import{| file:roster.csv} && /library list"),
    (1, Anyone, Either, "/library export[ format:csv] && /library template kind:{spells|creatures}"),
    (1, Anyone, Either, "/spell show spell:$spell && /spell list"),
    (2, Anyone, Either, "/use feature:{rage|second wind|hide|dodge|wild shape|lay on hands|grapple}[ targets:$any]"),
    (1, Anyone, Either, "/check name:{stealth|athletics|wis}[ who:party][ dc:12] && /sheet[ who:$any]"),
    (1, Anyone, Either, "/edit who:me class:{barbarian 5|cleric 7|monk 6|bard 5|warlock 5|ranger 5}"),
    (1, Anyone, Either, "/feature define name:Knack rules:+1 ac uses:2 per long rest duration:1 minute \
        && /feature set name:Knack left:1 && {/use feature:Knack|/feature delete name:Knack}"),
    (1, Anyone, Either, "/roll dice:{4d6kh3|1d6! $name|4d6k3} && /odds dice:2d6ro<3[ at_least:7] && /help"),
];

/// What goes into a form's field.
pub fn field(id: &str) -> &'static str {
    match id {
        "name" => "$name",
        "hp" | "ac" | "dc" | "result" => "{8|14|19}",
        "saves" => "$save +2",
        "stats" => "$stat",
        "class" => "{|fighter 3|wizard 5|paladin 6|rogue 4|druid 4}",
        "total" => "{3|12}",
        "abilities" => "{|15 14 13 12 10 8}",
        "layout" => "$any + $any\n$any + $any",
        "dice" | "bonus" => "{1d4|3|-1d6|20}",
        "text" => "Cave Hound\nMedium beast\nArmor Class 12\nHit Points 22 (4d8 + 4)",
        _ => panic!("no value for the field {id}"),
    }
}

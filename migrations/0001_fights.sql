-- Rows hold JSON, so that a new field needs no migration. The generated columns and the views are for people who
-- query the database; they cost no space and can't drift from the JSON.

-- A channel keeps its latest fight, ended or not, until the next one starts.
CREATE TABLE fights (
    id      INTEGER PRIMARY KEY,
    guild   INTEGER NOT NULL,
    channel INTEGER NOT NULL UNIQUE,
    scene   TEXT NOT NULL,
    ledger  TEXT NOT NULL,
    touched INTEGER NOT NULL DEFAULT (unixepoch()),
    name    TEXT AS (scene ->> 'name'),
    rules   TEXT AS (scene ->> 'rules'),
    round   INTEGER AS (coalesce(scene ->> '$.order.round', 0)),
    ended   INTEGER AS (scene ->> 'ended')
) STRICT;

CREATE INDEX server_fights ON fights (guild);

-- Each channel's live tracker. It outlasts its fight, so that the message can be taken down.
CREATE TABLE trackers (
    channel INTEGER PRIMARY KEY,
    message INTEGER NOT NULL
) STRICT;

CREATE TABLE combatants (
    fight       INTEGER NOT NULL REFERENCES fights ON DELETE CASCADE,
    id          INTEGER NOT NULL,
    state       TEXT NOT NULL,
    name        TEXT AS (state ->> 'name'),
    side        TEXT AS (state ->> 'side'),
    player      INTEGER AS (state ->> 'player'),
    hp          INTEGER AS (max(state ->> '$.health.hp', 0)),
    rank        TEXT AS (coalesce(state ->> '$.standing.rank', 'front')),
    melee_group TEXT AS (state ->> 'group'),
    PRIMARY KEY (fight, id)
) STRICT, WITHOUT ROWID;

-- Apart from the combatants, so that a wound does not rewrite a stat block.
CREATE TABLE sheets (
    fight INTEGER NOT NULL,
    id    INTEGER NOT NULL,
    sheet TEXT NOT NULL,
    PRIMARY KEY (fight, id),
    FOREIGN KEY (fight, id) REFERENCES combatants ON DELETE CASCADE
) STRICT;

CREATE VIEW melee_groups AS
SELECT fight, melee_group AS label, group_concat(name, ', ') AS members
FROM combatants WHERE melee_group IS NOT NULL GROUP BY fight, melee_group;

-- The undo log. `reverse` is what to write to undo the action or, once it is undone, to redo it.
CREATE TABLE actions (
    fight   INTEGER NOT NULL REFERENCES fights ON DELETE CASCADE,
    id      INTEGER NOT NULL,
    undone  INTEGER NOT NULL DEFAULT 0,
    account TEXT NOT NULL,
    reverse TEXT NOT NULL,
    PRIMARY KEY (fight, id)
) STRICT;

CREATE INDEX undone_actions ON actions (fight, id) WHERE undone;

CREATE TRIGGER bound_actions AFTER INSERT ON actions BEGIN
    DELETE FROM actions WHERE fight = new.fight AND undone;
    DELETE FROM actions WHERE fight = new.fight AND id <= new.id - 1000;
END;

-- What buttons name: casts, and questions that wait for an answer. The two share one run of ids.
CREATE TABLE cards (
    fight INTEGER NOT NULL REFERENCES fights ON DELETE CASCADE,
    id    INTEGER NOT NULL,
    body  TEXT NOT NULL,
    PRIMARY KEY (fight, id)
) STRICT;

CREATE TRIGGER bound_cards AFTER INSERT ON cards BEGIN
    DELETE FROM cards WHERE fight = new.fight AND id <= new.id - 1000;
END;

-- A map is stored once, and the scene names it. The few before it stay, for undo.
CREATE TABLE maps (
    fight   INTEGER NOT NULL REFERENCES fights ON DELETE CASCADE,
    id      INTEGER NOT NULL,
    layout  TEXT NOT NULL,
    picture BLOB,
    PRIMARY KEY (fight, id)
) STRICT;

CREATE TRIGGER bound_maps AFTER INSERT ON maps BEGIN
    DELETE FROM maps WHERE fight = new.fight
        AND id NOT IN (SELECT id FROM maps WHERE fight = new.fight ORDER BY id DESC LIMIT 4);
END;

-- A server's characters, monsters, spells and encounters. `owner` is 0 for what is shared.
CREATE TABLE library (
    guild  INTEGER NOT NULL,
    game   TEXT NOT NULL,
    kind   TEXT NOT NULL,
    owner  INTEGER NOT NULL,
    key    TEXT NOT NULL,
    name   TEXT NOT NULL,
    used   INTEGER NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (guild, game, kind, owner, key)
) STRICT;

-- The interactions that have been applied, so that one delivered twice is applied once.
CREATE TABLE interactions (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;

"""Prints the seconds that a peer takes over one job, at best. Run by the benchmarks as `peers.py PEER JOB`."""

import importlib
import importlib.util
import sys
import timeit

SAMPLES = 40

ICEPOOL_JOBS = {
    "8d6": lambda icepool: 8 @ icepool.d(6),
    "40d6": lambda icepool: 40 @ icepool.d(6),
    "20d6kh10": lambda icepool: icepool.d(6).highest(20, 10),
}


def time_d20(dice):
    import d20

    # Calling the parser directly skips the cache, without charging d20 for a miss.
    def parse_and_roll():
        return d20.roll(d20.diceast.parser.parse(dice, start="expr")).total

    calls = 100
    return min(timeit.repeat(parse_and_roll, number=calls, repeat=SAMPLES)) / calls


def time_icepool(dice):
    # Its caches are spread over many modules, so each sample gets a fresh import, which is not timed.
    def cold():
        for name in [name for name in sys.modules if name.split(".")[0] == "icepool"]:
            del sys.modules[name]
        icepool = importlib.import_module("icepool")
        return timeit.timeit(lambda: ICEPOOL_JOBS[dice](icepool), number=1)

    return min(cold() for _ in range(SAMPLES))


def time_battler(_fight):
    import logging

    from DnD_battler import Creature, Encounter

    logging.disable()
    # It has no classes, so the heroes are the hit points and AC of ours.
    heroes = [("fighter", 28, 18), ("rogue", 24, 14), ("cleric", 24, 18), ("wizard", 20, 12)]
    party = [Creature.load("guard", name=name, alignment="party", hp=hp, ac=ac) for name, hp, ac in heroes]
    foes = [Creature.load(name, alignment="foes") for name in ["goblin"] * 6 + ["ogre"]]
    for creature in party + foes:
        creature.alt_attack = {"name": None}
        creature.starting_hp = int(creature.hp)
    encounter = Encounter(*party, *foes)
    fights = 100
    return min(timeit.repeat(encounter.battle, number=fights, repeat=10)) / fights


if __name__ == "__main__":
    peer, dice = sys.argv[1:]
    if importlib.util.find_spec(peer) is None:
        sys.exit(f"{peer} is not installed; docs/performance.md says where to get it. Or name another Python in TUSSLE_PEERS_PYTHON")
    print({"d20": time_d20, "icepool": time_icepool, "DnD_battler": time_battler}[peer](dice))

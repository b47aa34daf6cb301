"""Replays Carom's games in OpenSpiel, and stops at the first thing on which the two disagree.

Usage: compare.py GAME < records.json

The records come from backend/compiler/tests/frames/open_spiel.rs. Each has its `seed`, its `winner`
(null if the best score is shared) and its `moves`. A move has these keys, with actions as OpenSpiel numbers them:

  chance    what Carom dealt before the move
  legal     for each seat, the actions that its options offered
  actions   what was played, by each seat that moved
  position  what the views showed afterwards, in the form that the game's entry in GAMES gives
"""

import collections
import json
import sys

import pyspiel


class Disagreement(Exception):
    pass


def expect(what, carom, open_spiel):
    if carom != open_spiel:
        raise Disagreement(f"{what}: Carom has {carom}, and OpenSpiel {open_spiel}")


def goofspiel_points(state):
    line = next(line for line in str(state).splitlines() if line.startswith("Points:"))
    return [int(points) for points in line.split()[1:]]


def goofspiel_moves(moves):
    """OpenSpiel makes the 13th move, in which nobody has a choice, as part of the 12th."""
    expect("the number of moves", len(moves), 13)
    *earlier, twelfth, last = moves
    left = [sorted(set(legal) - {bid}) for legal, bid in zip(twelfth["legal"], twelfth["actions"])]
    expect("the legal moves of the last turn", last["legal"], left)
    return [*earlier, {**twelfth, "position": last["position"]}]


def hearts_points(state):
    """OpenSpiel shows no points until the first card is played. Its returns are 26 less the points."""
    if state.is_terminal():
        return [26 - gain for gain in state.returns()]
    _, _, lines = str(state).partition("Points:")
    return [int(points) for points in lines.split()[1::2]] or [0] * 4


Game = collections.namedtuple("Game", "name position moves")

GAMES = {
    "goofspiel": Game("goofspiel(num_cards=13,imp_info=True)", goofspiel_points, goofspiel_moves),
    "four_in_a_row": Game("connect_four", lambda state: str(state).split(), list),
    "hearts": Game("hearts", hearts_points, list),
}


def replay_move(game, state, move):
    expect("whether the game is over", False, state.is_terminal())
    for dealt in move["chance"]:
        possible = state.is_chance_node() and dealt in dict(state.chance_outcomes())
        expect(f"whether {dealt} can be dealt", True, possible)
        state.apply_action(dealt)
    legal = [state.legal_actions(seat) for seat in range(state.num_players())]
    expect("the legal moves", [sorted(actions) for actions in move["legal"]], legal)
    if state.is_simultaneous_node():
        state.apply_actions(move["actions"])
    else:
        state.apply_action(*move["actions"])
    expect("the position", move["position"], game.position(state))


def replay(game, state, record):
    for move in game.moves(record["moves"]):
        replay_move(game, state, move)
    expect("whether the game is over", True, state.is_terminal())
    best = [seat for seat, gain in enumerate(state.returns()) if gain == max(state.returns())]
    expect("the winner", record["winner"], best[0] if len(best) == 1 else None)


def main(name):
    game, records = GAMES[name], json.load(sys.stdin)
    loaded = pyspiel.load_game(game.name)
    for record in records:
        state = loaded.new_initial_state()
        try:
            replay(game, state, record)
        except Disagreement as cause:
            print(f"{name}, seed {record['seed']}, after {state.history()}: {cause}")
            return 1
    moves = sum(len(record["moves"]) for record in records)
    wins = collections.Counter(record["winner"] for record in records)
    by_seat = [wins[seat] for seat in range(loaded.num_players())]
    print(
        f"{name}: {len(records)} games and {moves} moves agree. "
        f"The seats won {by_seat}, and {wins[None]} were drawn."
    )
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

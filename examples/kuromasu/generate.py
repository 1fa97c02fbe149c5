#!/usr/bin/env python3
"""Writes the puzzles and their answers into instances/. Usage: ./generate.py [SEED]

Each puzzle is read off a random grid, so its answer is known without a solver.
"""
import random
import sys
from pathlib import Path

sys.dont_write_bytecode = True
from checker.check import DIRECTIONS, cut_off, neighbours, seen_from


def paint(rng, cells, black, density):
    """Adds black cells that neither touch another nor cut off more white ones."""
    black = set(black)
    apart = cut_off(cells - black)
    for cell in rng.sample(sorted(cells), len(cells)):
        if len(black) >= density * len(cells):
            break
        if not black.intersection(neighbours(cell)) and cut_off(cells - black - {cell}) == apart:
            black.add(cell)
    return black


def clues_at(chosen, white):
    return {cell: seen_from(cell, white) for cell in chosen}


def solvable(rng, cells, share):
    """Numbers a share of the white cells of a valid grid."""
    white = cells - paint(rng, cells, set(), 0.22)
    return clues_at(rng.sample(sorted(white), round(share * len(white))), white)


def walled(rng, cells, wall):
    """Forces a wall of black cells, so that only rule 4 makes the puzzle unsolvable.

    Each cell of the wall gets a witness: a clue whose whole view is numbered, and so white
    in any solution. The witness would see too much if the wall's cell were white as well.
    """
    white = cells - paint(rng, cells, wall, 0.25)
    chosen = set()
    for cell in sorted(wall):
        witness = rng.choice([other for other in neighbours(cell) if other in white])
        for down, right in DIRECTIONS:
            row, column = witness
            while (row, column) in white:
                chosen.add((row, column))
                row, column = row + down, column + right
    return clues_at(chosen, white)


def diamond(row, column, radius):
    span = range(-radius, radius + 1)
    return {(row + down, column + right) for down in span for right in span if abs(down) + abs(right) == radius}


def diagonal(length):
    return {(i, length - 1 - i) for i in range(length)}


def main(seed="1"):
    rng = random.Random(seed)
    for name, width, height, kind, shape in [
        ("sample/1-small", 7, 6, solvable, 0.35),
        ("sample/2-walled", 5, 5, walled, diagonal(3)),
        ("secret/1", 4, 4, solvable, 0.9),
        ("secret/2", 8, 7, solvable, 0.6),
        ("secret/3", 6, 6, walled, diamond(2, 3, 1)),
        ("secret/4", 10, 8, solvable, 0.35),
        ("secret/5", 7, 6, walled, diagonal(5)),
        ("secret/6", 12, 9, solvable, 0.25),
        ("secret/7", 7, 7, walled, diamond(3, 3, 2)),
        ("secret/8", 20, 15, solvable, 0.3),
    ]:
        cells = {(row, column) for row in range(height) for column in range(width)}
        clues = sorted(kind(rng, cells, shape).items())
        path = Path(__file__).parent / "instances" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = [f"w {width}", f"h {height}"] + [f"c {row} {column} {value}" for (row, column), value in clues]
        path.with_suffix(".in").write_text("\n".join(lines) + "\n")
        path.with_suffix(".ans").write_text("solvable\n" if kind is solvable else "unsolvable\n")


if __name__ == "__main__":
    main(*sys.argv[1:])

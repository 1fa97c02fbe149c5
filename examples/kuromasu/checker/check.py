#!/usr/bin/env python3
"""Called as: check.py INPUT ANSWER FEEDBACK_DIR/ < OUTPUT. Exits 42 to accept, 43 to reject.

ANSWER says only "solvable" or "unsolvable". A grid is checked against the rules,
so any solution of a puzzle counts.
"""
import sys

DIRECTIONS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


class Rejected(Exception):
    """The output is wrong, and the message tells the student why."""


def read_puzzle(text):
    """Returns the height, the width and the clues as ((row, column), value)."""
    lines = [line.split() for line in text.splitlines() if line.strip()]
    size = {line[0]: int(line[1]) for line in lines if line[0] != "c"}
    clues = [((int(line[1]), int(line[2])), int(line[3])) for line in lines if line[0] == "c"]
    return size["h"], size["w"], clues


def seen_from(cell, white):
    count = 1
    for down, right in DIRECTIONS:
        row, column = cell
        while (row := row + down, column := column + right) in white:
            count += 1
    return count


def neighbours(cell):
    return [(cell[0] + down, cell[1] + right) for down, right in DIRECTIONS]


def cut_off(white):
    """Returns the white cells that cannot be reached from the first one."""
    todo = sorted(white)[:1]
    left = white - set(todo)
    while todo:
        found = left.intersection(neighbours(todo.pop()))
        left -= found
        todo += found
    return left


def name(cell):
    return f"row {cell[0]}, column {cell[1]}"


def check_rules(clues, white, black):
    for cell, _ in clues:
        if cell in black:
            raise Rejected(f"Rule 1: {name(cell)} has a number, so it must be white.")
    for cell, value in clues:
        if (seen := seen_from(cell, white)) != value:
            raise Rejected(f"Rule 2: the {value} at {name(cell)} sees {seen}, counting itself.")
    for cell in sorted(black):
        for other in black.intersection(neighbours(cell)):
            raise Rejected(f"Rule 3: the black cells at {name(cell)} and {name(other)} share an edge.")
    if left := cut_off(white):
        raise Rejected(f"Rule 4: no white path leads from {name(min(white))} to {name(min(left))}.")


def judge(puzzle, solvable, output):
    """Returns a message and the counts of variables and clauses, or raises Rejected."""
    height, width, clues = puzzle
    words = output.split()
    counts, claim, cells = words[1:4:2], words[4:5], words[5:]
    if (
        words[0:4:2] != [b"variables", b"clauses"]
        or not all(count.isdigit() and len(count) < 12 for count in counts)
        or claim not in ([b"solvable"], [b"unsolvable"])
    ):
        raise Rejected("The solver's answer is missing or garbled. Let encode return, without System.exit.")
    counts = [int(count) for count in counts]

    if claim == [b"unsolvable"]:
        if solvable:
            raise Rejected("This puzzle has a solution, but your formula has none: a clause demands too much.")
        if cells:
            raise Rejected('Nothing may follow "unsolvable".')
        return "Right: this puzzle has no solution.", counts

    if len(cells) != height * width or not set(cells) <= {b"#", b"."}:
        raise Rejected(f"The grid must have {height} rows of {width} cells, each # or a dot.")
    black = {divmod(i, width) for i, cell in enumerate(cells) if cell == b"#"}
    white = {divmod(i, width) for i, cell in enumerate(cells) if cell == b"."}
    check_rules(clues, white, black)
    if not solvable:
        sys.exit("The answer file says unsolvable, but this grid keeps every rule.")
    return "The grid keeps all four rules.", counts


def main(input_file, answer_file, feedback):
    def leave(file, text):
        with open(f"{feedback}/{file}", "w") as out:
            print(text, file=out)

    with open(input_file) as puzzle_text, open(answer_file) as answer_text:
        puzzle, answer = read_puzzle(puzzle_text.read()), answer_text.read().strip()
    if answer not in ("solvable", "unsolvable"):
        sys.exit('The answer file must say "solvable" or "unsolvable".')
    try:
        message, (variables, clauses) = judge(puzzle, answer == "solvable", sys.stdin.buffer.read())
    except Rejected as reason:
        leave("teammessage.txt", reason)
        return 43
    leave("teammessage.txt", message)
    leave("metrics.json", f'{{"variables": {variables}, "clauses": {clauses}}}')
    return 42


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:4]))

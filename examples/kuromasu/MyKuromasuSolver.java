/*
 * puzzle.width, puzzle.height       the size; rows and columns count from 0
 * puzzle.clues                      each with row, column and value
 * puzzle.contains(row, column)      whether the grid has such a cell
 *
 * formula.black(row, column)        the variable "this cell is black"; negate it with -
 * formula.newVariable()             a variable of your own
 * formula.add(a, -b, c)             the clause "a or not b or c"; also takes a List<Integer>
 */
public class MyKuromasuSolver {
    public static void encode(Puzzle puzzle, Formula formula) {
        // Rule 1: a cell with a number is white.
        for (Puzzle.Clue clue : puzzle.clues) formula.add(-formula.black(clue.row, clue.column));

        // Rule 2: the number counts the white cells seen from there, itself included.

        // Rule 3: no two black cells share an edge.

        // Rule 4: all white cells are connected through edges.
    }
}

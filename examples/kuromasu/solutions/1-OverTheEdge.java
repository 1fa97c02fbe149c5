/** Fails: the last column has no neighbour to its right, and the stack trace names the line. */
public class MyKuromasuSolver {
    public static void encode(Puzzle puzzle, Formula formula) {
        for (Puzzle.Clue clue : puzzle.clues) formula.add(-formula.black(clue.row, clue.column));
        for (int row = 0; row < puzzle.height; row++)
            for (int column = 0; column < puzzle.width; column++) {
                formula.add(-formula.black(row, column), -formula.black(row, column + 1));
                formula.add(-formula.black(row, column), -formula.black(row + 1, column));
            }
    }
}

import java.util.*;

/** Floods the white cells from the first clue, a step at a time. Right, but the formula is huge. */
public class MyKuromasuSolver {
    static final int[][] DIRECTIONS = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
    static Puzzle puzzle;
    static Formula formula;

    public static void encode(Puzzle p, Formula f) {
        puzzle = p;
        formula = f;
        System.out.println("Rules 1 and 2: " + puzzle.clues.size() + " numbers");
        for (Puzzle.Clue clue : puzzle.clues) count(clue);
        System.out.println("Rule 3: " + puzzle.width + " x " + puzzle.height + " cells");
        for (int row = 0; row < puzzle.height; row++)
            for (int column = 0; column < puzzle.width; column++) {
                if (row > 0) formula.add(-formula.black(row, column), -formula.black(row - 1, column));
                if (column > 0) formula.add(-formula.black(row, column), -formula.black(row, column - 1));
            }
        flood(puzzle.clues.get(0));
    }

    /** Adds up the view, one direction after another. sum[k] is implied by a total of k so far. */
    static void count(Puzzle.Clue clue) {
        formula.add(-formula.black(clue.row, clue.column));
        int[] sum = new int[clue.value + 2];
        formula.add(sum[1] = formula.newVariable());
        for (int[] direction : DIRECTIONS) {
            int[] next = new int[sum.length];
            List<Integer> oneIsBlack = new ArrayList<>();
            for (int length = 0; ; length++) {
                int row = clue.row + (length + 1) * direction[0], column = clue.column + (length + 1) * direction[1];
                boolean atEdge = !puzzle.contains(row, column), tooFar = length >= clue.value;
                // A total of k, this many white cells, and then the end of the view.
                for (int k = 1; k <= clue.value; k++) {
                    if (sum[k] == 0) continue;
                    List<Integer> clause = new ArrayList<>(oneIsBlack);
                    clause.add(-sum[k]);
                    if (k + length <= clue.value) {
                        if (next[k + length] == 0) next[k + length] = formula.newVariable();
                        clause.add(next[k + length]);
                        if (!atEdge) clause.add(-formula.black(row, column));
                    }
                    if (k + length <= clue.value + 1) formula.add(clause);
                }
                if (atEdge || tooFar) break;
                oneIsBlack.add(formula.black(row, column));
            }
            sum = next;
        }
        for (int k = 1; k < clue.value; k++) if (sum[k] != 0) formula.add(-sum[k]);
    }

    /** wet[row][column] implies that the flood has reached the cell by this step. */
    static void flood(Puzzle.Clue source) {
        int steps = puzzle.width * puzzle.height;
        System.out.println("Rule 4: a flood of " + steps + " steps");
        int[][] wet = new int[puzzle.height][puzzle.width];
        wet[source.row][source.column] = formula.newVariable();
        for (int step = 0; step < steps; step++) {
            int[][] next = new int[puzzle.height][puzzle.width];
            for (int row = 0; row < puzzle.height; row++)
                for (int column = 0; column < puzzle.width; column++) {
                    List<Integer> reasons = new ArrayList<>();
                    if (wet[row][column] != 0) reasons.add(wet[row][column]);
                    for (int[] d : DIRECTIONS)
                        if (puzzle.contains(row + d[0], column + d[1]) && wet[row + d[0]][column + d[1]] != 0)
                            reasons.add(wet[row + d[0]][column + d[1]]);
                    if (reasons.isEmpty()) continue;
                    next[row][column] = formula.newVariable();
                    reasons.add(-next[row][column]);
                    formula.add(reasons);
                    formula.add(-next[row][column], -formula.black(row, column));
                }
            wet = next;
        }
        for (int row = 0; row < puzzle.height; row++)
            for (int column = 0; column < puzzle.width; column++)
                formula.add(formula.black(row, column), wet[row][column]);
    }
}

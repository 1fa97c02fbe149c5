import java.util.*;

/** Looks at the black cells instead: they cut off white ones only by forming a ring or a wall. */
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
        System.out.println("Rule 4: the black cells form a forest");
        forbidCycles(pointToParents());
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

    /**
     * Of two black cells that touch at a corner, one is the other's parent. A cell has at most
     * one parent, and none if it lies at the edge, so no wall runs from edge to edge.
     * Returns the variables "b is the parent of a" as arrow[a][b], or 0 where it cannot be.
     */
    static int[][] pointToParents() {
        int width = puzzle.width, height = puzzle.height, cells = width * height;
        int[][] arrow = new int[cells][cells];
        for (int a = 0; a < cells; a++) {
            int row = a / width, column = a % width;
            boolean innerRow = row > 0 && row < height - 1, innerColumn = column > 0 && column < width - 1;
            // In a single row or column, one black cell is a wall.
            if (height == 1 && innerColumn || width == 1 && innerRow) formula.add(-formula.black(row, column));
            if (!innerRow || !innerColumn) continue;
            int[] corners = {a - width - 1, a - width + 1, a + width - 1, a + width + 1};
            for (int i = 0; i < corners.length; i++) {
                arrow[a][corners[i]] = formula.newVariable();
                for (int j = 0; j < i; j++) formula.add(-arrow[a][corners[i]], -arrow[a][corners[j]]);
            }
        }
        for (int a = 0; a < cells - width; a++)
            for (int side = -1; side <= 1; side += 2) {
                int row = a / width, column = a % width, b = a + width + side;
                if (!puzzle.contains(row + 1, column + side)) continue;
                List<Integer> clause = new ArrayList<>();
                clause.add(-formula.black(row, column));
                clause.add(-formula.black(row + 1, column + side));
                if (arrow[a][b] != 0) clause.add(arrow[a][b]);
                if (arrow[b][a] != 0) clause.add(arrow[b][a]);
                formula.add(clause);
            }
        return arrow;
    }

    /** Takes the cells away one by one, and replaces each path through a cell by a shortcut. */
    static void forbidCycles(int[][] arrow) {
        int[][] path = new int[arrow.length][arrow.length];
        for (int a = 0; a < arrow.length; a++)
            for (int b = 0; b < arrow.length; b++)
                if (arrow[a][b] != 0) formula.add(-arrow[a][b], path[a][b] = formula.newVariable());
        for (int via = 0; via < path.length; via++)
            for (int a = via + 1; a < path.length; a++) {
                if (path[a][via] == 0) continue;
                for (int b = via + 1; b < path.length; b++) {
                    if (path[via][b] == 0) continue;
                    if (a == b) {
                        formula.add(-path[a][via], -path[via][b]);
                        continue;
                    }
                    if (path[a][b] == 0) path[a][b] = formula.newVariable();
                    formula.add(-path[a][via], -path[via][b], path[a][b]);
                }
            }
    }
}

import java.util.ArrayList;
import java.util.List;

/** A formula in conjunctive normal form. A variable is a positive number, and -v is "not v". */
public final class Formula {
    private final Puzzle puzzle;
    final List<int[]> clauses = new ArrayList<>();
    int variables;

    Formula(Puzzle puzzle) {
        this.puzzle = puzzle;
        variables = puzzle.width * puzzle.height;
    }

    /** Returns the variable that is true if the cell is black. The grid is read from these. */
    public int black(int row, int column) {
        if (!puzzle.contains(row, column))
            throw new IndexOutOfBoundsException("Row " + row + ", column " + column + " is outside the grid");
        return 1 + row * puzzle.width + column;
    }

    /** Returns a variable that has not been used yet. */
    public int newVariable() {
        return ++variables;
    }

    /** Demands that at least one of the literals is true. */
    public void add(int... literals) {
        for (int literal : literals)
            if (literal == 0 || Math.abs(literal) > variables)
                throw new IllegalArgumentException(literal + " comes from neither black() nor newVariable()");
        clauses.add(literals.clone());
    }

    /** Demands that at least one of the literals is true. */
    public void add(List<Integer> literals) {
        int[] clause = new int[literals.size()];
        for (int i = 0; i < clause.length; i++) clause[i] = literals.get(i);
        add(clause);
    }
}

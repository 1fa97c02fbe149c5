import java.io.PrintStream;
import org.sat4j.core.VecInt;
import org.sat4j.minisat.SolverFactory;
import org.sat4j.specs.ContradictionException;
import org.sat4j.specs.ISolver;

/** Has the upload encode the puzzle on stdin, solves the formula, and prints what the checker reads. */
public final class Main {
    public static void main(String[] args) throws Exception {
        // What the upload prints for debugging must not spoil the answer.
        PrintStream answer = System.out;
        System.setOut(System.err);

        Puzzle puzzle = new Puzzle(new String(System.in.readAllBytes()));
        Formula formula = new Formula(puzzle);
        MyKuromasuSolver.encode(puzzle, formula);
        answer.println("variables " + formula.variables);
        answer.println("clauses " + formula.clauses.size());

        ISolver solver = SolverFactory.newDefault();
        if (!load(formula, solver) || !solver.isSatisfiable()) {
            answer.println("unsolvable");
            return;
        }
        answer.println("solvable");
        boolean[] isTrue = new boolean[formula.variables + 1];
        for (int literal : solver.model()) isTrue[Math.abs(literal)] = literal > 0;
        for (int row = 0; row < puzzle.height; row++) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < puzzle.width; column++)
                line.append(isTrue[formula.black(row, column)] ? " #" : " .");
            answer.println(line);
        }
    }

    /** Returns false if the clauses contradict each other at first sight. */
    private static boolean load(Formula formula, ISolver solver) {
        solver.newVar(formula.variables);
        try {
            for (int[] clause : formula.clauses) solver.addClause(new VecInt(clause));
            return true;
        } catch (ContradictionException e) {
            return false;
        }
    }
}

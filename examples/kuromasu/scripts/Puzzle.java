import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;

/** A Kuromasu puzzle. Rows and columns count from 0. */
public final class Puzzle {
    /** A cell with a number. */
    public static final class Clue {
        public final int row, column, value;

        Clue(int row, int column, int value) {
            this.row = row;
            this.column = column;
            this.value = value;
        }
    }

    public final int width, height;
    public final List<Clue> clues = new ArrayList<>();

    /** Reads "w WIDTH", "h HEIGHT" and any number of "c ROW COLUMN VALUE". */
    Puzzle(String text) {
        int w = 0, h = 0;
        for (StringTokenizer words = new StringTokenizer(text); words.hasMoreTokens(); ) {
            String key = words.nextToken();
            if (key.equals("w")) w = number(words);
            else if (key.equals("h")) h = number(words);
            else if (key.equals("c")) clues.add(new Clue(number(words), number(words), number(words)));
            else throw new IllegalArgumentException("A puzzle's lines start with w, h or c, not " + key);
        }
        width = w;
        height = h;
    }

    /** Tells whether the grid has such a cell. */
    public boolean contains(int row, int column) {
        return row >= 0 && row < height && column >= 0 && column < width;
    }

    private static int number(StringTokenizer words) {
        return Integer.parseInt(words.nextToken());
    }
}

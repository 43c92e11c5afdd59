import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** My Chomp bot. instructions.html has the rules, and says how to test it. */
public class ChompAI {
    // With a fixed seed, a game that went wrong can be repeated.
    private final Random random = new Random(1);

    /**
     * Chooses the piece that I bite.
     *
     * @param rows the length of each row that is left, top first, as in {4, 4, 2}
     * @return the text "row,col", counted from 1. The poison is at "1,1"
     */
    public String getNextBite(int[] rows) {
        List<String> bites = new ArrayList<>();
        for (int row = 1; row <= rows.length; row++) {
            for (int col = 1; col <= rows[row - 1]; col++) {
                if (row > 1 || col > 1) {
                    bites.add(row + "," + col);
                }
            }
        }
        if (bites.isEmpty()) {
            return "1,1"; // Only the poison is left.
        }

        // Choose better than this. Which bite leaves the opponent only the poison?
        return bites.get(random.nextInt(bites.size()));
    }

    /** This runs when you run the class yourself. Parlour leaves it out. */
    public static void main(String[] args) {
        System.out.println("My bite is " + new ChompAI().getNextBite(new int[] {4, 4, 2}));
    }
}

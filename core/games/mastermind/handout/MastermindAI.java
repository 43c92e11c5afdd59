import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** My Mastermind bot. instructions.html has the rules, and says how to test it. */
public class MastermindAI {
    // With a fixed seed, a game that went wrong can be repeated.
    private final Random random = new Random(1);

    /**
     * Chooses my next guess at the secret code.
     *
     * @param guesses each guess so far, oldest first, such as {"royg"}
     * @param exact exact[i] is how many pegs of guesses[i] were right, and in the right place
     * @param misplaced misplaced[i] is how many more were right, but in the wrong place
     * @param pegs the length of a code, such as 4
     * @param colors the letters to choose from, such as "roygbiv"
     * @return a letter for each peg, such as "gbro"
     */
    public String getNextGuess(
            String[] guesses, int[] exact, int[] misplaced, int pegs, String colors) {
        // Choose better than this. Which codes could still be the secret?
        List<String> letters = Arrays.asList(colors.split(""));
        Collections.shuffle(letters, random);
        String guess = "";
        for (int peg = 0; peg < pegs; peg++) {
            guess += letters.get(peg % letters.size());
        }
        return guess;
    }

    /** This runs when you run the class yourself. Parlour leaves it out. */
    public static void main(String[] args) {
        String[] guesses = {"royg"};
        int[] exact = {1};
        int[] misplaced = {2};
        String guess = new MastermindAI().getNextGuess(guesses, exact, misplaced, 4, "roygbiv");
        System.out.println("My guess is " + guess);
    }
}

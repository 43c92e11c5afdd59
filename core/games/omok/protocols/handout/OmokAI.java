import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** My Omok bot. instructions.html has the rules, and says how to test it. */
public class OmokAI {
    // With a fixed seed, a game that went wrong can be repeated.
    private final Random random = new Random(1);

    /**
     * Chooses where my next stone goes.
     *
     * @param board board[row][col] is BLACK, WHITE or EMPTY, counted from 0 at the top left
     * @param myDollType my color: BLACK or WHITE
     * @return the text "row,col", counted from 1: "2,3" is board[1][2]
     */
    public String getNextMove(GameBoard.DollType[][] board, GameBoard.DollType myDollType) {
        List<String> moves = new ArrayList<>();
        for (int row = 0; row < board.length; row++) {
            for (int col = 0; col < board.length; col++) {
                if (board[row][col] == GameBoard.DollType.EMPTY) {
                    moves.add((row + 1) + "," + (col + 1));
                }
            }
        }

        // Choose better than this. Can I make five? Must I stop the opponent's five?
        // Under the renju and korean rules, some empty points are illegal too: see the instructions.
        return moves.get(random.nextInt(moves.size()));
    }

    /** This runs when you run the class yourself. Parlour leaves it out. */
    public static void main(String[] args) {
        GameBoard.DollType[][] example = new GameBoard.DollType[15][15];
        for (GameBoard.DollType[] row : example) {
            Arrays.fill(row, GameBoard.DollType.EMPTY);
        }
        example[7][7] = GameBoard.DollType.BLACK;
        String move = new OmokAI().getNextMove(example, GameBoard.DollType.WHITE);
        System.out.println("My move is " + move);
    }
}

package omok_client_package;

public class OmokAI {
    private static final int[][] DIRECTIONS = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};

    /** Plays where it makes or blocks the longest line. */
    public String getNextMove(GameBoard.DollType[][] board, GameBoard.DollType myDollType) {
        String best = null;
        int bestScore = -1;
        for (int x = 0; x < board.length; x++) {
            for (int y = 0; y < board.length; y++) {
                if (board[x][y] != GameBoard.DollType.EMPTY) {
                    continue;
                }
                int score = 0;
                for (int[] step : DIRECTIONS) {
                    score += 3 * worth(board, x, y, step, myDollType);
                    score += 2 * worth(board, x, y, step, other(myDollType));
                }
                if (score > bestScore) {
                    bestScore = score;
                    best = (x + 1) + "," + (y + 1);
                }
            }
        }
        return best;
    }

    private static int worth(
            GameBoard.DollType[][] board, int x, int y, int[] step, GameBoard.DollType color) {
        int stones = 0;
        for (int sign = -1; sign <= 1; sign += 2) {
            int row = x + sign * step[0], col = y + sign * step[1];
            while (Math.min(row, col) >= 0
                    && Math.max(row, col) < board.length
                    && board[row][col] == color) {
                stones++;
                row += sign * step[0];
                col += sign * step[1];
            }
        }
        return (int) Math.pow(10, Math.min(stones, 4));
    }

    private static GameBoard.DollType other(GameBoard.DollType color) {
        boolean isBlack = color == GameBoard.DollType.BLACK;
        return isBlack ? GameBoard.DollType.WHITE : GameBoard.DollType.BLACK;
    }
}

/** Keep this beside OmokAI.java. You needn't change it, or hand it in. */
public class GameBoard {
    /** What is on a point of the board. */
    public enum DollType { EMPTY, WHITE, BLACK }
}

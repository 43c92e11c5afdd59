"""How much a hosted parlour takes. docs/hosting.md states each figure."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    visitors: int = 200
    per_address: int = 60
    logins_per_address: int = 60
    """Connections beyond its people and its bots that may be logging in, or hearing it is full."""
    login_seconds: float = 60
    visits_at_once: int = 300
    visits_per_second: float = 10
    """With one key, or without any from one address."""
    idle_seconds: float = 30 * 60
    tables: int = 10
    """One visitor's unfinished games with other people."""
    games: int = 1000
    """One visitor's stored games."""
    analysis_bytes: int = 100_000
    """A visitor's analysis is stored only up to this size, as JSON."""
    analysis_seconds: float = 3
    """How long the engine looks at one position of it."""
    guest_games: int = 1000
    """For all guests together."""
    store_megabytes: int = 1000
    """For everything. The last tenth is kept for finishing games, and for moderators."""
    keys: int = 10
    """One member's."""
    code_seconds: float = 10 * 60
    moderators_code_seconds: float = 24 * 3600
    log_entries: int = 10_000
    room_seconds: float = 24 * 3600
    """How long an unfinished game keeps its room's name, with nobody there."""
    move_seconds: float = 14 * 24 * 3600
    """For a move in a rated game without a clock."""
    abandon_seconds: float = 60
    """How long a game waits for a player who can't come back, such as a guest."""
    tournaments: int = 50
    """Those that are open or being played."""
    tournaments_each: int = 5
    """The same, of one maker's."""
    finished_tournaments: int = 100
    open_tournament_seconds: float = 30 * 24 * 3600
    """How long a tournament may wait to be started."""
    first_move_seconds: float = 60
    """For each player's first move in a tournament's game."""
    away_seconds: float = 120
    """How long a tournament's game waits for the player to move, if they have left the table."""
    slow_move_seconds: float = 300
    """For a move in a tournament without a clock."""
    round_pause_seconds: float = 15
    restart_seconds: float = 180
    """How long tournaments wait for their players after a restart, before those times begin."""
    bot_ready_seconds: float = 300
    """From a bot's welcome until it says that it is ready. An engine may have to compile."""
    bot_move_seconds: float = 60
    """For a bot's move without a clock, and for its return when it is away on its turn."""
    bot_patience_seconds: float = 120
    """How long a bot waits for an opponent who has left, or for a rematch."""
    move_against_bot_seconds: float = 600
    """How long it waits for a person's move without a clock."""
    bot_moves_per_second: float = 150
    """For all bots together."""

    @property
    def members(self) -> int:
        """They are all held in memory."""
        return 20 * self.store_megabytes

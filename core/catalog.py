"""The one list of games. The rest of the shared code is handed it, and never names a game."""

from core.games.chomp.spec import CHOMP
from core.games.mastermind.spec import MASTERMIND
from core.games.omok.spec import OMOK
from core.spec import Catalog

GAMES = Catalog.of(MASTERMIND, CHOMP, OMOK)
USUAL_GAME = OMOK.name
"""The one that `--game` means unless it is given."""

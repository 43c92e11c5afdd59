from core.games.chomp.spec import CHOMP

# These tests import the engine's modules directly, which would compile them without the lock.
CHOMP.engine.load()

from core.workers.compiled import load_engine

# These tests import the engine's modules directly, which would compile them without the lock.
load_engine("core.games.chomp")

"""The compiled Chomp engine."""

from core.games.chomp.engine.benchmark import bench
from core.games.chomp.engine.play import think

__all__ = ["bench", "think"]

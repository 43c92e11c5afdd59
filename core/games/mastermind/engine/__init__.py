"""The compiled codebreaker."""

from core.games.mastermind.stand_in import think

__all__ = ["think"]

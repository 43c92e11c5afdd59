from core.workers.thinking import Decision


def think(position, limit, seed, control):
    return Decision(str(position.sticks % 4 or 1))

"""The formats that other Omok programs use: SGF, psq and pos.

Each module's `read` finds the games in a text, giving a Transcript or a BadRecord for each, and
its `write` turns one Transcript into text.
"""

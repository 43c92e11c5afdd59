"""The formats that other Omok programs use.

Each module's `read` finds the games in a file, giving a Transcript or a BadRecord for each, and
its `write`, if it has one, turns one Transcript into a file.
"""

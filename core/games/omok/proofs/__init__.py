"""Proofs for a student: a value for every move, a win as a whole tree, and the holes in a book."""

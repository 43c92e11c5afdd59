"""Marks a class: from the download of its hand-ins to a row and a lesson for each student."""

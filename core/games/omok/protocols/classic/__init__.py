"""The Omok protocol of university courses: lines of text over TCP."""

"""The analysis board. Each game hands in its own `AnalysisParts`."""

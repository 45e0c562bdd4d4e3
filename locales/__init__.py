"""Interface text in English and Russian."""

"""Text in, verdict out. Knows no chat and no database."""

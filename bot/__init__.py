"""Everything between a person and the engine."""

"""Claims: models argue, a scorer weighs each argument, DF-QuAD decides."""

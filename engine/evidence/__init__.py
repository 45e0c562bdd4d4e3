"""Documents, links and search, turned into passages and tables."""

"""Measure a panel on labelled claims and problems."""

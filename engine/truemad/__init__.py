"""Calculations: agents write sheets and advise each other; code computes."""

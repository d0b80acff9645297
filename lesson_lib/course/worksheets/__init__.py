"""Hand-trace problems to print, with their keys: `lessons worksheet`."""

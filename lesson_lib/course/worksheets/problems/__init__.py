"""One file a family of algorithms. `catalogue.py` says which lesson sets which problem."""

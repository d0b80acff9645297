"""Values this close, relatively, are equal, so that rounding never settles a tie."""

TIE = 1e-9  # for costs and scores, which are long sums
TREE_TIE = 1e-12  # for the distances of a tree, which lose few digits

"""Read expression tables, distance matrices and labels from the files that people have."""

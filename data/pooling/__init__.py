"""Results from many files and competitions, as one list with one name for each club."""

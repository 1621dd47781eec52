"""From the cells of any file to checked matches, clubs and ratings."""

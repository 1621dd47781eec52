"""From a command's options to a fit: which model, learnt from which matches."""

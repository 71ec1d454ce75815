//! The faults that random play has found, each cut down to a few lines.

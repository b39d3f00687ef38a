"""The cells of a catalogue into values, where the whole file has a say in how one cell is read."""

"""The mathematics of taste: arrays in, frozen results out. Start at `community.Community`."""

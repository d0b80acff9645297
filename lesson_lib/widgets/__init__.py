"""The stepper and the other controls. Nothing here knows an algorithm."""

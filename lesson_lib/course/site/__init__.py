"""`lessons publish`: the course as a static site. `publish.py` shows the order of the work."""

RECORDING = "application/x.lesson-recording"  # the media type of a stepper's steps, in base 64

"""The instructor's side: handing out a problem set, and marking it. See docs/grading.md."""

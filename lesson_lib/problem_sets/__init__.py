"""One answer key a problem set. Reading these spoils the exercises."""

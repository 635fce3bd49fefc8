"""Files of ratings, read and written. Everything here blocks, so call it in a thread."""

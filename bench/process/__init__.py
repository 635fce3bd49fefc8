"""Speed and memory, measured through the real `ringo run` process and a loopback Discord."""

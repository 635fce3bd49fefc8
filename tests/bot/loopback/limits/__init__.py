"""What Discord's developer documentation says that a request may hold."""

"""What members see of each other and send to each other."""

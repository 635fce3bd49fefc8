"""A server's feed of what its open members have lately said, and its weekly recap."""

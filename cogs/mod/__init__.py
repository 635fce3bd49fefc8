"""/mod: a server's moderators look after their server, and the operator after the catalogue."""

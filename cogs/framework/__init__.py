"""How a request arrives and its answer leaves. No command lives here."""

"""How answers look: text, cards, pictures, and their translation into Discord's terms."""

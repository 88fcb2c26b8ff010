"""How services talk: arrays as bytes, serving, channels and status codes."""

"""Plain types, shared by everything else. Nothing here imports another part of the product."""

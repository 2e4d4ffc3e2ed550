"""Golden vectors: their files, making them from the reference, and checking implementations against them."""

from .regeneration import regenerate

__all__ = ["regenerate"]

from .layers import Activation, Dense, Dropout, Layer, Sequential
from .losses import cross_entropy

__all__ = ["Activation", "Dense", "Dropout", "Layer", "Sequential", "cross_entropy"]

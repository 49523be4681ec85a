from . import design
from .base import stream
from .design import Band
from .kinds import Biquad, Fir, Median

__all__ = ["Band", "Biquad", "Fir", "Median", "design", "stream"]

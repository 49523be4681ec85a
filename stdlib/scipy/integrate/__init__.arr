"""Integrals, and ordinary differential equations."""


class IntegrationWarning(UserWarning):
    """An integral has not reached its tolerance."""


class ODEintWarning(Warning):
    """`odeint` has stopped short of the last time."""

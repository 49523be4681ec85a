# An effect for main.rs, which reloads it when it changes: soft clipping, and a short echo.
DRIVE, ECHO = 3.0, 0.4
last = zeros(128, float32)


def process(samples, out):
    out[:] = (1 - ECHO) * tanh(DRIVE * samples) + ECHO * last
    last[:] = out

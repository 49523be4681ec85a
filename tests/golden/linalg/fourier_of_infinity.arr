import numpy as np

for n in (1, 2, 3, 4, 6, 8, 15, 16, 40):
    for at in sorted({0, 1 % n, n - 1}):
        samples = np.ones(n)
        samples[at] = np.inf
        half = np.fft.rfft(samples)
        print(n, at, half[0], half[-1] if n % 2 == 0 else "", np.fft.fft(-samples)[0].real)
print(np.fft.rfft([np.inf, -np.inf]), np.fft.rfft([np.inf, 1, 2], n=4, norm="forward")[::2].real)

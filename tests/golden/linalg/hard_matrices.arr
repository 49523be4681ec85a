# Matrices with a structure that trips a careless decomposition.
import numpy as np
import scipy.linalg


def show(*arrays):
    for x in arrays:
        print(np.round(x, 6) + 0)


squares = np.arange(64) // 8
show(np.linalg.svdvals((squares[:, None] + squares) % 2)[:3])
print(np.linalg.eigvalsh(np.diag([1e10, 1e-7])))
show(*np.linalg.eig([[2, -1], [1, 0]]))

# In single precision, conjugates near zero may lose their imaginary parts, but their vectors must not.
boards = [np.float32(np.add.outer(range(n), range(n)) % 2) for n in range(8, 16)]
print(np.ptp(np.concatenate([np.linalg.norm(np.linalg.eig(board).eigenvectors, axis=0) for board in boards])) < 1e-6)

# The eigenvalues of a triangle are exact, in whatever order its rows are.
cascade = 0.9 * np.eye(50) + 0.5 * np.tri(50, k=-1)
order = np.arange(50) * 7 % 50
print(set(np.linalg.eigvals(cascade).tolist()), set(np.linalg.eigvals(cascade[order][:, order]).tolist()))

stamps = 1.7e9 + 60.0 * np.arange(20)
print(round(float(np.polyfit(stamps, 3 * (stamps - stamps[0]), 1)[0]), 4))
heights = (np.arange(20) - 10.0) ** 2
print(bool(abs(np.polyval(np.polyfit(stamps, heights, 2), stamps) - heights).max() < 5))

# A node without mass has an infinite frequency, and a shared null space leaves an eigenvalue undefined.
stiffness = np.array([[2.0, -1, 0], [-1, 2, -1], [0, -1, 1]])
show(np.sort(abs(scipy.linalg.eigvals(stiffness, np.diag([1.0, 0, 1])))))
print(scipy.linalg.eigvals(np.diag([1.0, 2, 0]), np.diag([4.0, 0, 0])))
print(scipy.linalg.eigvals(np.diag([1.0, 2]), np.diag([-4.0, 0]), homogeneous_eigvals=True) + 0)
print(scipy.linalg.eigvals(np.eye(2), np.diag([1, 1e-16])))
show(np.sort(scipy.linalg.eigvals([[1, -1, 0], [-1, 2, 0], [0, 0, 1]], np.diag([1e-15, 2e-15, 10]))) / 1e15)

show(np.linalg.lstsq(4e307 * np.array([[1, 2], [3, 4]]), [4e307, 12e307])[0])
show(np.linalg.svd([[2 + 1j]], hermitian=True).S, np.linalg.pinv([[2 + 1j]], hermitian=True))
show(*np.linalg.svd([[3], [4]], full_matrices=False), *np.linalg.svd([[3, 4]], full_matrices=False))
show(scipy.linalg.expm(np.diag([-np.inf, 1e20j])))

for scale in 1e-200, 1e200:
    print(scipy.linalg.qr(scale * np.array([[1.0, 5, 2], [0, 1, 3]]), pivoting=True)[2])

for fast in 1e10, 1e17:
    show(scipy.linalg.expm([[-0.7, 0, 0], [0.7, -fast, 0], [0, fast, 0]])[:, 0])

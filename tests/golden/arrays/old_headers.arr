import numpy as np

for header in ("{'descr': u'<f8', 'fortran_order': False, 'shape': (1L,), }",
               "{u'descr': u'>i2', u'fortran_order': True, u'shape': (2L, 2L)}"):
    with open("old.npy", "w", encoding="latin-1", newline="") as file:
        file.write("\x93NUMPY\x01\x00" + chr(len(header) + 1) + "\x00" + header + "\n\0\1\0\2\0\3\0\4")
    print(np.load("old.npy").tolist())

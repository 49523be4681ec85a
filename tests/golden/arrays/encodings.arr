# Latin-1, ASCII and Windows-1252 are three encodings, under each of their names.
import numpy as np

for text in "\x80", "\x9f", "é", "z":
    with open("byte.txt", "w", encoding="latin-1") as file:
        file.write(text + "\n")
    for encoding in "latin-1", "latin1", "ISO-8859-1", "iso8859_1", "L1", "cp1252", "windows-1252", "ascii", "US-ASCII":
        try:
            first = np.loadtxt("byte.txt", encoding=encoding, converters=ord)
            print(first, np.genfromtxt("byte.txt", encoding=encoding, converters={0: ord}) == first, end=" ")
        except UnicodeDecodeError:
            print("refused", end=" ")
    print()

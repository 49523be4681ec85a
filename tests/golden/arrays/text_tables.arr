import numpy as np

with open("blocks.txt", "w") as file:
    file.write("title\n1 2\n# note\n\n3 4\n5 6 7\n")
with open("blocks.txt") as file:
    print(np.loadtxt(file, skiprows=1, max_rows=2), np.loadtxt(file))
print(np.loadtxt(["1 2 3"], converters={-1: lambda cell: 9, 0: lambda cell: 8}))
print(np.genfromtxt([" 1 2 # note", "3 4  "], delimiter=" "))
print(np.genfromtxt(["a", "1, 2", "", "3, ", "end"], delimiter=",", skip_header=1, skip_footer=1, autostrip=True))
print(np.genfromtxt(["True,0,1,false,TRUE"], delimiter=",", dtype=bool))

# Text files and the standard streams.
def show(*thunks):
    for thunk in thunks:
        try:
            print(repr(thunk()), end=" | ")
        except Exception as error:
            print(type(error).__name__, end=" | ")
    print()


import sys

with open("a.txt", "w", newline="") as file:
    print("é1\r\n2\r3\n", "😀", sep="", end="", file=file)
for newline in None, "", "\n", "\r\n":
    with open("a.txt", newline=newline) as file:
        print(list(file), file.seek(0), [file.read(1), file.read(2), file.readline(1), file.read()])
with open("a.txt", "r+") as file:
    file.write("ab")
    file.seek(0, 2)
    file.write("!")
    file.seek(0)
    print(repr(file.read()), file.tell())
with open("b.txt", "w", encoding="utf-8-sig") as file:
    file.writelines(["é", "\n"])
    show(file.read, lambda: file.write(1))
for encoding in "utf-8", "utf-8-sig", "latin-1", "ascii", "none":
    show(lambda: open("b.txt", encoding=encoding).read(), lambda: open("b.txt", encoding=encoding, errors="replace").read())
show(file.read, lambda: open("."), lambda: open("b.txt", "x"), lambda: open("b.txt", "rw"), lambda: open("c.txt", "w", encoding="ascii").write("é"), input)
try:
    open("missing.txt")
except OSError as error:
    print(error, error.errno, error.strerror, error.filename)


class Shouter:
    def write(self, text):
        saved.write(text.upper())


saved, sys.stdout = sys.stdout, Shouter()
print("quiet", 1)
sys.stdout = saved

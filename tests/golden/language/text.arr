# The methods of str.
def show(*thunks):
    for thunk in thunks:
        try:
            print(repr(thunk()), end=" | ")
        except Exception as error:
            print(type(error).__name__, end=" | ")
    print()


samples = "", " a  b\tc\n", "ΟΔΟΣ ǆß", "it's A-1", "x²", "١٢", "½", "_n1", "a\r\nb\x0bc\n\n"
for name in "lower upper title capitalize swapcase casefold isalpha isalnum isdigit isdecimal isnumeric isspace islower isupper istitle isidentifier isprintable split splitlines strip expandtabs".split():
    show(*[getattr(text, name) for text in samples])
for name in "find", "rfind", "index", "count", "startswith", "endswith":
    show(*[lambda args=args: getattr("añaña", name)(*args) for args in [("ña",), ("a", 1, -1), ("", 5), ("", 6), ("a", -2), ("a", None, 0), (1,)]])
for name in "split", "rsplit":
    show(*[lambda args=args: getattr(" a,,b c  d ", name)(*args) for args in [(None, 0), (None, 1), (",",), (",", 1), ("",)]])
show(lambda: "ab".center(5, "é"), lambda: "a".center(4), lambda: "a".ljust(3, "xy"), lambda: "+5".zfill(4), lambda: "abc".replace("", "-", 3), lambda: ",".join([1]))
show(lambda: "a=b=c".rpartition("="), lambda: "a".rpartition("="), lambda: "abc".translate(str.maketrans({"a": "xx", 98: None})), lambda: chr(-1), lambda: ord("ab"), lambda: ascii("é😀"))

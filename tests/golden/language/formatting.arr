# The format mini-language, % and str.format.
def show(*thunks):
    for thunk in thunks:
        try:
            print(repr(thunk()), end=" | ")
        except Exception as error:
            print(type(error).__name__, end=" | ")
    print()


inf = float("inf")
values = 0, -1234567, True, 10**20, 0.5, 2.5, -0.0, -0.0004, 1234.5678, 1e16, 1e-7, 100.0, inf, inf - inf, 1.5 - 2j, 3j, "héllo", None
for spec in "5", "<8", "*^9", "+", " ", "012", "012,", "010_x", "#b", "#X", ".0f", "#.0f", "z.2f", ",.2f", ".0e", "E", "g", "#g", ".3", "#", ".1%", "=+9", "c", "n", ".2s", ",s", "1.", "dd":
    show(*[lambda value=value: format(value, spec) for value in values])
for template in "%s", "%-6r|", "%05d", "%+.3d", "%#x", "%#o", "%08.2f", "% g", "%#.3G", "%c", "%5.2s", "%a", "%%", "%", "%y":
    show(*[lambda value=value: template % value for value in values])
show(lambda: "%*.*f" % (-8, 2, 1), lambda: "%(a)s %(b(c))d" % {"a": 1, "b(c)": 2}, lambda: "%s %s" % (1,), lambda: "%(a)s" % (1,), lambda: "x" % {})
for template in "{}{}", "{1}{0}", "{}{0}", "{0.real} {k[0]} {d[a:b]}", "{:{}}", "{k!r:>{1}}", "{{{}}}", "{", "}", "{2}", "{z}", "{!x}", "{:{:{}}}", "{0[}", "{k[0]x}":
    show(lambda: template.format(7, 9, k=[1], d={"a:b": 2}))
print(len(f"{0.1:.70000f}"), f"{0.1:.2000g}", f"{5e-324:.1200e}"[745:760])

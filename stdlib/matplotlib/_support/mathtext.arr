"""Turns a line with TeX between dollar signs into runs: (text, size, rise, bold, italic)."""
from matplotlib._support import ignore

_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma sigma tau \
upsilon phi chi psi omega".split()
_SYMBOLS = {
    **{name: chr(ord("α") + number) for number, name in enumerate(_GREEK)},
    **{name.title(): chr(ord("Α") + number) for number, name in enumerate(_GREEK) if name != "varsigma"},
    **{name: name for name in "sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan exp log ln lg".split()},
    **{name: name for name in "min max lim sup inf arg det dim deg Pr".split()},
    **dict(zip("varepsilon varphi vartheta ell hbar infty partial nabla sum prod int oint".split(), "εφϑℓℏ∞∂∇∑∏∫∮")),
    **dict(zip("circ degree prime dagger star ast bullet odot otimes oplus AA Re Im top".split(), "∘°′†⋆∗∙⊙⊗⊕Åℜℑ⊤")),
    **dict(zip("langle rangle vert Vert lvert rvert lVert rVert ldots dots cdots perp".split(), "⟨⟩|‖||‖‖……⋯⊥")),
    **dict(zip("cdot forall exists lfloor rfloor lceil rceil uparrow downarrow parallel".split(), "·∀∃⌊⌋⌈⌉↑↓∥")),
    **dict.fromkeys("left right big Big bigg Bigg displaystyle limits !".split(), ""),
    **{",": "\u2009", ":": " ", ";": " ", " ": " ", "/": "", "quad": "\u2003", "qquad": "\u2003\u2003", "|": "‖"},
}
_OPERATORS = {
    **dict(zip("times div pm mp leq le geq ge neq ne approx sim simeq equiv propto".split(), "×÷±∓≤≤≥≥≠≠≈∼≃≡∝")),
    **dict(
        zip("in to rightarrow leftarrow Rightarrow leftrightarrow cup cap subset mid ll gg".split(), "∈→→←⇒↔∪∩⊂|≪≫")
    ),
}
_ACCENTS = dict(
    zip(
        "hat widehat bar overline tilde widetilde dot ddot vec".split(),
        "\u0302\u0302\u0304\u0305\u0303\u0303\u0307\u0308\u20d7",
    )
)
_UPRIGHT = "mathrm text textrm operatorname mathsf mathtt mathregular mathdefault mathbb".split()
_BOLD = "mathbf textbf boldsymbol bm".split()
_SCRIPT_SCALE = 0.7


def _tokens(formula):
    """The tokens, last first."""
    tokens, at = [], 0
    while at < len(formula):
        end = at + 1 + (formula[at] == "\\")
        while formula[at] == "\\" and end < len(formula) and formula[at + 1 : end + 1].isalpha():
            end += 1
        tokens.append(formula[at:end])
        at = end
    return tokens[::-1]


def _bracketed(runs, plain):
    is_compound = any(mark in run[0] for run in runs for mark in "+−/")
    return [("(", *plain), *runs, (")", *plain)] if is_compound else runs


def _group(tokens, size, rise, bold, italic, keeps_spaces=False):
    """The runs up to the closing brace."""
    runs = []
    while tokens and tokens[-1] != "}":
        if tokens[-1] == " ":
            runs += [(tokens.pop(), size, rise, bold, False)][: int(keeps_spaces)]
        elif tokens[-1] in ("\\rm", "\\bf", "\\it"):
            switch = tokens.pop()
            bold, italic = switch == "\\bf", switch == "\\it"
        else:
            has_operand = bool(runs) and runs[-1][0][-1:] not in "([,\u2009"
            runs += _atom(tokens, size, rise, bold, italic, is_spaced=has_operand and not rise and not keeps_spaces)
    del tokens[-1:]
    return runs


def _atom(tokens, size, rise, bold, italic, is_spaced=False, keeps_spaces=False):
    while tokens and tokens[-1] == " ":
        tokens.pop()
    token, plain = tokens.pop() if tokens else "", (size, rise, bold, False)
    name = token[1:] if token.startswith("\\") else None
    if token == "{":
        return _group(tokens, size, rise, bold, italic, keeps_spaces)
    if token in ("^", "_"):
        return _atom(tokens, size * _SCRIPT_SCALE, rise + size * (0.38 if token == "^" else -0.17), bold, italic)
    if name in _UPRIGHT or name in _BOLD or name in ("mathit", "mathcal"):
        is_text = name.startswith("text")
        return _atom(tokens, size, rise, bold or name in _BOLD, name in ("mathit", "mathcal"), keeps_spaces=is_text)
    if name in ("frac", "dfrac", "tfrac"):
        above, below = (_bracketed(_atom(tokens, size, rise, bold, italic), plain) for _ in range(2))
        if sum(len(run[0]) for run in below) > 1 and below[0][0] != "(" and not all(run[0].isdigit() for run in below):
            below = [("(", *plain), *below, (")", *plain)]
        following = next((token for token in tokens[::-1] if token != " "), "}")
        fraction = [*above, ("/", *plain), *below]
        return fraction if following in ("}", ")", "+", "-", "=", ",", "\\right") else _bracketed(fraction, plain)
    if name == "sqrt":
        inside = _atom(tokens, size, rise, bold, italic)
        return [("√", *plain), *([("(", *plain), *inside, (")", *plain)] if len(inside) > 1 else inside)]
    if name in _ACCENTS:
        return [(text + _ACCENTS[name], *style) for text, *style in _atom(tokens, size, rise, bold, italic)]
    if name in _OPERATORS or token in ("=", "+", "-", "<", ">"):
        sign = _OPERATORS.get(name, token.replace("-", "−"))
        return [(f"\u2009{sign}\u2009" if is_spaced else sign, *plain)]
    if name and name.isalpha() and name not in _SYMBOLS:
        ignore(f"the TeX command {token!r}")
        return [(token, *plain)]
    text = {"'": "′", "~": " ", ",": ",\u2009"}.get(token, token) if name is None else _SYMBOLS.get(name, name)
    is_variable = len(text) == 1 and text.isalpha() and not "Α" <= text <= "Ω"
    return [
        (
            text + "\u2009" * (len(text) > 1 and text.isalpha() and tokens[-1:] != ["("]),
            size,
            rise,
            bold,
            italic and is_variable,
        )
    ]


def text_runs(line, size, bold, italic):
    parts = [part.replace("\uffff", "$") for part in line.replace("\\$", "\uffff").split("$")]
    if len(parts) % 2 == 0:
        parts = ["$".join(parts)]
    runs = []
    for number, part in enumerate(parts):
        tokens, found = (_tokens(part), []) if number % 2 else ([], [(part, size, 0, bold, italic)])
        while tokens:
            found += _group(tokens, size, 0, bold, True)
        for text, *style in found:
            if runs and list(runs[-1][1:]) == style:
                text = runs.pop()[0] + text
            runs += [(text, *style)] * bool(text)
    return runs

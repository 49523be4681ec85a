//! Random loops, which mix what native code has a rule for with what it has not, and change their types as they go.

use rand_mt::Mt64;

pub const PRELUDE: &str = include_str!("prelude.arr");

const SHOWN: &str = "i, j, x, y, flag, z, s, r, mixed, pair, w, a, alias, m, u, v, items, table, counts, seen, queue, heap, \
                     p, q, body, out, shared, u is v, p is q, body.place is u, bump_count()";

const SETUP: &str = "\
i, j, k, x, y, flag, z, mixed, pair = 3, -14, 0, 0.25, -1.5, False, 0.5 - 0.25j, 0, (1, 2.5)
w, a = (np.arange(8) * 17).astype(np.<word dtype>), (np.arange(20) / 7 - 1).astype(np.<real dtype>)
s, r, alias, m = w[3], a[3], <alias>, np.arange(25.0).reshape(5, 5) / 9
u, v, items, out = np.array([0.1, 0.2, 0.3]), np.ones(3), [0.5 * n for n in range(6)], []
table, counts, seen, queue, heap = {0: 1.5, 'a': 2}, defaultdict(int), {1}, deque([1]), []
p, q, body, rng, bumps = Vector(0.5, 1.5), Vector(2, -3.5), Body(u, None), np.random.default_rng(1), 0
sized, text = p.size, 'abc'
np.random.seed(2)
random.seed(3)
def bump_count(by=1):
    <outer> bumps
    bumps += by
    return bumps
def closure(depth):
    return bumps if depth == 0 else closure(depth - 1) + closure(depth // 2) * items[0]
";

/// For each kind of phrase, its forms. The first few of each hold no other of its kind.
const GRAMMAR: &[(&str, &str)] = &[
    ("word dtype", "int64 ; int64 ; int32 ; int16 ; int8 ; uint8 ; uint16 ; uint32 ; uint64 ; bool"),
    ("real dtype", "float64 ; float64 ; float64 ; float32 ; float32 ; float16 ; complex128 ; complex64"),
    ("alias", "a ; a.copy() ; a[::-1] ; a[::2] ; a[1:]"),
    ("I", "i ; j"),
    ("X", "x ; y"),
    ("U", "u ; v"),
    ("P", "p ; q"),
    ("op", "+ ; - ; *"),
    ("any op", "+ ; - ; * ; / ; // ; %"),
    ("bit", "& ; | ; ^"),
    ("cmp", "< ; <= ; == ; != ; > ; >="),
    ("n", "1 ; 2 ; 3 ; 4 ; 7 ; 8"),
    ("at", "t % 3 ; 0 ; 1 ; -1 ; k ; t % 3 - 2 ; np.int8(t % 3) ; s % 3"),
    ("power", "2 ; 3 ; 4 ; 0.5 ; -1 ; 1.5 ; 7 ; 0 ; 1 ; 2.0 ; k"),
    ("fold", "sum ; max ; min ; prod ; mean ; std ; var ; any ; all"),
    ("ufunc", "sqrt ; abs ; sin ; exp ; floor ; ceil ; square ; sign ; isnan ; log1p ; negative"),
    ("ufunc of two", "maximum ; minimum ; hypot ; arctan2 ; power ; fmod ; logical_and ; copysign"),
    (
        "int",
        "<I> ; t ; k ; <n> ; (-<n>) ; edge ; (<int> <op> <int>) ; (<int> <bit> <int>) ; (<int> // <n>) ; (<int> % (k + 1)) ; \
         (<int> // <int>) ; (<int> << k) ; (<int> >> <int>) ; (-<int>) ; (~<int>) ; abs(<int>) ; min(<int>, <int>, <int>) ; \
         (<I> ** <n>) ; int(<number>) ; round(<number>) ; math.floor(<number>) ; math.ceil(<float>) ; (<int> + <bool>) ; \
         (<int> if <bool> else <int>) ; (<int> or <int>) ; len(<slice>) ; len(items) ; m.shape[1] ; <slice>.size ; \
         halvings(<int>) ; descend(t % 5, <int>) ; divmod(<int>, <n>)[1] ; bump_count() ; shared ; counts[t % 4] ; \
         (i := <int> % 9) ; len(table) ; rng.integers(5) ; rng.integers(k, <n>) ; random.randint(<int>, 9) ; random.randrange(<n>) ; \
         np.random.randint(k) ; body.count ; chain(body) ; max(e * k for e in range(n)) ; ord(text[<at>])",
    ),
    (
        "float",
        "<X> ; 0.1 ; (-2.5) ; (t * 0.37) ; far ; (<float> <any op> <number>) ; (<number> <any op> <float>) ; (<int> / <int>) ; \
         (-<float>) ; abs(<float>) ; float(<number>) ; (<float> ** <power>) ; math.sqrt(abs(<number>)) ; math.sin(<number>) ; \
         math.exp(<float>) ; math.log(<number>) ; math.hypot(<number>, <float>) ; math.atan2(<float>, <int>) ; <complex>.imag ; \
         abs(<complex>) ; lerp(<number>, <float>) ; lerp(share=<X>, b=1, a=<float>) ; ordered(<float>, <number>)[0] ; \
         items[<at>] ; <P>.x ; <object>.size() ; sized() ; random.uniform(<X>, 2) ; m[<at>, <at>] ; m[<at>][<at>] ; <vector>[<at>] ; pair[1] ; rng.normal() ; \
         np.random.rand() ; table.get(t % 3, <float>) ; sum(e * <X> for e in items) ; sum(e * f for e, f in zip(items, <vector>) if e) ; \
 sum((e - f for e in range(n) for f in <slice>), <number>) ; (max(e for e in items) + closure(t % 4)) ; sum([e for e in <vector> if e > 0]) ; body.mass ; \
         min(e - <X> for e in <slice>) ; <P>.area ; <object>[<at>] ; m[k : k + 3, :n].sum() ; guarded(<number>, <number>)",
    ),
    (
        "scalar",
        "s ; r ; w[<at>] ; a[<at>] ; alias[<at>] ; (<scalar> <any op> <number>) ; (<number> <any op> <scalar>) ; \
         (<scalar> <op> <scalar>) ; (s <bit> <int>) ; (w[<at>] <bit> s) ; (s << k) ; (s >> <n>) ; (-<scalar>) ; (~s) ; abs(<scalar>) ; \
         (<scalar> ** <power>) ; np.<ufunc>(<number>) ; np.<ufunc of two>(<number>, <number>) ; np.<word dtype>(<number>) ; \
         np.<real dtype>(<number>) ; <array>.<fold>() ; np.<fold>(<array>) ; (<vector> @ <vector>) ; np.dot(a[:n], alias[2 : n + 2]) ; \
         (m[:n, 1] @ m[2, :n]) ; np.linalg.norm(<array>) ; (<scalar> <cmp> <number>)",
    ),
    (
        "number",
        "<X> ; <I> ; mixed ; s ; r ; <int> ; <float> ; <float> ; <scalar> ; <scalar> ; <bool> ; min(<number>, <number>) ; \
         max(<number>, <number>) ; (<number> if <bool> else <number>) ; (mixed <op> <number>)",
    ),
    (
        "complex",
        "z ; 0.5j ; complex(<X>, <I>) ; (<complex> <op> <complex>) ; (<complex> / <complex>) ; (<complex> <op> <number>) ; (<complex> ** 2) ; (-<complex>)",
    ),
    (
        "bool",
        "flag ; (t % <n> == 0) ; True ; (<number> <cmp> <number>) ; (<int> <cmp> <float>) ; (not <number>) ; (<bool> and <bool>) ; \
         (<bool> or <bool>) ; (<number> <cmp> <number> <cmp> <number>) ; (<bool> <bit> <bool>) ; (t % 5 in seen) ; (<int> not in table) ; \
         (body.rest is None) ; (p is q) ; (u is v) ; math.isnan(<number>) ; bool(items) ; (body.label == 'b') ; (t % 3 in counts) ; \
         any(e > <number> for e in items) ; all(<bool> for e in range(n)) ; (text[<at>] == 'a') ; (type(<number>) is float) ; \
         (not body.rest) ; bool(p)",
    ),
    (
        "vector",
        "u ; v ; m[<at>, 1:4] ; m[k : k + 3, <at>] ; a[k : k + 3] ; w[2:5] ; body.place ; np.array([<number>, <X>, k]) ; np.zeros(3) ; \
         (<vector> <any op> <vector>) ; (<vector> <op> <number>) ; (<number> <any op> <vector>) ; (-<vector>) ; <vector>[::-1] ; \
         np.<ufunc>(<vector>) ; (<vector> ** <power>) ; np.cross(<vector>, <vector>) ; (<matrix> @ <vector>) ; (<vector> @ <matrix>) ; \
         <vector>.copy() ; turned(<vector>) ; bump(<vector>, <X>) ; lerp(<vector>, <vector>) ; (<vector> if <bool> else <vector>) ; <matrix>[<at>]",
    ),
    (
        "matrix",
        "np.eye(3) ; m[:3, 1:4] ; m[:3, :3].copy() ; np.array([[x, 1, 2], [k, y, 0], [3, 4, 5.5]]) ; <matrix>.T ; (<matrix> @ <matrix>) ; \
         (<matrix> <op> <matrix>) ; (<matrix> * <number>) ; (<matrix> - <vector>)",
    ),
    (
        "slice",
        "a[:n] ; a[3 : n + 3] ; alias[:n] ; w[:n] ; m[1, :n] ; m[5 - n :, 2] ; a[: 2 * n : 2] ; a[: -n - 1 : -1] ; (<slice> <any op> <slice>) ; \
         (<slice> <op> <number>) ; np.<ufunc>(<slice>) ; (<slice> ** <power>) ; (<slice> <cmp> <number>) ; <slice>.copy() ; \
         np.<ufunc of two>(<slice>, <slice>) ; <slice>[::-1]",
    ),
    ("array", "u ; a ; a[t % 9 :] ; <vector> ; <slice> ; <slice> ; <matrix> ; (a[t % 7 :] * alias[0])"),
    (
        "object",
        "p ; q ; Vector(<X>) ; Vector(y=<number>, x=<float>) ; (<object> + <object>) ; (<object> * <number>) ; <object>.nudge(<X>) ; \
         (<number> * <object>) ; (-<object>)",
    ),
    (
        "value",
        "None ; 'text' ; <number> ; <array> ; <object> ; <complex> ; (<number>, <vector>) ; [<number>, u] ; pair ; items",
    ),
    (
        "statement",
        "<I> = <int> % 1009 - 500 ; <I> += <int> % 5 ; <X> = <float> % 3.7 - 1.5 ; <X> = <number> ; <X> += <number> * 0.01 ; \
         flag = <bool> ; mixed = <number> ; mixed += <number> % 3 ; z = <complex> / (1 + abs(z)) ; s = <scalar> ; s += <n> ; r = <scalar> ; \
         i, j = j, (i + k) % 97 ; x, y = ordered(<float>, <float>) ; pair = (<int>, <float>) ; i, y = pair ; x, y, mixed = <vector> ; \
         w[<at>] = <number> ; w[<at>] += s ; a[<at>] = <number> ; alias[<at>] -= <float> * 0.1 ; m[<at>, <at>] = <number> ; \
         a[<at>], a[<at>] = alias[<at>], r ; <U> = <vector> % 2 ; <U> = <vector> ; <U> += <vector> * 0.1 ; <U> *= 0.5 ; u, v = v, u ; \
         <U>[<at>] = <number> ; m[<at>, 2:5] = <vector> ; m[:3, <at>] -= <vector> * 0.1 ; m[:3, :3] = <matrix> % 2 ; \
         a[1 : n + 1] = <slice> ; alias[:n] += <slice> * 0.1 ; m[2, :n] = <number> ; a[n::-1] = a[: n + 1] ; w[:n] ^= s ; \
         old = <vector>\nsame = old\nsame[0] = <X>\nsame *= 2\nout.append(old) ; \
         row = m[<at>]\nm[<at>, 1] = <float>\nx = row[1] + row.sum() ; part = <slice>\na[0] += 1\nout.append(part) ; \
         items[<at>] = <number> ; items[<at>] += <float> ; items.append(<float>)\nitems.pop(0) ; items.append(<number>)\nx = items.pop() ; out.append(<value>) ; out.append(<number>) ; \
         out.append(<array>) ; old = items[0]\nitems[0] = <value>\nitems[0] = old ; table[t % 4] = <number> ; counts[k] += 1 ; \
         table['a'] = table.get('a', 0) + <n> ; seen.add(t % 7) ; seen.remove(t % 3) ; queue.append(<int>)\ni = queue.popleft() ; heapq.heappush(heap, (<float>, t)) ; \
         <P> = <object> ; <P>.y = <number> ; <P>.x += <float> ; p, q = q, p ; <P> += <object> ; body.place = <vector> ; body.count += 1 ; \
         body = Body(<vector>, body.rest) ; body.rest = Body(u, None) ; body.mass = <number> ; shared += <n> ; bump(<U>, <X>) ; \
         print(t, <number>) ; assert <bool> or t % 9, f'at {t}' ; out.append({e: <X> for e in range(k)}) ; \
         if <bool>:\n<block> ; if <bool>:\n<block>\nelif <bool>:\n<block>\nelse:\n<block> ; if t % 7 == 3 and <bool>: continue ; \
         for <I> in range(n):\n<block> ; for <I> in range(k, -2, -2):\n<block>\n    if <bool>: break\nelse:\n<block> ; \
         for r in <slice>:\n<block> ; for <X> in items[:2]:\n<block> ; for i, x in enumerate(<vector>):\n<block> ; \
         for both in zip(pair, u):\n    i, x = both\n<block> ; for row, y in zip(m, items):\n    x += row[k] * y ; for <X> in upto(k):\n<block> ; \
         for key, value in table.items():\n    mixed = value ; \
         left = 2\nwhile left > 0 and <bool>:\n    left -= 1\n    x += <float>\n    if <bool>: continue\n    j += left ; \
         c = 0\nfor _ in range(n):\n    c = c * <complex> + <number>\nout.append(c) ; \
         total = 0\nfor e in <slice>:\n    total += e\n    if <bool>: total = total - k\nmixed = total ; \
         try:\n<block>\n    x = <number> / k\nexcept ZeroDivisionError as error:\n    out.append(str(error))\nelse:\n<block> ; \
         try:\n<block>\n    if <bool>: continue\nexcept (ArithmeticError, IndexError):\n    j += 1",
    ),
    (
        "event",
        "i = 2**63 - 2 ; i = True ; i = np.int32(7) ; x = 3 ; x = np.float32(0.1) ; x = math.nan ; x = None ; del y ; flag = 2 ; z = 2 ; \
         s = 5 ; a = a[::-1] ; a = a.astype(np.float32) ; a.flags.writeable = False ; m = m.T ; m.shape = 25 ; u = v ; u = u[:1] ; \
         u = m[1, 2:5] ; v = v.astype(int) ; items = items + items ; items = a ; items.clear() ; q = p ; vars(p) ; p.size = lambda: 1 ; \
         Vector.size = lambda self: 2 ; lerp = lambda a, b, share=0: b ; abs = float ; table = counts ; seen = frozenset(seen) ; shared = 0.5 ; \
         text = 'aéb' ; Vector.__bool__ = lambda self: False ; Body.__len__ = lambda self: 0 ; Vector.area = 3 ; items[1] = 2",
    ),
    ("edge", "5 ; 2**63 - 1 ; -2**63 ; 2**53 + 1 ; 2**32 ; 2**64 ; 0 ; -1 ; 200"),
    ("far", "0.0 ; -0.0 ; math.nan ; math.inf ; -math.inf ; 1e308 ; 2.0**63 ; 2"),
];

struct Writer {
    random: Mt64,
    in_function: bool,
}

impl Writer {
    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u64() as usize % bound
    }

    /// `room` bounds the depth of phrases.
    fn phrase(&mut self, kind: &str, room: usize) -> String {
        match kind {
            "outer" => return if self.in_function { "nonlocal" } else { "global" }.to_owned(),
            "block" => {
                return indented(
                    &(0..=self.below(2)).map(|_| self.phrase("statement", room) + "\n").collect::<String>(),
                );
            }
            _ => {}
        }
        let (_, forms) = GRAMMAR.iter().find(|(name, _)| *name == kind).unwrap_or_else(|| panic!("no <{kind}>"));
        let mut forms: Vec<&str> = forms.split(" ; ").collect();
        match (kind, room) {
            ("statement", 0..=1) => forms.retain(|form| !form.contains("<block>")),
            ("statement" | "event" | "edge" | "far", _) => {}
            (_, 0) if forms.iter().any(|form| form.contains(&format!("<{kind}>"))) => forms.truncate(3),
            _ => {}
        }
        let form = forms[self.below(forms.len())];
        self.expand(form, room.saturating_sub(1))
    }

    fn expand(&mut self, form: &str, room: usize) -> String {
        let is_name =
            |name: &str| name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphabetic() || c == ' ');
        let mut pieces = form.split('<');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once('>').filter(|(name, _)| is_name(name)) {
                Some((name, rest)) => text += &(self.phrase(name, room) + rest),
                None => text += &format!("<{piece}"),
            }
        }
        text
    }
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}")).collect::<Vec<_>>().join("\n")
}

/// It follows the [`PRELUDE`]. An error ends a turn and not the loop, but for the last turns, whose error ends the script.
pub fn program(seed: u64) -> String {
    let mut writer = Writer { random: Mt64::new(seed), in_function: !seed.is_multiple_of(4) };
    let mut turn = writer
        .expand("k, n = t % 3, t % 6\nedge = <edge> if t == 31 else t - 20\nfar = <far> if t == 35 else t + 0.5\n", 0);
    for _ in 0..=writer.below(5) {
        let room = 2 + writer.below(2);
        turn += &(writer.phrase("statement", room) + "\n");
    }
    if writer.below(3) == 0 {
        turn += &writer.expand("if t == 40: <event>\n", 1);
    }
    let (setup, turn) = (writer.expand(SETUP, 1), indented(&indented(&indented(&turn))));
    let body = format!(
        "{setup}t, y = -1, 1.0\nwhile t < 59:\n    try:\n        for t in range(t + 1, 60):\n{turn}\n    except Exception as error:\n        \
         print(t, type(error).__name__, error)\n        if t > 55: raise\nprint(shown(({SHOWN})))\n"
    );
    if !writer.in_function {
        return body;
    }
    format!("def work():\n    global shared, lerp, abs\n{}\nwork()\nwork()\n", indented(&body))
}

//! Under the system's caps on memory, small work runs and large work is a `MemoryError`. Under its cap on
//! files, a large write is an `OSError`.

use super::{Folder, Run};

/// The unoptimised command itself takes about half of this address space.
const CAPS: [&str; 2] = ["-v 240000", "-d 150000"];

fn capped(cap: &str, threads: usize, code: &str) -> Run {
    Folder::new().shell(&format!(r#"ulimit {cap}; exec "$ARR" --threads {threads} -c "$CODE""#), code)
}

#[test]
fn products_are_right_without_room_for_packing_or_for_threads() {
    let code = "
for dtype in (float32, float64, complex128):
    a = (arange(130 * 150).reshape(130, 150) % 7).astype(dtype) * (1 + 2j if dtype == complex128 else 1)
    print(array_equal(a @ a.T, (a[:, None] * a).sum(axis=2)))";
    for cap in CAPS.into_iter().chain(["-v 500000"]) {
        for threads in [2, 200] {
            capped(cap, threads, code).prints("True\nTrue\nTrue\n");
        }
    }
}

#[test]
fn a_small_stack_still_holds_the_default_depth() {
    let code = "
import sys
def depth(n): return n and 1 + depth(n - 1)
print(depth(990))
sys.setrecursionlimit(10**9)
try: depth(-1)
except RecursionError: print('full')";
    CAPS.iter().for_each(|cap| capped(cap, 1, code).prints("990\nfull\n"));
}

#[test]
fn running_out_can_be_caught_and_survived() {
    for value in
        ["'x' * 999 + str(i)", "[[] for _ in range(9)]", "zeros(200)", "ones(99, complex).tolist()", "ones(10**6)"]
    {
        let code = format!(
            "
kept = []
try:
    for i in range(10**9): kept.append({value})
except MemoryError:
    kept.clear()
    print(len([str(i) for i in range(10**5)]))"
        );
        CAPS.iter().for_each(|cap| capped(cap, 2, &code).prints("100000\n"));
    }
}

#[test]
fn a_file_past_the_cap_is_an_error_and_a_save_leaves_the_old_one() {
    let code = "
save('a', [1])
for write in lambda: save('a', ones(10**5)), lambda: open('b', 'w').write('x' * 10**6):
    try: write()
    except OSError as error: print('File too large' in str(error))
print(load('a.npy'))";
    capped("-f 100", 1, code).prints("True\nTrue\n[1]\n");
}

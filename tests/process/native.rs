//! What the command tells of native code, and how it does without.

use std::os::unix::process::CommandExt;

use super::{Folder, Run};

const HOT: &str = "total = 0\nfor i in range(300_000):\n    total += i % 7\n    if i % 50 == 0: str(i)\nprint(total)";

fn explained(options: &str, code: &str) -> Run {
    Folder::new().shell(&format!(r#"exec "$ARR" {options} -c "$CODE""#), code)
}

#[test]
fn a_hot_loop_is_compiled_and_the_rest_is_named() {
    let run = explained("--explain-jit", HOT);
    run.prints("899997\n");
    assert_eq!(
        run.err,
        "<string>:2:10: loop compiled\n    <string>:4:21: `str(i)`: call (str, int) -> str, on the tree\n"
    );
    assert!(explained("--explain-jit=types", HOT).err.contains("`i % 7`: % (int, int) -> int, native"));
    assert_eq!(explained("--explain-jit --no-jit", HOT).err, "");
}

#[test]
fn a_loop_that_is_not_compiled_has_its_reason() {
    let reasons = [
        ("for i in range(900): x = i + 1", "not run long enough"),
        ("for i in range(9000): str(i).upper()", "no quicker"),
        ("def f():\n    for i in range(900): yield i\nlist(f())", "it yields"),
    ];
    for (code, reason) in reasons {
        let run = explained("--explain-jit", code);
        assert!(run.err.contains("loop not compiled") && run.err.contains(reason), "{run:?}");
    }
}

#[test]
fn native_code_covers_what_the_manual_lists() {
    let code = include_str!("../jit/covered.arr");
    let run = explained("--explain-jit --jit-at-once", code);
    run.prints("");
    let loops = code.matches("for ").count();
    assert!(run.err.matches("loop compiled").count() >= loops && !run.err.contains("on the tree"), "{}", run.err);
}

/// Has the system refuse to make pages executable, as a hardened one does.
#[expect(unsafe_code)]
fn forbid_new_code() -> std::io::Result<()> {
    use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET, BPF_W};
    let step =
        |code: u32, k: u32, skipped_unless: u8| libc::sock_filter { code: code as u16, jt: 0, jf: skipped_unless, k };
    let third_argument = std::mem::offset_of!(libc::seccomp_data, args) + 2 * size_of::<u64>();
    let mut filter = [
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JEQ, libc::SYS_mprotect as u32, 3),
        step(BPF_LD | BPF_W | BPF_ABS, third_argument as u32, 0),
        step(BPF_JMP | BPF_JSET, libc::PROT_EXEC as u32, 1),
        step(BPF_RET, libc::SECCOMP_RET_ERRNO | libc::EACCES as u32, 0),
        step(BPF_RET, libc::SECCOMP_RET_ALLOW, 0),
    ];
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
    // SAFETY: the calls only read `program` and `filter`, which outlive them.
    let has_failed = unsafe {
        libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0
            || libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &raw const program) != 0
    };
    if has_failed { Err(std::io::Error::last_os_error()) } else { Ok(()) }
}

#[test]
#[expect(unsafe_code)]
fn a_script_goes_on_where_executable_memory_is_refused() {
    let folder = Folder::new();
    let mut command = folder.command(r#"exec "$ARR" --explain-jit -c "$CODE""#, HOT);
    // SAFETY: it makes two system calls, and allocates nothing.
    let run: Run = unsafe { command.pre_exec(forbid_new_code) }.output().unwrap().into();
    run.prints("899997\n");
    assert!(run.err.contains("not compiled: the system refuses executable memory"), "{run:?}");
}

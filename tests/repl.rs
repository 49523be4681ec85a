//! The REPL, driven through a pseudo-terminal.
#![cfg(all(unix, feature = "cli"))]

mod interrupts;

use std::path::Path;
use std::process::Command;

use rexpect::session::{PtySession, spawn_command};

/// Only a hang takes this long.
const PATIENCE_MS: u64 = 120_000;
/// The line editor turns bracketed paste on each time that it starts to read.
const READY: &str = "\x1b[?2004h";
const DONE: &str = "\x1b[?2004l";

struct Terminal(PtySession);

impl Terminal {
    fn open(home: &Path, arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_arr"));
        command.args(arguments).current_dir(home).env_clear().env("HOME", home).env("TERM", "xterm");
        command.envs(variables.iter().copied());
        let mut terminal = Self(spawn_command(command, Some(PATIENCE_MS)).unwrap());
        terminal.until(READY);
        terminal
    }

    /// What is shown before `text`.
    fn until(&mut self, text: &str) -> String {
        let as_bytes = self.0.exp_string(text).unwrap().chars().map(|c| c as u8).collect::<Vec<_>>();
        String::from_utf8_lossy(&as_bytes).replace('\r', "")
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
        self
    }

    /// Types keys and Enter, and gives what is printed before the next prompt.
    fn enter(&mut self, keys: &str) -> String {
        self.press(keys).press("\r").until(DONE);
        self.until(READY).trim().to_owned()
    }

    fn leave(mut self) {
        self.press("\x04").0.exp_eof().unwrap();
    }
}

#[test]
fn blocks_brackets_and_pastes_are_one_entry() {
    let home = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::open(home.path(), &[], &[]);
    let typed = ["for n in (1,", "2):", "if n > 1:", "print('big')", "else:", "print('small')"];
    assert!(typed.iter().all(|line| terminal.enter(line).is_empty()));
    assert_eq!(terminal.enter(""), "small\nbig");
    assert_eq!(terminal.enter("\x1b[200~def f(x):\n    y = x + 1\n\n    return 2 * y\n\nf(3)\x1b[201~"), "8");
    assert_eq!(terminal.enter("_ + 1"), "9");
    terminal.press("def g(x):\r    y = x + 1\r\r    return 3 * y\r\rg(3) * 1001\r").until("12012");
}

#[test]
fn tab_completes_and_a_hint_shows_the_signature() {
    let home = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::open(home.path(), &[], &[]);
    terminal.enter("weights = ones((2, 3)); table = {'rainfall': 5}");
    assert_eq!(terminal.enter("weig\t.sha\t"), "(2, 3)");
    assert_eq!(terminal.enter("np.linsp\t(0, 4, 2, endp\tFalse)"), "array([0., 2.])");
    assert_eq!(terminal.enter("table['ra\t']"), "5");
    terminal.press("linalg.solve(eye(2), ").until("solve(a, b");
}

#[test]
fn commands_describe_and_time() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("start.arr"), "grid = zeros((4, 5), int8)\nname = 'a\\x1b[2J'").unwrap();
    let mut terminal = Terminal::open(home.path(), &["-i", "start.arr"], &[]);
    assert_eq!(terminal.enter("%whos"), "grid  numpy.ndarray  (4, 5) int8\nname  str            'a\\x1b[2J'");
    assert!(terminal.enter("flip?").starts_with("flip(m, axis=None)\n\n"));
    assert_eq!(terminal.enter("1  # why?"), "1");
    assert!(terminal.enter("%time grid.size").starts_with("20\ntook "));
    assert!(terminal.enter("%timeit name = grid + 1").contains(" per loop "));
    assert_eq!(terminal.enter("len(name)"), "5");
    assert!(terminal.enter("help").contains("%whos"));
    terminal.enter("quit = 7");
    assert_eq!(terminal.enter("quit"), "7");
    terminal.press("exit\r").0.exp_eof().unwrap();
}

#[test]
fn control_c_stops_the_line_and_keeps_the_variables() {
    interrupts::let_children_hear_ctrl_c();
    let home = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::open(home.path(), &[], &[]);
    terminal.enter("kept = 6");
    terminal.press("print(kept * 111); sum(1 for _ in iter(int, 1))\r").until("666");
    assert!(terminal.press("\x03").until(READY).contains("KeyboardInterrupt"));
    terminal.press("kept = input(str(kept * 101))\r").until("606");
    // The wait for input starts just after its prompt.
    std::thread::sleep(std::time::Duration::from_millis(500));
    assert!(terminal.press("\x03").until(READY).contains("KeyboardInterrupt"));
    terminal.press("half a line\x03").until(READY);
    assert_eq!(terminal.enter("kept"), "6");
}

#[test]
fn the_history_outlives_the_session() {
    let home = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::open(home.path(), &[], &[]);
    terminal.enter("if True:");
    terminal.enter("print(6 * 7)");
    terminal.enter("");
    terminal.leave();
    assert!(home.path().join(".local/state/arr/history").is_file());
    assert_eq!(Terminal::open(home.path(), &[], &[]).enter("\x1b[A"), "42");
}

#[test]
fn colour_follows_no_color() {
    let home = tempfile::tempdir().unwrap();
    let shown = |variables| Terminal::open(home.path(), &[], variables).press("not nope\r").until("NameError");
    assert!(shown(&[]).contains("\x1b[35mnot\x1b[0m"));
    assert!(!shown(&[("NO_COLOR", "1")]).contains("\x1b[0m"));
}

#[cfg(feature = "plot")]
#[test]
fn a_figure_is_shown_as_the_terminal_can() {
    let home = tempfile::tempdir().unwrap();
    let code =
        "import matplotlib.pyplot as plt; plt.figure(dpi=30); plt.plot([1, 3]); plt.title('Rise\\x1b[2J'); plt.show()";
    let shown = |variables| Terminal::open(home.path(), &[], variables).enter(code);
    let plain = shown(&[("NO_COLOR", "1")]);
    assert!(plain.contains("Rise") && plain.contains('▀') && !plain.contains('\x1b'), "{plain}");
    assert!(shown(&[("COLORTERM", "truecolor")]).contains("2;31;119;180m"));
    assert!(shown(&[("TERM", "xterm-kitty")]).starts_with("\x1b_Ga=T,f=100"));
    assert!(shown(&[("TERM_PROGRAM", "iTerm.app")]).starts_with("\x1b]1337;File=inline=1"));
}

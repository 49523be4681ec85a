//! Gathers lines into one entry, whether they are typed or pasted.

use crate::engine::tooling::{Word, is_unfinished, words};

pub const INDENT: &str = "    ";

pub struct Entry<'a> {
    code: String,
    /// Whether each new line starts indented. That ends once a line brings its own indentation.
    offers_indentation: bool,
    previous: &'a str,
}

fn indentation_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn first_word(line: &str) -> &str {
    line.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

fn is_definition(code: &str) -> bool {
    code.starts_with('@') || ["def", "class"].contains(&first_word(code))
}

fn is_block(code: &str) -> bool {
    is_definition(code) || ["if", "for", "while", "try", "with"].contains(&first_word(code))
}

/// Pasted text without the indentation that its lines share. Of a transcript, only what was typed.
fn as_code(text: &str) -> String {
    let filled = || text.lines().filter(|line| !line.trim().is_empty());
    let margin = filled().map(indentation_of).min_by_key(|margin| margin.len()).unwrap_or_default();
    let lines = text.split('\n').map(|line| line.strip_prefix(margin).unwrap_or(line));
    let typed = |line| [">>> ", "... "].iter().find_map(|sign| str::strip_prefix(line, sign));
    let is_transcript = text.trim_start().starts_with(">>> ");
    lines.filter_map(|line| if is_transcript { typed(line) } else { Some(line) }).collect::<Vec<_>>().join("\n")
}

impl<'a> Entry<'a> {
    pub fn new(is_typed: bool, previous: &'a str) -> Self {
        Self { code: String::new(), offers_indentation: is_typed, previous }
    }

    pub fn code(&self) -> &str {
        &self.code
    }

    /// What the next line starts with.
    pub fn indentation(&self) -> String {
        if !self.offers_indentation {
            return String::new();
        }
        let last_word = words(&self.code).into_iter().rfind(|(_, word)| *word != Word::Comment);
        let Some((place, word)) = last_word else { return String::new() };
        let line = self.code.rsplit('\n').next().unwrap_or_default();
        let current = indentation_of(line);
        let leaves_block = ["return", "break", "continue", "pass", "raise"];
        match &self.code[place] {
            _ if word == Word::OpenText => String::new(),
            ":" => current.to_owned() + INDENT,
            _ if leaves_block.contains(&first_word(line)) => current.strip_suffix(INDENT).unwrap_or(current).to_owned(),
            _ => current.to_owned(),
        }
    }

    /// Takes what was entered at one prompt, and says whether the entry is finished. An open bracket
    /// or string continues it, and so does a block until a blank line.
    pub fn add(&mut self, text: &str) -> bool {
        let is_first = self.code.is_empty();
        let is_indented_line = !indentation_of(text).is_empty() && !text.contains('\n');
        if is_first && is_indented_line && is_block(self.previous) {
            // A terminal that does not mark pastes has ended a block at a blank line inside it. A definition can be
            // made again. Any other block has run, so the line keeps its indentation and is an error.
            if !is_definition(self.previous) {
                self.code = text.to_owned();
                return true;
            }
            self.code = self.previous.to_owned();
            self.offers_indentation = false;
        }
        let is_opening = self.code.is_empty();
        let added = if is_opening { as_code(text) } else { format!("\n{}", self.placed(text)) };
        self.code += &added;
        let is_whole_paste = is_opening && text.contains('\n');
        let awaits_blank_line = is_block(&self.code) && !is_whole_paste && !text.trim().is_empty();
        !is_unfinished(&self.code) && !awaits_blank_line
    }

    /// A later line, with the indentation that its writer meant.
    fn placed(&mut self, line: &str) -> String {
        let offered = self.indentation();
        if offered.is_empty() {
            return line.to_owned();
        }
        let Some(rest) = line.strip_prefix(&offered) else { return line.to_owned() };
        let brings_indentation = !indentation_of(rest).is_empty() && !rest.trim().is_empty();
        if brings_indentation {
            self.offers_indentation = false;
            return rest.to_owned();
        }
        // A clause such as `else:` goes back to the statement that it continues.
        let openers: &[&str] = match first_word(rest) {
            "elif" => &["if", "elif"],
            "else" => &["if", "elif", "for", "while", "except"],
            "except" | "finally" => &["try", "except"],
            _ => &[],
        };
        let opens_it =
            |above: &&str| openers.contains(&first_word(above)) && indentation_of(above).len() <= offered.len();
        match self.code.lines().rev().find(opens_it) {
            Some(opener) if rest.contains(':') => indentation_of(opener).to_owned() + rest,
            _ => line.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The entry after typing each line on top of the offered indentation. Only the last may finish it.
    fn typed(previous: &str, lines: &[&str]) -> String {
        let mut entry = Entry::new(true, previous);
        for (number, line) in lines.iter().enumerate() {
            assert_eq!(entry.add(&(entry.indentation() + line)), number == lines.len() - 1, "after {line:?}");
        }
        entry.code().trim_end().to_owned()
    }

    #[test]
    fn a_block_is_the_same_with_and_without_typed_indentation() {
        let wanted = "if a:  # why\n    b\nelse:\n    c";
        assert_eq!(typed("", &["if a:  # why", "b", "else:", "c", ""]), wanted);
        assert_eq!(typed("", &["if a:  # why", "    b", "else:", "    c", ""]), wanted);
    }

    #[test]
    fn a_string_gets_no_indentation() {
        assert_eq!(typed("", &["if a:", "b = '''x:", "y'''", ""]), "if a:\n    b = '''x:\ny'''");
    }

    #[test]
    fn an_indented_line_goes_on_with_the_definition_before_it() {
        assert_eq!(typed("def f():\n    a = 1\n", &["    return a", ""]), "def f():\n    a = 1\n\n    return a");
    }

    #[test]
    fn the_rest_of_a_loop_that_has_run_is_not_taken_for_a_statement() {
        assert_eq!(typed("for a in b:\n    c = a\n", &["    print(c)"]), "    print(c)");
    }

    #[test]
    fn a_paste_loses_its_margin_and_its_prompts() {
        assert_eq!(typed("", &["  def f():\n\n      return 1\n  f()"]), "def f():\n\n    return 1\nf()");
        assert_eq!(typed("", &[">>> a = [1,\n...      2]\n>>> a\n[1, 2]"]), "a = [1,\n     2]\na");
    }
}

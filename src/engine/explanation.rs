//! The text of `--explain-jit`.

use super::Engine;
use super::check::quote;
use super::report::as_text;
use crate::jit::{self, Detail, Note};
use crate::runtime::Site;

fn place(site: &Site) -> String {
    let (line, column) = site.routine.source.position(site.span);
    format!("{}:{line}:{column}", as_text(site.routine.source.name(), usize::MAX))
}

impl Engine {
    /// Keeps a note on each hot loop from now on.
    pub(crate) fn explain_jit(&mut self, lists_types: bool) {
        jit::explain(&self.vm, if lists_types { Detail::Operations } else { Detail::Verdicts });
    }

    /// The lines that tell of the loops that have been hot since the last call.
    pub(crate) fn jit_explanation(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        for Note { site, verdict, remarks, .. } in jit::take_notes(&self.vm) {
            lines.push(format!("{}: {verdict}", place(&site)));
            let first = lines.len();
            for (site, remark) in remarks {
                let line = format!("    {}: `{}`: {remark}", place(&site), quote(&site));
                if !lines[first..].contains(&line) {
                    lines.push(line);
                }
            }
        }
        lines
    }
}

//! What DWARF doesn't say about C types, as constant expressions for the C compiler.

/// Reading collects the expressions that it needs, and is repeated once they have their values.
#[derive(Default)]
pub struct Questions {
    /// `None` for an expression that is open, or that the compiler refused.
    answers: foldhash::HashMap<String, Option<usize>>,
    open: Vec<String>,
    was_asked: bool,
}

impl Questions {
    pub(super) fn ask(&mut self, expression: String) -> Option<usize> {
        *self.answers.entry(expression).or_insert_with_key(|expression| {
            self.open.push(expression.clone());
            None
        })
    }

    /// For what is asked only where an earlier question got no answer.
    pub(super) fn ask_further(&mut self, expression: String) -> Option<usize> {
        if self.was_asked { self.ask(expression) } else { None }
    }

    pub fn take_open(&mut self) -> Vec<String> {
        self.was_asked = true;
        std::mem::take(&mut self.open)
    }

    pub fn answer(&mut self, expression: String, value: usize) {
        self.answers.insert(expression, Some(value));
    }
}

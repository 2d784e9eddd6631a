//! Tokens as text, spaced as rustfmt would. rustc's own spacing changes with its version.

use proc_macro2::{Delimiter, Group, Punct, Spacing, TokenTree};

use crate::tokens::contents;

#[derive(Clone, Copy, PartialEq)]
enum Grammar {
    Type,
    /// `<` may be a comparison or a shift.
    Expression,
}

pub fn of(tokens: &[TokenTree]) -> String {
    let mut text = String::new();
    append(&mut text, tokens);
    text
}

pub fn append(text: &mut String, tokens: &[TokenTree]) {
    write(text, tokens, Grammar::Type);
}

/// Writes the tokens within one pair of brackets.
struct Writer<'a> {
    text: &'a mut String,
    grammar: Grammar,
    /// Whether the last token ended an operand.
    after_operand: bool,
    /// How deep in `::<..>` an expression is.
    angles: usize,
    commas: usize,
}

/// Gives the number of commas outside any brackets.
fn write(text: &mut String, tokens: &[TokenTree], grammar: Grammar) -> usize {
    let mut writer = Writer { text, grammar, after_operand: false, angles: 0, commas: 0 };
    let mut tokens = tokens.iter().peekable();
    while let Some(token) = tokens.next() {
        let next = tokens.peek().copied();
        match token {
            TokenTree::Ident(word) => writer.word(&word.to_string(), next),
            // A record of the label is one line.
            TokenTree::Literal(literal) => {
                writer.word(&literal.to_string().replace(char::is_control, " "), next)
            }
            TokenTree::Group(group) => writer.group(group),
            TokenTree::Punct(punct) => match writer.compound(punct, next) {
                Some(pair) => {
                    tokens.next();
                    writer.operator(&pair);
                }
                None => writer.operator(punct.as_char().encode_utf8(&mut [0; 4])),
            },
        }
    }
    writer.commas
}

impl Writer<'_> {
    fn in_expression(&self) -> bool {
        self.grammar == Grammar::Expression && self.angles == 0
    }

    fn word(&mut self, word: &str, next: Option<&TokenTree>) {
        if self.after_operand {
            self.text.push(' ');
        }
        let is_lifetime = self.text.ends_with('\'');
        self.text.push_str(word);
        let is_prefix = is_lifetime || matches!(word, "mut" | "const" | "dyn" | "as" | "in");
        let goes_on = next.is_some_and(
            |next| !matches!(next, TokenTree::Punct(punct) if matches!(punct.as_char(), ',' | '>')),
        );
        self.after_operand = !(is_prefix && goes_on);
        if !self.after_operand {
            self.text.push(' ');
        }
    }

    fn group(&mut self, group: &Group) {
        let inner = contents(group);
        let (open, close, inside) = match group.delimiter() {
            Delimiter::Parenthesis => ("(", ")", self.grammar),
            Delimiter::Bracket => ("[", "]", self.grammar),
            Delimiter::Brace => ("{ ", " }", Grammar::Expression),
            Delimiter::None if self.in_expression() && inner.len() > 1 => ("(", ")", self.grammar),
            Delimiter::None => ("", "", self.grammar),
        };
        if self.after_operand && matches!(group.delimiter(), Delimiter::Brace | Delimiter::None) {
            self.text.push(' ');
        }
        self.text.push_str(open);
        let inner_commas = write(self.text, &inner, inside);
        // rustfmt adds a last comma when it wraps a list. Only a tuple of one needs it.
        let is_single = !self.after_operand && inner_commas == 1;
        trim_end(self.text, if is_single { " " } else { ", " });
        self.text.push_str(close);
        self.after_operand = true;
    }

    /// The operator that this token and the next make together, if they do.
    fn compound(&self, punct: &Punct, next: Option<&TokenTree>) -> Option<String> {
        let (Spacing::Joint, Some(TokenTree::Punct(next))) = (punct.spacing(), next) else {
            return None;
        };
        let pair = format!("{punct}{next}");
        let is_binary = self.in_expression() && self.after_operand && COMPOUND.contains(&&*pair);
        (is_binary || matches!(&*pair, "::" | "->")).then_some(pair)
    }

    fn operator(&mut self, operator: &str) {
        let in_expression = self.in_expression();
        let (before, after) = match operator {
            "," | ";" | ":" => ("", " "),
            "->" | "+" | "=" => (if self.text.ends_with(' ') { "" } else { " " }, " "),
            "::" | "." | "!" | "'" | "?" => ("", ""),
            _ if in_expression && self.after_operand => (" ", " "),
            _ => ("", ""),
        };
        match operator {
            "," if self.angles == 0 => self.commas += 1,
            ";" => self.grammar = Grammar::Expression,
            "<" if after.is_empty() => self.angles += 1,
            ">" if after.is_empty() => self.angles = self.angles.saturating_sub(1),
            _ => {}
        }
        if operator == ">" && !in_expression {
            trim_end(self.text, ", ");
        }
        self.text.extend([before, operator, after]);
        self.after_operand = operator == ">" && after.is_empty();
    }
}

fn trim_end(text: &mut String, suffix: &str) {
    text.truncate(text.strip_suffix(suffix).map_or(text.len(), str::len));
}

const COMPOUND: [&str; 8] = ["<<", ">>", "<=", ">=", "==", "!=", "&&", "||"];

#[cfg(test)]
mod tests {
    fn label(source: &str) -> String {
        super::of(
            &source.parse::<proc_macro2::TokenStream>().unwrap().into_iter().collect::<Vec<_>>(),
        )
    }

    #[test]
    fn wrapping_changes_nothing() {
        assert_eq!(
            label("Option<\n fn(\n a: (u8, u16,),\n ) -> u8,\n>"),
            "Option<fn(a: (u8, u16)) -> u8>"
        );
    }

    #[test]
    fn prints_types_as_rustfmt_does() {
        for source in [
            "Vec<&'a [u8]>",
            "[u8; 1 | 2]",
            "[u64; 1 << 30]",
            "[u8; size_of::<Vec<u8>>() * 2 - Self::LEN]",
            "&'static mut (dyn Fn(u8) -> u8 + Send + 'a)",
            "*const *mut ::core::ffi::c_void",
            "Option<unsafe extern \"C\" fn(len: u32, ...) -> !>",
            "for<'a, 'b> fn(&'a u8)",
            "<T as Iterator>::Item",
            "Box<dyn Iterator<Item = (u8,)>>",
            "Slot<u32, { N + 1 }, -1>",
            "ty!(a, b)",
        ] {
            assert_eq!(label(source), source);
        }
    }
}

//! Moving fields within a struct's text, with their comments.
//!
//! The text between the braces is cut into one piece for each field, and the white space between
//! the pieces. The pieces move and the white space stays.

use std::ops::Range;

use syn::FieldsNamed;
use syn::spanned::Spanned;

use crate::project::SourceFile;

/// A field's text, cut round its comma.
struct Piece<'a> {
    /// The white space before it, which belongs to the place and not to the field.
    space: &'a str,
    /// The comments above, the attributes and the declaration.
    field: &'a str,
    has_comma: bool,
    /// The comments beside.
    beside: &'a str,
}

/// The bytes to replace, and their replacement.
pub fn reorder(
    text: &str,
    source: &SourceFile,
    fields: &FieldsNamed,
    order: &[usize],
) -> (Range<usize>, String) {
    let open = source.bytes(fields.brace_token.span.open()).end;
    let close = source.bytes(fields.brace_token.span.close()).start;
    let declarations: Vec<_> =
        fields.named.iter().map(|field| source.bytes(field.span())).collect();
    let start = open + comments_beside(text, open..declarations[0].start, false).len();
    let mut pieces = Vec::new();
    let mut cut = start;
    for (index, pair) in fields.named.pairs().enumerate() {
        let comma = pair.punct().map(|comma| source.bytes(comma.span()));
        let (field_end, after) =
            comma.as_ref().map_or((declarations[index].end, declarations[index].end), |comma| {
                (comma.start, comma.end)
            });
        let next = declarations.get(index + 1).map(|next| next.start);
        let beside = comments_beside(text, after..next.unwrap_or(close), next.is_none());
        let field = text[cut..field_end].trim_start();
        pieces.push(Piece {
            space: &text[cut..field_end - field.len()],
            field,
            has_comma: comma.is_some(),
            beside,
        });
        cut = after + beside.len();
    }

    let newline = if text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) {
        "\r\n"
    } else {
        "\n"
    };
    let indent = pieces
        .iter()
        .find_map(|piece| piece.space.rsplit_once('\n'))
        .map_or("    ", |(_, indent)| indent);
    let mut result = String::new();
    let mut line_is_full = false;
    for (place, &index) in pieces.iter().zip(order) {
        let piece = &pieces[index];
        // On a shared line, a comment would swallow the next field or pass to the previous one.
        let needs_own_line =
            line_is_full || (piece.field.starts_with('/') && piece.field.contains('\n'));
        if needs_own_line && !place.space.contains('\n') {
            result.extend([newline, indent]);
        } else {
            result += place.space;
        }
        result.extend([piece.field, if place.has_comma { "," } else { "" }, piece.beside]);
        line_is_full = !piece.beside.is_empty();
    }
    let ends_in_line_comment = order.last().is_some_and(|&last| pieces[last].beside.contains("//"));
    if ends_in_line_comment
        && !text[cut..close].trim_start_matches([' ', '\t', '\r']).starts_with('\n')
    {
        result += newline;
    }
    (start..cut, result)
}

/// The comments at the start of `gap` that stand beside what precedes it. The gap holds only
/// comments and white space. Where the next field shares the line, the comments are that field's.
fn comments_beside(text: &str, gap: Range<usize>, is_last: bool) -> &str {
    let mut end = gap.start;
    let mut column = None;
    loop {
        let at = gap.end - text[end..gap.end].trim_start().len();
        let line_ends = text[end..at].matches('\n').count();
        let at_column = text[..at].chars().rev().take_while(|&c| c != '\n').count();
        // A line comment goes on in lines that start directly below it.
        let continues = line_ends == 1 && column == Some(at_column);
        match comment_length(&text[at..gap.end]) {
            Some(length) if line_ends == 0 || continues => {
                column = text[at..].starts_with("//").then_some(at_column);
                end = at + length;
            }
            _ if line_ends == 0 && !is_last => return "",
            _ => return &text[gap.start..end],
        }
    }
}

fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return text.lines().next().map(str::len);
    }
    let bytes = text.as_bytes();
    let mut depth = 0;
    let mut index = 0;
    loop {
        match bytes.get(index..index + 2)? {
            b"/*" => (depth, index) = (depth + 1, index + 2),
            _ if depth == 0 => return None,
            b"*/" if depth == 1 => return Some(index + 2),
            b"*/" => (depth, index) = (depth - 1, index + 2),
            _ => index += 1,
        }
    }
}

//! Having the C compiler evaluate constant expressions. Each value comes back as an enumerator.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::compiler::{Compiler, Described, Failure, SOURCE};
use crate::facts::debug_info::{self, Binary, Questions};
use crate::model::{Types, Value};

const PROBE: &str = "layout_answers";
/// Pieces of the names in debug info that C has no way to write.
const UNWRITABLE: [&str; 4] = ["__va_list", "{..}", "(complex)", "(_BitInt)"];

/// An expression that the compiler refuses costs another try without it, and stays unanswered.
pub fn answer(
    compiler: &Compiler<'_>,
    mut open: Vec<String>,
    questions: &mut Questions,
) -> Result<()> {
    open.retain(|expression| !UNWRITABLE.iter().any(|piece| expression.contains(piece)));
    while !open.is_empty() {
        let errors = match compiler.compile(&source(&open), Described::Used) {
            Err(Failure::CannotRun(error)) => bail!("couldn't run the C compiler again: {error}"),
            Err(Failure::Refused(errors)) => errors,
            Ok(object) => {
                for (expression, value) in open.into_iter().zip(values(&object)?) {
                    questions.answer(expression, value);
                }
                break;
            }
        };
        let line =
            |error: &str| error.split_once(SOURCE)?.1.split(':').nth(1)?.parse::<usize>().ok();
        let refused: HashSet<_> = errors.lines().filter_map(line).collect();
        let asked = open.len();
        open = (1..)
            .zip(open)
            .filter(|(line, _)| !refused.contains(line))
            .map(|(_, kept)| kept)
            .collect();
        ensure!(
            open.len() < asked,
            "the C compiler couldn't give the alignments\n{}",
            errors.trim_end()
        );
    }
    Ok(())
}

/// The first expression is on line 1, and so on.
fn source(expressions: &[String]) -> String {
    // A macro may have the name of a type or a member.
    let words = expressions
        .iter()
        .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$'));
    let names: BTreeSet<_> = words.filter(|word| !["", "0", "defined"].contains(word)).collect();
    let mut source: String = names.iter().map(|name| format!("#undef {name}\n")).collect();
    source += &format!("enum {PROBE} {{\n#line 1\n");
    for (index, expression) in expressions.iter().enumerate() {
        // gcc's debug info has the macro's name for the keyword.
        source += &format!(
            "layout_{index} = {},\n",
            expression.replace("_Alignof(complex ", "_Alignof(_Complex ")
        );
    }
    source + "layout_end } layout_probe;\n"
}

fn values(object: &Path) -> Result<Vec<usize>> {
    let mut types = Types::default();
    let found =
        debug_info::read(&[Binary::read(object)?], &mut types, debug_info::Extras::default())?
            .found;
    let probe = found.iter().map(|found| &types[found.id]).find(|def| def.name.short() == PROBE);
    let values =
        probe.into_iter().flat_map(|probe| &probe.variants).map(|variant| match variant.value {
            Some(Value::Natural(value)) => value.try_into().ok(),
            _ => None,
        });
    let values: Option<Vec<_>> = values.collect();
    values.filter(|values| !values.is_empty()).context("the C compiler left out the alignments")
}

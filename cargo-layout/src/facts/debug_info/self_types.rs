//! The self type of an impl, as the source writes it, from the symbols of the impl's functions.
//!
//! A v0 symbol has the self type of one instance: `<A as Tr>::run` for `impl<T> Tr for T`. The
//! function's entry lists the argument of each type parameter, from which `T` is restored.

use gimli::constants as dw;

use super::entries::{Class, ImplFunction, Raw, Reference, Scope, Unit, resolve};
use super::fingerprint::MAX_DECLARATORS;
use super::names::{joined, text};
use crate::model::{Layer, is_in_path};

const POINTER_PREFIXES: [&str; 4] = ["&mut ", "&", "*const ", "*mut "];
/// The number of an impl's instances that are compared.
const MAX_INSTANCES: usize = 16;

pub enum SelfType {
    /// A type parameter of the impl.
    Parameter(String),
    /// A path without arguments, or a primitive's name.
    Path(String),
    /// A reference, a slice, a tuple or the like.
    Compound(String),
}

/// A function within an impl, and the index of the unit that describes it.
pub type Instance<'a> = (usize, &'a ImplFunction);

/// A type parameter, and its argument in one instance.
struct Binding<'a, 'data> {
    parameter: String,
    argument: &'a Raw<'data>,
    argument_name: String,
}

/// The impl header in one function's symbol.
struct ImplHeader<'a, 'data> {
    unit: &'a Unit<'data>,
    self_type: String,
    /// With its arguments. Empty for an inherent impl.
    trait_path: String,
    bindings: Vec<Binding<'a, 'data>>,
    /// Whether the function or its impl has type or const parameters.
    is_generic: bool,
}

/// Returns the self type of the impl that has these `instances`, or `None` if their symbols don't determine it.
pub fn find_self_type(units: &[Unit<'_>], instances: &[Instance<'_>]) -> Option<SelfType> {
    let headers = instances.iter().filter_map(|&instance| ImplHeader::read(units, instance));
    let headers = Vec::from_iter(headers.take(MAX_INSTANCES));
    let first = headers.first()?;
    let count_matches = |parameter: &str| {
        let is_self_type = |header: &&ImplHeader<'_, '_>| {
            header.find_bindings(&header.self_type).any(|binding| binding.parameter == parameter)
        };
        headers.iter().filter(is_self_type).count()
    };
    let parameters = first.bindings.iter().map(|binding| &binding.parameter);
    let best = parameters.rev().max_by_key(|parameter| count_matches(parameter));
    let Some(parameter) = best.filter(|parameter| count_matches(parameter) > 0) else {
        return first.to_self_type();
    };
    // Only a parameter can have arguments of different type constructors.
    let has_several_constructors =
        headers.iter().any(|header| header.constructor() != first.constructor());
    if has_several_constructors {
        return Some(SelfType::Parameter(parameter.clone()));
    } else if count_matches(parameter) < headers.len() {
        return first.to_self_type();
    }
    // `<A as From<A>>` is an instance of both `impl<T> From<T> for A` and `impl<T> From<T> for T`.
    let is_ambiguous = headers.iter().all(ImplHeader::is_self_type_in_trait_arguments);
    (!is_ambiguous).then(|| SelfType::Parameter(parameter.clone()))
}

impl<'a, 'data> ImplHeader<'a, 'data> {
    fn read(units: &'a [Unit<'data>], (unit_index, function): Instance<'_>) -> Option<Self> {
        let unit = &units[unit_index];
        let symbol = unit.read_string(function.offset, dw::DW_AT_linkage_name)?;
        let demangled = format!("{:#}", rustc_demangle::try_demangle(&text(symbol)).ok()?);
        // A function's own arguments are a segment of its path.
        let (argument_lists, segments): (Vec<_>, Vec<_>) =
            split_segments(&demangled).into_iter().enumerate().partition(|(index, segment)| {
                *index > 0 && segment.starts_with('<') && !segment.starts_with("<impl ")
            });
        let segments = Vec::from_iter(segments.into_iter().map(|(_, segment)| segment));
        let (self_type, trait_path) =
            split_header(&segments[..segments.len().checked_sub(function.depth + 1)?])?;
        let own_type_count: usize =
            argument_lists.iter().map(|(_, list)| count_type_arguments(list)).sum();
        // The impl's parameters precede the function's.
        let mut bindings = read_bindings(units, unit_index, function.offset)?;
        bindings.truncate(bindings.len().saturating_sub(own_type_count));
        let is_generic = unit.read_string(function.offset, dw::DW_AT_name)?.contains(&b'<');
        Some(ImplHeader { unit, self_type, trait_path, bindings, is_generic })
    }

    /// The start of the self type that is the same for all its arguments: `alloc::vec::Vec`, `&` or `(`.
    fn constructor(&self) -> &str {
        let mut paths = self.self_type.split(|character| !is_in_path(character));
        let first_character = &self.self_type[..self.self_type.ceil_char_boundary(1)];
        paths.next().filter(|path| !path.is_empty()).unwrap_or(first_character)
    }

    fn is_self_type_in_trait_arguments(&self) -> bool {
        self.trait_path.match_indices(&self.self_type).any(|(index, self_type)| {
            !self.trait_path[..index].ends_with(is_in_path)
                && !self.trait_path[index + self_type.len()..].starts_with(is_in_path)
        })
    }

    /// Returns the self type, given that it isn't a parameter's argument.
    fn to_self_type(&self) -> Option<SelfType> {
        // A legacy symbol has the parameter's name.
        if self.bindings.iter().any(|binding| binding.parameter == self.self_type) {
            return Some(SelfType::Parameter(self.self_type.clone()));
        }
        let path = strip_arguments(&self.self_type);
        if path.starts_with(char::is_alphabetic) && !path.contains([' ', '(']) {
            Some(SelfType::Path(path.to_owned()))
        } else {
            let name = self.restore_parameters_within(&self.self_type);
            (!name.is_empty()).then_some(SelfType::Compound(name))
        }
    }

    /// Rewrites the type `name` so that it is the same in every instance.
    /// `occurrence` selects among the parameters that have `name` as their argument.
    fn restore_parameters(&self, name: &str, occurrence: usize) -> String {
        match self.find_bindings(name).take(occurrence + 1).last() {
            Some(binding) => binding.parameter.clone(),
            None => self.restore_parameters_within(name),
        }
    }

    /// Applies `restore_parameters` to the pointee or the elements of the type `name`.
    fn restore_parameters_within(&self, name: &str) -> String {
        for prefix in POINTER_PREFIXES {
            if let Some(target) = name.strip_prefix(prefix) {
                return format!("{prefix}{}", self.restore_parameters(target, 0));
            }
        }
        match Layer::of(name) {
            _ if !self.is_generic => name.to_owned(),
            Layer::Elements(elements) => {
                let restored = elements.iter().enumerate().map(|(index, element)| {
                    let occurrence =
                        elements[..index].iter().filter(|other| *other == element).count();
                    self.restore_parameters(element, occurrence)
                });
                let list = Vec::from_iter(restored).join(", ");
                match &*elements {
                    [element] if name == format!("[{element}]") => format!("[{list}]"),
                    _ if name.starts_with('[') => format!("[{list}; _]"),
                    [_] => format!("({list},)"),
                    _ => format!("({list})"),
                }
            }
            Layer::Named { .. } | Layer::Indirect => {
                name.split(['<', '(']).next().unwrap_or(name).to_owned()
            }
        }
    }

    /// Returns the bindings whose argument is the type `name` from the symbol.
    fn find_bindings(&self, name: &str) -> impl Iterator<Item = &Binding<'a, 'data>> {
        let is_closure = split_segments(name).last().is_some_and(|last| last.starts_with('{'));
        self.bindings.iter().filter(move |binding| {
            let argument = binding.argument;
            if is_closure || argument.about.name.starts_with(b"{") {
                is_closure && argument.about.name.starts_with(b"{")
            } else if is_function(argument) && !is_function_pointer_name(name) {
                // A symbol has a function item's path, and debug info only its signature.
                let is_constructor =
                    || binding.argument_name.contains(&format!("-> {}", strip_arguments(name)));
                name.contains("::")
                    && !name.starts_with(['&', '*', '(', '['])
                    && (!self.is_adt(name) || is_constructor())
            } else {
                is_same_type(name, &binding.argument_name)
            }
        })
    }

    /// Whether the unit describes a struct, an enum or a union with the path of `name`.
    fn is_adt(&self, name: &str) -> bool {
        let Some((module, last)) = strip_arguments(name).rsplit_once("::") else { return false };
        let module = Scope::hash_path(module);
        self.unit.types.iter().any(|raw| {
            self.unit.scopes[raw.scope].hash == module
                && raw.about.name.split(|&byte| byte == b'<').next() == Some(last.as_bytes())
        })
    }
}

/// Reads the type parameters of the function at `offset` in `units[unit_index]`, in declared order.
fn read_bindings<'a, 'data>(
    units: &'a [Unit<'data>],
    unit_index: usize,
    offset: gimli::UnitOffset,
) -> Option<Vec<Binding<'a, 'data>>> {
    let unit = &units[unit_index];
    let mut tree = unit.header.entries_tree(Some(offset)).ok()?;
    let mut children = tree.root().ok()?.children();
    let mut bindings = Vec::new();
    while let Some(child) = children.next().ok()? {
        let entry = child.entry();
        if entry.tag() != dw::DW_TAG_template_type_parameter {
            continue;
        }
        let position = match entry.attr_value(dw::DW_AT_type)? {
            gimli::AttributeValue::UnitRef(target) => unit.start.checked_add(target.0)?,
            gimli::AttributeValue::DebugInfoRef(target) => {
                (unit.start - unit.header.header.offset().0).checked_add(target.0)?
            }
            _ => return None,
        };
        let reference = resolve(units, unit_index, position.try_into().ok())?;
        let argument = reference.raw(units);
        bindings.push(Binding {
            parameter: text(unit.read_string(entry.offset(), dw::DW_AT_name)?).into_owned(),
            argument_name: format_argument(units, reference),
            argument,
        });
    }
    Some(bindings)
}

/// Returns the full name of a type. An array has no name of its own, so it gets its element's.
fn format_argument(units: &[Unit<'_>], mut reference: Reference) -> String {
    let mut brackets = String::new();
    while reference.raw(units).class == Class::Array
        && brackets.len() < MAX_DECLARATORS
        && let Some(element) = resolve(units, reference.unit, reference.raw(units).about.ty)
    {
        brackets.push('[');
        reference = element;
    }
    let raw = reference.raw(units);
    brackets + &joined(&units[reference.unit].path(raw.scope), raw.about.name)
}

fn is_function(raw: &Raw<'_>) -> bool {
    raw.class == Class::Pointer && is_function_pointer_name(&text(raw.about.name))
}

fn is_function_pointer_name(name: &str) -> bool {
    ["fn(", "unsafe ", "extern ", "for<"].iter().any(|prefix| name.starts_with(prefix))
}

fn strip_arguments(name: &str) -> &str {
    name.split('<').next().unwrap_or(name)
}

/// Whether `symbol_name`, from a demangled symbol, and `dwarf_name` denote one type.
fn is_same_type(symbol_name: &str, dwarf_name: &str) -> bool {
    if symbol_name == "str" {
        // Debug info describes `str` as its bytes.
        return ["str", "u8", "[u8"].contains(&dwarf_name);
    } else if symbol_name.starts_with('<') {
        // A type that is local to a method is `<A>::method::Local` or `{impl#0}::method::Local`.
        let [symbol_name, dwarf_name] = [symbol_name, dwarf_name].map(split_segments);
        return symbol_name.last().copied().map(strip_arguments)
            == dwarf_name.last().copied().map(strip_arguments);
    }
    // Closures, function items and trait objects are spelled differently. A symbol also omits default
    // arguments, so its paths are a subsequence.
    let is_comparable = !["{", "fn(", "dyn "].iter().any(|text| dwarf_name.contains(text));
    let mut dwarf_paths = list_paths(dwarf_name);
    compute_comparison_key(symbol_name) == compute_comparison_key(dwarf_name)
        && (!is_comparable
            || list_paths(symbol_name).all(|path| dwarf_paths.any(|other| other == path)))
}

/// Lists the paths in the type `name`, without constants.
fn list_paths(name: &str) -> impl Iterator<Item = &str> {
    let tokens = name.split(|character| !is_in_path(character));
    tokens.filter(|token| token.len() > 1 && token.starts_with(char::is_alphabetic))
}

/// Returns a key for the type `name` that is equal in symbols and DWARF: the text up to the end of its
/// first path, and that path's count, which distinguishes `Vec<Vec<u8>>` from `Vec<u8>`.
fn compute_comparison_key(name: &str) -> (&str, usize) {
    let mut rest = name;
    while let Some(shorter) =
        POINTER_PREFIXES.iter().chain(&["(", "["]).find_map(|prefix| rest.strip_prefix(prefix))
    {
        rest = shorter;
    }
    let path = rest.split(|character| !is_in_path(character)).next().unwrap_or(rest);
    let path_count = name.split(|character| !is_in_path(character)).filter(|&other| other == path);
    (&name[..name.len() - rest.len() + path.len()], path_count.count())
}

/// Returns the self type and the trait in the `segments` that precede a function's name.
fn split_header(segments: &[&str]) -> Option<(String, String)> {
    let last = segments.last()?;
    let Some(header) = last.strip_prefix('<').and_then(|last| last.strip_suffix('>')) else {
        return Some((segments.join("::"), String::new()));
    };
    let (self_type, trait_path) = match header.strip_prefix("impl ") {
        Some(header) => header.split_once(" for ").map_or((header, ""), |(path, ty)| (ty, path)),
        None => find_outermost(header, " as ")
            .next()
            .map_or((header, ""), |index| (&header[..index], &header[index + " as ".len()..])),
    };
    Some((self_type.to_owned(), trait_path.to_owned()))
}

/// Counts the types in a list such as `<'_, u8, 3>`.
fn count_type_arguments(list: &str) -> usize {
    let arguments = split_outermost(list.get(1..list.len() - 1).unwrap_or(""), ", ");
    let is_type = |argument: &&&str| {
        !argument.starts_with(|first: char| first.is_ascii_digit() || "'-".contains(first))
            && !["true", "false"].contains(argument)
    };
    arguments.iter().filter(is_type).count()
}

fn split_segments(path: &str) -> Vec<&str> {
    split_outermost(path, "::")
}

/// Splits `text` at each `separator` that is outside all brackets.
fn split_outermost<'a>(text: &'a str, separator: &'a str) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for index in find_outermost(text, separator) {
        parts.extend(text.get(start..index));
        start = index + separator.len();
    }
    parts.push(&text[start..]);
    parts
}

/// Returns the byte index of each `separator` in `text` that is outside all brackets.
fn find_outermost<'a>(text: &'a str, separator: &'a str) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    text.char_indices().filter_map(move |(index, character)| {
        match character {
            '<' | '(' | '[' => depth += 1,
            '>' if text[..index].ends_with('-') => {}
            '>' | ')' | ']' => depth -= 1,
            _ => {}
        }
        (depth == 0 && text[index..].starts_with(separator)).then_some(index)
    })
}

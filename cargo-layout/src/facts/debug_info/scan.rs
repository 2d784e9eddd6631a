//! One pass over a unit, which reads the attributes of only those entries that describe types.

use gimli::{
    Abbreviation, AttributeValue, DwTag, Dwarf, EntriesRaw, Result, UnitHeader, UnitOffset,
    constants as dw,
};

use super::attributes::{Context, Signatures};
use super::entries::{
    Attributes, Bytes, Class, Dialect, ImplFunction, Member, Number, Raw, Role, Scope, Unit,
};
use crate::model::Extension;

/// No real module path or chain of scopes is longer.
const MAX_SCOPES: usize = 512;

/// A unit that is yet to be scanned.
pub struct Located<'data> {
    pub dwarf: &'data Dwarf<Bytes<'data>>,
    pub header: UnitHeader<Bytes<'data>>,
    /// Which of the given files it is in.
    pub binary: usize,
    /// The position of its section.
    pub section: usize,
}

/// What an entry is to its children.
#[derive(Clone, Copy)]
enum Parent {
    /// A namespace, and the innermost `{impl#n}` that it is or lies in.
    Namespace {
        scope: usize,
        within: Option<Impl>,
    },
    Function {
        scope: usize,
    },
    Type {
        owner: usize,
        scope: usize,
    },
    VariantPart {
        owner: usize,
    },
    Variant {
        owner: usize,
        value: Option<Number>,
        value_bytes: Option<u8>,
    },
}

#[derive(Clone, Copy)]
struct Impl {
    scope: usize,
    /// How many namespaces lie between it and the entry.
    depth: usize,
}

struct Scanner<'a, 'data> {
    context: Context<'a, 'data>,
    entries: EntriesRaw<'a, Bytes<'data>>,
    dialect: Dialect,
    scopes: Vec<Scope<'data>>,
    types: Vec<Raw<'data>>,
    positions: Vec<usize>,
    impl_functions: Vec<ImplFunction>,
    methods: Vec<(usize, UnitOffset)>,
    functions: Vec<(usize, UnitOffset)>,
}

pub fn scan<'data>(located: Located<'data>, signatures: &Signatures) -> Result<Unit<'data>> {
    let Located { dwarf, header, binary, section } = located;
    let header = dwarf.unit(header)?;
    let context = Context { dwarf, unit: &header, section, signatures };
    let root = header.entry(header.header.root_offset())?;
    let mut scanner = Scanner {
        context,
        entries: header.entries_raw(None)?,
        dialect: dialect(root.attr_value(dw::DW_AT_language)),
        scopes: vec![Scope { parent: 0, name: &[], hash: 0 }],
        types: Vec::new(),
        positions: Vec::new(),
        impl_functions: Vec::new(),
        methods: Vec::new(),
        functions: Vec::new(),
    };
    scanner.run()?;
    let start = context.unit_position();
    let Scanner { dialect, scopes, types, positions, impl_functions, methods, functions, .. } =
        scanner;
    Ok(Unit {
        dwarf,
        header,
        binary,
        start,
        dialect,
        scopes,
        types,
        positions,
        impl_functions,
        methods,
        functions,
    })
}

impl<'data> Scanner<'_, 'data> {
    fn run(&mut self) -> Result<()> {
        let mut parents = Vec::new();
        while !self.entries.is_empty() {
            let offset = self.entries.next_offset();
            let Some(abbreviation) = self.entries.read_abbreviation()? else {
                if let Some(Parent::Type { owner, .. }) = parents.pop() {
                    self.types[owner].members.shrink_to_fit();
                }
                continue;
            };
            let parent = *parents.last().unwrap_or(&Parent::Namespace { scope: 0, within: None });
            let as_parent = if parents.len() > MAX_SCOPES {
                self.skip(abbreviation, parent)?
            } else {
                self.entry(abbreviation, offset, parent)?
            };
            if abbreviation.has_children() {
                parents.push(as_parent);
            }
        }
        Ok(())
    }

    /// Takes in one entry, and gives what it is to its children.
    fn entry(&mut self, form: &Abbreviation, offset: UnitOffset, parent: Parent) -> Result<Parent> {
        match (form.tag(), parent) {
            (dw::DW_TAG_namespace, Parent::Namespace { scope: outer, within }) => {
                let name = self.read(form)?.name;
                let scope = self.open(outer, name);
                let within = if name.starts_with(b"{impl#") {
                    Some(Impl { scope, depth: 0 })
                } else {
                    within.map(|within| Impl { depth: within.depth + 1, ..within })
                };
                Ok(Parent::Namespace { scope, within })
            }
            (dw::DW_TAG_subprogram, Parent::Namespace { scope, within }) => {
                self.functions.push((scope, offset));
                if let Some(Impl { scope, depth }) = within {
                    self.impl_functions.push(ImplFunction { scope, depth, offset });
                }
                self.skip(form, Parent::Function { scope })
            }
            (dw::DW_TAG_subprogram, Parent::Type { owner, scope })
                if self.dialect == Dialect::Rust =>
            {
                self.methods.push((owner, offset));
                self.skip(form, Parent::Function { scope })
            }
            (dw::DW_TAG_subprogram, Parent::Type { owner, scope }) => {
                // Only some units have the functions that the compiler adds.
                if !self.read(form)?.is_artificial {
                    self.mark(owner, Extension::MemberFunction);
                }
                Ok(Parent::Function { scope })
            }
            (dw::DW_TAG_member, Parent::Type { owner, .. }) => {
                self.member(form, owner, Role::Field, parent)
            }
            (dw::DW_TAG_enumerator, Parent::Type { owner, .. }) => {
                self.member(form, owner, Role::Enumerator, parent)
            }
            (dw::DW_TAG_subrange_type, Parent::Type { owner, .. }) => {
                self.member(form, owner, Role::Length, parent)
            }
            (dw::DW_TAG_formal_parameter, Parent::Type { owner, .. }) => {
                self.member(form, owner, Role::Parameter, parent)
            }
            (dw::DW_TAG_unspecified_parameters, Parent::Type { owner, .. }) => {
                self.member(form, owner, Role::MoreParameters, parent)
            }
            (dw::DW_TAG_variant_part, Parent::Type { owner, .. }) => {
                self.types[owner].class = Class::Enum;
                self.skip(form, Parent::VariantPart { owner })
            }
            (dw::DW_TAG_member, Parent::VariantPart { owner }) => {
                self.member(form, owner, Role::Tag, parent)
            }
            (dw::DW_TAG_variant, Parent::VariantPart { owner }) => {
                let Attributes { value, value_bytes, .. } = self.read(form)?;
                Ok(Parent::Variant { owner, value, value_bytes })
            }
            (dw::DW_TAG_member, Parent::Variant { owner, value, value_bytes }) => {
                let about = Attributes { value, value_bytes, ..self.read(form)? };
                self.add(owner, Member { role: Role::Variant, about });
                Ok(parent)
            }
            (
                tag,
                Parent::Namespace { scope, .. }
                | Parent::Function { scope }
                | Parent::Type { scope, .. },
            ) => {
                if let Some(class) = class(tag) {
                    return self.ty(form, class, offset, scope, parent);
                }
                if let (Parent::Type { owner, .. }, Some(extension)) = (parent, extension(tag)) {
                    self.mark(owner, extension);
                }
                self.skip(form, parent)
            }
            (_, Parent::VariantPart { .. } | Parent::Variant { .. }) => self.skip(form, parent),
        }
    }

    fn read(&mut self, form: &Abbreviation) -> Result<Attributes<'data>> {
        self.context.read(&mut self.entries, form)
    }

    fn skip(&mut self, form: &Abbreviation, as_parent: Parent) -> Result<Parent> {
        self.entries.skip_attributes(form.attributes())?;
        Ok(as_parent)
    }

    fn open(&mut self, parent: usize, name: &'data [u8]) -> usize {
        let hash = Scope::hash(self.scopes[parent].hash, name);
        self.scopes.push(Scope { parent, name, hash });
        self.scopes.len() - 1
    }

    fn mark(&mut self, owner: usize, extension: Extension) {
        if self.dialect != Dialect::Rust {
            self.types[owner].extension.get_or_insert(extension);
        }
    }

    fn member(
        &mut self,
        form: &Abbreviation,
        owner: usize,
        role: Role,
        parent: Parent,
    ) -> Result<Parent> {
        let about = self.read(form)?;
        if about.is_declaration {
            self.mark(owner, Extension::StaticMember);
        } else {
            self.add(owner, Member { role, about });
        }
        Ok(parent)
    }

    fn add(&mut self, owner: usize, member: Member<'data>) {
        let owner = &mut self.types[owner];
        owner.members_hash = Scope::hash(owner.members_hash, member.about.name);
        owner.members.push(member);
    }

    fn ty(
        &mut self,
        form: &Abbreviation,
        class: Class,
        offset: UnitOffset,
        scope: usize,
        parent: Parent,
    ) -> Result<Parent> {
        let about = self.read(form)?;
        let is_rust = self.dialect == Dialect::Rust;
        let unit = self.context.unit_position();
        // In a type unit, gcc defines a type outside its namespace, and declares it inside.
        let declaration = (about.declared_at > 0)
            .then(|| self.positions.binary_search(&(unit + about.declared_at as usize)).ok())
            .flatten();
        let scope = declaration.map_or(scope, |declaration| self.types[declaration].scope);
        // Only C++ nests names in types.
        let nests = !is_rust && form.has_children() && !about.name.is_empty();
        let inner_scope = if nests { self.open(scope, about.name) } else { scope };
        let is_class = form.tag() == dw::DW_TAG_class_type || about.is_objc_class;
        self.positions.push(unit + offset.0);
        self.types.push(Raw {
            class: if about.is_stub { Class::Stub } else { class },
            scope,
            path_hash: Scope::hash(self.scopes[scope].hash, about.name),
            members_hash: 0,
            is_inner: matches!(parent, Parent::Function { .. })
                || (is_rust && matches!(parent, Parent::Type { .. })),
            extension: is_class.then_some(Extension::Class),
            about,
            members: Vec::new(),
        });
        Ok(Parent::Type { owner: self.types.len() - 1, scope: inner_scope })
    }
}

fn dialect(language: Option<AttributeValue<Bytes<'_>>>) -> Dialect {
    let Some(AttributeValue::Language(language)) = language else { return Dialect::Unstated };
    match language {
        dw::DW_LANG_Rust => Dialect::Rust,
        dw::DW_LANG_C
        | dw::DW_LANG_C89
        | dw::DW_LANG_C99
        | dw::DW_LANG_C11
        | dw::DW_LANG_C17
        | dw::DW_LANG_C23
        | dw::DW_LANG_ObjC => Dialect::C,
        dw::DW_LANG_C_plus_plus
        | dw::DW_LANG_C_plus_plus_03
        | dw::DW_LANG_C_plus_plus_11
        | dw::DW_LANG_C_plus_plus_14
        | dw::DW_LANG_C_plus_plus_17
        | dw::DW_LANG_C_plus_plus_20
        | dw::DW_LANG_C_plus_plus_23
        | dw::DW_LANG_ObjC_plus_plus => Dialect::Cpp,
        _ => Dialect::Other,
    }
}

fn class(tag: DwTag) -> Option<Class> {
    Some(match tag {
        dw::DW_TAG_base_type => Class::Base,
        dw::DW_TAG_pointer_type => Class::Pointer,
        dw::DW_TAG_array_type => Class::Array,
        dw::DW_TAG_typedef => Class::Typedef,
        dw::DW_TAG_const_type => Class::Qualifier("const"),
        dw::DW_TAG_volatile_type => Class::Qualifier("volatile"),
        dw::DW_TAG_restrict_type => Class::Qualifier("restrict"),
        dw::DW_TAG_atomic_type => Class::Atomic,
        dw::DW_TAG_structure_type | dw::DW_TAG_class_type => Class::Struct,
        dw::DW_TAG_union_type => Class::Union,
        dw::DW_TAG_enumeration_type => Class::Enum,
        dw::DW_TAG_subroutine_type => Class::Function,
        dw::DW_TAG_reference_type | dw::DW_TAG_rvalue_reference_type => {
            Class::CppOnly(Extension::Reference)
        }
        dw::DW_TAG_ptr_to_member_type | dw::DW_TAG_unspecified_type => {
            Class::CppOnly(Extension::MemberPointer)
        }
        _ => return None,
    })
}

/// What such an entry makes of the type that it stands in.
fn extension(tag: DwTag) -> Option<Extension> {
    match tag {
        dw::DW_TAG_inheritance => Some(Extension::BaseClass),
        dw::DW_TAG_variable => Some(Extension::StaticMember),
        dw::DW_TAG_template_type_parameter
        | dw::DW_TAG_template_value_parameter
        | dw::DW_TAG_GNU_template_parameter_pack
        | dw::DW_TAG_GNU_template_template_param => Some(Extension::Template),
        _ => None,
    }
}

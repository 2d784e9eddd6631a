//! Recording types and `async fn`s, and the scopes that they lie in.

use syn::visit::{self, Visit};
use syn::{Attribute, Block, Generics, Ident, Signature, Visibility};

use super::{Content, Exposure, Scope, Walker, is_public, name_of};
use crate::facts::source::attributes::Attributes;
use crate::facts::source::index::{AsyncFn, Binding, BlockFunction, IMPL, Member, WrittenType};
use crate::facts::source::macros;
use crate::facts::source::modules::Directory;
use crate::model::{Kind, Span};

/// What structs, enums and unions have alike.
struct Head<'a> {
    attributes: &'a [Attribute],
    visibility: &'a Visibility,
    name: &'a Ident,
    generics: &'a Generics,
}

macro_rules! head {
    ($item:ident) => {
        Head {
            attributes: &$item.attrs,
            visibility: &$item.vis,
            name: &$item.ident,
            generics: &$item.generics,
        }
    };
}

/// Ends the reach of a `cfg` at the end of each of these kinds of node.
macro_rules! removable {
    ($($visit:ident: $node:ident,)*) => {$(
        fn $visit(&mut self, node: &syn::$node) {
            if !self.is_removed {
                visit::$visit(self, node);
                self.is_removed = false;
            }
        }
    )*};
}

fn has_parameters(generics: &Generics) -> bool {
    generics.lifetimes().count() < generics.params.len()
}

fn needs_arguments(generics: &Generics) -> bool {
    generics.type_params().any(|parameter| parameter.default.is_none())
        || generics.const_params().any(|parameter| parameter.default.is_none())
}

fn only_name(pattern: &syn::Pat) -> Option<&Ident> {
    match pattern {
        syn::Pat::Ident(binding) if binding.by_ref.is_none() => Some(&binding.ident),
        syn::Pat::Type(typed) => only_name(&typed.pat),
        _ => None,
    }
}

fn takes_impl_trait(signature: &Signature) -> bool {
    struct Finder(bool);
    impl Visit<'_> for Finder {
        fn visit_type_impl_trait(&mut self, _: &syn::TypeImplTrait) {
            self.0 = true;
        }
    }
    let mut finder = Finder(false);
    signature.inputs.iter().for_each(|input| finder.visit_fn_arg(input));
    finder.0
}

fn fields<'a>(
    fields: impl IntoIterator<Item = &'a syn::Field>,
) -> impl Iterator<Item = (Option<&'a Ident>, &'a [Attribute])> {
    fields.into_iter().map(|field| (field.ident.as_ref(), &*field.attrs))
}

impl Walker<'_> {
    fn span(&self, name: &Ident) -> Span {
        Span::of(self.scope.file.clone(), name.span())
    }

    fn path_to(&self, name: &Ident) -> String {
        let outer: String = self.scope.path.iter().flat_map(|segment| [segment, "::"]).collect();
        outer + &name_of(name)
    }

    fn add_type<'a>(
        &mut self,
        kind: Kind,
        head: Head<'_>,
        members: impl Iterator<Item = (Option<&'a Ident>, &'a [Attribute])>,
    ) {
        let Some(attributes) = self.attributes(head.attributes) else { return };
        let kept = members.filter_map(|(name, written)| Some((name, self.attributes(written)?)));
        let members = kept.enumerate().map(|(position, (name, attributes))| Member {
            name: name.map_or_else(|| position.to_string(), name_of),
            doc: attributes.doc(),
        });
        let may_gain_repr =
            !attributes.has_repr() && (self.scope.may_be_rewritten || attributes.may_rewrite());
        let is_generic = has_parameters(head.generics);
        let is_certainly_pub =
            !self.inner(name_of(head.name), &attributes).is_uncertain && is_public(head.visibility);
        let written = WrittenType {
            path: self.path_to(head.name),
            impl_of: self.scope.impl_of.clone(),
            kind,
            span: self.span(head.name),
            repr: attributes.repr().filter(|_| !may_gain_repr),
            is_generic,
            is_certainly_public: is_certainly_pub && self.scope.exposure == Exposure::ByPath,
            derives_copy: attributes.derives_copy(),
            aliases: attributes.aliases(),
            doc: attributes.doc(),
            members: members.collect(),
        };
        if is_certainly_pub && self.scope.exposure == Exposure::ByReexport {
            self.reexportable_types.push(self.index.types.len());
        }
        self.index.types.push(written);
        self.declare(
            name_of(head.name),
            is_public(head.visibility) && !needs_arguments(head.generics),
        );
    }

    fn body(&mut self, name: &Ident, attributes: &Attributes, visit: impl FnOnce(&mut Self)) {
        self.index.bodies.insert(self.path_to(name));
        let scope = Scope {
            directory: self.scope.directory.of_block(),
            exposure: Exposure::Never,
            is_generic: false,
            ..self.inner(name_of(name), attributes)
        };
        self.within(scope, visit);
    }

    fn function(&mut self, written: &[Attribute], signature: &Signature, block: &Block) {
        let Some(attributes) = self.attributes(written) else { return };
        let is_generic = self.scope.is_generic
            || has_parameters(&signature.generics)
            || takes_impl_trait(signature);
        if let Some(keyword) = signature.asyncness {
            let first = written.first().map_or(keyword.span, |first| first.pound_token.span);
            let first_line = first.start().line.min(keyword.span.start().line);
            let braces = block.brace_token.span;
            self.index.async_fns.push(AsyncFn {
                path: self.path_to(&signature.ident),
                impl_of: self.scope.impl_of.clone(),
                span: self.span(&signature.ident),
                head: first_line..=braces.open().start().line,
                last_line: braces.close().start().line,
                is_generic,
                // rustc generates no code for a function whose bounds can't hold.
                is_certainly_compiled: signature.generics.where_clause.is_none()
                    && !self.inner(name_of(&signature.ident), &attributes).is_uncertain,
                doc: attributes.doc(),
            });
        }
        let bindings = self.code().bindings.len();
        let outer_has_async_block = std::mem::take(&mut self.has_async_block);
        self.body(&signature.ident, &attributes, |walker| walker.visit_block(block));
        let has_async_block = std::mem::replace(&mut self.has_async_block, outer_has_async_block);
        let lines =
            signature.ident.span().start().line..=block.brace_token.span.close().start().line;
        if has_async_block && is_generic && signature.asyncness.is_none() {
            self.index.generic_block_functions.push(BlockFunction {
                path: self.path_to(&signature.ident),
                impl_of: self.scope.impl_of.clone(),
                span: self.span(&signature.ident),
                last_line: *lines.end(),
            });
        }
        let code = self.code();
        let has_branching = code.branchings.last().is_some_and(|(line, _)| lines.contains(line));
        if has_branching || code.awaits.range(lines.clone()).next().is_some() {
            code.functions.push(lines);
        } else {
            code.bindings.truncate(bindings);
        }
    }

    fn bind(&mut self, name: &Ident, is_plain_let: bool) {
        let lines = name.span().start().line..=self.block_end;
        self.code().bindings.push(Binding { name: name_of(name), lines, is_plain_let });
    }

    fn constant(&mut self, written: &[Attribute], name: &Ident, value: &syn::Expr) {
        if let Some(attributes) = self.attributes(written) {
            self.body(name, &attributes, |walker| walker.visit_expr(value));
        }
    }
}

impl Visit<'_> for Walker<'_> {
    fn visit_item_struct(&mut self, item: &syn::ItemStruct) {
        self.add_type(Kind::Struct, head!(item), fields(&item.fields));
    }

    fn visit_item_union(&mut self, item: &syn::ItemUnion) {
        self.add_type(Kind::Union, head!(item), fields(&item.fields.named));
    }

    fn visit_item_enum(&mut self, item: &syn::ItemEnum) {
        let variants = item.variants.iter().map(|variant| (Some(&variant.ident), &*variant.attrs));
        self.add_type(Kind::Enum, head!(item), variants);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let content =
            item.content.as_ref().map_or(Content::File, |(_, items)| Content::Items(items));
        self.module(&item.attrs, &item.vis, &item.ident, content);
    }

    /// An alias may be the only public name of its type.
    fn visit_item_type(&mut self, item: &syn::ItemType) {
        if self.attributes(&item.attrs).is_some() {
            self.declare(
                name_of(&item.ident),
                is_public(&item.vis) && !needs_arguments(&item.generics),
            );
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_reexports(item);
    }

    fn visit_item_trait(&mut self, item: &syn::ItemTrait) {
        let Some(attributes) = self.attributes(&item.attrs) else { return };
        self.declare(name_of(&item.ident), false);
        // A provided method is generic over `Self`.
        let scope = Scope {
            impl_of: None,
            exposure: Exposure::Never,
            is_generic: true,
            ..self.inner(name_of(&item.ident), &attributes)
        };
        self.within(scope, |walker| visit::visit_item_trait(walker, item));
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        let Some(attributes) = self.attributes(&item.attrs) else { return };
        let subject = match &*item.self_ty {
            syn::Type::Path(ty) => ty.path.segments.last().map(|last| name_of(&last.ident)),
            _ => None,
        };
        let mut scope = Scope {
            impl_of: subject,
            exposure: Exposure::Never,
            is_generic: has_parameters(&item.generics),
            ..self.inner(IMPL.to_owned(), &attributes)
        };
        scope.is_uncertain |= item.generics.where_clause.is_some();
        self.within(scope, |walker| visit::visit_item_impl(walker, item));
    }

    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        self.function(&item.attrs, &item.sig, &item.block);
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.function(&item.attrs, &item.sig, &item.block);
    }

    fn visit_trait_item_fn(&mut self, item: &syn::TraitItemFn) {
        item.default.iter().for_each(|block| self.function(&item.attrs, &item.sig, block));
    }

    fn visit_item_const(&mut self, item: &syn::ItemConst) {
        self.constant(&item.attrs, &item.ident, &item.expr);
    }

    fn visit_item_static(&mut self, item: &syn::ItemStatic) {
        self.constant(&item.attrs, &item.ident, &item.expr);
    }

    fn visit_impl_item_const(&mut self, item: &syn::ImplItemConst) {
        self.constant(&item.attrs, &item.ident, &item.expr);
    }

    fn visit_expr_closure(&mut self, closure: &syn::ExprClosure) {
        let keywords =
            [closure.asyncness.map(|word| word.span), closure.capture.map(|word| word.span)];
        let starts = keywords.into_iter().flatten().chain([closure.inputs_begin.span]);
        starts.for_each(|start| self.note_code(start));
        self.has_async_block |= closure.asyncness.is_some();
        visit::visit_expr_closure(self, closure);
    }

    fn visit_expr_await(&mut self, expr: &syn::ExprAwait) {
        self.code().awaits.insert(expr.await_token.span.start().line);
        visit::visit_expr_await(self, expr);
    }

    fn visit_block(&mut self, block: &Block) {
        let outer =
            std::mem::replace(&mut self.block_end, block.brace_token.span.close().start().line);
        visit::visit_block(self, block);
        self.block_end = outer;
    }

    fn visit_local(&mut self, local: &syn::Local) {
        let Some(name) = only_name(&local.pat) else { return visit::visit_local(self, local) };
        if self.attributes(&local.attrs).is_some() {
            local.init.iter().for_each(|init| self.visit_local_init(init));
            self.bind(name, true);
        }
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.bind(&pattern.ident, false);
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_expr_async(&mut self, block: &syn::ExprAsync) {
        self.note_code(block.async_token.span);
        self.has_async_block = true;
        visit::visit_expr_async(self, block);
    }

    /// A node's attributes come before all else in it.
    fn visit_attribute(&mut self, attribute: &Attribute) {
        let is_cfg = attribute.path().is_ident("cfg") || attribute.path().is_ident("cfg_attr");
        self.is_removed |= is_cfg && self.attributes(std::slice::from_ref(attribute)).is_none();
    }

    removable! {
        visit_arm: Arm,
        visit_expr: Expr,
        visit_field_value: FieldValue,
        visit_generic_param: GenericParam,
        visit_impl_item: ImplItem,
        visit_item: Item,
        visit_pat: Pat,
        visit_stmt: Stmt,
        visit_trait_item: TraitItem,
        visit_type: Type,
    }

    fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
        match &item.ident {
            _ if self.attributes(&item.attrs).is_none() => {}
            Some(name) => self.define(name, &item.mac),
            None => self.call_among_items(&item.mac),
        }
    }

    fn visit_impl_item_macro(&mut self, item: &syn::ImplItemMacro) {
        match self.kept_by(&item.mac) {
            _ if self.attributes(&item.attrs).is_none() => {}
            Some(items) => self.within_uncertain(|walker| {
                items.iter().for_each(|item| walker.visit_impl_item(item))
            }),
            None => self.visit_macro(&item.mac),
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        if let Some(file) = self.included(call) {
            let parse = |text: &str| syn::parse_str(text.trim_start_matches('\u{feff}'));
            return self.read_as(&file, Directory::beside(&file), parse, |walker, expr| {
                walker.visit_expr(expr)
            });
        }
        let name = macros::name(call);
        if macros::is_branching(&name) {
            self.code().branchings.push((call.bang_token.span.start().line, name.clone()));
        }
        self.note_words(call.tokens.clone(), self.definitions.contains_key(&name));
    }
}

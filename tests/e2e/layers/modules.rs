//! Finds the cycles between a crate's top-level modules.
//!
//! A module uses another if its source has a path that leads there through the crate's root: by
//! `crate::` or `super::`, in a `use`, in code or in a macro's tokens, and by the module's own name or
//! by a name that the root imports from it. Code under `#[cfg(test)]` is left out.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::{
    Attribute, ImplItem, Item, ItemMod, UseTree,
    visit::{self, Visit},
};

/// The end of a path that imports everything, as in `use crate::*`.
const GLOB: &str = "*";

/// Each use of one module by another that is part of a cycle, as "from -> to (names)".
pub fn cycles(root_file: &Path) -> Vec<String> {
    let uses = uses(root_file);
    let reaches = |from: &String, goal: &String| {
        let (mut seen, mut open) = (BTreeSet::new(), vec![from]);
        while let Some(module) = open.pop() {
            let next = uses.keys().filter(|(user, _)| user == module).map(|(_, used)| used);
            open.extend(next.filter(|used| seen.insert(*used)));
        }
        seen.contains(goal)
    };
    let in_cycle = uses.iter().filter(|((from, to), _)| reaches(to, from));
    let describe = |((from, to), names): (&(String, String), &BTreeSet<String>)| {
        format!("{from} -> {to} ({})", Vec::from_iter(names.iter().cloned()).join(", "))
    };
    in_cycle.map(describe).collect()
}

/// For each module and another that it uses, the root's names by which it does so.
fn uses(root_file: &Path) -> BTreeMap<(String, String), BTreeSet<String>> {
    let root = parse(root_file);
    let mut modules = BTreeMap::new();
    let mut root_imports = Vec::new();
    for item in root.iter().filter(|item| !is_test_only(attributes(item))) {
        match item {
            Item::Mod(module) => {
                let mut scan = Scan::new(root_file.parent().unwrap());
                scan.visit_item_mod(module);
                modules.insert(module.ident.to_string(), scan);
            }
            Item::Use(import) => root_imports.extend(imports(&import.tree)),
            _ => {}
        }
    }

    // The module that each name at the root stands for or comes from.
    let mut homes: BTreeMap<&str, &str> = BTreeMap::new();
    for (name, scan) in &modules {
        homes.insert(name, name);
        homes.extend(scan.exported_macros.iter().map(|item| (item.as_str(), name.as_str())));
    }
    for Import { path, name } in &root_imports {
        let first = path.iter().find(|part| !matches!(part.as_str(), "crate" | "self"));
        let Some((home, scan)) = first.and_then(|first| modules.get_key_value(first)) else {
            continue;
        };
        let names = if name == GLOB { Vec::from_iter(&scan.offered) } else { vec![name] };
        for name in names {
            homes.entry(name).or_insert(home);
        }
    }

    let mut uses: BTreeMap<_, BTreeSet<String>> = BTreeMap::new();
    for (user, scan) in &modules {
        let by_glob = scan.root_names.contains(GLOB).then_some(&scan.bare_names);
        for name in scan.root_names.iter().chain(by_glob.into_iter().flatten()) {
            if let Some(&home) = homes.get(name.as_str()).filter(|&home| home != user) {
                uses.entry((user.clone(), home.to_owned())).or_default().insert(name.clone());
            }
        }
    }
    uses
}

/// What one top-level module, with all the modules inside it, names and offers.
#[derive(Default)]
struct Scan {
    /// The folder that holds the files of the modules that are declared where the scan now is.
    folder: std::path::PathBuf,
    /// How many `super`s lead from where the scan now is to the root.
    depth: usize,
    /// The first name after the root in each path that passes through the root.
    root_names: BTreeSet<String>,
    /// The first name of every other path. After `use crate::*` these may be the root's too.
    bare_names: BTreeSet<String>,
    /// The names that a glob import from this module may bring to the root.
    offered: BTreeSet<String>,
    exported_macros: BTreeSet<String>,
}

impl Scan {
    fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), ..Self::default() }
    }

    fn note(&mut self, path: &[String]) {
        let path = path.strip_prefix(&["self".to_owned()]).unwrap_or(path);
        let supers = path.iter().take_while(|part| *part == "super").count();
        match path {
            [first, name, ..] if first == "crate" => self.root_names.insert(name.clone()),
            _ if supers == self.depth && supers < path.len() => {
                self.root_names.insert(path[supers].clone())
            }
            [first, ..] => self.bare_names.insert(first.clone()),
            [] => false,
        };
    }

    /// Notes each run of `name::name` in a macro's tokens, with the lists that a `use` may end in.
    fn note_tokens(&mut self, tokens: TokenStream, prefix: &[String]) {
        let (mut path, mut colons) = (Vec::new(), 0);
        for token in tokens {
            if matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ':') {
                colons += 1;
                continue;
            }
            if std::mem::take(&mut colons) != 2 {
                path = prefix.to_vec();
            }
            match token {
                TokenTree::Ident(name) => {
                    path.push(name.to_string());
                    self.note(&path);
                }
                TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                    self.note_tokens(group.stream(), &path);
                }
                TokenTree::Group(group) => self.note_tokens(group.stream(), &[]),
                TokenTree::Punct(_) | TokenTree::Literal(_) => {}
            }
        }
    }
}

impl Visit<'_> for Scan {
    fn visit_item(&mut self, item: &Item) {
        if is_test_only(attributes(item)) {
            return;
        }
        self.offered.extend(public_name(item));
        if let Item::Macro(definition) = item
            && definition.attrs.iter().any(|it| it.path().is_ident("macro_export"))
        {
            self.exported_macros.extend(definition.ident.iter().map(ToString::to_string));
        }
        visit::visit_item(self, item);
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        if !matches!(item, ImplItem::Fn(method) if is_test_only(&method.attrs)) {
            visit::visit_impl_item(self, item);
        }
    }

    fn visit_item_mod(&mut self, module: &ItemMod) {
        let name = module.ident.to_string();
        assert!(
            !module.attrs.iter().any(|it| it.path().is_ident("path")),
            "the module {name} has a #[path], which this test cannot follow"
        );
        let beside = self.folder.join(format!("{name}.rs"));
        self.folder.push(&name);
        self.depth += 1;
        let items = match &module.content {
            Some((_, items)) => items.clone(),
            None if beside.exists() => parse(&beside),
            None => parse(&self.folder.join("mod.rs")),
        };
        for item in &items {
            self.visit_item(item);
        }
        self.depth -= 1;
        self.folder.pop();
    }

    fn visit_item_use(&mut self, import: &syn::ItemUse) {
        for Import { path, name } in imports(&import.tree) {
            self.note(&path);
            if !matches!(import.vis, syn::Visibility::Inherited) {
                self.offered.insert(name);
            }
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.note(&Vec::from_iter(path.segments.iter().map(|part| part.ident.to_string())));
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.note_tokens(call.tokens.clone(), &[]);
    }
}

/// One leaf of a `use`: its whole path, and the name that it brings into scope.
struct Import {
    path: Vec<String>,
    name: String,
}

fn imports(tree: &UseTree) -> Vec<Import> {
    let leaf = |last: String, name: String| vec![Import { path: vec![last], name }];
    match tree {
        UseTree::Name(it) => leaf(it.ident.to_string(), it.ident.to_string()),
        UseTree::Rename(it) => leaf(it.ident.to_string(), it.rename.to_string()),
        UseTree::Glob(_) => leaf(GLOB.into(), GLOB.into()),
        UseTree::Group(group) => group.items.iter().flat_map(imports).collect(),
        UseTree::Path(parent) => {
            let mut inner = imports(&parent.tree);
            for import in &mut inner {
                import.path.insert(0, parent.ident.to_string());
                if import.name == "self" {
                    import.name = parent.ident.to_string();
                }
            }
            inner
        }
    }
}

fn parse(file: &Path) -> Vec<Item> {
    let source = fs::read_to_string(file).unwrap_or_else(|error| panic!("{file:?}: {error}"));
    syn::parse_file(&source).unwrap_or_else(|error| panic!("{file:?}: {error}")).items
}

fn is_test_only(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| match &attribute.meta {
        syn::Meta::List(list) => list.path.is_ident("cfg") && list.tokens.to_string() == "test",
        other => other.path().segments.last().is_some_and(|last| last.ident == "test"),
    })
}

fn attributes(item: &Item) -> &[Attribute] {
    match item {
        Item::Const(it) => &it.attrs,
        Item::Enum(it) => &it.attrs,
        Item::Fn(it) => &it.attrs,
        Item::Impl(it) => &it.attrs,
        Item::Macro(it) => &it.attrs,
        Item::Mod(it) => &it.attrs,
        Item::Static(it) => &it.attrs,
        Item::Struct(it) => &it.attrs,
        Item::Trait(it) => &it.attrs,
        Item::Type(it) => &it.attrs,
        Item::Use(it) => &it.attrs,
        _ => &[],
    }
}

fn public_name(item: &Item) -> Option<String> {
    let (visibility, name) = match item {
        Item::Const(it) => (&it.vis, &it.ident),
        Item::Enum(it) => (&it.vis, &it.ident),
        Item::Fn(it) => (&it.vis, &it.sig.ident),
        Item::Mod(it) => (&it.vis, &it.ident),
        Item::Static(it) => (&it.vis, &it.ident),
        Item::Struct(it) => (&it.vis, &it.ident),
        Item::Trait(it) => (&it.vis, &it.ident),
        Item::Type(it) => (&it.vis, &it.ident),
        _ => return None,
    };
    (!matches!(visibility, syn::Visibility::Inherited)).then(|| name.to_string())
}

/// The cycles of a crate in which `b` uses `a`, and `a` has this source.
fn planted(a: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("a")).unwrap();
    for (name, source) in [
        ("lib.rs", "mod a; mod b; mod c; pub use b::{B, B as Renamed}; pub use c::*;"),
        ("a/mod.rs", a),
        ("a/deep.rs", "use super::super::b::B;"),
        ("b.rs", "pub struct B(crate::a::A); #[macro_export] macro_rules! shout { () => {} }"),
        ("c.rs", "pub struct C(super::B);"),
    ] {
        fs::write(folder.path().join(name), source).unwrap();
    }
    cycles(&folder.path().join("lib.rs"))
}

#[test]
fn a_planted_cycle_is_found_however_it_is_written() {
    for (source, name) in [
        ("use crate::b::B;", "b"),
        ("use crate::{b::{self}};", "b"),
        ("use super::b::*;", "b"),
        ("mod deep;", "b"),
        ("mod inline { fn f(_: Vec<super::super::B>) {} }", "B"),
        ("fn f() { crate::Renamed::new(); }", "Renamed"),
        ("use crate::*; fn f(_: B) {}", "B"),
        ("fn f() { println!(\"{}\", [crate::b::N]); }", "b"),
        ("macro_rules! m { () => { use $crate::{a::A, B}; } }", "B"),
        ("fn f() { crate::shout!(); }", "shout"),
        ("#[cfg(not(test))] use crate::B;", "B"),
    ] {
        assert_eq!(planted(source), [format!("a -> b ({name})"), "b -> a (a)".into()], "{source}");
    }
}

#[test]
fn a_cycle_through_a_third_module_and_a_glob_export_is_found() {
    assert_eq!(planted("use crate::C;"), ["a -> c (C)", "b -> a (a)", "c -> b (B)"]);
}

#[test]
fn tests_comments_and_a_modules_own_paths_make_no_cycle() {
    for source in [
        "#[cfg(test)] mod deep;",
        "#[cfg(test)] use crate::B;",
        "#[test] fn t() { crate::b::f(); }",
        "impl A { #[cfg(test)] fn f(_: crate::B) {} }",
        "/// See [`crate::B`].\nfn f() {}",
        "struct B; mod inline { use super::B; }",
        "use other::b::B;",
    ] {
        assert_eq!(planted(source), [""; 0], "{source}");
    }
}

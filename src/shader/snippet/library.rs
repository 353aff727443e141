//! The functions, variables, structs and macros that `glsl("file")` lends to snippets.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::at::At;
use super::check::{Binding, Checked, Checker, Needs, Signature};
use super::error::{Outcome, SnippetError};
use super::read::{self, Declaration, Definition, Header, Includes, Macros, Preprocessor, Storage, Token};
use crate::diagnostic::{Diagnostic, Source};
use crate::effect::AssetPath;
use crate::files::Files;
use crate::limits;
use crate::tree::{Expr, Ty, Variable};

/// The number of the file that has the built-in functions which are written in GLSL. The script's files follow it.
pub const BUILT_IN: usize = 0;

/// A file sees those before it, and its names hide theirs and the built-in ones.
///
/// An error in a definition counts only if a snippet reaches it, and a function's body is checked only then.
#[derive(Debug)]
pub struct Library {
    pub(super) macros: Macros,
    pub(super) items: Vec<Item>,
    /// The items of each name, in their order.
    types: HashMap<String, Vec<usize>>,
    globals: HashMap<String, Vec<usize>>,
    functions: HashMap<String, Vec<usize>>,
    /// The files that the script names, and all that were read.
    named: Vec<AssetPath>,
    sources: Vec<Arc<Source>>,
}

#[derive(Debug)]
pub(super) struct Item {
    pub name: Token,
    file: usize,
    pub kind: ItemKind,
}

#[derive(Debug)]
pub(super) enum ItemKind {
    Struct(Outcome<Ty>),
    Global(Outcome<Global>),
    Function { signature: Outcome<Signature>, header: Header, body: Vec<Token>, checked: OnceLock<Outcome<Checked>> },
}

#[derive(Debug)]
pub(super) struct Global {
    pub binding: Binding,
    pub storage: Storage,
    pub value: Option<Expr>,
    pub needs: Needs,
}

/// The functions of one name. Of two that fit a call equally, the later is taken.
#[derive(Default)]
pub(super) struct Overloads {
    pub own: Vec<Signature>,
    pub built_in: Vec<Signature>,
    /// Why one of them has no signature.
    pub broken: Option<SnippetError>,
}

impl Default for Library {
    fn default() -> Self {
        let (macros, items, types, globals, functions, named, sources) = Default::default();
        let mut library = Self { macros, items, types, globals, functions, named, sources };
        let source = Arc::new(Source {
            path: "built-in.glsl".into(),
            text: include_str!("../../../shaders/library.glsl").into(),
        });
        let added =
            Preprocessor::new(&Macros::default(), None).file(&source).and_then(|tokens| library.add(&tokens, BUILT_IN));
        added.expect("the built-in functions are well formed");
        library
    }
}

impl Library {
    /// A file that is named twice counts once.
    pub fn new(files: &Files, named: &[AssetPath]) -> Result<Self, Vec<Diagnostic>> {
        let (mut library, mut includes) = (Self::default(), Includes::new(files));
        let read: Vec<_> =
            named.iter().map(|file| includes.read(&file.path).map_err(|error| error.at(&file.span))).collect();
        let missing: Vec<_> = read.iter().filter_map(|source| source.clone().err()).collect();
        if !missing.is_empty() {
            return Err(missing);
        }
        let sources: Vec<_> = read.into_iter().flatten().collect();
        for (index, source) in sources.iter().enumerate() {
            if !sources[..index].iter().any(|earlier| Arc::ptr_eq(earlier, source)) {
                library
                    .add_file(source, BUILT_IN + 1 + index, &mut includes)
                    .map_err(|error| vec![error.place(None)])?;
            }
        }
        (library.named, library.sources) = (named.to_vec(), includes.sources.into_values().collect());
        Ok(library)
    }

    /// Whether it is what [`Self::new`] would give. It asks for the same files, so that they stay watched.
    pub fn is_current(&self, files: &Files, named: &[AssetPath]) -> bool {
        let is_unchanged = |source: &Arc<Source>| files.text(&source.path).is_ok_and(|now| now.text == source.text);
        self.named.iter().map(|file| &file.path).eq(named.iter().map(|file| &file.path))
            && self.sources.iter().all(is_unchanged)
    }

    fn add_file(&mut self, source: &Arc<Source>, file: usize, includes: &mut Includes) -> Outcome<()> {
        let mut preprocessor = Preprocessor::new(&self.macros, Some(includes));
        let tokens = preprocessor.file(source)?;
        self.macros = preprocessor.macros.into_owned();
        self.add(&tokens, file)
    }

    fn add(&mut self, tokens: &[Token], file: usize) -> Outcome<()> {
        for definition in read::definitions(tokens)? {
            match definition {
                Definition::Globals(storage, declaration) => self.add_globals(storage, &declaration, file),
                Definition::Function(header, body) => self.add_function(header, body, file)?,
            }
        }
        Ok(())
    }

    /// Fails if the file has defined the name before, unless it has only included that very text again.
    fn claim(&self, name: &Token, file: usize, earlier: Option<&usize>) -> Outcome<()> {
        let place = |token: &Token| {
            let at = token.at.outside_macros();
            (at.origin.file().map(Arc::as_ptr), at.range.clone())
        };
        match earlier.map(|item| &self.items[*item]) {
            Some(earlier) if earlier.file == file && place(&earlier.name) != place(name) => {
                Err(SnippetError::new(&name.at, format!("`{}` is already defined", name.text))
                    .hint("remove this one, or choose another name"))
            }
            _ => Ok(()),
        }
    }

    fn add_globals(&mut self, storage: Storage, declaration: &Declaration, file: usize) {
        if let Some(fields) = &declaration.fields {
            let name = declaration.ty.name.clone();
            // Any number of structs may have no name.
            let earlier = self.types.get(&name.text).and_then(|items| items.last()).filter(|_| name.text != "struct");
            let ty = self
                .claim(&name, file, earlier)
                .and_then(|()| Checker::new(self, file, None).define_struct(&name, fields));
            self.types.entry(name.text.clone()).or_default().push(self.items.len());
            self.items.push(Item { name, file, kind: ItemKind::Struct(ty) });
        }
        for declarator in &declaration.names {
            let (name, item) = (declarator.name.clone(), self.items.len());
            let global =
                self.claim(&name, file, self.globals.get(&name.text).and_then(|items| items.last())).and_then(|()| {
                    let mut checker = Checker::new(self, file, None);
                    let (binding, value) = checker.variable(declaration, declarator, Variable::Global(item))?;
                    Ok(Global { binding, storage, value, needs: checker.needs })
                });
            self.globals.entry(name.text.clone()).or_default().push(item);
            self.items.push(Item { name, file, kind: ItemKind::Global(global) });
        }
    }

    fn add_function(&mut self, header: Header, body: Vec<Token>, file: usize) -> Outcome<()> {
        let (name, item) = (header.name.clone(), self.items.len());
        let signature = Checker::new(self, file, None).signature(&header, item);
        let namesakes = self.functions.get(&name.text).map_or(&[][..], Vec::as_slice);
        if namesakes.len() == limits::GLSL_OVERLOADS {
            return Err(SnippetError::new(
                &name.at,
                format!("more than {} functions have this name", limits::GLSL_OVERLOADS),
            )
            .hint("choose another name"));
        }
        let is_twin = |other: &&usize| match (&self.items[**other].kind, &signature) {
            (ItemKind::Function { signature: Ok(other), .. }, Ok(signature)) => other.takes_the_same(signature),
            _ => false,
        };
        let checked = self.claim(&name, file, namesakes.iter().rfind(is_twin)).err().map(Err);
        let checked = checked.map(OnceLock::from).unwrap_or_default();
        self.functions.entry(name.text.clone()).or_default().push(item);
        self.items.push(Item { name, file, kind: ItemKind::Function { signature, header, body, checked } });
        Ok(())
    }

    /// A function's body is checked once, at the first call of this.
    pub(super) fn function(&self, item: usize) -> Option<&Outcome<Checked>> {
        let Item { file, kind: ItemKind::Function { header, body, checked, .. }, .. } = self.items.get(item)? else {
            return None;
        };
        Some(checked.get_or_init(|| Checker::new(self, *file, None).function(header, &read::body(body)?)))
    }

    /// The last of some items that a file can see.
    fn visible(&self, items: Option<&Vec<usize>>, file: usize) -> Option<&ItemKind> {
        items?.iter().rev().map(|item| &self.items[*item]).find(|item| item.file <= file).map(|item| &item.kind)
    }

    pub(super) fn ty(&self, name: &str, file: usize) -> Option<Outcome<Ty>> {
        let ItemKind::Struct(ty) = self.visible(self.types.get(name), file)? else { return None };
        Some(ty.clone())
    }

    pub(super) fn global(&self, name: &str, file: usize, at: &At) -> Option<Outcome<Binding>> {
        Some(match self.visible(self.globals.get(name), file)? {
            ItemKind::Global(Ok(Global { storage: Storage::Stage, .. })) => {
                Err(SnippetError::new(at, format!("`{name}` is an input or an output of a whole shader"))
                    .hint("pass it from the snippet as an argument, and `return` the result"))
            }
            ItemKind::Global(global) => global.as_ref().map(|global| global.binding.clone()).map_err(Clone::clone),
            _ => return None,
        })
    }

    /// Those of later files count if there are no others: a library may call a function that its user defines.
    pub(super) fn overloads(&self, name: &str, file: usize) -> Overloads {
        let mut overloads = Overloads::default();
        let all = self.functions.get(name).into_iter().flatten().map(|item| &self.items[*item]);
        let is_new = |item: &&Item| item.file > file;
        let can_wait = file != BUILT_IN && !super::check::is_builtin(name) && all.clone().all(|item| is_new(&item));
        for item in all.filter(|item| can_wait || !is_new(item)) {
            match &item.kind {
                ItemKind::Function { signature: Ok(signature), .. } if item.file == BUILT_IN => {
                    overloads.built_in.push(signature.clone())
                }
                ItemKind::Function { signature: Ok(signature), .. } => overloads.own.push(signature.clone()),
                ItemKind::Function { signature: Err(error), .. } => overloads.broken = Some(error.clone()),
                _ => {}
            }
        }
        overloads
    }

    pub(super) fn function_names(&self) -> impl Iterator<Item = &str> {
        self.functions.keys().map(String::as_str)
    }

    pub(super) fn value_names(&self) -> impl Iterator<Item = &str> {
        self.globals.keys().map(String::as_str).chain(self.macros.names())
    }
}

//! Which names each file sees of the files that it includes.

use super::{GLOBAL, LENT, Resolver, ScopeId};
use crate::diagnostic::Diagnostic;
use crate::load::{Include, Loaded};
use crate::source::FileId;
use crate::syntax::Name;
use petgraph::graph::DiGraph;
use petgraph::visit::{DfsPostOrder, Walker};

/// The graph of the includes that pass the test.
fn includes(loaded: &Loaded, test: fn(&Include) -> bool) -> DiGraph<(), ()> {
    let mut graph = DiGraph::new();
    let files: Vec<_> = loaded.files.iter().map(|_| graph.add_node(())).collect();
    for (file, &from) in loaded.files.iter().zip(&files) {
        let wanted = file.includes.iter().filter(|it| test(it));
        graph.extend_with_edges(wanted.map(|it| (from, files[it.file as usize])));
    }
    graph
}

/// A file and all that it leads to, each after those that it includes, in the order written.
fn reached(includes: &DiGraph<(), ()>, file: usize) -> Vec<usize> {
    let search = DfsPostOrder::new(includes, (file as u32).into());
    search.iter(includes).map(|file| file.index()).collect()
}

impl<'a> Resolver<'a, '_> {
    /// Declares the names of every file, and brings in those that are included.
    pub(super) fn files(&mut self, loaded: &'a Loaded) {
        let mut order = Vec::from_iter(loaded.standard.map(|file| file as usize));
        order.extend(reached(&includes(loaded, |_| true), 0));
        let whole = includes(loaded, |include| include.only.is_none());
        let global = reached(&whole, 0);
        let mut homes = vec![GLOBAL; loaded.files.len()];
        self.resolved.ranks = vec![0; loaded.files.len()];
        for (rank, &file) in order.iter().enumerate() {
            self.resolved.ranks[file] = rank;
            if loaded.standard == Some(file as FileId) {
                homes[file] = self.new_scope(None);
                self.resolved.standard = Some(homes[file]);
            } else if !global.contains(&file) {
                homes[file] = self.new_scope(Some(GLOBAL));
            }
            self.items(&loaded.files[file].items, homes[file]);
        }
        let mut imports = std::mem::take(&mut self.imports).into_iter().peekable();
        for file in order.into_iter().filter(|&it| loaded.standard != Some(it as FileId)) {
            while let Some((name, scope)) = imports.next_if(|it| it.0.span.file as usize == file) {
                let is_named =
                    |it: &&Include| it.only.as_ref().is_some_and(|it| it.span == name.span);
                if let Some(include) = loaded.files[file].includes.iter().find(is_named) {
                    self.import(name, include.file, homes[include.file as usize], scope);
                }
            }
            if homes[file] != GLOBAL {
                reached(&whole, file).into_iter().for_each(|it| self.lend(homes[it], homes[file]));
                self.lend(homes[file], LENT);
            }
        }
    }

    /// Gives one scope those names of another that it lacks.
    fn lend(&mut self, from: ScopeId, to: ScopeId) {
        for (name, meaning) in self.resolved.scopes[from].names.clone() {
            self.resolved.scopes[to].names.entry(name).or_insert(meaning);
        }
    }

    /// Declares `name` in `scope`, from any depth of `file`, or else from what that includes.
    fn import(&mut self, name: &'a Name, file: FileId, home: ScopeId, scope: ScopeId) {
        let scopes = &self.resolved.scopes;
        let own = scopes[home..].iter().flat_map(|scope| &scope.names);
        let own = own.filter(|(_, (_, span))| span.file == file);
        let included =
            scopes[home].names.iter().filter(|(_, (_, span))| span.file != name.span.file);
        let known = own.chain(included);
        match known.clone().find(|(text, _)| **text == name.text) {
            Some((_, &(symbol, _))) => self.declare(&name.text, name.span, symbol, scope),
            None => {
                let message = format!("the included file does not declare `{}`", name.text);
                let error = Diagnostic::error(name.span, message);
                self.diagnostics.push(error.suggest(&name.text, known.map(|(text, _)| *text)));
            }
        }
    }
}

//! The state of writing one function, and the functions that are nothing more than their body.

use super::names::Scope;
use super::*;
use proc_macro2::{Delimiter, Group};
use std::collections::HashMap;

pub struct Code<'g> {
    pub(super) g: &'g Generator<'g>,
    pub function: Option<&'g Function>,
    pub routine: Option<RoutineId>,
    pub scope: Scope<'g>,
    locals: HashMap<VariableId, Ident>,
    /// Statements that must run before the expression being written.
    pub before: Vec<TokenStream>,
    /// What each `Kind::Temporary` stands for.
    pub temporaries: Vec<Ident>,
    /// What `Kind::Previous` stands for in each open chain.
    pub previous: Vec<Ident>,
    /// Inside a loop, each string whose characters it looks at, with its cursor.
    pub cursors: Option<Vec<(Expr, Ident)>>,
}

/// Keeps an expression together whatever stands around it.
pub fn group(tokens: TokenStream) -> TokenStream {
    quote::ToTokens::into_token_stream(Group::new(Delimiter::None, tokens))
}

/// Unwraps a `Result`, naming the line in its error.
pub fn tried(result: TokenStream, line: u32) -> TokenStream {
    let (result, number) = (group(result), number(line));
    if line == 0 { quote!(#result?) } else { quote!(#result.line(#number)?) }
}

pub fn line_value(line: u32) -> TokenStream {
    let line = number(line);
    quote!(rt::Line(#line))
}

impl<'g> Code<'g> {
    pub(super) fn new(
        g: &'g Generator<'g>,
        function: Option<FunctionId>,
        routine: Option<RoutineId>,
    ) -> Self {
        Self {
            g,
            function: function.map(|id| &g.program.functions[id]),
            routine,
            scope: Scope::inside(&g.names.global),
            locals: HashMap::new(),
            before: Vec::new(),
            temporaries: Vec::new(),
            previous: Vec::new(),
            cursors: None,
        }
    }

    pub fn variable(&self, id: VariableId) -> &'g Variable {
        &self.g.program.variables[id]
    }

    pub fn local(&self, id: VariableId) -> Option<&Ident> {
        self.locals.get(&id)
    }

    /// Names a local, and gives the pattern that declares it.
    pub fn declare(&mut self, id: VariableId) -> TokenStream {
        let Variable { name: written, ty, .. } = self.variable(id);
        let is_own_graph =
            *ty == Type::Graph && self.function.is_some_and(|it| it.name == *written);
        let name = self.scope.fresh(if is_own_graph { "graph" } else { written });
        let mutable = (self.variable(id).assignments > 0).then(|| quote!(mut));
        self.locals.insert(id, name.clone());
        quote!(#mutable #name)
    }

    /// Evaluates something ahead of the expression being written.
    pub fn bind(&mut self, hint: &str, value: TokenStream) -> Ident {
        let name = self.scope.fresh(hint);
        self.before.push(quote!(let #name = #value;));
        name
    }

    /// Writes something with the statements that it needs first kept apart, and gives those too.
    pub fn apart<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (Vec<TokenStream>, T) {
        let outer = std::mem::take(&mut self.before);
        let result = write(self);
        (std::mem::replace(&mut self.before, outer), result)
    }

    /// A value that is evaluated, with all that it needs, only when it is reached.
    pub fn enclosed(&mut self, expr: &Expr) -> TokenStream {
        let (before, value) = self.apart(|this| this.value(expr));
        if before.is_empty() { value } else { group(quote!({ #(#before)* #value })) }
    }

    pub fn parameters(&mut self) -> Vec<TokenStream> {
        let parameters = self.function.iter().flat_map(|function| &function.parameters);
        let declared = parameters.copied().collect::<Vec<_>>().into_iter().map(|id| {
            let Variable { ty, storage, .. } = self.variable(id);
            let borrow = (*storage == Storage::Argument && !self.g.is_copy(ty)).then(|| quote!(&));
            let (pattern, ty) = (self.declare(id), self.g.ty(ty));
            quote!(#pattern: #borrow #ty)
        });
        declared.collect()
    }

    /// The statements of the function, ending in its `Result`.
    pub fn body(&mut self) -> TokenStream {
        let Some(function) = self.function else { return quote!(Ok(())) };
        let hoisted = function.hoisted.iter().map(|&id| {
            self.declare(id);
            let ty = &self.variable(id).ty;
            let (name, start, ty) = (self.local(id), self.g.start_value(ty, false), self.g.ty(ty));
            quote!(let mut #name: #ty = #start;)
        });
        let hoisted: Vec<_> = hoisted.collect();
        let body = match function.body.split_last() {
            Some((Statement::Return(value), others)) => {
                let others = self.statements(others);
                let (before, result) = self.apart(|this| this.returned(value.as_ref()));
                quote!(#others #(#before)* #result)
            }
            _ => {
                let (all, end) = (
                    self.statements(&function.body),
                    (function.result == Type::Void).then(|| quote!(Ok(()))),
                );
                quote!(#all #end)
            }
        };
        if function.recursive {
            quote!(rt::nested(ctx, |ctx| { #(#hoisted)* #body }))
        } else {
            quote!(#(#hoisted)* #body)
        }
    }
}

impl Generator<'_> {
    pub(super) fn free_function(&self, id: FunctionId) -> TokenStream {
        let (function, name) = (&self.program.functions[id], &self.names.functions[&id]);
        let mut code = Code::new(self, Some(id), None);
        let (parameters, result, body) =
            (code.parameters(), self.result(&function.result), code.body());
        let doc = doc(format!("The function at line {}.", function.line));
        quote!(#doc fn #name(#(#parameters,)* ctx: &mut rt::World) -> #result { #body })
    }

    /// A constant's value where no error can be passed on. Gives a `Result` if it may fail.
    pub(super) fn constant_value(&self, value: &Expr, on_failure: TokenStream) -> TokenStream {
        let tokens = Code::new(self, None, None).enclosed(value);
        let may_fail = value.any(&|it| match it.kind {
            Kind::Operation(operation) => has(operation.traits, crate::builtins::FAILS),
            Kind::Join | Kind::Element | Kind::Convert => true,
            _ => false,
        });
        if may_fail { quote!(rt::constant(|| Ok(#tokens)).#on_failure) } else { tokens }
    }
}

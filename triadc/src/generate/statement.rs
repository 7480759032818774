//! Statements.

use super::code::{Code, tried};
use super::*;

impl Code<'_> {
    pub fn statements(&mut self, block: &[Statement]) -> TokenStream {
        block.iter().flat_map(|statement| self.apart(|this| this.statement(statement)).0).collect()
    }

    fn block(&mut self, block: &[Statement]) -> TokenStream {
        let mark = self.scope.mark();
        let statements = self.statements(block);
        self.scope.release(mark);
        statements
    }

    fn statement(&mut self, statement: &Statement) {
        let declared = match statement {
            Statement::Let(id, _)
                if self.variable(*id).storage == Storage::Local && !self.is_hoisted(*id) =>
            {
                Some(self.declare(*id))
            }
            _ => None,
        };
        let mark = self.scope.mark();
        let last = match statement {
            Statement::Let(id, value) => {
                let (value, ty, place) =
                    (self.value(value), self.g.ty(&value.ty), self.variable_place(*id));
                declared
                    .map_or(quote!(#place = #value;), |pattern| quote!(let #pattern: #ty = #value;))
            }
            Statement::Assign(place, value) => {
                self.assign(place, value);
                quote!()
            }
            Statement::Allocate(id, start) => {
                let (place, start) = (self.variable_place(*id), self.enclosed(start));
                quote!(if !#place.is_declared() { #place = #start; })
            }
            Statement::Evaluate(expr) => {
                self.change(expr, false);
                quote!()
            }
            Statement::If(arms, otherwise) => self.branches(arms, otherwise),
            Statement::While { condition, body, guard } => {
                self.with_cursors(|this| this.while_loop(condition, body, *guard))
            }
            Statement::Foreach { variable, collection, body, snapshot } => {
                self.with_cursors(|this| this.foreach(*variable, collection, body, *snapshot))
            }
            Statement::Block(body) => {
                let tokens = self.block(body);
                if body.iter().any(|it| matches!(it, Statement::Let(..))) {
                    quote!({ #tokens })
                } else {
                    tokens
                }
            }
            Statement::Exit => quote!(break;),
            Statement::Return(value) => {
                let result = self.returned(value.as_ref());
                quote!(return #result;)
            }
            Statement::Cancel { event, arguments } => self.cancel(*event, arguments.as_deref()),
            Statement::Simulate(simulate) => self.simulate(simulate),
        };
        self.before.push(last);
        self.scope.release(mark);
    }

    fn is_hoisted(&self, id: VariableId) -> bool {
        self.function.is_some_and(|function| function.hoisted.binary_search(&id).is_ok())
    }

    pub fn returned(&mut self, value: Option<&Expr>) -> TokenStream {
        let value = match value.map(|value| (value, &value.kind)) {
            None => quote!(()),
            Some((_, Kind::Variable(id))) if self.variable(*id).storage == Storage::Local => {
                self.variable_place(*id)
            }
            Some((value, _)) => self.value(value),
        };
        quote!(Ok(#value))
    }

    fn branches(&mut self, arms: &[(Expr, Block)], otherwise: &Block) -> TokenStream {
        let mut written = Vec::new();
        for (condition, body) in arms {
            let condition =
                if written.is_empty() { self.value(condition) } else { self.enclosed(condition) };
            let body = self.block(body);
            written.push(quote!(if #condition { #body }));
        }
        let last = self.block(otherwise);
        written.extend((!last.is_empty() || arms.is_empty()).then(|| quote!({ #last })));
        quote!(#(#written)else*)
    }

    /// Writes a loop, and declares its cursors unless an outer loop will.
    fn with_cursors(&mut self, write: impl FnOnce(&mut Self) -> TokenStream) -> TokenStream {
        if self.cursors.is_some() {
            return write(self);
        }
        self.cursors = Some(Vec::new());
        let (before, written) = self.apart(write);
        let names = self.cursors.take().into_iter().flatten().map(|it| it.1);
        quote!(#(let #names = rt::text::Cursor::default();)* #(#before)* #written)
    }

    fn while_loop(&mut self, condition: &Expr, body: &Block, guard: Option<u32>) -> TokenStream {
        let count = guard.map(|line| {
            let passes = self.scope.fresh("passes");
            self.before.push(quote!(let mut #passes = ctx.passes();));
            let count = tried(quote!(#passes.count()), line);
            quote!(#count;)
        });
        let (test, body) = (self.enclosed(condition), self.block(body));
        match condition.constant() {
            Some(Constant::Boolean(true)) => quote!(loop { #count #body }),
            _ => quote!(while #test { #count #body }),
        }
    }

    fn foreach(
        &mut self,
        variable: VariableId,
        collection: &Expr,
        body: &Block,
        snapshot: bool,
    ) -> TokenStream {
        let is_watched = collection.any(&|it| it.kind == Kind::Watched);
        let is_member =
            collection.root().is_some_and(|id| self.variable(id).storage == Storage::Member);
        let items = if collection.calls("Neighbors") {
            // Walking the network's own row would keep the simulation borrowed.
            let position = self.scope.fresh("position");
            let (pattern, body) = (self.declare(variable), self.block(body));
            return quote!(for #position in 0..ctx.degree() { let #pattern = ctx.neighbor(#position)?; #body });
        } else if collection.root().is_none()
            && collection.kind != Kind::Element
            && !matches!(collection.kind, Kind::Collection(_))
        {
            self.value(collection)
        } else if snapshot || is_watched || is_member && self.is_controlled() {
            self.named(collection)
        } else {
            let (is_copy, collection) =
                (self.g.is_copy(&self.variable(variable).ty), self.read(collection));
            if is_copy {
                quote!(#collection.iter().copied())
            } else {
                quote!(#collection.iter().cloned())
            }
        };
        let (pattern, body) = (self.declare(variable), self.block(body));
        quote!(for #pattern in #items { #body })
    }

    fn simulate(&mut self, simulate: &Simulate) -> TokenStream {
        let Simulate { graph, until, condition, afterwards, line } = simulate;
        let (program, conditions) = (&self.g.names.program, &self.g.names.condition);
        let is_entry = self.function.zip(self.g.program.entry.as_ref().and_then(|it| it.run));
        let is_entry = is_entry
            .is_some_and(|(function, run)| std::ptr::eq(function, &self.g.program.functions[run]));
        let method = if is_entry { quote!(simulate_entry) } else { quote!(simulate) };
        let graph = if graph.root().is_some() { self.read(graph) } else { self.named(graph) };
        let (setup, mutable) = (tried(quote!(rt::Setup::<#program>::new(&#graph, ctx)), *line), condition.as_ref().filter(|it| {
            matches!(it.1.ty, Type::Monitor(id) if !self.g.program.monitors[id].objects.is_empty())
        }));
        let mutable = mutable.map(|_| quote!(mut));
        self.before.push(quote!(let #mutable run = #setup;));
        let attached =
            condition.as_ref().map(|(_, value)| (self.g.ty(&value.ty), self.named(value)));
        let until = until
            .as_ref()
            .map(|until| self.value(until))
            .map_or(quote!(None), |until| quote!(Some(#until)));
        let absent = if self.g.condition_ids().next().is_some() {
            quote!(Default::default())
        } else {
            quote!(())
        };
        let given = attached
            .as_ref()
            .map_or(absent, |(variant, value)| quote!(#conditions::#variant(#value)));
        let run = tried(quote!(run.#method(#given, #until, ctx)), *line);
        match (condition, attached) {
            (Some((variable, _)), Some((variant, _))) if !afterwards.is_empty() => {
                let (pattern, afterwards) = (self.declare(*variable), self.block(afterwards));
                quote!(if let #conditions::#variant(#pattern) = #run { #afterwards })
            }
            _ => quote!(#run;),
        }
    }
}

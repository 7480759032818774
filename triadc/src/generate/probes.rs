//! The code by which `observe` and conditions see a routine's variables. A variable that nothing
//! looks at gets none.

use super::code::{Code, group, tried};
use super::expr::index_argument;
use super::*;

impl Generator<'_> {
    pub(super) fn probes_of(&self, routine: RoutineId) -> impl Iterator<Item = (Literal, &Probe)> {
        let all = self.program.probes.iter().enumerate();
        all.filter(move |(_, probe)| probe.routine == routine)
            .map(|(id, probe)| (number(id), probe))
    }

    pub(super) fn subject(&self, subject: &Subject, selectors: Vec<TokenStream>) -> TokenStream {
        let Subject { name, probes, transient } = subject;
        let routines =
            probes.iter().map(|&id| &self.names.routines[self.program.probes[id].routine].ty);
        let probes = probes.iter().map(|&id| number(id));
        quote!(rt::Subject { name: #name, probes: &[#((#routines::KIND, #probes)),*], selectors: [#(#selectors),*].into(), transient: #transient })
    }

    pub(super) fn cell(&self, value: TokenStream, ty: &Type) -> TokenStream {
        let rust = self.ty(ty);
        match ty {
            Type::Integer => quote!(rt::Cell::scalar(rt::NoType::Integer(#value))),
            _ if ty.is_scalar() => quote!(rt::Cell::scalar(#value)),
            _ => quote!(rt::Cell::composite::<#rust>(#value)),
        }
    }

    /// A scalar's value, or the place of anything else.
    pub(super) fn cell_value(&self, cell: TokenStream, ty: &Type, line: u32) -> TokenStream {
        let rust = self.ty(ty);
        let borrowed = match ty {
            Type::Any => quote!(#cell.as_scalar()),
            _ if ty.is_scalar() => {
                return tried(self.cast_any(quote!(#cell.as_scalar()), ty), line);
            }
            _ => tried(quote!(#cell.as_composite::<#rust>()), line),
        };
        quote!(*#borrowed)
    }

    /// What a probe looks at, with indices from `keys`, and its type.
    fn probed<'t>(
        &'t self,
        variable: VariableId,
        steps: &[Step],
        get: &TokenStream,
    ) -> (TokenStream, &'t Type) {
        let name = &self.names.fields[&variable];
        let (mut place, mut ty, mut used) =
            (quote!(self.#name), &self.program.variables[variable].ty, 0);
        for step in steps {
            (place, ty) = match (*step, ty) {
                (Step::Field(id), _) => {
                    let name = &self.names.fields[&id];
                    (quote!(#place.#name), &self.program.variables[id].ty)
                }
                (Step::Element(count), _) => {
                    let (key, element) = match ty {
                        Type::Map(key, value) => (&**key, &**value),
                        _ => (&Type::Integer, ty.element().unwrap_or(ty)),
                    };
                    let keys = (used..used + count)
                        .map(number)
                        .map(|at| group(tried(self.cast_any(quote!(keys[#at]), key), 0)));
                    let index = index_argument(ty, &keys.collect::<Vec<_>>());
                    used += count;
                    (group(quote!(*#place.#get(#index)?)), element)
                }
            };
        }
        (place, ty)
    }

    fn measured(&self, variable: VariableId, steps: &[Step]) -> TokenStream {
        match self.probed(variable, steps, &quote!(get)) {
            (place, Type::Real) => place,
            (place, Type::Integer) => quote!(#place as f64),
            (place, Type::Boolean) => quote!(f64::from(#place)),
            (place, _) => quote!(#place.size() as f64),
        }
    }

    fn copy_to_cell(&self, variable: VariableId, steps: &[Step]) -> TokenStream {
        match self.probed(variable, steps, &quote!(get)) {
            (place, ty) if !ty.is_scalar() => quote!(cell.store_composite(&#place)),
            (place, ty) if self.is_copy(ty) => quote!(cell.store(#place)),
            (place, _) => quote!(cell.store(#place.clone())),
        }
    }

    /// The arms of `measure`, `inspect` and `control` for one routine.
    pub(super) fn probe_arms(&self, routine: RoutineId) -> [Vec<TokenStream>; 3] {
        let [mut measure, mut inspect, mut control] = [const { Vec::new() }; 3];
        for (id, probe) in self.probes_of(routine) {
            let ProbeTarget::Variable(variable, steps) = &probe.target else { continue };
            if matches!(probe.purpose, Purpose::Observe | Purpose::Final) {
                let value = self.measured(*variable, steps);
                measure.push(quote!(#id => #value));
                continue;
            }
            let (place, ty) = self.probed(*variable, steps, &quote!(get));
            let copy = |value| if self.is_copy(ty) { value } else { quote!(#value.clone()) };
            let cell = self.cell(copy(place), ty);
            inspect.push(quote!(#id => #cell));
            if probe.purpose == Purpose::Control {
                let (place, value) = (
                    self.probed(*variable, steps, &quote!(get_mut)).0,
                    group(self.cell_value(quote!(value), ty, 0)),
                );
                let value = if *ty == Type::Text { value } else { copy(value) };
                control.push(quote!(#id => #place = #value));
            }
        }
        [measure, inspect, control]
    }

    pub(super) fn probe_methods(&self, routine: RoutineId) -> TokenStream {
        let [measure, inspect, control] = self.probe_arms(routine);
        let methods = [
            (
                measure,
                quote!(measure(&self, probe: u32, keys: &[rt::NoType]) -> rt::Result<f64>),
                quote!(0.0),
            ),
            (
                inspect,
                quote!(inspect(&self, probe: u32, keys: &[rt::NoType]) -> rt::Result<rt::Cell>),
                quote!(rt::Cell::default()),
            ),
        ];
        let readers = methods.into_iter().filter(|it| !it.0.is_empty()).map(|(arms, signature, otherwise)| {
            quote!(#[inline(always)] fn #signature { Ok(match probe { #(#arms,)* _ => #otherwise }) })
        });
        let writer = (!control.is_empty()).then(|| quote! {
            fn control(&mut self, probe: u32, keys: &[rt::NoType], value: &rt::Cell) -> rt::Result {
                match probe { #(#control,)* _ => return Ok(()) }
                Ok(())
            }
        });
        quote!(#(#readers)* #writer)
    }

    /// What follows a run of an event.
    pub(super) fn event_reports(&self, routine: RoutineId, event: usize) -> Vec<TokenStream> {
        let probes =
            self.probes_of(routine).filter(|(_, probe)| probe.target == ProbeTarget::Event(event));
        let reports = probes.map(|(id, probe)| match probe.purpose {
            Purpose::Observe => quote!(ctx.observe(#id, 1.0);),
            _ => quote!(ctx.changed(#id, |_| ())?;),
        });
        reports.collect()
    }
}

/// The indices of `place` that select what `steps` do, unless the two part ways at a field.
fn shared_indices<'e>(place: &'e Expr, steps: &[Step]) -> Option<Vec<&'e Expr>> {
    let mut path: Vec<_> =
        std::iter::successors(Some(place), |part| part.operands.first()).collect();
    path.pop();
    let mut indices = Vec::new();
    for (part, step) in path.into_iter().rev().zip(steps) {
        match (&part.kind, step) {
            (Kind::Field(a), Step::Field(b)) if a != b => return None,
            _ => indices.extend(&part.operands[1..]),
        }
    }
    Some(indices)
}

impl<'g> Code<'g> {
    fn probes_on(&self, place: &Expr) -> Vec<(Literal, Purpose, VariableId, &'g [Step])> {
        let (g, root) = (self.g, place.root());
        let probes = self.routine.into_iter().flat_map(|routine| g.probes_of(routine));
        let on_root = probes.filter_map(|(id, probe)| match &probe.target {
            ProbeTarget::Variable(variable, steps)
                if Some(*variable) == root && probe.purpose != Purpose::Final =>
            {
                Some((id, probe.purpose, *variable, &steps[..]))
            }
            _ => None,
        });
        on_root.collect()
    }

    pub fn is_probed(&self, place: &Expr) -> bool {
        !self.probes_on(place).is_empty()
    }

    /// Whether a procedure may assign the routine's variables in the middle of an event.
    pub fn is_controlled(&self) -> bool {
        self.routine.is_some_and(|id| {
            self.g.probes_of(id).any(|(_, probe)| probe.purpose == Purpose::Control)
        })
    }

    /// Whether the variable that `place` is in is watched only as a whole, by procedures that do
    /// not assign it, and is costly to copy.
    pub fn has_sole_copy(&self, place: &Expr) -> bool {
        let mut watched = self.probes_on(place);
        watched.retain(|probe| probe.1 != Purpose::Observe);
        let [(_, _, variable, [])] = watched[..] else { return false };
        let ty = &self.variable(variable).ty;
        !ty.is_scalar() && !self.g.is_copy(ty) && !self.is_controlled()
    }

    /// Tells whatever looks at a settled place that it has been assigned. `replay` makes the same
    /// change to a sole copy.
    pub fn report_assignment(&mut self, place: &Expr, replay: Option<TokenStream>) {
        let probes = self.probes_on(place).into_iter();
        let probes = probes.filter_map(|it| Some((shared_indices(place, it.3)?, it)));
        let (observed, watched): (Vec<_>, Vec<_>) =
            probes.partition(|(_, probe)| probe.1 == Purpose::Observe);
        let is_plain = |steps: &[Step]| steps.iter().all(|step| matches!(step, Step::Field(_)));
        for (indices, (id, _, variable, steps)) in observed {
            let report = if is_plain(steps) {
                let value = self.g.measured(variable, steps);
                quote!(ctx.observe(#id, #value);)
            } else {
                let keys = self.keys(&indices);
                quote!(ctx.observe_elements(#id, #keys, |keys| self.measure(#id, keys));)
            };
            self.before.push(report);
        }
        let report = match &watched[..] {
            [] => return,
            [(_, (id, _, variable, steps))] if is_plain(steps) => {
                let whole = self.variable_place(*variable);
                let copy = replay.map_or_else(
                    || self.g.copy_to_cell(*variable, steps),
                    |replay| quote!(cell.follow(&#whole, #replay)),
                );
                quote!(ctx.changed(#id, |cell| #copy)?;)
            }
            // Every copy is brought up to date before any procedure looks.
            _ => {
                let (ids, keys): (Vec<_>, Vec<_>) =
                    watched.iter().map(|(indices, probe)| (&probe.0, self.keys(indices))).unzip();
                quote!(#(ctx.mirror(#ids, #keys, |keys| self.inspect(#ids, keys));)* ctx.notify()?;)
            }
        };
        let write_back = self.is_controlled().then(
            || quote!(ctx.write_back(|probe, keys, value| self.control(probe, keys, value))?;),
        );
        self.before.push(quote!(#report #write_back));
    }

    fn keys(&mut self, indices: &[&Expr]) -> TokenStream {
        let keys = indices.iter().map(|&index| match index.ty {
            Type::Any => index.clone(),
            _ => Expr::new(Kind::Convert, vec![index.clone()], Type::Any, 0),
        });
        let keys = self.values(&keys.collect::<Vec<_>>());
        quote!(&[#(#keys),*])
    }
}

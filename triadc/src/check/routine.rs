//! Routines: their headers, sections and functions, as the operations on routines left them.

use super::*;
use crate::builtins::operations::*;
use crate::resolve::{PartKind, SectionKey};
use crate::syntax::{self, Header, Section, SectionKind};

/// What is known of each section while its parts are read.
#[derive(Default)]
struct Sections<'a> {
    /// The function, and the header that declared it.
    known: HashMap<SectionKey<'a>, (FunctionId, &'a Section)>,
    /// The variable of the latest `event (T x);` header.
    received: Option<VariableId>,
    /// The functions that wait for the sections below them to declare their variables, each with
    /// the number of declarations above it.
    methods: Vec<(&'a Part<'a>, usize)>,
}

/// What the routine being checked has, by name.
#[derive(Default)]
pub(super) struct Announced {
    pub poles: HashMap<String, usize>,
    pub events: HashMap<String, usize>,
    pub methods: HashMap<String, (FunctionId, Span)>,
    pub parameters: HashSet<VariableId>,
}

impl<'a> Checker<'a> {
    pub(super) fn routine(&mut self, id: RoutineId) {
        let text = &self.resolved.routines[id];
        let prepare = self.program.add_function("prepare", Role::Section, 0);
        let initial = self.program.add_function("initial", Role::Section, 0);
        self.program.routines[id] =
            Routine { name: text.name.to_owned(), prepare, initial, ..Routine::default() };
        let frame = Frame { routine: Some(id), ..Frame::new(Site::Section, GLOBAL, None) };
        self.within(frame, |this| {
            let mut sections = Sections::default();
            let mut in_this_declaration = HashMap::new();
            for part in &text.parts {
                this.frame.scope = part.scope;
                this.announce(part, &mut sections, &mut in_this_declaration);
            }
            for part in &text.parts {
                if matches!(part.kind, PartKind::Header(_)) {
                    this.methods(&mut sections);
                }
                (this.frame.scope, this.frame.part) = (part.scope, Some(part));
                this.part(part, &mut sections);
            }
            this.methods(&mut sections);
            this.start_polus_index();
            this.program.functions[prepare].body = std::mem::take(&mut this.frame.prepare);
            let routine = &mut this.program.routines[id];
            routine.variables = this
                .frame
                .members
                .iter()
                .copied()
                .filter(|it| !this.frame.announced.parameters.contains(it))
                .collect();
        });
    }

    pub(super) fn current_routine(&mut self) -> &mut Routine {
        &mut self.program.routines[self.frame.routine.unwrap_or_default()]
    }

    /// Makes poles, events and functions known, since a section may use those below it.
    fn announce(
        &mut self,
        part: &'a Part<'a>,
        sections: &mut Sections<'a>,
        seen: &mut HashMap<SectionKey<'a>, Span>,
    ) {
        match part.kind {
            PartKind::Header(header) => {
                seen.clear();
                self.declare_poles(&header.poles);
            }
            PartKind::Section(section) if !part.removed => {
                if let Some(first) = seen.insert(SectionKey::of(section), section.span) {
                    let message = match &section.kind {
                        SectionKind::Initial => {
                            "a routine has only one `initial` section".to_owned()
                        }
                        SectionKind::Input => "a routine has only one input event".to_owned(),
                        SectionKind::Event(name) => {
                            format!("there is already an event `{}`", name.text)
                        }
                    };
                    self.report(
                        Diagnostic::error(section.span, message)
                            .note(first, "the first one is here"),
                    );
                } else {
                    self.announce_section(section, sections);
                }
            }
            PartKind::Function(name, written) => match self.frame.announced.methods.get(&name.text)
            {
                Some(&(_, first)) if first == name.span => {}
                Some(&(_, first)) => self.declared_twice(&name.text, name.span, first),
                None => {
                    let id =
                        self.program.add_function(&name.text, Role::Method, self.line(name.span));
                    self.function_signature(id, written);
                    self.current_routine().methods.push(id);
                    self.frame.announced.methods.insert(name.text.clone(), (id, name.span));
                }
            },
            _ => {}
        }
    }

    fn announce_section(&mut self, section: &'a Section, sections: &mut Sections<'a>) {
        let (key, line) = (SectionKey::of(section), self.line(section.span));
        if let Some(&(_, first)) = sections.known.get(&key) {
            let mut types = |section: &Section| -> Vec<_> {
                section.parameters.iter().map(|it| self.ty(&it.ty)).collect()
            };
            let (a, b) = (types(first), types(section));
            if a != b && !(key == SectionKey::Input && (a.is_empty() || b.is_empty())) {
                let error = Diagnostic::error(
                    section.span,
                    "the joined routines give this event different parameters",
                );
                self.report(error.note(first.span, "the other one is here"));
            }
            return;
        }
        let function = match &section.kind {
            SectionKind::Initial => self.current_routine().initial,
            SectionKind::Input => {
                let function = self.program.add_function("input", Role::Section, line);
                *self.current_routine().input.insert(function)
            }
            SectionKind::Event(name) => {
                let function = self.program.add_function(&name.text, Role::Section, line);
                self.program.functions[function].parameters =
                    self.parameters(&section.parameters, Storage::Local);
                let index = self.current_routine().events.len();
                self.frame.announced.events.insert(name.text.clone(), index);
                self.current_routine().events.push(Event { function, cancelled: Cancelled::Never });
                function
            }
        };
        sections.known.insert(key, (function, section));
    }

    fn part(&mut self, part: &'a Part<'a>, sections: &mut Sections<'a>) {
        if part.added {
            self.frame.variables.reveal_joined();
        }
        match part.kind {
            PartKind::Header(header) => self.routine_header(header),
            PartKind::Section(section) if part.removed => {
                self.in_block(|this| this.keep_variables(&section.body))
            }
            PartKind::Section(section) => {
                self.in_section(SectionKey::of(section), sections, |this, sections, out| {
                    match section.kind {
                        SectionKind::Input => sections.received = this.receive(section, out),
                        _ => this.bind_event_parameters(section),
                    }
                    out.extend(this.statements(&section.body));
                })
            }
            PartKind::Arc { .. } if part.removed => {}
            PartKind::Arc { from, to, delay } => {
                self.in_section(from, sections, |this, sections, out| {
                    match (from, sections.received, sections.known.get(&from)) {
                        (SectionKey::Input, Some(id), _) => {
                            this.bind(&this.program.variables[id].name.clone(), to.span, id)
                        }
                        (_, _, Some((_, section))) => this.bind_event_parameters(section),
                        _ => {}
                    }
                    let name = syntax::Name {
                        text: to.name().unwrap_or_default().to_owned(),
                        span: to.span,
                    };
                    this.schedule(
                        &[syntax::EventCall { name, arguments: None }],
                        delay,
                        false,
                        to.span,
                        out,
                    );
                })
            }
            PartKind::Function(..) => {
                sections.methods.push((part, self.frame.variables.member_declarations()));
            }
        }
    }

    fn methods(&mut self, sections: &mut Sections<'a>) {
        for (part, declared_above) in sections.methods.drain(..) {
            let PartKind::Function(name, written) = part.kind else { continue };
            let (id, announced) = self.frame.announced.methods[&name.text];
            // A routine that is joined to itself brings its functions twice.
            if announced != name.span || !self.program.functions[id].body.is_empty() {
                continue;
            }
            (self.frame.scope, self.frame.part) = (part.scope, Some(part));
            (self.frame.site, self.frame.function) = (Site::Method, Some(id));
            self.frame.variables.enter_method(declared_above);
            match written.body {
                Some(_) => self.function_body(id, name, written),
                None => drop(self.error(name.span, "an `extern function` stands at top level")),
            }
        }
    }

    fn in_section(
        &mut self,
        key: SectionKey<'a>,
        sections: &mut Sections<'a>,
        check: impl FnOnce(&mut Self, &mut Sections<'a>, &mut Block),
    ) {
        let function =
            sections.known.get(&key).map_or(self.current_routine().initial, |known| known.0);
        self.frame.site = if key == SectionKey::Input { Site::Input } else { Site::Section };
        self.frame.function = Some(function);
        let mut block = Vec::new();
        self.in_block(|this| check(this, sections, &mut block));
        self.program.functions[function].body.extend(block);
    }

    fn bind_event_parameters(&mut self, section: &Section) {
        let known = self
            .frame
            .function
            .map(|id| self.program.functions[id].parameters.clone())
            .unwrap_or_default();
        self.bind_parameters(&known, &section.parameters);
        // Only a faulty second declaration has more, and its body should draw no further errors.
        for extra in section.parameters.iter().skip(known.len()) {
            self.bind_local(&extra.name, Type::Error);
        }
    }

    fn routine_header(&mut self, header: &Header) {
        self.frame.variables.next_routine();
        self.in_block(|this| {
            for id in this.member_parameters(&header.parameters) {
                if this.frame.announced.parameters.insert(id) {
                    this.current_routine().parameters.push(id);
                }
            }
        });
    }

    pub(super) fn member_parameters(&mut self, written: &[syntax::Parameter]) -> Vec<VariableId> {
        let declared = written.iter().map(|parameter| {
            let ty = self.ty(&parameter.ty);
            let (id, _) = self.declare(&parameter.name, ty, Storage::Member);
            self.describe_parameter(id, parameter);
            id
        });
        declared.collect()
    }

    /// The header of the input event.
    fn receive(&mut self, section: &Section, out: &mut Block) -> Option<VariableId> {
        let (parameter, others) = section.parameters.split_first()?;
        for other in others {
            let error = Diagnostic::error(other.name.span, "the input event takes one message");
            self.report(error.help("put several values in one record, with `message Name(…);`"));
            self.bind_local(&other.name, Type::Error);
        }
        let ty = self.ty(&parameter.ty);
        let value = self.message_as(&ty, &[], section.span);
        let id = self.bind_local(&parameter.name, ty);
        self.note_lows(id, &parameter.ty);
        let value = self.with_declared_lows(value, id, section.span);
        out.push(Statement::Let(id, value));
        Some(id)
    }

    /// A removed event's variables still belong to the routine.
    fn keep_variables(&mut self, block: &[syntax::Statement]) {
        use syntax::StatementKind::*;
        for statement in block {
            let inner: Vec<&syntax::Block> = match &statement.kind {
                Declare(variables) => {
                    variables.iter().for_each(|variable| self.keep_variable(variable));
                    continue;
                }
                If { arms, otherwise } => {
                    arms.iter().map(|arm| &arm.1).chain([otherwise]).collect()
                }
                Case { arms, otherwise } => {
                    arms.iter().map(|arm| &arm.body).chain([otherwise]).collect()
                }
                While { body, .. } | For { body, .. } | Foreach { body, .. } | Block(body) => {
                    vec![body]
                }
                _ => continue,
            };
            inner.into_iter().for_each(|block| self.in_block(|this| this.keep_variables(block)));
        }
    }

    fn keep_variable(&mut self, written: &syntax::Parameter) {
        // Its bounds may use what went with the event. The routine as declared is checked too.
        let reported = self.diagnostics.len();
        (self.frame.site, self.frame.function) = (Site::Section, None);
        self.declaration(&syntax::Parameter { default: None, ..written.clone() }, &mut Vec::new());
        if self.diagnostics.len() > reported {
            self.diagnostics.truncate(reported);
            self.frame.prepare.retain(|it| !matches!(it, Statement::Allocate(_, start) if start.any(&|it| it.ty.is_error())));
        }
    }

    pub(super) fn polus_index(&mut self) -> Expr {
        let program = &mut self.program;
        let id = *self.frame.polus_index.get_or_insert_with(|| {
            program.add_variable("polusIndex", Type::Integer, Storage::Local)
        });
        self.variable(id)
    }

    fn start_polus_index(&mut self) {
        let (Some(id), Some(input)) = (self.frame.polus_index, self.current_routine().input) else {
            return;
        };
        let poles = self.current_routine().poles.iter().enumerate();
        let arrays: Vec<_> =
            poles.filter(|(_, pole)| !pole.bounds.is_empty()).map(|(index, _)| index).collect();
        let value = self.in_steps((-1).into(), arrays, |this, otherwise, pole| {
            this.apply(
                &POLE_INDEX,
                [Expr::leaf(Kind::Pole(pole), Type::Internal), otherwise],
                Type::Integer,
                Span::default(),
            )
        });
        self.program.functions[input].body.insert(0, Statement::Let(id, value));
    }
}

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
    methods: Vec<(FunctionId, &'a syntax::Name)>,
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
                (this.frame.scope, this.frame.part) = (part.scope, Some(part));
                this.part(part, &mut sections);
            }
            this.start_polus_index();
            this.program.functions[prepare].body = std::mem::take(&mut this.frame.prepare);
            let routine = &mut this.program.routines[id];
            routine.variables = this
                .frame
                .members
                .iter()
                .copied()
                .filter(|it| !routine.parameters.contains(it))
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
            PartKind::Function(name, written) => match sections
                .methods
                .iter()
                .find(|it| it.1.text == name.text)
            {
                Some((_, first)) if first.span == name.span => {}
                Some((_, first)) => self.declared_twice(&name.text, name.span, first.span),
                None => {
                    let id =
                        self.program.add_function(&name.text, Role::Method, self.line(name.span));
                    self.function_signature(id, written);
                    self.current_routine().methods.push(id);
                    sections.methods.push((id, name));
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
            PartKind::Function(name, written) => {
                let Some(at) = sections.methods.iter().position(|it| it.1.span == name.span) else {
                    return;
                };
                let (id, outer) =
                    (sections.methods.swap_remove(at).0, self.frame.variables.clone());
                (self.frame.site, self.frame.function) = (Site::Method, Some(id));
                match written.body {
                    Some(_) => self.function_body(id, name, written),
                    None => drop(self.error(name.span, "an `extern function` stands at top level")),
                }
                self.frame.variables = outer;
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
                let parameters = &mut this.current_routine().parameters;
                parameters.extend((!parameters.contains(&id)).then_some(id));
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

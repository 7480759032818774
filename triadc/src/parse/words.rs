//! Keywords. Reserved ones are in capitals, as they are in the plain text.

/// The reserved words that close nothing.
const JOINING: &[&str] = &["THEN", "ELSE", "ELSIF", "DO", "BREAK", "DEF", "BEGIN"];

/// What closes a statement, besides `end`.
pub const BLOCK_CLOSERS: &[&str] = &["ENDIF", "ENDW", "ENDF", "ENDC"];

/// What closes a declaration or a section.
pub const DECLARATION_CLOSERS: &[&str] = &[
    "ENDI", "ENDE", "ENDH", "ENDP", "ENDFUNC", "ENDROUT", "ENDDEF", "ENDMOD", "ENDSTR", "ENDDES",
    "ENDCOND", "ENDINF",
];

pub const DECLARATIONS: &[&str] = &[
    "routine",
    "model",
    "structure",
    "design",
    "simcondition",
    "infprocedure",
    "function",
    "extern",
    "message",
    "const",
    "include",
    "resolution",
];

/// The declarations that have a `def`.
pub const COMPOSITES: &[&str] = &["model", "structure", "design", "simcondition"];

pub const STATEMENTS: &[&str] = &[
    "if",
    "ELSIF",
    "while",
    "for",
    "foreach",
    "case",
    "exit",
    "return",
    "print",
    "assert",
    "schedule",
    "cancel",
    "out",
    "interlock",
    "available",
    "eor",
    "let",
    "put",
    "observe",
    "simulate",
];

/// Keywords that may continue a statement which is already complete.
pub const CLAUSES: &[&str] = &["through", "after", "until", "every", "over", "with", "else"];

pub const ROUTINE_MEMBERS: &[&str] = &["initial", "event", "function", "extern"];
pub const PROCEDURE_MEMBERS: &[&str] = &["initial", "handling", "processing"];

/// The keywords that start a statement, and that could be names too.
pub fn statement_keywords<'w>() -> impl Iterator<Item = &'w str> {
    STATEMENTS.iter().copied().filter(|word| !is_reserved(word))
}

pub fn is_reserved(word: &str) -> bool {
    [JOINING, BLOCK_CLOSERS, DECLARATION_CLOSERS]
        .iter()
        .any(|words| words.iter().any(|reserved| reserved.eq_ignore_ascii_case(word)))
}

/// The words that may close what `keyword` opens, the usual one first.
pub fn closers(keyword: &str) -> &'static [&'static str] {
    match keyword {
        "if" => &["ENDIF"],
        "while" => &["ENDW"],
        "for" | "foreach" => &["ENDF"],
        "case" => &["ENDC"],
        "BEGIN" => &["end"],
        "initial" => &["ENDI"],
        "event" => &["ENDE"],
        "handling" => &["ENDH"],
        "processing" => &["ENDP"],
        "function" => &["ENDFUNC"],
        "routine" => &["ENDROUT"],
        "model" => &["ENDDEF", "ENDMOD"],
        "structure" => &["ENDSTR", "ENDDEF"],
        "design" => &["ENDDES"],
        "simcondition" => &["ENDCOND"],
        "infprocedure" => &["ENDINF"],
        _ => &[],
    }
}

/// Whether `typed` could be a slip for `keyword`.
pub fn resembles(typed: &str, keyword: &str) -> bool {
    let allowed = if keyword.len() > 6 { 2 } else { 1 };
    typed.len().abs_diff(keyword.len()) <= allowed
        && strsim::osa_distance(typed, &keyword.to_ascii_lowercase()) <= allowed
}

/// The closing word of `keyword`, if `typed` is a slip for it (`edne`) or spells it out (`endevent`).
pub fn closer_meant(typed: &str, keyword: &str) -> Option<&'static str> {
    let spelt_out = typed.strip_prefix("end").is_some_and(|rest| {
        rest.len() > 1 && (keyword.starts_with(rest) || keyword.ends_with(rest))
    });
    let is_meant = |closer: &&str| *closer != "end" && (spelt_out || resembles(typed, closer));
    closers(keyword).iter().copied().find(is_meant).filter(|_| typed != "end")
}

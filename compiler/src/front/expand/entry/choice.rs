//! Finds the functions that the options ask for as entry points.

use super::codes;
use crate::base::arena::Handle;
use crate::base::diagnostic::{Report, Reports};
use crate::base::options::{EntryPoints, Options};
use crate::base::source::Span;
use crate::base::symbol::Symbols;
use crate::model::attribute::AttributeKind;
use crate::model::tree::{Function, Local, LocalKind, Program};

pub(crate) fn choose(
    program: &Program,
    symbols: &Symbols,
    options: &Options,
    reports: &mut Reports,
) -> Vec<Handle<Function>> {
    let one = std::slice::from_ref(&options.entry);
    let is_entry = |(_, function): (_, &Function)| symbols[function.name] == options.entry;
    let names = match &options.entry_points {
        EntryPoints::Linked(names) => names,
        EntryPoints::Library => return library(program, reports),
        EntryPoints::Any if !program.functions.iter().any(is_entry) => {
            return library(program, reports);
        }
        _ => one,
    };
    let mut chosen = Vec::new();
    for name in names {
        match named(program, symbols, name) {
            Ok(function) if !chosen.contains(&function) => chosen.push(function),
            Err(report) => reports.push(report),
            _ => {}
        }
    }
    chosen
}

/// The error of a module that would have no entry point.
pub(crate) fn none_chosen(program: &Program, symbols: &Symbols, options: &Options) -> Report {
    match named(program, symbols, &options.entry) {
        Err(report) if options.entry_points == EntryPoints::Any => report,
        _ => Report::error(
            codes::NO_ENTRY,
            Span::NONE,
            "there is no entry point to compile",
        )
        .help("a library's entry points have an attribute such as `[shader(\"compute\")]`"),
    }
}

fn library(program: &Program, reports: &mut Reports) -> Vec<Handle<Function>> {
    let mut chosen: Vec<Handle<Function>> = Vec::new();
    for (handle, function) in program.functions.iter() {
        let Some(shader) = function.attribute(AttributeKind::Shader) else {
            continue;
        };
        let mut earlier = chosen.iter().map(|&each| &program.functions[each]);
        let error = |message| Report::error(codes::NO_ENTRY, function.span, message);
        match earlier.find(|other| other.name == function.name) {
            _ if !function.is_defined => {}
            _ if is_method(program, function) => {
                let report = error("a method cannot be an entry point");
                reports.push(report.label(shader.span, "this makes it one"));
            }
            Some(other) => {
                let report = error("two entry points have the same name");
                reports.push(report.label(other.span, "this is the other"));
            }
            None => chosen.push(handle),
        }
    }
    chosen
}

fn named(program: &Program, symbols: &Symbols, wanted: &str) -> Result<Handle<Function>, Report> {
    let name = |function: &Function| &symbols[function.name];
    let free = (program.functions.iter()).filter(|(_, function)| !is_method(program, function));
    let mut named = free.clone().filter(|each| name(each.1) == wanted);
    let defined = named.clone().filter(|each| each.1.is_defined);
    let mut defined: Vec<_> = defined.collect();
    // A helper may share the entry point's name, if it shows no sign of being one itself.
    if defined.iter().any(|each| has_stage_syntax(program, each.1)) {
        defined.retain(|each| has_stage_syntax(program, each.1));
    }
    let error = |span, message| Report::error(codes::NO_ENTRY, span, message);
    Err(match (&defined[..], named.next()) {
        ([(entry, _)], _) => return Ok(*entry),
        ([(_, first), (_, second), ..], _) => {
            let message = format!("the entry point `{wanted}` is overloaded");
            error(second.span, message).label(first.span, "it could also be this one")
        }
        (_, Some((_, declared))) => {
            let message = format!("the entry point `{wanted}` has no body");
            error(declared.span, message)
        }
        _ => {
            let message = format!("cannot find the entry point `{wanted}`");
            error(Span::NONE, message).suggest(wanted, free.map(|each| name(each.1)))
        }
    })
}

fn is_method(program: &Program, function: &Function) -> bool {
    let first = program.local_lists[function.parameters].first();
    first.is_some_and(|&local| program.locals[local].kind == LocalKind::This)
}

fn has_stage_syntax(program: &Program, function: &Function) -> bool {
    let mut parameters = program.local_lists[function.parameters].iter();
    let has_semantic = |&local: &Handle<Local>| {
        let varying = program.locals[local].varying.as_ref();
        varying.is_some_and(|varying| varying.semantic.is_some())
    };
    function.result_varying.semantic.is_some()
        || !function.attributes.is_empty()
        || parameters.any(has_semantic)
}

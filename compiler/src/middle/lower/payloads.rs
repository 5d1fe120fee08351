//! Gives the payloads of `TraceRay` and `CallShader` the locations that DXC gives them.

use rustc_hash::FxHashMap;

use super::uses::Uses;
use crate::base::arena::Handle;
use crate::model::global::{Global, Space};
use crate::model::stage::Exchange;
use crate::model::tree::{Entry, Program};

/// Each kind counts from zero, in the order in which a breadth-first walk of the calls meets them.
pub(super) fn locations(program: &Program, entries: &[Entry]) -> FxHashMap<Handle<Global>, u32> {
    let mut locations = FxHashMap::default();
    if program.exchanges.is_empty() {
        return locations;
    }
    let (mut rays, mut calls) = (0.., 0..);
    let mut seen = vec![false; program.functions.len()];
    let mut queue: Vec<_> = entries.iter().map(|entry| entry.wrapper).collect();
    let mut position = 0;
    while let Some(&function) = queue.get(position) {
        position += 1;
        let uses = Uses::of_function(program, function);
        for &global in uses.globals.iter().rev() {
            let numbers = match program.globals[global].space {
                Space::Exchange(Exchange::Payload) => &mut rays,
                Space::Exchange(Exchange::CallableData) => &mut calls,
                _ => continue,
            };
            if !locations.contains_key(&global) {
                locations.extend(numbers.next().map(|location| (global, location)));
            }
        }
        let callees = uses.calls.iter().rev().map(|&(callee, _)| callee);
        queue.extend(callees.filter(|callee| !std::mem::replace(&mut seen[callee.index()], true)));
    }
    locations
}

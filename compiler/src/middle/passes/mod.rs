//! The passes, which take the IR from what lowering makes to what the emitter accepts.
//!
//! They make the module legal for Vulkan and remove what is plainly needless. Everything else is
//! left to drivers. Without optimisation, only the functions that need legalising are touched.

pub(crate) mod codes;
mod legalise;
mod optimise;
pub(crate) mod portable;

use std::mem;

use self::legalise::{exits, interpolants, marks, mesh, offsets, resources, verify};
use self::optimise::prune::{self, Purity};
use self::optimise::simplify::{self, Loops};
use self::optimise::{components, inline, inline_choice, split, unreached};
use crate::base::diagnostic::Reports;
use crate::base::options::{Options, Stage};
use crate::base::symbol::Symbols;
use crate::middle::ir::{Function, Module, Phase, validate};

pub(crate) fn run(
    module: &mut Module,
    symbols: &Symbols,
    options: &Options,
    reports: &mut Reports,
) {
    let check = |module: &Module, pass| validate(module, symbols, Phase::Passes, pass);

    // Forwarding removes the stores that carry the mark, so it is spread first.
    marks::spread_precise(module);

    // naga copies every constant into every function, so what is left of a long chain of calls is
    // inlined again. Other targets could not tell a debugger of that.
    for _ in 0..if options.switches().naga_subset { 3 } else { 1 } {
        let Some(choice) = inline_choice::choose(module, symbols, options, reports) else {
            return;
        };
        inline::inline(module, &choice);
        if !choice.is_cut_short {
            break;
        }
    }
    check(module, "inlining");

    let mut purity = Purity::default();
    each_function(module, |module, mut function| {
        let is_mesh = module.point_of(&function).stage == Stage::Mesh;
        if options.optimise || is_mesh || verify::is_unresolved(module, &function) {
            function = split::split(module, function);
            function = clean(module, function, Loops::Keep, &purity);
            // Unrolling is the last resort, since it multiplies the code.
            if verify::is_unresolved(module, &function) {
                function = clean(module, function, Loops::Unroll, &purity);
            }
            if options.optimise && components::cut_unread(module, &mut function) {
                function = clean(module, function, Loops::Keep, &purity);
            }
        }
        if is_mesh {
            function = mesh::store_to_outputs(module, function, reports);
        }
        purity.record(module, &function);
        function
    });
    // What is no longer called must not be blamed for anything.
    unreached::drop_unreached(module);
    check(module, "simplification");

    let mut purity = Purity::default();
    each_function(module, |module, mut function| {
        if verify::is_unresolved(module, &function) {
            function = interpolants::trace(module, function, reports);
            if options.stated_model() >= (6, 7) {
                function = offsets::fold_into_coordinates(module, function);
            }
            function = resources::resolve(module, function, reports);
            if !reports.has_errors() {
                function = clean(module, function, Loops::Keep, &purity);
            }
        }
        verify::verify(module, &function, reports);
        purity.record(module, &function);
        exits::flatten(module, function)
    });
    if reports.has_errors() {
        return;
    }
    unreached::drop_unreached(module);
    // Only now does each resource stand beside its index.
    marks::spread_non_uniform(module);
    validate(module, symbols, Phase::Final, "legalisation");

    portable::run(module, symbols, options, reports);
    validate(module, symbols, Phase::Final, "rewriting for the target");
}

fn clean(module: &mut Module, function: Function, loops: Loops, purity: &Purity) -> Function {
    let mut function = simplify::simplify(module, &function, loops);
    prune::prune(module, &mut function, purity);
    function
}

/// Replaces each function, callees first.
fn each_function(module: &mut Module, mut pass: impl FnMut(&mut Module, Function) -> Function) {
    for handle in module.functions.handles() {
        let stand_in = module.functions[handle].signature();
        let function = mem::replace(&mut module.functions[handle], stand_in);
        module.functions[handle] = pass(module, function);
    }
}

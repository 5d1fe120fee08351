//! What SPIR-V cannot tell naga, or what its reader loses, put into the module that it has read.

use naga::{
    AtomicFunction, BinaryOperator, Binding, Block, Expression, Function, Handle, Interpolation,
    LocalVariable, Module, Sampling, Span, Statement, Type, TypeInner, UniqueArena,
};
use rspirv::spirv::{Decoration, Op, StorageClass};
use rustc_hash::FxHashMap;

use crate::back::listing::instructions;

/// An expression gets a name of its own at this depth, since its readers and writers recurse.
const EXPRESSION_DEPTH: u32 = 24;

pub(super) fn repair(module: &mut Module, words: &[u32]) {
    restore_sampling(module, words);
    for (_, function) in module.functions.iter_mut() {
        name_deep_expressions(function);
        edit_blocks(function, &mut |function, block| {
            strengthen_exchanges(&module.types, function, block)
        });
    }
}

/// Gives `edit` each block of a function, after those inside it.
pub(super) fn edit_blocks(
    function: &mut Function,
    edit: &mut impl FnMut(&mut Function, &mut Block),
) {
    fn walk(
        function: &mut Function,
        block: &mut Block,
        edit: &mut impl FnMut(&mut Function, &mut Block),
    ) {
        for statement in block.iter_mut() {
            match statement {
                Statement::Block(inner) => walk(function, inner, edit),
                Statement::If {
                    accept: first,
                    reject: second,
                    ..
                }
                | Statement::Loop {
                    body: first,
                    continuing: second,
                    ..
                } => {
                    walk(function, first, edit);
                    walk(function, second, edit);
                }
                Statement::Switch { cases, .. } => {
                    cases
                        .iter_mut()
                        .for_each(|case| walk(function, &mut case.body, edit));
                }
                _ => {}
            }
        }
        edit(function, block);
    }
    let mut body = std::mem::take(&mut function.body);
    walk(function, &mut body, edit);
    function.body = body;
}

/// Makes `expression` the address of a new variable, which keeps its place before its uses.
pub(super) fn become_variable(
    function: &mut Function,
    expression: Handle<Expression>,
    ty: Handle<Type>,
) {
    let variable = LocalVariable {
        name: None,
        ty,
        init: None,
    };
    let variable = function.local_variables.append(variable, Span::UNDEFINED);
    function.expressions[expression] = Expression::LocalVariable(variable);
}

/// naga's compare-exchange may fail although the values are equal, and HLSL's may not. Only naga's
/// own result says which happened, so a loop tries again until the exchange is made or refused.
fn strengthen_exchanges(types: &UniqueArena<Type>, function: &mut Function, block: &mut Block) {
    for statement in block.iter_mut() {
        let Statement::Atomic {
            fun: AtomicFunction::Exchange {
                compare: Some(comparand),
            },
            result: Some(result),
            ..
        } = statement
        else {
            continue;
        };
        let (pair, comparand) = (*result, *comparand);
        let Expression::AtomicResult { ty, .. } = function.expressions[pair] else {
            continue;
        };
        let TypeInner::Struct { members, .. } = &types[ty].inner else {
            continue;
        };
        // The reader takes the old value from the pair at once, and uses nothing else of it.
        let mut later = function.expressions.range_from(pair.index() + 1);
        let Some(old) = later.next() else {
            continue;
        };
        let mut add = |expression| function.expressions.append(expression, Span::UNDEFINED);
        *result = add(Expression::AtomicResult {
            ty,
            comparison: true,
        });
        let [found, is_exchanged] = [0, 1].map(|index| {
            add(Expression::AccessIndex {
                base: *result,
                index,
            })
        });
        let differs = add(Expression::Binary {
            op: BinaryOperator::NotEqual,
            left: found,
            right: comparand,
        });
        let is_done = add(Expression::Binary {
            op: BinaryOperator::LogicalOr,
            left: is_exchanged,
            right: differs,
        });
        become_variable(function, pair, members[0].ty);
        function.expressions[old] = Expression::Load { pointer: pair };
        let body = vec![
            statement.clone(),
            Statement::Emit(function.expressions.range_from(found.index())),
            Statement::Store {
                pointer: pair,
                value: found,
            },
            Statement::If {
                condition: is_done,
                accept: vec![Statement::Break].into(),
                reject: Block::new(),
            },
        ];
        *statement = Statement::Loop {
            body: body.into(),
            continuing: Block::new(),
            break_if: None,
        };
    }
}

fn name_deep_expressions(function: &mut Function) {
    let mut depths: Vec<u32> = Vec::with_capacity(function.expressions.len());
    for (handle, expression) in function.expressions.iter() {
        let depth_of = |operand: &Handle<Expression>| depths[operand.index()];
        let (deepest, is_value) = match expression {
            Expression::Access { base, index } => (depth_of(base).max(depth_of(index)), false),
            Expression::AccessIndex { base, .. } => (depth_of(base), false),
            Expression::Unary { expr: only, .. }
            | Expression::As { expr: only, .. }
            | Expression::Splat { value: only, .. }
            | Expression::Swizzle { vector: only, .. }
            | Expression::Relational { argument: only, .. } => (depth_of(only), true),
            Expression::Binary { left, right, .. } => (depth_of(left).max(depth_of(right)), true),
            Expression::Select {
                condition,
                accept,
                reject,
            } => (
                [condition, accept, reject]
                    .map(depth_of)
                    .into_iter()
                    .fold(0, u32::max),
                true,
            ),
            Expression::Math {
                arg,
                arg1,
                arg2,
                arg3,
                ..
            } => (
                arg1.iter()
                    .chain(arg2)
                    .chain(arg3)
                    .map(depth_of)
                    .fold(depth_of(arg), u32::max),
                true,
            ),
            Expression::Compose { components, .. } => {
                (components.iter().map(depth_of).fold(0, u32::max), true)
            }
            _ => (0, false),
        };
        let is_named = is_value && deepest >= EXPRESSION_DEPTH;
        if is_named {
            function
                .named_expressions
                .insert(handle, format!("part{}", handle.index()));
        }
        depths.push(if is_named { 0 } else { deepest + 1 });
    }
}

/// The reader forgets `centroid` and `sample` on a varying that has perspective.
fn restore_sampling(module: &mut Module, words: &[u32]) {
    let (mut locations, mut samplings) = (FxHashMap::default(), FxHashMap::default());
    let mut by_place = FxHashMap::default();
    for range in instructions(words).flatten() {
        let instruction = &words[range];
        match (Op::from_u32(instruction[0] & 0xffff), &instruction[1..]) {
            (Some(Op::Decorate), &[id, decoration, ref rest @ ..]) => {
                match Decoration::from_u32(decoration) {
                    Some(Decoration::Location) => _ = locations.insert(id, rest[0]),
                    Some(Decoration::Centroid) => _ = samplings.insert(id, Sampling::Centroid),
                    Some(Decoration::Sample) => _ = samplings.insert(id, Sampling::Sample),
                    _ => {}
                }
            }
            (Some(Op::Variable), &[_, id, class, ..]) => {
                if let Some((&location, &sampling)) = locations.get(&id).zip(samplings.get(&id)) {
                    by_place.insert((class, location), sampling);
                }
            }
            _ => {}
        }
    }
    let restore = |class: StorageClass, binding: &mut Option<Binding>| {
        if let Some(Binding::Location {
            location,
            interpolation: Some(Interpolation::Perspective),
            sampling,
            ..
        }) = binding
        {
            *sampling = by_place
                .get(&(class as u32, *location))
                .copied()
                .or(*sampling);
        }
    };
    // Locations tell the varyings of several entry points apart only if there is one.
    let [entry] = &mut module.entry_points[..] else {
        return;
    };
    for argument in &mut entry.function.arguments {
        restore(StorageClass::Input, &mut argument.binding);
    }
    if let Some(result) = &mut entry.function.result {
        let mut outputs = module.types[result.ty].clone();
        if let TypeInner::Struct { members, .. } = &mut outputs.inner {
            members
                .iter_mut()
                .for_each(|member| restore(StorageClass::Output, &mut member.binding));
            if outputs != module.types[result.ty] {
                module.types.replace(result.ty, outputs);
            }
        }
    }
}

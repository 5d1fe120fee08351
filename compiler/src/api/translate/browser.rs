//! What a browser wants of WGSL and naga does not: directives, values that it can see are uniform,
//! a vote in every ballot, and the number of a texture's layers.

use naga::{
    AddressSpace, Arena, Barrier, Binding, Block, BuiltIn, Expression, Function, FunctionArgument,
    GlobalVariable, ImageQuery, Literal, Module, ShaderStage, Span, Statement, Type, TypeInner,
    UniqueArena,
};

use super::repair::{become_variable, edit_blocks};
use crate::api::{Error, Shader};
use crate::model::reflection::Reflection;

/// [`Shader::to_wgsl`] for a module of the `webgpu` target that a host has since bound and linked.
/// It is the harness's way in, and no part of the API.
pub fn browser_wgsl(words: Vec<u32>, features: Vec<&'static str>) -> Result<String, Error> {
    let shader = Shader {
        name: "the module".into(),
        words,
        reflection: Reflection {
            webgpu_features: Some(features),
            ..Reflection::default()
        },
        record: Default::default(),
    };
    shader.to_wgsl()
}

/// naga writes the largest float with the fewest digits that round to it. They are a little larger
/// than it is, which a browser refuses.
pub(super) fn finish(module: &Module, features: &[&str], text: &str) -> String {
    directives(module, features) + &text.replace(&format!("{}f", f32::MAX), "0x1.fffffep127f")
}

/// HLSL allows derivatives and wave operations under a branch that varies.
fn directives(module: &Module, features: &[&str]) -> String {
    let mut text = String::new();
    if features.contains(&"subgroups") {
        text += "enable subgroups;\ndiagnostic(off, subgroup_uniformity);\n";
    }
    if module
        .entry_points
        .iter()
        .any(|entry| entry.stage == ShaderStage::Fragment)
    {
        text += "diagnostic(off, derivative_uniformity);\n";
    }
    text
}

pub(super) fn conform(module: &mut Module) {
    for index in 0..module.entry_points.len() {
        pass_group_id(module, index);
    }
    let Module {
        types,
        global_variables,
        functions,
        ..
    } = module;
    for (_, function) in functions.iter_mut() {
        count_layers(function, types, global_variables);
        edit_blocks(function, &mut |function, block| {
            block
                .iter_mut()
                .for_each(|statement| give_ballot_its_vote(function, statement));
            load_uniformly(function, block, |global| {
                let global = &global_variables[global];
                let is_plain = matches!(types[global.ty].inner, TypeInner::Scalar(_));
                (is_plain && global.space == AddressSpace::WorkGroup).then_some(global.ty)
            });
        });
    }
}

/// naga's entry point copies its inputs to private variables and calls ours. No such variable counts
/// as uniform, so the group's id goes as an argument.
fn pass_group_id(module: &mut Module, entry: usize) -> Option<()> {
    let outer = &mut module.entry_points[entry].function;
    let is_group_id = |value| match outer.expressions[value] {
        Expression::FunctionArgument(index) => {
            outer.arguments[index as usize].binding == Some(Binding::BuiltIn(BuiltIn::WorkGroupId))
        }
        _ => false,
    };
    let (position, private, id) =
        outer
            .body
            .iter()
            .enumerate()
            .find_map(|(position, statement)| match *statement {
                Statement::Store { pointer, value } if is_group_id(value) => {
                    Some((position, pointer, value))
                }
                _ => None,
            })?;
    let Expression::GlobalVariable(private) = outer.expressions[private] else {
        return None;
    };
    outer.body.cull(position..=position);
    let inner = outer
        .body
        .iter_mut()
        .find_map(|statement| match statement {
            Statement::Call {
                function,
                arguments,
                ..
            } => {
                arguments.push(id);
                Some(*function)
            }
            _ => None,
        })?;
    let (inner, ty) = (
        &mut module.functions[inner],
        module.global_variables[private].ty,
    );
    inner.arguments.push(FunctionArgument {
        name: Some("group_id".into()),
        ty,
        binding: None,
    });
    let value = inner
        .expressions
        .append(Expression::FunctionArgument(0), Span::UNDEFINED);
    let addresses = inner
        .expressions
        .iter()
        .filter(|(_, each)| **each == Expression::GlobalVariable(private));
    for pointer in Vec::from_iter(addresses.map(|(handle, _)| handle)) {
        become_variable(inner, pointer, ty);
        inner
            .body
            .splice(0..0, vec![Statement::Store { pointer, value }].into());
    }
    Some(())
}

/// A load of a workgroup variable between two barriers is what `workgroupUniformLoad` does.
fn load_uniformly(
    function: &mut Function,
    block: &mut Block,
    shared_type: impl Fn(naga::Handle<GlobalVariable>) -> Option<naga::Handle<Type>>,
) {
    const SYNC: Barrier = Barrier::WORK_GROUP;
    for start in (0..block.len()).rev() {
        if let [
            Statement::ControlBarrier(SYNC),
            Statement::Emit(range),
            Statement::ControlBarrier(SYNC),
            ..,
        ] = &block[start..]
            && let Some((result, last)) = range.first_and_last()
            && result == last
            && let Expression::Load { pointer } = function.expressions[result]
            && let Expression::GlobalVariable(global) = function.expressions[pointer]
            && let Some(ty) = shared_type(global)
        {
            function.expressions[result] = Expression::WorkGroupUniformLoadResult { ty };
            let load = Statement::WorkGroupUniformLoad { pointer, result };
            block.splice(start..start + 3, vec![load].into());
        }
    }
}

/// SPIR-V has the layers as the third component of a size, which naga reads as having only two.
fn count_layers(
    function: &mut Function,
    types: &UniqueArena<Type>,
    globals: &Arena<GlobalVariable>,
) {
    let Function {
        expressions,
        arguments,
        ..
    } = function;
    for handle in Vec::from_iter(expressions.iter().map(|(handle, _)| handle)) {
        if let Expression::AccessIndex { base, index: 2 } = expressions[handle]
            && let Expression::ImageQuery { image, .. } = expressions[base]
            && let Some(ty) = match expressions[image] {
                Expression::GlobalVariable(global) => Some(globals[global].ty),
                Expression::FunctionArgument(index) => Some(arguments[index as usize].ty),
                _ => None,
            }
            && let TypeInner::Image { arrayed: true, .. } = types[ty].inner
        {
            let query = ImageQuery::NumLayers;
            expressions[handle] = Expression::ImageQuery { image, query };
        }
    }
}

/// naga leaves out a vote that is always true.
fn give_ballot_its_vote(function: &mut Function, statement: &mut Statement) {
    if let Statement::SubgroupBallot {
        predicate: vote @ None,
        ..
    } = statement
    {
        let truth = Expression::Literal(Literal::Bool(true));
        *vote = Some(function.expressions.append(truth, Span::UNDEFINED));
    }
}

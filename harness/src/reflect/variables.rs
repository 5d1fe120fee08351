//! Reading an [`Interface`] from a module's global variables.

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Dim, ExecutionMode, Op, StorageClass};

use super::index::{Index, literal};
use super::load::load;
use super::{
    Access, Constant, Count, Descriptor, INTERPOLATIONS, Image, Interface, Semantic, Shape,
    Variable, Varying, View,
};

impl Interface {
    /// The interface of the module's first entry point.
    pub fn read(words: &[u32]) -> Result<Self, String> {
        let module = load(words).map_err(|error| format!("the module is not SPIR-V: {error}"))?;
        read(&module).ok_or_else(|| "the module's entry point or variables are malformed".into())
    }
}

fn read(module: &Module) -> Option<Interface> {
    let index = Index::new(module);
    let [
        Operand::ExecutionModel(model),
        _,
        Operand::LiteralString(entry),
        ..,
    ] = module.entry_points.first()?.operands.as_slice()
    else {
        return None;
    };
    let capabilities = module.capabilities.iter().flat_map(|c| &c.operands);
    let mut interface = Interface {
        entry: entry.clone(),
        model: *model,
        workgroup_size: module.execution_modes.iter().find_map(workgroup_size),
        capabilities: capabilities.map(Operand::unwrap_capability).collect(),
        variables: Vec::new(),
        inputs: Vec::new(),
        outputs: Vec::new(),
        constants: Vec::new(),
    };
    for global in &module.types_global_values {
        let Some(&Operand::StorageClass(class)) = global.operands.first() else {
            interface.constants.extend(constant(&index, global));
            continue;
        };
        match class {
            _ if global.class.opcode != Op::Variable => {}
            StorageClass::Input => interface.inputs.push(varying(&index, global)?),
            StorageClass::Output => interface.outputs.push(varying(&index, global)?),
            StorageClass::Uniform
            | StorageClass::UniformConstant
            | StorageClass::StorageBuffer
            | StorageClass::PushConstant => {
                interface.variables.push(variable(&index, global, class)?);
            }
            _ => {}
        }
    }
    link_counters(&mut interface.variables);
    Some(interface)
}

fn workgroup_size(mode: &Instruction) -> Option<[u32; 3]> {
    if mode.operands.get(1)? != &Operand::ExecutionMode(ExecutionMode::LocalSize) {
        return None;
    }
    let [x, y, z] = [2, 3, 4].map(|operand| literal(&mode.operands, operand));
    Some([x?, y?, z?])
}

fn constant(index: &Index<'_>, global: &Instruction) -> Option<Constant> {
    let id = global.result_id?;
    Some(Constant {
        id,
        number: index.number((id, None), Decoration::SpecId)?,
        scalar: index.scalar(index.definition(global.result_type?)?)?,
    })
}

fn pointee<'a>(index: &Index<'a>, global: &Instruction) -> Option<&'a Instruction> {
    index.operand(index.definition(global.result_type?)?, 1)
}

fn varying(index: &Index<'_>, global: &Instruction) -> Option<Varying> {
    let id = global.result_id?;
    let (own, value) = ((id, None), pointee(index, global)?);
    let name = index.name(own);
    // glslang records the semantic in a decoration, and DXC in the name.
    let semantic = match index.decoration(own, Decoration::UserSemantic) {
        Some([Operand::LiteralString(semantic)]) => Some(semantic.as_str()),
        _ => name
            .strip_prefix("in.var.")
            .or(name.strip_prefix("out.var.")),
    };
    Some(Varying {
        id,
        name: name.to_owned(),
        location: index.number(own, Decoration::Location),
        built_in: match index.decoration(own, Decoration::BuiltIn) {
            Some([Operand::BuiltIn(built_in)]) => Some(*built_in),
            _ => None,
        },
        semantic: semantic.map(Semantic::parse),
        shape: index.shape(value, None),
        locations: index.locations(value)?,
        interpolation: (INTERPOLATIONS.into_iter())
            .filter(|&decoration| index.has(own, decoration))
            .collect(),
        used: index.used.contains(&id),
    })
}

fn variable(index: &Index<'_>, global: &Instruction, class: StorageClass) -> Option<Variable> {
    let id = global.result_id?;
    let own = (id, None);
    let (mut element, mut count) = (pointee(index, global)?, Count::One);
    while let Op::TypeArray | Op::TypeRuntimeArray = element.class.opcode {
        count = match (count, index.constant(element, 1)) {
            (Count::One, Some(length)) => Count::Array(length),
            (Count::Array(outer), Some(length)) => Count::Array(outer.checked_mul(length)?),
            _ => Count::Unbounded,
        };
        element = index.operand(element, 0)?;
    }
    // glslang names a cbuffer's type and not its variable.
    let name = match (index.name(own), index.name((element.result_id?, None))) {
        ("", "$Global") | ("globalParams", _) => "$Globals",
        ("", name) | (name, _) => name,
    };
    let shape = index.shape(element, None);
    Some(Variable {
        id,
        name: name.to_owned(),
        set: index.number(own, Decoration::DescriptorSet).unwrap_or(0),
        binding: index.number(own, Decoration::Binding).unwrap_or(0),
        register: None,
        descriptor: descriptor(index, id, element, class)?,
        count,
        used: index.used.contains(&id),
        compared: index.compared.contains(&id),
        least_size: shape.as_ref().map_or(0, Shape::size),
        shape,
        counter_of: None,
        format: None,
    })
}

fn descriptor(
    index: &Index<'_>,
    variable: u32,
    element: &Instruction,
    class: StorageClass,
) -> Option<Descriptor> {
    let block = element.result_id?;
    let is_storage =
        class == StorageClass::StorageBuffer || index.has((block, None), Decoration::BufferBlock);
    Some(match element.class.opcode {
        Op::TypeStruct if class == StorageClass::PushConstant => Descriptor::PushConstants,
        Op::TypeStruct if is_storage => {
            let is_fixed = |subject| index.has(subject, Decoration::NonWritable);
            let mut members = (0..element.operands.len() as u32).map(|i| (block, Some(i)));
            let read_only = is_fixed((variable, None)) || members.all(is_fixed);
            Descriptor::Storage { read_only }
        }
        Op::TypeStruct if class == StorageClass::Uniform => Descriptor::Uniform,
        Op::TypeSampler => Descriptor::Sampler,
        Op::TypeImage => image(index, variable, element)?,
        Op::TypeSampledImage => Descriptor::Unbindable("combined image samplers"),
        Op::TypeAccelerationStructureKHR => Descriptor::Unbindable("acceleration structures"),
        _ => Descriptor::Unbindable("resources inside structs"),
    })
}

fn image(index: &Index<'_>, variable: u32, definition: &Instruction) -> Option<Descriptor> {
    let view = match definition.operands.get(1)? {
        Operand::Dim(Dim::Dim1D) => View::One,
        Operand::Dim(Dim::Dim2D) => View::Two,
        Operand::Dim(Dim::Dim3D) => View::Three,
        Operand::Dim(Dim::DimCube) => View::Cube,
        Operand::Dim(Dim::DimBuffer) => return Some(Descriptor::Unbindable("texel buffers")),
        _ => return Some(Descriptor::Unbindable("subpass inputs")),
    };
    let is_set = |operand| literal(&definition.operands, operand) == Some(1);
    let image = Image {
        view,
        depth: is_set(2),
        arrayed: is_set(3),
        multisampled: is_set(4),
        format: definition.operands.get(6)?.unwrap_image_format(),
        scalar: index.scalar(index.operand(definition, 0)?)?,
    };
    let has = |decoration| index.has((variable, None), decoration);
    let access = match literal(&definition.operands, 5)? {
        0 | 1 => return Some(Descriptor::Texture(image)),
        _ if index.atomic.contains(&variable) => Access::Atomic,
        _ if has(Decoration::NonReadable) => Access::Write,
        _ if has(Decoration::NonWritable) => Access::Read,
        _ => Access::ReadWrite,
    };
    Some(Descriptor::StorageTexture(image, access))
}

/// DXC and glslang each name a counter after its buffer.
fn link_counters(variables: &mut [Variable]) {
    for counter in 0..variables.len() {
        let name = &variables[counter].name;
        let buffer = (name.strip_prefix("counter.var.")).or(name.strip_suffix("@count"));
        variables[counter].counter_of =
            (variables.iter()).position(|variable| Some(variable.name.as_str()) == buffer);
    }
}

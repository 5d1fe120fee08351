//! Reading an [`Interface`] from a module's global variables.

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Capability, Decoration, Dim, ExecutionMode, ExecutionModel, Op, StorageClass};

use super::index::{Index, id, literal};
use super::load::load;
use super::{
    Access, Constant, Count, Descriptor, INTERPOLATIONS, Image, Interface, NO_VARIABLE,
    RESOURCE_HEAP, SAMPLER_HEAP, Semantic, Shape, Texels, Variable, Varying, View, capabilities,
    declared_format,
};
use crate::case::{Format, Stage};

impl Interface {
    /// The interface of the module's first entry point.
    pub fn read(words: &[u32]) -> Result<Self, String> {
        Self::read_chosen(words, |module| Ok(module.entry_points.first()))
    }

    /// That of the entry point with this name. Compilers rename a module's only one, so any name
    /// finds that.
    pub fn of_entry(words: &[u32], name: &str, stage: Stage) -> Result<Self, String> {
        Self::read_chosen(words, |module| {
            let all = module.entry_points.iter();
            let of_stage = all.filter(|entry| {
                matches!(entry.operands.first(), Some(&Operand::ExecutionModel(model)) if stage_of(model) == stage)
            });
            let (of_stage, wanted): (Vec<_>, _) = (of_stage.collect(), Operand::from(name));
            let named = of_stage
                .iter()
                .find(|entry| entry.operands.get(2) == Some(&wanted));
            match (named, &of_stage[..]) {
                (Some(entry), _) | (_, [entry]) => Ok(Some(*entry)),
                _ => Err(format!(
                    "the module has no {} entry point `{name}`",
                    stage.name()
                )),
            }
        })
    }

    pub fn stage(&self) -> Stage {
        stage_of(self.model)
    }

    fn read_chosen(
        words: &[u32],
        choose: impl Fn(&Module) -> Result<Option<&Instruction>, String>,
    ) -> Result<Self, String> {
        let module = load(words).map_err(|error| format!("the module is not SPIR-V: {error}"))?;
        let interface = choose(&module)?.and_then(|entry| read(&module, entry));
        interface.ok_or_else(|| "the module's entry point or variables are malformed".into())
    }
}

fn stage_of(model: ExecutionModel) -> Stage {
    use ExecutionModel as Model;
    match model {
        Model::Vertex => Stage::Vertex,
        Model::TessellationControl => Stage::Hull,
        Model::TessellationEvaluation => Stage::Domain,
        Model::Geometry => Stage::Geometry,
        Model::Fragment => Stage::Pixel,
        Model::TaskEXT | Model::TaskNV => Stage::Amplification,
        Model::MeshEXT | Model::MeshNV => Stage::Mesh,
        Model::RayGenerationKHR => Stage::RayGeneration,
        Model::IntersectionKHR => Stage::Intersection,
        Model::AnyHitKHR => Stage::AnyHit,
        Model::ClosestHitKHR => Stage::ClosestHit,
        Model::MissKHR => Stage::Miss,
        Model::CallableKHR => Stage::Callable,
        _ => Stage::Compute,
    }
}

fn read(module: &Module, entry_point: &Instruction) -> Option<Interface> {
    let [
        Operand::ExecutionModel(model),
        Operand::IdRef(function),
        Operand::LiteralString(entry),
        listed @ ..,
    ] = entry_point.operands.as_slice()
    else {
        return None;
    };
    let index = Index::new(module, *function);
    let own_modes = (module.execution_modes.iter()).filter(|mode| id(mode, 0) == Some(*function));
    let mode = |mode: &Instruction| match mode.operands.get(1)? {
        Operand::ExecutionMode(name) => Some((*name, literal(&mode.operands, 2))),
        _ => None,
    };
    let floats =
        (module.types_global_values.iter()).filter(|each| each.class.opcode == Op::TypeFloat);
    let mut interface = Interface {
        webgpu_features: Vec::new(),
        entry: entry.clone(),
        model: *model,
        function: *function,
        modes: own_modes.clone().filter_map(mode).collect(),
        workgroup_size: (own_modes.clone()).find_map(|mode| workgroup_size(&index, mode)),
        capabilities: capabilities::declared(module),
        idle_capabilities: capabilities::idle(module),
        float_widths: floats
            .filter_map(|float| literal(&float.operands, 0))
            .collect(),
        float_atomics: index.float_atomics.clone(),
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
            StorageClass::Input | StorageClass::Output
                if !listed.contains(&Operand::IdRef(global.result_id?)) => {}
            StorageClass::Input => interface
                .inputs
                .push(varying(&index, global, *model, class)?),
            StorageClass::Output => interface
                .outputs
                .push(varying(&index, global, *model, class)?),
            StorageClass::Uniform
            | StorageClass::UniformConstant
            | StorageClass::StorageBuffer
            | StorageClass::ShaderRecordBufferKHR
            | StorageClass::PushConstant => {
                interface.variables.push(variable(&index, global, class)?);
            }
            _ => {}
        }
    }
    if (interface.capabilities).contains(&Capability::DescriptorHeapEXT) {
        let variables = module
            .types_global_values
            .iter()
            .filter_map(|global| heap_view(&index, global));
        interface.variables.extend(variables);
    }
    link_counters(&mut interface.variables);
    Some(interface)
}

fn workgroup_size(index: &Index<'_>, mode: &Instruction) -> Option<[u32; 3]> {
    let [x, y, z] = [2, 3, 4].map(|operand| match mode.operands.get(1)? {
        Operand::ExecutionMode(ExecutionMode::LocalSize) => literal(&mode.operands, operand),
        Operand::ExecutionMode(ExecutionMode::LocalSizeId) => index.constant(mode, operand),
        _ => None,
    });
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

fn varying(
    index: &Index<'_>,
    global: &Instruction,
    model: ExecutionModel,
    class: StorageClass,
) -> Option<Varying> {
    use ExecutionModel as Model;
    let id = global.result_id?;
    let (own, mut value) = ((id, None), pointee(index, global)?);
    let patch = index.has(own, Decoration::Patch);
    let is_for_each_vertex = match (model, class) {
        (Model::TessellationControl, _)
        | (Model::TessellationEvaluation | Model::Geometry, StorageClass::Input)
        | (Model::MeshEXT | Model::MeshNV, StorageClass::Output) => !patch,
        _ => index.has(own, Decoration::PerVertexKHR),
    };
    if is_for_each_vertex && value.class.opcode == Op::TypeArray {
        value = index.operand(value, 0)?;
    }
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
        patch,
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
        partner: None,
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

/// A real heap has no variable for each kind of resource, only the type of an array of that kind.
fn heap_view(index: &Index<'_>, array: &Instruction) -> Option<Variable> {
    let element = index
        .operand(array, 0)
        .filter(|_| array.class.opcode == Op::TypeRuntimeArray)?;
    let descriptor = match (element.class.opcode, element.operands.first()) {
        (Op::TypeBufferEXT, Some(Operand::StorageClass(StorageClass::Uniform))) => {
            Descriptor::Uniform
        }
        (Op::TypeBufferEXT, _) => Descriptor::Storage { read_only: false },
        _ => descriptor(index, NO_VARIABLE, element, StorageClass::UniformConstant)?,
    };
    let name = match descriptor {
        Descriptor::Unbindable(_) => return None,
        Descriptor::Sampler => SAMPLER_HEAP,
        _ => RESOURCE_HEAP,
    };
    Some(Variable {
        id: NO_VARIABLE,
        name: name.into(),
        set: 0,
        binding: u32::MAX,
        register: None,
        partner: None,
        descriptor,
        count: Count::Unbounded,
        used: true,
        compared: false,
        least_size: 0,
        shape: None,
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
        Op::TypeStruct if class == StorageClass::ShaderRecordBufferKHR => Descriptor::ShaderRecord,
        Op::TypeStruct if is_storage => {
            let is_fixed = |subject| index.has(subject, Decoration::NonWritable);
            let mut members = (0..element.operands.len() as u32).map(|i| (block, Some(i)));
            let read_only = is_fixed((variable, None)) || members.all(is_fixed);
            Descriptor::Storage { read_only }
        }
        Op::TypeStruct if class == StorageClass::Uniform => Descriptor::Uniform,
        Op::TypeSampler => Descriptor::Sampler,
        Op::TypeImage => image(index, variable, element)?,
        Op::TypeSampledImage => match image(index, variable, index.operand(element, 0)?)? {
            Descriptor::Texture(image) => Descriptor::Combined(image),
            texel_buffer => texel_buffer,
        },
        Op::TypeAccelerationStructureKHR => Descriptor::Scene,
        _ => Descriptor::Unbindable("resources inside structs"),
    })
}

fn image(index: &Index<'_>, variable: u32, definition: &Instruction) -> Option<Descriptor> {
    let dimension = definition.operands.get(1)?;
    let view = match dimension {
        Operand::Dim(Dim::Dim1D | Dim::DimBuffer) => View::One,
        Operand::Dim(Dim::Dim2D | Dim::DimSubpassData) => View::Two,
        Operand::Dim(Dim::Dim3D) => View::Three,
        Operand::Dim(Dim::DimCube) => View::Cube,
        _ => return Some(Descriptor::Unbindable("images of that dimension")),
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
        sampled if *dimension == Operand::Dim(Dim::DimBuffer) => {
            return Some(Descriptor::TexelBuffer(Texels {
                writable: sampled == 2,
                format: declared_format(image.format).unwrap_or(Format::color(image.scalar, 4)),
            }));
        }
        _ if *dimension == Operand::Dim(Dim::DimSubpassData) => {
            let attachment = index.number((variable, None), Decoration::InputAttachmentIndex)?;
            return Some(Descriptor::Subpass(image, attachment));
        }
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

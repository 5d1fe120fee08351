//! The methods of textures and typed buffers, and Direct3D 9's sampling functions.

use super::{Node, Nodes, Site};
use crate::model::builtins::{Legacy, Passing, Role, Texture, texel_scalar};
use crate::model::constant::Number;
use crate::model::op::{ImageOp, Level, Op};
use crate::model::types::{
    Access, Dimension, Field, FieldRole, Image, Majorness, Object, Scalar, Struct, Type,
};
use crate::model::varying::Varying;

/// Direct3D's standard sample positions, as x and y in sixteenths of a pixel from its centre.
#[rustfmt::skip]
const SAMPLE_PATTERNS: [&[i8]; 4] = [
    &[4, 4,  -4, -4],
    &[-2, -6,  6, -2,  -6, 2,  2, 6],
    &[1, -3,  -1, 3,  5, 1,  -3, -5,  -5, 5,  -7, -1,  3, 7,  7, -7],
    &[1, 1,  -1, -3,  -3, 2,  4, -1,  -5, -2,  2, 5,  5, 3,  3, -5,
      -2, 6,  0, -7,  -4, -6,  -6, 4,  -8, 0,  7, -4,  6, 7,  -7, -8],
];

impl Site<'_> {
    pub(super) fn texture(&mut self, texture: Texture) -> Node {
        let [object] = self.arguments();
        let Some(Object::Image(image)) = self.program.types.object(self.ty(object)) else {
            return self.unsupported(" on a sampler that has no texture");
        };
        let needs_sampler = !matches!(
            texture,
            Texture::Load | Texture::Dimensions | Texture::SamplePosition
        );
        if image.combined && image.has_methods && needs_sampler {
            self.share();
            let role = Role::Sampler;
            self.arguments.insert(
                1,
                super::Argument {
                    role,
                    ..self.arguments[0]
                },
            );
        }
        match texture {
            Texture::Sample => self.sample(None),
            Texture::SampleLevelZero => {
                let zero = self.zero(Type::FLOAT);
                self.sample(Some(zero))
            }
            Texture::Gather { component } => self.gather(component),
            Texture::Load => self.load(image),
            Texture::Dimensions => self.dimensions(image),
            Texture::SamplePosition => self.sample_position(),
            Texture::LevelOfDetail { component } => {
                let ty = self.vector_type(Scalar::FLOAT, 2);
                let operands: [Node; 3] = self.arguments();
                let levels = self.operation(Op::Image(ImageOp::LevelOfDetail), ty, &operands);
                self.element(levels, component.into())
            }
            Texture::Legacy(_) if self.options.shader_model >= Some((5, 1)) => {
                self.unsupported(" in shader model 5.1 or later")
            }
            Texture::Legacy(legacy) => self.legacy(image, legacy),
        }
    }

    /// The arguments in these roles, where the call has them.
    fn present(&self, roles: &[Role]) -> Nodes {
        roles
            .iter()
            .filter_map(|&role| self.serving(role))
            .collect()
    }

    fn texel_type(&mut self) -> Type {
        let [image] = self.arguments();
        let scalar = texel_scalar(&self.program.types, self.ty(image));
        self.vector_type(scalar, 4)
    }

    fn sample(&mut self, fixed_level: Option<Node>) -> Node {
        let has = |role| self.serving(role).is_some();
        let op = ImageOp::Sample {
            level: match () {
                () if has(Role::Bias) => Level::Bias,
                () if has(Role::Ddx) => Level::Gradient,
                () if has(Role::Level) || fixed_level.is_some() => Level::Explicit,
                () => Level::Implicit,
            },
            compare: has(Role::Reference),
            offset: has(Role::Offset),
            clamp: has(Role::Clamp),
            sparse: has(Role::Status),
        };
        let ty = match has(Role::Reference) {
            true => Type::FLOAT,
            false => self.texel_type(),
        };
        let mut operands =
            self.present(&[Role::This, Role::Sampler, Role::Location, Role::Reference]);
        operands.extend(fixed_level);
        operands.extend(self.present(&[
            Role::Bias,
            Role::Level,
            Role::Ddx,
            Role::Ddy,
            Role::Offset,
            Role::Clamp,
        ]));
        self.fetch(op, ty, &operands)
    }

    /// With four offsets, each component comes from the footprint at its own offset.
    fn gather(&mut self, component: u8) -> Node {
        let is_scattered = self.serving(Role::GatherOffset(0)).is_some();
        if is_scattered {
            self.share();
        }
        let op = ImageOp::Gather {
            component,
            compare: self.serving(Role::Reference).is_some(),
            offset: is_scattered || self.serving(Role::Offset).is_some(),
            sparse: self.serving(Role::Status).is_some(),
        };
        let ty = self.texel_type();
        let operands = |site: &Self, offset| {
            site.present(&[
                Role::This,
                Role::Sampler,
                Role::Location,
                Role::Reference,
                offset,
            ])
        };
        if !is_scattered {
            return self.fetch(op, ty, &operands(self, Role::Offset));
        }
        let (mut parts, mut worst) = (Nodes::new(), None);
        for index in 0..4 {
            let offset = Role::GatherOffset(index);
            let (texels, status) = self.fetch_with_status(op, ty, &operands(self, offset));
            parts.push(self.element(texels, index.into()));
            worst = status.map(|status| match worst {
                None => status,
                Some(earlier) => {
                    let test = Op::Image(ImageOp::IsResident);
                    let is_resident = self.operation(test, Type::BOOL, &[status]);
                    self.select(is_resident, earlier, status)
                }
            });
        }
        self.report(worst);
        self.construct(ty, &parts)
    }

    fn load(&mut self, image: Image) -> Node {
        let has_offset = self.serving(Role::Offset).is_some();
        let is_packed = is_mipmapped(image) && self.serving(Role::Location).is_some();
        let is_swapped = self
            .arguments
            .last()
            .is_some_and(|last| last.role == Role::Index)
            && self.arguments.len() > 2;
        if has_offset || is_packed || is_swapped {
            self.share();
        }
        let count = dimensions(image) + u32::from(image.arrayed);
        let coordinate_ty = self.vector_type(Scalar::INT, count);
        let given = self.serving(Role::Location).or(self.serving(Role::Index));
        let mut coordinate = match given {
            Some(given) => self.swizzle(given, 0..count),
            None => self.zero(coordinate_ty),
        };
        if let Some(offset) = self.serving(Role::Offset) {
            let layer = image.arrayed.then(|| self.zero(Type::INT));
            let parts: Nodes = [offset].into_iter().chain(layer).collect();
            let offset = self.construct(coordinate_ty, &parts);
            coordinate = self.apply(Op::Add, &[coordinate, offset]);
        }
        let mut operands = Nodes::from_slice(&[self.arguments[0].node, coordinate]);
        operands.extend(self.present(&[Role::Level, Role::Sample]));
        match given {
            Some(location) if is_packed => operands.push(self.element(location, count)),
            _ if operands.len() == 2 && (is_mipmapped(image) || image.multisampled) => {
                operands.push(self.zero(Type::INT));
            }
            _ => {}
        }
        let sparse = self.serving(Role::Status).is_some();
        let ty = self.texel_type();
        self.fetch(ImageOp::Load { sparse }, ty, &operands)
    }

    /// The result of `op`, whose status goes to the call's output if it has one.
    fn fetch(&mut self, op: ImageOp, ty: Type, operands: &[Node]) -> Node {
        let (value, status) = self.fetch_with_status(op, ty, operands);
        self.report(status);
        value
    }

    fn fetch_with_status(
        &mut self,
        op: ImageOp,
        ty: Type,
        operands: &[Node],
    ) -> (Node, Option<Node>) {
        if self.serving(Role::Status).is_none() {
            return (self.operation(Op::Image(op), ty, operands), None);
        }
        let fields = [("status", Type::UINT), ("texel", ty)].map(|(name, ty)| Field {
            name: self.symbols.intern(name),
            ty,
            span: self.span,
            role: FieldRole::Member,
            majorness: Majorness::default(),
            offset: None,
            starts_row: false,
            precise: false,
            varying: Varying::default(),
        });
        let definition = Struct {
            name: self.symbols.intern("SparseResidency"),
            span: self.span,
            fields: fields.into(),
        };
        let ty = self.program.types.add_struct(definition);
        let both = self.operation(Op::Image(op), ty, operands);
        let both = self.keep(both);
        (self.field(both, 1), Some(self.field(both, 0)))
    }

    fn report(&mut self, status: Option<Node>) {
        if let Some((target, status)) = self.serving(Role::Status).zip(status) {
            self.output(target, status);
        }
    }

    fn dimensions(&mut self, image: Image) -> Node {
        let [object] = self.shared();
        let mut operands = self.present(&[Role::This, Role::Level]);
        if operands.len() == 1 && is_mipmapped(image) {
            operands.push(self.zero(Type::INT));
        }
        let sides = match image.dimension {
            Dimension::Cube => 2,
            _ => dimensions(image),
        };
        let ty = self.vector_type(Scalar::UINT, sides + u32::from(image.arrayed));
        let size = self.operation(Op::Image(ImageOp::Size), ty, &operands);
        let size = self.builder.store("sizeQueryTemp", size, &mut self.steps);
        let outputs = self.arguments.clone().into_iter();
        for (index, output) in (0..).zip(outputs.filter(|each| each.passing == Passing::Out)) {
            let value = match output.role {
                Role::LevelCount => {
                    self.operation(Op::Image(ImageOp::Levels), Type::UINT, &[object])
                }
                Role::SampleCount => {
                    self.operation(Op::Image(ImageOp::Samples), Type::UINT, &[object])
                }
                _ => self.element(size, index),
            };
            self.output(output.node, value);
        }
        self.last_step()
    }

    /// Vulkan has no such query, so the count of samples selects a table of the standard positions.
    fn sample_position(&mut self) -> Node {
        let [image, sample] = self.shared();
        let count = self.operation(Op::Image(ImageOp::Samples), Type::UINT, &[image]);
        let count = self.builder.store("@sampleCount", count, &mut self.steps);
        let centre = self.builder.zero(self.result);
        SAMPLE_PATTERNS.iter().rfold(centre, |otherwise, pattern| {
            let samples = pattern.len() as u32 / 2;
            let ty = self.builder.program.types.array(self.result, Some(samples));
            let pixels = pattern
                .iter()
                .map(|&each| Number::Float(f64::from(each) / 16.0));
            let leaves: Vec<_> = pixels.map(|each| each.to_bits(Scalar::FLOAT)).collect();
            let table = self.program.constants.intern(ty, &leaves);
            let table = self.constant(table);
            let position = self.index(table, sample);
            let is_this = self.with(Op::Equal, count, samples);
            self.select(is_this, position, otherwise)
        })
    }

    fn legacy(&mut self, image: Image, legacy: Legacy) -> Node {
        let [object, location] = self.shared();
        let mut coordinate = self.swizzle(location, 0..dimensions(image));
        let mut levels = self.present(&[Role::Ddx, Role::Ddy]);
        let level = match legacy {
            Legacy::Plain if levels.is_empty() => Level::Implicit,
            Legacy::Plain => Level::Gradient,
            Legacy::Project => {
                let divisor = self.swizzle(location, (0..dimensions(image)).map(|_| 3));
                coordinate = self.apply(Op::Divide, &[coordinate, divisor]);
                Level::Implicit
            }
            Legacy::Bias => Level::Bias,
            Legacy::Level => Level::Explicit,
        };
        if matches!(level, Level::Bias | Level::Explicit) {
            levels.push(self.element(location, 3));
        }
        let op = ImageOp::Sample {
            level,
            compare: false,
            offset: false,
            clamp: false,
            sparse: false,
        };
        let operands: Nodes = [object, object, coordinate]
            .into_iter()
            .chain(levels)
            .collect();
        let ty = self.texel_type();
        self.operation(Op::Image(op), ty, &operands)
    }
}

/// The components of a coordinate, without the layer.
fn dimensions(image: Image) -> u32 {
    match image.dimension {
        Dimension::One | Dimension::Buffer => 1,
        Dimension::Two | Dimension::Subpass => 2,
        Dimension::Three | Dimension::Cube => 3,
    }
}

fn is_mipmapped(image: Image) -> bool {
    let is_texture = !matches!(image.dimension, Dimension::Buffer | Dimension::Subpass);
    is_texture && image.access == Access::Read && !image.multisampled
}

//! Turns the attributes of an entry point into execution modes.
//!
//! Attributes that belong to another stage are ignored.

use std::ops::RangeInclusive;

use super::{Wrapper, codes};
use crate::base::arena::Handle;
use crate::base::diagnostic::Report;
use crate::base::limits;
use crate::base::options::Stage;
use crate::model::attribute::AttributeKind as Kind;
use crate::model::constant::Number;
use crate::model::inline::Specialised;
use crate::model::stage::{Bound, Mode};
use crate::model::tree::{Attribute, AttributeArgument, Function};
use crate::model::types::Shape;

type Choices = &'static [(&'static str, &'static [Mode])];

const DOMAINS: Choices = &[
    ("tri", &[Mode::Triangles]),
    ("quad", &[Mode::Quads]),
    ("isoline", &[Mode::Isolines]),
];

const PARTITIONINGS: Choices = &[
    ("integer", &[Mode::SpacingEqual]),
    ("fractional_even", &[Mode::SpacingFractionalEven]),
    ("fractional_odd", &[Mode::SpacingFractionalOdd]),
    // Direct3D's tessellator treats it as `integer`; the shader rounds the factors.
    ("pow2", &[Mode::SpacingEqual]),
];

const TOPOLOGIES: Choices = &[
    ("point", &[Mode::TessellatedPoints]),
    ("line", &[]),
    ("triangle_cw", &[Mode::VertexOrderCw]),
    ("triangle_ccw", &[Mode::VertexOrderCcw]),
];

const MESH_TOPOLOGIES: Choices = &[
    ("point", &[Mode::OutputPoints]),
    ("line", &[Mode::OutputLines]),
    ("triangle", &[Mode::OutputTriangles]),
];

/// A pixel shader's attributes, which take no arguments.
#[rustfmt::skip]
const PIXEL_ATTRIBUTES: &[(Kind, &[Mode])] = &[
    (Kind::EarlyDepthStencil, &[Mode::EarlyFragmentTests]),
    (Kind::WaveOpsIncludeHelperLanes, &[Mode::MaximallyReconverges, Mode::RequireFullQuads]),
    (Kind::PostDepthCoverage, &[Mode::EarlyFragmentTests, Mode::PostDepthCoverage]),
    (Kind::EarlyAndLateTests, &[Mode::EarlyAndLateFragmentTests]),
    (Kind::DepthUnchanged, &[Mode::Depth(Bound::Unchanged)]),
    (Kind::StencilUnchangedFront, &[Mode::StencilFront(Bound::Unchanged)]),
    (Kind::StencilGreaterFront, &[Mode::StencilFront(Bound::Greater)]),
    (Kind::StencilLessFront, &[Mode::StencilFront(Bound::Less)]),
    (Kind::StencilUnchangedBack, &[Mode::StencilBack(Bound::Unchanged)]),
    (Kind::StencilGreaterBack, &[Mode::StencilBack(Bound::Greater)]),
    (Kind::StencilLessBack, &[Mode::StencilBack(Bound::Less)]),
];

const POSITIVE: RangeInclusive<u32> = 1..=i32::MAX as u32;

impl Wrapper<'_> {
    pub(super) fn read_attributes(&mut self) {
        match self.stage {
            Stage::Hull => self.read_hull_attributes(),
            Stage::Domain => self.choose(Kind::Domain, DOMAINS),
            Stage::Geometry => self.read_geometry_attributes(),
            Stage::Pixel => self.read_pixel_attributes(),
            Stage::Compute | Stage::Amplification => self.read_compute_attributes(),
            Stage::Mesh => {
                self.read_compute_attributes();
                self.required(Kind::OutputTopology, "[outputtopology(\"triangle\")]");
                self.choose(Kind::OutputTopology, MESH_TOPOLOGIES);
            }
            _ => {}
        }
    }

    pub(super) fn add_mode(&mut self, mode: Mode) {
        if !self.modes.contains(&mode) {
            self.modes.push(mode);
        }
    }

    /// A depth or a stencil reference can be promised only one relation to the rasteriser's.
    pub(super) fn check_bounds(&mut self) {
        for (bounded, what) in [
            (Mode::Depth as fn(Bound) -> Mode, "the depth"),
            (Mode::StencilFront, "the stencil reference of front faces"),
            (Mode::StencilBack, "the stencil reference of back faces"),
        ] {
            let modes = [Bound::Unchanged, Bound::Greater, Bound::Less].map(bounded);
            if self
                .modes
                .iter()
                .filter(|mode| modes.contains(mode))
                .count()
                > 1
            {
                let rows = PIXEL_ATTRIBUTES
                    .iter()
                    .filter(|row| modes.contains(&row.1[0]));
                let attribute = rows.filter_map(|row| self.attribute(row.0)).next_back();
                let span = attribute.map_or(self.build.span, |attribute| attribute.span);
                let message = format!("the shader makes two different promises about {what}");
                self.reports
                    .push(Report::error(codes::BAD_ATTRIBUTE, span, message));
            }
        }
    }

    /// The function that `patchconstantfunc` names.
    pub(super) fn patch_function(&mut self) -> Option<Handle<Function>> {
        let attribute =
            self.expected(Kind::PatchConstantFunction, "[patchconstantfunc(\"NAME\")]")?;
        let name = self.string(&attribute)?;
        let symbols = &*self.build.symbols;
        let functions = self.build.program.functions.iter();
        let defined =
            functions.filter(|(handle, function)| function.is_defined && *handle != self.entry);
        let defined = defined.map(|(handle, function)| (handle, &symbols[function.name]));
        // The name may leave out the function's namespace. Of overloads, DXC takes the last.
        let exact = defined.clone().rfind(|each| each.1 == name);
        let unqualified = |each: &(_, &str)| each.1.rsplit("::").next() == Some(&name);
        let found = exact.or_else(|| defined.clone().rfind(unqualified));
        if found.is_none() {
            let message = format!("the patch-constant function `{name}` is not defined");
            let report = Report::error(codes::PATCH_FUNCTION, attribute.span, message);
            let names = defined.map(|each| each.1);
            self.reports.push(report.suggest(&name, names));
        }
        found.map(|(handle, _)| handle)
    }

    fn read_hull_attributes(&mut self) {
        let count = self.required(Kind::OutputControlPoints, "[outputcontrolpoints(3)]");
        let count = count.and_then(|count| self.integers(&count, 0..=limits::CONTROL_POINTS));
        if let Some([count]) = count {
            // Vulkan has no empty patches.
            self.control_points = count.max(1);
            self.add_mode(Mode::OutputVertices(self.control_points));
        }
        self.choose(Kind::Domain, DOMAINS);
        self.choose(Kind::Partitioning, PARTITIONINGS);
        self.choose(Kind::OutputTopology, TOPOLOGIES);
        let has = |wanted| self.modes.contains(&wanted);
        let has_triangles = has(Mode::VertexOrderCw) || has(Mode::VertexOrderCcw);
        let has_area = has(Mode::Triangles) || has(Mode::Quads);
        let is_unsuited = match has_triangles {
            true => has(Mode::Isolines),
            false => has_area && !has(Mode::TessellatedPoints),
        };
        // Direct3D refuses this, but DXC accepts it for Vulkan, where the domain decides.
        if let Some(topology) = self.attribute(Kind::OutputTopology).filter(|_| is_unsuited) {
            let message = "the domain does not produce this topology";
            let report = Report::warning(codes::TESSELLATOR, topology.span, message);
            self.reports
                .push(report.note("`isoline` gives lines, and the others give triangles"));
        }
    }

    fn read_geometry_attributes(&mut self) {
        let count = self.required(Kind::MaxVertexCount, "[maxvertexcount(3)]");
        if let Some([count]) = count.and_then(|count| self.integers(&count, 0..=*POSITIVE.end())) {
            self.add_mode(Mode::OutputVertices(count.max(1)));
        }
        let instances = self.attribute(Kind::Instance);
        let instances = instances.and_then(|instances| self.integers(&instances, POSITIVE));
        self.add_mode(Mode::Invocations(instances.map_or(1, |[count]| count)));
    }

    fn read_pixel_attributes(&mut self) {
        self.add_mode(Mode::OriginUpperLeft);
        for &(kind, modes) in PIXEL_ATTRIBUTES {
            if self.attribute(kind).is_some() {
                modes.iter().for_each(|&mode| self.add_mode(mode));
            }
        }
    }

    fn read_compute_attributes(&mut self) {
        let mut threads = self.expected(Kind::NumThreads, "[numthreads(64, 1, 1)]");
        if let Some(threads) = threads.as_mut().filter(|_| self.is_lenient()) {
            let one = AttributeArgument::Constant(self.build.program.constants.uint(1));
            let count = threads.arguments.len().max(3);
            threads.arguments.resize(count, one);
            if !threads.specialised.is_empty() {
                let program = &mut *self.build.program;
                let one = Specialised::Constant(program.constants.uint(1));
                threads
                    .specialised
                    .resize(count, program.inline.add_specialised(one));
            }
        }
        let size = threads
            .as_ref()
            .and_then(|threads| self.group_size(threads))
            .unwrap_or([1; 3]);
        self.add_mode(
            match threads.and_then(|threads| threads.specialised.try_into().ok()) {
                Some(sizes) => Mode::SpecialisedGroupSize(sizes, size),
                None => Mode::GroupSize(size),
            },
        );
        if let Some(size) = self.attribute(Kind::WaveSize) {
            let message = "a module cannot choose its wave size";
            let report = Report::warning(codes::IGNORED_ATTRIBUTE, size.span, message);
            let help = "set it on the pipeline, with VK_EXT_subgroup_size_control";
            self.reports.push(report.help(help));
        }
    }

    fn group_size(&mut self, threads: &Attribute) -> Option<[u32; 3]> {
        let size = self.integers(threads, POSITIVE)?;
        let (total, depth) = (limits::GROUP_THREADS, limits::GROUP_DEPTH);
        let count = size.into_iter().fold(1, u32::saturating_mul);
        if !self.is_lenient() && (count > total || size[2] > depth) {
            let message = format!("a group has at most {total} threads, and {depth} along z");
            let report = Report::error(codes::BAD_ATTRIBUTE, threads.span, message);
            self.reports.push(report);
        }
        Some(size)
    }

    pub(super) fn attribute(&self, kind: Kind) -> Option<Attribute> {
        let entry = &self.build.program.functions[self.entry];
        entry.attribute(kind).cloned()
    }

    fn required(&mut self, kind: Kind, example: &str) -> Option<Attribute> {
        let attribute = self.attribute(kind);
        if attribute.is_none() {
            let message = format!("the entry point needs the attribute `{}`", kind.name());
            let report = Report::error(codes::MISSING_ATTRIBUTE, self.build.span, message);
            let help = format!("put one such as `{example}` before the function");
            self.reports.push(report.help(help));
        }
        attribute
    }

    /// An attribute that DXC requires and glslang does not.
    fn expected(&mut self, kind: Kind, example: &str) -> Option<Attribute> {
        if self.is_lenient() {
            self.attribute(kind)
        } else {
            self.required(kind, example)
        }
    }

    fn choose(&mut self, kind: Kind, choices: Choices) {
        let Some(attribute) = self.attribute(kind) else {
            return;
        };
        let Some(text) = self.string(&attribute) else {
            return;
        };
        match choices.iter().find(|row| row.0.eq_ignore_ascii_case(&text)) {
            Some((_, modes)) => modes.iter().for_each(|&mode| self.add_mode(mode)),
            None => {
                let names: Vec<_> = choices.iter().map(|row| row.0).collect();
                let message = format!("`{text}` is not a choice for `{}`", kind.name());
                let report = Report::error(codes::BAD_ATTRIBUTE, attribute.span, message);
                let note = format!("the choices are {}", names.join(", "));
                self.reports.push(report.note(note));
            }
        }
    }

    fn string(&mut self, attribute: &Attribute) -> Option<String> {
        if let [AttributeArgument::String(text)] = attribute.arguments[..] {
            return Some(self.build.symbols[text].to_owned());
        }
        self.report_arguments(attribute, "one string");
        None
    }

    fn integers<const COUNT: usize>(
        &mut self,
        attribute: &Attribute,
        range: RangeInclusive<u32>,
    ) -> Option<[u32; COUNT]> {
        let values = attribute.arguments.iter().map(|&each| self.integer(each));
        let values = values.map(|value| value.filter(|value| range.contains(value)));
        let values = values.collect::<Option<Vec<_>>>();
        let values = values.and_then(|values| values.try_into().ok());
        if values.is_none() {
            let count = match COUNT {
                1 => "one integer".to_owned(),
                _ => format!("{COUNT} integers"),
            };
            let (least, most) = range.into_inner();
            self.report_arguments(attribute, &format!("{count} from {least} to {most}"));
        }
        values
    }

    pub(super) fn integer(&self, argument: AttributeArgument) -> Option<u32> {
        let AttributeArgument::Constant(constant) = argument else {
            return None;
        };
        let program = &*self.build.program;
        let numeric = program.types.numeric(program.constants.ty(constant));
        numeric.filter(|numeric| numeric.shape == Shape::Scalar)?;
        match program.constants.number(&program.types, constant, 0) {
            Number::Integer(value) => value.try_into().ok(),
            Number::Float(_) => None,
        }
    }

    fn report_arguments(&mut self, attribute: &Attribute, wanted: &str) {
        let message = format!("`{}` takes {wanted}", attribute.kind.name());
        let report = Report::error(codes::BAD_ATTRIBUTE, attribute.span, message);
        self.reports.push(report);
    }
}

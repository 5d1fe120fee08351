//! Warnings for code that compiles for Vulkan and that shader model 6 refuses on Direct3D.

use super::{Checker, codes};
use crate::base::arena::Handle;
use crate::base::diagnostic::Report;
use crate::base::source::Span;
use crate::front::syntax::Modifiers;
use crate::model::attribute::AttributeKind as Kind;
use crate::model::op::Op;
use crate::model::tree::{AttributeArgument, Function};
use crate::model::types::{Majorness, Scalar, ScalarKind, Shape, Type, Width};
use crate::model::varying::Varying;

/// What Direct3D wants on the hull shader, and Vulkan takes from either tessellation stage.
const HULL_ATTRIBUTES: [Kind; 2] = [Kind::Domain, Kind::Partitioning];

impl Checker<'_> {
    pub(super) fn warn_of_direct3d(&mut self, entry: Handle<Function>) {
        let function = &self.program.functions[entry];
        let written = self.written_function(self.functions[entry].source.declaration);
        let modifiers = self.ast[written.result].modifiers;
        let mut refused = self.hull_refusals(function);
        if modifiers.contains(Modifiers::INLINE) {
            refused.push((function.span, "an `inline` entry point".into()));
        }
        let mut values = vec![(
            function.span,
            function.result,
            modifiers,
            &function.result_varying,
        )];
        for (index, parameter) in self.functions[entry].parameters.iter().enumerate() {
            let local =
                &self.program.locals[self.program.local_lists.get(function.parameters, index)];
            let varying = local.varying.as_deref();
            values.extend(
                varying.map(|varying| (local.span, local.ty, parameter.modifiers, varying)),
            );
        }
        for (span, ty, modifiers, varying) in values {
            if self.spans_targets(ty, modifiers, varying) {
                refused.push((span, "a matrix that takes several render targets".into()));
            }
        }
        for (span, what) in refused {
            self.not_in_direct3d(span, &what);
        }
    }

    pub(super) fn check_division(&mut self, op: Op, scalar: Scalar, span: Span) {
        if matches!(op, Op::Divide | Op::Remainder)
            && scalar == Scalar::new(ScalarKind::Int, Width::Minimum)
        {
            self.not_in_direct3d(span, "signed division in a minimum-precision type");
        }
    }

    #[cold]
    pub(super) fn not_in_direct3d(&mut self, span: Span, what: &str) {
        if !self.is_lenient() {
            let message = format!("Direct3D refuses {what}");
            self.report(Report::warning(codes::NOT_IN_DIRECT3D, span, message));
        }
    }

    fn spans_targets(&self, ty: Type, modifiers: Modifiers, varying: &Varying) -> bool {
        let semantic = varying
            .semantic
            .as_ref()
            .map(|semantic| self.text(semantic.text));
        let Some(Shape::Matrix { rows, columns }) = self.numeric(ty).map(|numeric| numeric.shape)
        else {
            return false;
        };
        let vectors = match self.majorness(modifiers) {
            Majorness::Row => rows,
            Majorness::Column => columns,
        };
        u32::from(vectors) > 1
            && semantic.is_some_and(|text| text.to_lowercase().starts_with("sv_target"))
    }

    fn hull_refusals(&self, hull: &Function) -> Vec<(Span, String)> {
        let find = |kind| hull.attribute(kind);
        let Some(patch) = find(Kind::PatchConstantFunction) else {
            return Vec::new();
        };
        let missing = HULL_ATTRIBUTES
            .into_iter()
            .filter(|&kind| find(kind).is_none());
        let mut refused: Vec<_> = missing
            .map(|kind| {
                (
                    patch.span,
                    format!("a hull shader without `{}`", kind.name()),
                )
            })
            .collect();
        if let [AttributeArgument::String(name)] = patch.arguments[..] {
            let functions = self.program.functions.iter().map(|(_, function)| function);
            let mut overloads = functions.filter(|function| function.name == name);
            // Direct3D takes the last overload that gives the factors, whether or not it is defined.
            if let Some(defined) = overloads.clone().rfind(|function| function.is_defined)
                && let Some(last) = overloads.rfind(|function| function.result == defined.result)
                && !last.is_defined
            {
                refused.push((
                    last.span,
                    "a last patch-constant function with no body".into(),
                ));
            }
        }
        refused
    }
}

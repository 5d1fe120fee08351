//! The rules under `Results`, as checks.

use super::pipeline::{DenormMode, Expectation, Rule};
use super::resources::Resources;
use crate::case::{
    Accept, Case, Check, Class, Denormals, Expected, Region, ResourceId, ResourceKind, Step,
    Tolerance, Unrunnable, Value,
};
use crate::read::place::{Place, invalid};

pub(super) fn add_checks(
    case: &mut Case,
    resources: &Resources<'_>,
    rule: &Expectation,
    place: Place<'_>,
) -> Result<(), Unrunnable> {
    let scalar = resources.buffer(&rule.expected)?.format.scalar();
    let tolerance = tolerance(rule)?;
    let actual = resources.elements(&rule.actual)?;
    let expected = resources.elements(&rule.expected)?;
    let sizes = |elements: &[ResourceId]| -> Vec<usize> {
        elements
            .iter()
            .map(|&element| case.resource(element).kind.bytes().len())
            .collect()
    };
    if sizes(actual) != sizes(expected) {
        return invalid(format!(
            "`{}` and `{}` differ in size",
            rule.actual, rule.expected
        ));
    }
    for (&resource, &reference) in actual.iter().zip(expected) {
        let label = format!(
            "{} of {} ({place})",
            case.resource(resource).name,
            rule.result
        );
        let mut start = 0;
        for (region, size) in regions(case, resource) {
            // A shader may write the expected buffer too, if it is bound.
            let expected = if resources.kind(&rule.expected).is_some()
                && case
                    .resource(resource)
                    .kind
                    .is_alike(&case.resource(reference).kind)
            {
                Expected::Resource(reference, scalar)
            } else {
                let values = Value::all(
                    scalar,
                    &case.resource(reference).kind.bytes()[start..][..size],
                );
                Expected::Values(
                    values
                        .into_iter()
                        .map(|value| near_zero(value, rule))
                        .collect(),
                )
            };
            start += size;
            case.steps.push(Step::Check(Check {
                label: label.clone(),
                resource,
                region,
                expected,
                tolerance,
            }));
        }
    }
    Ok(())
}

/// The whole of a resource, in the order of its bytes, as regions and their sizes.
pub(super) fn regions(case: &Case, resource: ResourceId) -> Vec<(Region, usize)> {
    let ResourceKind::Texture(texture) = &case.resource(resource).kind else {
        let length = case.resource(resource).kind.bytes().len();
        return vec![(Region::Bytes { offset: 0, length }, length)];
    };
    let whole = |mip| {
        let (origin, size) = ([0; 3], texture.mip_size(mip));
        let bytes = texture.mip_texels(mip) * texture.format.size();
        (Region::Texels { mip, origin, size }, bytes)
    };
    (0..texture.mips).map(whole).collect()
}

fn tolerance(rule: &Expectation) -> Result<Tolerance, Unrunnable> {
    let (ulps, absolute) = match (rule.rule, rule.ulps, rule.epsilon) {
        (Rule::Exact, ..) => return Ok(Tolerance::Bits),
        (Rule::Ulps, Some(ulps), _) => (ulps, 0.0),
        // The suite's bound is exclusive, and ours is inclusive.
        (Rule::Epsilon, _, Some(epsilon)) => (0, epsilon.next_down().max(0.0)),
        (Rule::Ulps, None, _) => return invalid(format!("`{}` needs `ULPT`", rule.result)),
        (Rule::Epsilon, _, None) => return invalid(format!("`{}` needs `Epsilon`", rule.result)),
    };
    let denormals = match rule.denorm_mode {
        Some(DenormMode::Any) | None => Denormals::MayFlush,
        Some(DenormMode::Preserve) => Denormals::Preserved,
    };
    Ok(Tolerance::Near {
        ulps,
        absolute,
        denormals,
    })
}

/// All numbers within `ZeroTolerance` of zero equal each other.
fn near_zero(value: Value, rule: &Expectation) -> Value {
    let (Accept::Bits(bits), Some(high)) = (&value.accept, rule.zero_tolerance) else {
        return value;
    };
    let (ideal, low) = (value.scalar.decode(*bits), -high);
    if value.scalar.class() != Class::Float || !(low..=high).contains(&ideal) {
        return value;
    }
    let accept = Accept::Interval { low, high, ideal };
    Value { accept, ..value }
}

//! Vulkan's precision rules for 32-bit floats, from "Precision and Operation of SPIR-V
//! Instructions". An operation whose precision is inherited is its formula over intervals.

use std::f64::consts::{LN_10, LOG10_2, PI};

use super::Intrinsic;
use super::interval::Interval;

const fn rule(
    name: &'static str,
    arity: usize,
    ideal: fn(&[f64]) -> f64,
    allowed: fn(&[Interval]) -> Interval,
) -> Intrinsic {
    Intrinsic {
        name,
        arity,
        ideal,
        allowed,
    }
}

#[rustfmt::skip]
pub(super) const INTRINSICS: [Intrinsic; 35] = [
    rule("add", 2, |x| x[0] + x[1], |x| x[0] + x[1]),
    rule("subtract", 2, |x| x[0] - x[1], |x| x[0] - x[1]),
    rule("multiply", 2, |x| x[0] * x[1], |x| x[0] * x[1]),
    rule("divide", 2, |x| x[0] / x[1], |x| x[0] / x[1]),
    rule("mad", 3, |x| x[0] * x[1] + x[2], |x| x[0] * x[1] + x[2]),
    rule("rcp", 1, |x| 1.0 / x[0], |x| constant(1.0) / x[0]),
    rule("sqrt", 1, |x| x[0].sqrt(), |x| sqrt(x[0])),
    rule("rsqrt", 1, |x| 1.0 / x[0].sqrt(), |x| rsqrt(x[0])),
    rule("exp", 1, |x| libm::exp(x[0]), |x| exp(x[0])),
    rule("exp2", 1, |x| libm::exp2(x[0]), |x| exp2(x[0])),
    rule("log", 1, |x| libm::log(x[0]), |x| logarithm(x[0], libm::log)),
    rule("log2", 1, |x| libm::log2(x[0]), |x| log2(x[0])),
    rule("log10", 1, |x| libm::log10(x[0]), |x| log10(x[0])),
    rule("pow", 2, |x| libm::pow(x[0], x[1]), |x| exp2(x[1] * log2(x[0]))),
    rule("ldexp", 2, |x| x[0] * libm::exp2(x[1]), |x| x[0] * exp2(x[1])),
    rule("sin", 1, |x| libm::sin(x[0]), |x| circular(x[0], libm::sin)),
    rule("cos", 1, |x| libm::cos(x[0]), |x| circular(x[0], libm::cos)),
    rule("tan", 1, |x| libm::tan(x[0]), |x| circular(x[0], libm::sin) / circular(x[0], libm::cos)),
    rule("asin", 1, |x| libm::asin(x[0]), |x| atan2(x[0], other_leg(x[0]))),
    rule("acos", 1, |x| libm::acos(x[0]), |x| atan2(other_leg(x[0]), x[0])),
    rule("atan", 1, |x| libm::atan(x[0]), |x| x[0].map(libm::atan).within_ulps(4096.0)),
    rule("atan2", 2, |x| libm::atan2(x[0], x[1]), |x| atan2(x[0], x[1])),
    rule("sinh", 1, |x| libm::sinh(x[0]), |x| sinh(x[0])),
    rule("cosh", 1, |x| libm::cosh(x[0]), |x| cosh(x[0])),
    rule("tanh", 1, |x| libm::tanh(x[0]), |x| sinh(x[0]) / cosh(x[0])),
    rule("degrees", 1, |x| x[0].to_degrees(), |x| x[0] * constant(180.0 / PI)),
    rule("radians", 1, |x| x[0].to_radians(), |x| x[0] * constant(PI / 180.0)),
    rule("fmod", 2, |x| x[0] % x[1], |x| x[0] - x[1] * (x[0] / x[1]).map(f64::trunc)),
    rule("frac", 1, |x| x[0] - x[0].floor(), |x| x[0] - x[0].map(f64::floor)),
    rule("lerp", 3, |x| x[0] + x[2] * (x[1] - x[0]), |x| lerp(x[0], x[1], x[2])),
    rule("smoothstep", 3, |x| ideal_smoothstep(x[0], x[1], x[2]), |x| smoothstep(x[0], x[1], x[2])),
    rule("floor", 1, |x| x[0].floor(), |x| x[0].map(f64::floor)),
    rule("ceil", 1, |x| x[0].ceil(), |x| x[0].map(f64::ceil)),
    rule("trunc", 1, |x| x[0].trunc(), |x| x[0].map(f64::trunc)),
    rule("round", 1, |x| x[0].round_ties_even(), |x| x[0].map(f64::round_ties_even)),
];

fn constant(number: f64) -> Interval {
    Interval::exact(number).rounded()
}

fn rsqrt(x: Interval) -> Interval {
    x.map(|x| 1.0 / x.sqrt()).within_ulps(2.0)
}

fn sqrt(x: Interval) -> Interval {
    constant(1.0) / rsqrt(x)
}

fn exp(x: Interval) -> Interval {
    x.map(libm::exp).within_ulps(3.0 + 2.0 * x.magnitude())
}

fn exp2(x: Interval) -> Interval {
    x.map(libm::exp2).within_ulps(3.0 + 2.0 * x.magnitude())
}

fn logarithm(x: Interval, function: fn(f64) -> f64) -> Interval {
    if x.low >= 0.5 && x.high <= 2.0 {
        x.map(function).within(libm::exp2(-21.0))
    } else {
        x.map(function).within_ulps(3.0)
    }
}

fn log2(x: Interval) -> Interval {
    logarithm(x, libm::log2)
}

/// SPIR-V has no such instruction, so a compiler scales one of the other two.
fn log10(x: Interval) -> Interval {
    (log2(x) * constant(LOG10_2)).hull(logarithm(x, libm::log) * constant(1.0 / LN_10))
}

/// Sine or cosine. The argument must be exact, since neither is monotonic.
fn circular(x: Interval, function: fn(f64) -> f64) -> Interval {
    if x.magnitude() > PI {
        return Interval::UNBOUNDED;
    }
    x.map(function).within(libm::exp2(-11.0))
}

fn atan2(y: Interval, x: Interval) -> Interval {
    if !x.is_bounded() || !y.is_bounded() || (y.contains(0.0) && x.low <= 0.0) {
        return Interval::UNBOUNDED;
    }
    y.combine(x, libm::atan2).within_ulps(4096.0)
}

fn other_leg(x: Interval) -> Interval {
    sqrt(constant(1.0) - x * x)
}

fn sinh(x: Interval) -> Interval {
    (exp(x) - exp(-x)) * constant(0.5)
}

fn cosh(x: Interval) -> Interval {
    (exp(x) + exp(-x)) * constant(0.5)
}

/// Vulkan gives the first form, and lets an adapter use one that is mathematically equivalent.
fn lerp(x: Interval, y: Interval, weight: Interval) -> Interval {
    (x * (constant(1.0) - weight) + y * weight).hull(x + weight * (y - x))
}

fn ideal_smoothstep(low: f64, high: f64, x: f64) -> f64 {
    let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn smoothstep(low: Interval, high: Interval, x: Interval) -> Interval {
    if low.high >= high.low {
        return Interval::UNBOUNDED;
    }
    let t = ((x - low) / (high - low)).map(|t| t.clamp(0.0, 1.0));
    let rest = constant(3.0) - constant(2.0) * t;
    (t * t * rest).hull(t * (t * rest))
}

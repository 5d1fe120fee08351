//! An intrinsic and ranges of arguments in; seeded calls out, each with the interval that an API
//! allows for its result.
//!
//! The same ranges give the same calls on every host. A call for which Vulkan promises nothing is
//! never made, so there every call checks something.

mod interval;
mod rules;

use self::interval::Interval;
pub(crate) use self::interval::ulp;
use crate::case::{Accept, Case, Check, Expected, Step};

/// Exponents are spread down to this far below the larger end of a range that includes zero.
const EXPONENTS_NEAR_ZERO: i32 = 24;

pub(crate) struct Intrinsic {
    pub name: &'static str,
    pub arity: usize,
    /// The real result.
    ideal: fn(&[f64]) -> f64,
    allowed: fn(Rules, &[Interval]) -> Interval,
    /// Whether `allowed` is a formula, whose worst error is then allowed on both sides.
    is_inherited: bool,
}

/// Whose promises an adapter is held to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rules {
    Vulkan,
    /// WebGPU's, which is what wgpu promises over Metal and GL.
    Wgsl,
    /// WGSL's, and Direct3D's own wherever that allows more.
    Direct3d,
}

impl Rules {
    pub fn of_backend(backend: &str) -> Self {
        match backend {
            "vulkan" => Self::Vulkan,
            "dx12" => Self::Direct3d,
            _ => Self::Wgsl,
        }
    }

    /// A case is read with Vulkan's intervals. This gives its sweeps those of these rules.
    pub fn apply(self, case: &mut Case) {
        for step in case.steps.iter_mut().filter(|_| self != Self::Vulkan) {
            if let Step::Check(Check {
                expected: Expected::Calls(calls),
                ..
            }) = step
                && let Some((name, arguments)) = &calls.swept
                && let Ok(intrinsic) = Intrinsic::named(name)
            {
                for (value, arguments) in calls.values.iter_mut().zip(arguments) {
                    value.accept = intrinsic
                        .accept(self, arguments)
                        .unwrap_or(Accept::Anything);
                }
            }
        }
    }
}

impl Intrinsic {
    pub fn named(name: &str) -> Result<&'static Self, String> {
        let all = &rules::INTRINSICS;
        all.iter().find(|rule| rule.name == name).ok_or_else(|| {
            let names: Vec<_> = all.iter().map(|rule| rule.name).collect();
            format!("`{name}` has no rule; these have: {}", names.join(", "))
        })
    }

    /// `count` calls with one argument from each range.
    pub fn sweep(
        &self,
        ranges: &[[f32; 2]],
        count: usize,
    ) -> Result<Vec<(Vec<f32>, Accept)>, String> {
        let calls: Vec<_> = (0..2 * count as u64)
            .map(|call| {
                let argument = |(index, &range)| argument(range, call, index);
                (0..).zip(ranges).map(argument).collect::<Vec<_>>()
            })
            .filter_map(|arguments| {
                self.accept(Rules::Vulkan, &arguments)
                    .map(|accept| (arguments, accept))
            })
            .take(count)
            .collect();
        if calls.len() < count {
            return Err(format!(
                "Vulkan does not bound `{}` over most of these ranges",
                self.name
            ));
        }
        Ok(calls)
    }

    fn accept(&self, rules: Rules, arguments: &[f32]) -> Option<Accept> {
        if arguments.iter().any(|argument| argument.is_subnormal()) {
            return None;
        }
        let numbers: Vec<f64> = arguments.iter().map(|&x| x.into()).collect();
        let exact: Vec<_> = numbers.iter().map(|&x| Interval::exact(x)).collect();
        let (mut allowed, ideal) = ((self.allowed)(rules, &exact), (self.ideal)(&numbers));
        if self.is_inherited {
            allowed = allowed.mirrored(ideal);
        }
        // An adapter that is more exact than the formula is never wrong.
        let Interval { low, high } = allowed.hull(Interval::exact(ideal as f32 as f64));
        (allowed.is_bounded() && ideal.is_finite()).then_some(Accept::Interval { low, high, ideal })
    }
}

/// The first two calls take the ends of the range. The others alternate in pairs between an even
/// spread over its values and one over its exponents.
fn argument([low, high]: [f32; 2], call: u64, parameter: u64) -> f32 {
    let random = xxhash_rust::xxh3::xxh3_64_with_seed(&call.to_le_bytes(), parameter);
    let fraction = (random >> 11) as f64 / (1_u64 << 53) as f64;
    let between = |from: f64, to: f64| from + fraction * (to - from);
    let (from, to) = (f64::from(low), f64::from(high));
    let number = match call {
        0 => from,
        1 => to,
        _ if call & 2 == 0 || from == to => between(from, to),
        _ => {
            let is_negative = to <= 0.0 || (from < 0.0 && random & 1 == 1);
            let (near, far) = if is_negative {
                (-to, -from)
            } else {
                (from, to)
            };
            let near = if near > 0.0 {
                near
            } else {
                libm::ldexp(far, -EXPONENTS_NEAR_ZERO)
            };
            let magnitude = libm::exp2(between(libm::log2(near), libm::log2(far)));
            if is_negative { -magnitude } else { magnitude }
        }
    };
    (number as f32).clamp(low, high)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bounds(name: &str, arguments: &[f32]) -> Option<(f64, f64)> {
        bounds_by(Rules::Vulkan, name, arguments)
    }

    fn bounds_by(rules: Rules, name: &str, arguments: &[f32]) -> Option<(f64, f64)> {
        match Intrinsic::named(name).unwrap().accept(rules, arguments)? {
            Accept::Interval { low, high, .. } => Some((low, high)),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn an_exact_sum_has_one_value_and_an_inexact_sum_has_two() {
        assert_eq!(bounds("add", &[1.5, 2.0]), Some((3.5, 3.5)));
        let above_one = 1.0 + f64::from(f32::EPSILON);
        assert_eq!(bounds("add", &[1.0, 1e-30]), Some((1.0, above_one)));
    }

    #[test]
    fn bounds_are_those_of_the_specification() {
        let step = f64::from(f32::EPSILON);
        let around = |centre: f64, error: f64| Some((centre - error, centre + error));
        assert_eq!(bounds("divide", &[3.0, 2.0]), around(1.5, 2.5 * step));
        assert_eq!(bounds("exp2", &[4.0]), around(16.0, 11.0 * 16.0 * step));
        assert_eq!(bounds("log2", &[1.0]), around(0.0, 4.0 * step));
        assert_eq!(bounds("cos", &[0.0]), around(1.0, 1.0 / 2048.0));
    }

    #[test]
    fn an_inherited_error_is_allowed_on_both_sides() {
        // 6 / 2 may come out just under 3, which leaves a remainder of 2 where the real one is 0.
        assert_eq!(bounds("fmod", &[6.0, 2.0]), Some((-2.0, 2.0)));
        let (low, high) = bounds("tan", &[1.5]).unwrap();
        let (sine, cosine, error) = (1.5_f64.sin(), 1.5_f64.cos(), 1.0 / 2048.0);
        let worst = (sine + error) / (cosine - error) - sine / cosine;
        assert!((high - sine / cosine - worst).abs() < 1e-5, "{high}");
        assert!((sine / cosine - low - worst).abs() < 1e-5, "{low}");
    }

    #[test]
    fn each_backend_has_its_own_rules() {
        let error = |backend, name, argument| {
            let (low, high) = bounds_by(Rules::of_backend(backend), name, &[argument]).unwrap();
            ((high - low) / 2.0) as f32
        };
        assert_eq!(error("metal", "cos", 0.0), 1.0 / 2048.0);
        assert_eq!(error("dx12", "cos", 0.0), 0.0008);
        assert_eq!(error("vulkan", "rsqrt", 1.0), 2.0 * f32::EPSILON);
        assert_eq!(error("dx12", "rsqrt", 1.0), 4.0 * f32::EPSILON);
        assert!(error("vulkan", "asin", 0.001) < 1e-6);
        assert_eq!(error("metal", "asin", 0.001), 6.81e-5);
        assert_eq!(error("webgpu", "tanh", 0.001), 1e-5);
        assert_eq!(bounds_by(Rules::Wgsl, "atan2", &[1.0, 0.0]), None);
        assert!(bounds("atan2", &[1.0, 0.0]).is_some());
    }

    #[test]
    fn a_sweep_that_was_read_takes_another_backends_intervals() {
        let (_, build) = &crate::read::native::read(
            crate::read::native::Files {
                suite: "".into(),
                shader_path: "a.hlsl".into(),
                shader_name: "a.hlsl".into(),
                shader: "float2 test(float2 y, float2 x) { return atan2(y, x); }".into(),
                expected_path: "a.toml".into(),
                expected_name: "a.toml".into(),
                expected: "sweep = { intrinsic = 'atan2', ranges = [[1, 2], [0, 3]], count = 2 }"
                    .into(),
            },
            crate::read::native::Host::Program,
        )[0];
        let mut case = build().unwrap();
        Rules::Wgsl.apply(&mut case);
        let Expected::Calls(calls) = &case.checks().next().unwrap().expected else {
            panic!("not a list of calls");
        };
        assert_eq!(calls.values[0].accept, Accept::Anything);
        let real = libm::atan2(2.0, 3.0);
        assert!(matches!(calls.values[1].accept, Accept::Interval { ideal, .. } if ideal == real));
    }

    #[test]
    fn nothing_is_asked_where_nothing_is_promised() {
        assert_eq!(bounds("sin", &[4.0]), None);
        assert_eq!(bounds("divide", &[1.0, 0.0]), None);
        assert_eq!(bounds("sqrt", &[-1.0]), None);
        assert_eq!(bounds("exp", &[100.0]), None);
        assert!(
            Intrinsic::named("sin")
                .unwrap()
                .sweep(&[[4.0, 9.0]], 8)
                .is_err()
        );
    }

    #[test]
    fn a_sweep_has_both_ends_and_small_exponents() {
        let calls = Intrinsic::named("floor")
            .unwrap()
            .sweep(&[[-8.0, 1000.0]], 256)
            .unwrap();
        let arguments: Vec<f32> = calls.iter().map(|(arguments, _)| arguments[0]).collect();
        assert_eq!(arguments[..2], [-8.0, 1000.0]);
        assert!(arguments.iter().all(|x| (-8.0..=1000.0).contains(x)));
        assert!(arguments.iter().any(|x| (-0.01..0.0).contains(x)));
        assert!(arguments.iter().filter(|&&x| x > 100.0).count() > 100);
    }
}

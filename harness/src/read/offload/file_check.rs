//! FileCheck lines that match the offloader's dump of its buffers, as checks.
//!
//! `Name:` chooses a buffer, and each list after it is the contents of that buffer's next element.
//! Keys that only repeat the pipeline's own text test the offloader's printing and nothing else.

use super::resources::Resources;
use super::results::regions;
use super::script::Script;
use crate::case::{Accept, Case, Check, Expected, Scalar, Step, Tolerance, Unrunnable, Value};
use crate::read::c_number;
use crate::read::place::{Place, invalid, unsupported};

const ECHOED_KEYS: [&str; 6] = [
    "Format",
    "Channels",
    "Stride",
    "ArraySize",
    "Data",
    "Buffers",
];

pub(super) fn add_checks(
    case: &mut Case,
    resources: &Resources<'_>,
    script: &Script<'_>,
    prefix: &str,
) -> Result<(), Unrunnable> {
    let mut dump = Dump {
        case,
        resources,
        buffer: None,
        element: 0,
        open_list: String::new(),
    };
    for &(place, line) in &script.lines {
        let pattern = line
            .split_once(prefix)
            .and_then(|(_, rest)| rest.split_once(':'));
        let matched = match pattern {
            Some(("" | "-NEXT" | "-LABEL" | "-SAME", pattern)) => dump.expect(place, pattern),
            Some((suffix, _)) if suffix.starts_with('-') => {
                unsupported(format!("`{prefix}{suffix}`"))
            }
            _ => Ok(()),
        };
        matched.map_err(|problem| place.blame(problem))?;
    }
    if !dump.open_list.is_empty() {
        return unsupported("a FileCheck pattern for part of a list");
    }
    Ok(())
}

/// How far through the dump the patterns have come.
struct Dump<'a> {
    case: &'a mut Case,
    resources: &'a Resources<'a>,
    buffer: Option<String>,
    element: usize,
    /// The earlier lines of a list that has not ended.
    open_list: String,
}

impl Dump<'_> {
    fn expect(&mut self, place: Place<'_>, pattern: &str) -> Result<(), Unrunnable> {
        let pattern = std::mem::take(&mut self.open_list) + pattern;
        let text = pattern.trim().trim_start_matches("- ");
        let (key, value) = text.split_once(':').unwrap_or(("Data", text));
        let value = value.trim();
        match (
            key,
            value.strip_prefix('[').map(|list| list.strip_suffix(']')),
        ) {
            _ if pattern.contains("{{") || pattern.contains("[[") => {}
            ("Name", None) => {
                (self.buffer, self.element) = (Some(value.into()), 0);
                return Ok(());
            }
            ("Data", Some(Some(list))) => return self.expect_list(place, list),
            ("Data", Some(None)) => {
                self.open_list = pattern;
                return Ok(());
            }
            ("Data", None) if !value.is_empty() => {}
            (key, None) if ECHOED_KEYS.contains(&key) => return Ok(()),
            _ => {}
        }
        unsupported(format!("the FileCheck pattern `{}`", pattern.trim()))
    }

    fn expect_list(&mut self, place: Place<'_>, list: &str) -> Result<(), Unrunnable> {
        let Some(name) = &self.buffer else {
            return unsupported("a FileCheck pattern that names no buffer");
        };
        let scalar = self.resources.buffer(name)?.format.written();
        let Some(&resource) = self.resources.elements(name)?.get(self.element) else {
            return unsupported("a FileCheck pattern that names no buffer");
        };
        self.element += 1;
        let values = list.split(',').map(|number| printed(number.trim(), scalar));
        let values: Vec<Value> = values.collect::<Result<_, _>>()?;
        let region = match *regions(self.case, resource) {
            [(region, size)] if size == values.len() * scalar.size() => region,
            [_] => return invalid(format!("the list is not as long as `{name}`")),
            _ => return unsupported("a FileCheck pattern for several mips"),
        };
        self.case.steps.push(Step::Check(Check {
            label: format!("{} ({place})", self.case.resource(resource).name),
            resource,
            region,
            expected: Expected::Values(values),
            tolerance: Tolerance::ulps(0),
        }));
        Ok(())
    }
}

/// The values that are printed as `text`. A float is printed with six significant digits.
fn printed(text: &str, scalar: Scalar) -> Result<Value, Unrunnable> {
    let exact = Value::new(scalar, c_number::bits(text, scalar)?);
    match text.parse::<f64>() {
        Ok(ideal) if !scalar.is_integer() && ideal.is_normal() => {
            let half_digit = 0.5 * 10f64.powf(ideal.abs().log10().floor() - 5.0);
            let (low, high) = (ideal - half_digit, ideal + half_digit);
            let accept = Accept::Interval { low, high, ideal };
            Ok(Value { scalar, accept })
        }
        _ => Ok(exact),
    }
}

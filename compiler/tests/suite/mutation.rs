//! The suite's shaders, with seeded damage, give a valid module or a located error and never a
//! crash, whatever the command line. Set `MUTANTS` to try more than the usual number.

use std::panic::catch_unwind;

use crate::arbitrary::{self, Random};

const USUAL_MUTANTS: u64 = 4000;

#[test]
fn damaged_shaders_never_crash_the_compiler() {
    let count = std::env::var("MUTANTS").map_or(USUAL_MUTANTS, |text| text.parse().unwrap());
    let areas = crate::suite_shaders();
    let areas = areas
        .iter()
        .map(|area| area.iter().map(|text| tokens(text)).collect());
    let areas: Vec<Vec<_>> = areas.collect();
    let (mut compiled, mut failures) = (0, Vec::new());
    for seed in 0..count {
        let mut random = Random(seed);
        // Each area gets an equal share, since those with few shaders are no simpler.
        let text = mutant(&areas[seed as usize % areas.len()], &mut random);
        let text = match random.below(4) {
            0 => with_header(&text, &mut random),
            _ => text,
        };
        let line = arbitrary::command_line(&text, &mut random);
        match catch_unwind(|| arbitrary::compile(&line, text.as_bytes()).expect("it is refused")) {
            Ok(is_module) => compiled += u64::from(is_module),
            Err(_) => failures.push(format!("// seed {seed}: {line}\n{text}")),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(
        compiled > count / 20,
        "only {compiled} mutants reached the last stage"
    );
}

/// Moves the first lines to an include.
fn with_header(text: &str, random: &mut Random) -> String {
    let lines = Vec::from_iter(text.split_inclusive('\n'));
    let (header, rest) = lines.split_at(random.below(lines.len() + 1));
    let [header, rest] = [header, rest].map(<[_]>::concat);
    format!("#include \"any.h\"\n{rest}{}{header}", arbitrary::HEADER)
}

/// Words, and every other character by itself.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let pieces = text.split_inclusive(|character| !is_word(character));
    let pieces = pieces.flat_map(|piece| {
        let (word, rest) = piece.split_at(piece.trim_end_matches(|each| !is_word(each)).len());
        [word, rest]
    });
    pieces.filter(|piece| !piece.is_empty()).collect()
}

fn mutant(shaders: &[Vec<&str>], random: &mut Random) -> String {
    const TYPES: [&str; 14] = [
        "bool", "bool3", "int", "int2x2", "uint", "uint4", "float", "float1", "float2", "float1x3",
        "float3x3", "half", "double2", "uint64_t",
    ];
    const NUMBERS: [&str; 7] = ["0", "1", "3", "-1", "65536", "4294967295", "1e39"];
    let is_type = |token: &str| TYPES.iter().any(|&ty| token.starts_with(ty));
    let is_number = |token: &str| token.starts_with(|first: char| first.is_ascii_digit());
    let is_name = |token: &str| token.starts_with(char::is_alphabetic);
    let mut tokens = shaders[random.below(shaders.len())].clone();
    for _ in 0..=random.below(2) {
        let at = random.below(tokens.len());
        let mut next = |is_wanted: &dyn Fn(&str) -> bool, choices: &[&'static str]| {
            let found = (at..tokens.len()).find(|&index| is_wanted(tokens[index]));
            (found.unwrap_or(at), random.among(choices))
        };
        let (ty, number) = (next(&is_type, &TYPES), next(&is_number, &NUMBERS));
        let other = &shaders[random.below(shaders.len())];
        let from = random.below(other.len());
        let word = (at..tokens.len()).find(|&index| is_name(tokens[index]));
        let names = Vec::from_iter(other.iter().copied().filter(|token| is_name(token)));
        match random.below(10) {
            0..=2 => tokens[ty.0] = ty.1,
            3 => tokens[number.0] = number.1,
            4 => tokens[at] = "",
            5 => tokens[at] = tokens[random.below(tokens.len())],
            6 => tokens[at] = other[from],
            7 | 8 if !names.is_empty() => tokens[word.unwrap_or(at)] = random.among(&names),
            _ => drop(tokens.splice(at..at, other[from..].iter().copied().take(12))),
        }
    }
    tokens.concat()
}

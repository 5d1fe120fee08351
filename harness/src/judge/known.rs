//! `expected/known-failures.toml` in; what is known to go wrong with a test, and why, out.

use anyhow::{Context, anyhow};

use crate::compile::Compiler;
use crate::files;
use crate::read::document::{Node, Read};
use crate::read::{Found, KNOWN_FAILURES, Suite, read_text};
use crate::results::{AdapterIdentity, CompilerIdentity, Outcome, Route};

type Field = fn(&AdapterIdentity) -> &str;

/// The keys that select adapters, each with the field that it is looked for in.
const ADAPTER_KEYS: [(&str, Field); 5] = [
    ("backend", |adapter| &adapter.backend),
    ("vendor", |adapter| &adapter.vendor),
    ("device", |adapter| &adapter.device),
    ("driver", |adapter| &adapter.driver),
    ("driver_version", |adapter| &adapter.driver_version),
];
const OTHER_KEYS: [&str; 8] = [
    "cases",
    "route",
    "compiler",
    "compiler_version",
    "outcome",
    "skip",
    "ulps",
    "reason",
];
const FAILURES: [Outcome; 3] = [Outcome::Fail, Outcome::Crash, Outcome::Timeout];

#[derive(Default)]
pub(crate) struct KnownFailures(Vec<Entry>);

pub(super) struct Entry {
    /// Each with its place in the file.
    cases: Vec<(glob::Pattern, Node)>,
    /// Empty for every route.
    routes: Vec<Route>,
    /// For each of [`ADAPTER_KEYS`], pieces of text of which the adapter must hold one.
    adapter: Vec<Vec<String>>,
    compilers: Vec<String>,
    compiler_versions: Vec<String>,
    pub effect: Effect,
    pub reason: String,
}

pub(super) enum Effect {
    /// These outcomes are expected.
    Fails(Vec<Outcome>),
    /// The test must not be run.
    Skips,
    /// A sweep passes, with errors of up to this many ULPs.
    Errs(f64),
}

impl KnownFailures {
    pub fn of_suite(suite: &Suite) -> anyhow::Result<Self> {
        let path = suite.root.join(KNOWN_FAILURES);
        if files::find(&path).is_err() {
            return Ok(Self::default());
        }
        let text = read_text(&path).with_context(|| format!("cannot read {}", path.display()))?;
        (entries(&text).map(Self)).map_err(|mistake| anyhow!(mistake.0))
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// `all` are the whole suite's cases.
    pub fn warn_of_unmatched(&self, all: &[Found]) {
        for (pattern, node) in self.0.iter().flat_map(|entry| &entry.cases) {
            if !all.iter().any(|found| is_named(&found.name, pattern)) {
                let name = node.text().unwrap_or_default();
                eprintln!("warning: {}: no case is called `{name}`", node.place());
            }
        }
    }

    pub(super) fn entries_for(
        &self,
        case: &str,
        route: Route,
        adapter: &AdapterIdentity,
        compiler: &CompilerIdentity,
    ) -> Vec<&Entry> {
        let applies = |entry: &&Entry| {
            let mut keys = ADAPTER_KEYS.iter().zip(&entry.adapter);
            (entry.routes.is_empty() || entry.routes.contains(&route))
                && keys.all(|((_, field), pieces)| holds_any(field(adapter), pieces))
                && (entry.compilers.is_empty() || entry.compilers.contains(&compiler.name))
                && holds_any(&compiler.version, &entry.compiler_versions)
                && (entry.cases.iter()).any(|(pattern, _)| is_named(case, pattern))
        };
        self.0.iter().filter(applies).collect()
    }
}

impl Entry {
    /// Whether the fault is a compiler's, and so may show before any adapter is reached.
    pub fn blames_compiler(&self) -> bool {
        !self.compilers.is_empty()
    }

    pub fn outcomes(&self) -> &[Outcome] {
        match &self.effect {
            Effect::Fails(outcomes) => outcomes,
            Effect::Skips | Effect::Errs(_) => &[],
        }
    }
}

fn is_named(case: &str, pattern: &glob::Pattern) -> bool {
    let file = case.split_once('[').map_or(case, |(file, _)| file);
    pattern.matches(case) || pattern.matches(file)
}

fn holds_any(field: &str, pieces: &[String]) -> bool {
    let field = field.to_lowercase();
    pieces.is_empty() || pieces.iter().any(|piece| field.contains(piece))
}

fn entries(text: &str) -> Read<Vec<Entry>> {
    let root = Node::parse(KNOWN_FAILURES, text)?;
    root.allow(&["failure"])?;
    root.items_of("failure").iter().map(entry).collect()
}

fn entry(table: &Node) -> Read<Entry> {
    let adapter_keys = ADAPTER_KEYS.map(|(key, _)| key);
    table.allow(&[&OTHER_KEYS[..], &adapter_keys].concat())?;
    // Only `*` is special, since the names of variants have brackets.
    let pattern = |node: &Node| {
        let pattern = glob::Pattern::escape(node.text()?).replace("[*]", "*");
        Ok((node.locate(glob::Pattern::new(&pattern))?, node.clone()))
    };
    let pieces = |key: &&str| {
        let pieces = table.items_of(key).iter();
        pieces
            .map(|piece| Ok(piece.text()?.to_lowercase()))
            .collect()
    };
    let compiler = |node: &Node| match node.text()?.to_lowercase() {
        name if Compiler::NAMES.contains(&name.as_str()) => Ok(name),
        _ => Err(node.mistake(format!("expected one of {}", Compiler::NAMES.join(", ")))),
    };
    let entry = Entry {
        cases: table.require("cases")?.each(pattern)?,
        routes: (table.items_of("route").iter().map(Node::choice)).collect::<Read<_>>()?,
        adapter: adapter_keys.iter().map(pieces).collect::<Read<_>>()?,
        compilers: (table.items_of("compiler").iter().map(compiler)).collect::<Read<_>>()?,
        compiler_versions: pieces(&"compiler_version")?,
        effect: effect(table)?,
        reason: table.require("reason")?.text()?.trim().replace('\n', " "),
    };
    if entry.adapter.iter().all(Vec::is_empty) && !entry.blames_compiler() {
        let keys = adapter_keys.join(", ");
        return Err(table.mistake(format!(
            "a known failure is an adapter's or a compiler's: give one of {keys}, compiler"
        )));
    }
    Ok(entry)
}

fn effect(table: &Node) -> Read<Effect> {
    let outcome = |node: &Node| {
        let word = node.text()?;
        let outcome = FAILURES.into_iter().find(|each| each.word() == word);
        outcome.ok_or_else(|| node.mistake("expected fail, crash or timeout"))
    };
    Ok(match table.one_of(&["outcome", "skip", "ulps"])? {
        Some(("outcome", list)) if list.items().is_empty() => {
            return Err(list.mistake("expected at least one outcome"));
        }
        Some(("outcome", list)) => Effect::Fails(list.each(outcome)?),
        Some(("skip", flag)) if flag.boolean()? => Effect::Skips,
        Some(("ulps", bound)) => Effect::Errs(bound.number()?),
        _ => Effect::Fails(FAILURES.into()),
    })
}

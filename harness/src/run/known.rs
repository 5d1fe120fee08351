//! `expected/known-failures.toml` in; which failures an adapter is known for, and why, out.

use anyhow::{Context, anyhow};

use crate::read::document::{Node, Read};
use crate::read::{KNOWN_FAILURES, Suite, read_text};
use crate::results::{AdapterIdentity, Route};

type Field = fn(&AdapterIdentity) -> &str;

/// The keys that select adapters, each with the field that it is looked for in.
const ADAPTER_KEYS: [(&str, Field); 5] = [
    ("backend", |adapter| &adapter.backend),
    ("vendor", |adapter| &adapter.vendor),
    ("device", |adapter| &adapter.device),
    ("driver", |adapter| &adapter.driver),
    ("driver_version", |adapter| &adapter.driver_version),
];

#[derive(Default)]
pub(crate) struct KnownFailures(Vec<Entry>);

struct Entry {
    cases: Vec<glob::Pattern>,
    route: Option<Route>,
    /// For each of [`ADAPTER_KEYS`], pieces of text of which the adapter must hold one.
    adapter: Vec<Vec<String>>,
    reason: String,
}

impl KnownFailures {
    pub fn add_suite(&mut self, suite: &Suite) -> anyhow::Result<()> {
        let path = suite.root.join(KNOWN_FAILURES);
        if path.exists() {
            let text =
                read_text(&path).with_context(|| format!("cannot read {}", path.display()))?;
            self.0
                .extend(entries(&text).map_err(|mistake| anyhow!(mistake.0))?);
        }
        Ok(())
    }

    pub fn reason(&self, case: &str, route: Route, adapter: &AdapterIdentity) -> Option<&str> {
        let file = case.split_once('[').map_or(case, |(file, _)| file);
        let entry = self.0.iter().find(|entry| {
            let mut keys = ADAPTER_KEYS.iter().zip(&entry.adapter);
            entry.route.is_none_or(|only| only == route)
                && keys.all(|((_, field), pieces)| {
                    let field = field(adapter).to_lowercase();
                    pieces.is_empty() || pieces.iter().any(|piece| field.contains(piece))
                })
                && (entry.cases.iter())
                    .any(|pattern| pattern.matches(case) || pattern.matches(file))
        });
        entry.map(|entry| entry.reason.as_str())
    }
}

fn entries(text: &str) -> Read<Vec<Entry>> {
    let root = Node::parse(KNOWN_FAILURES, text)?;
    root.allow(&["failure"])?;
    root.items_of("failure").iter().map(entry).collect()
}

fn entry(table: &Node) -> Read<Entry> {
    let adapter_keys = ADAPTER_KEYS.map(|(key, _)| key);
    table.allow(&[&["cases", "route", "reason"][..], &adapter_keys].concat())?;
    // Only `*` is special, since the names of variants have brackets.
    let pattern = |node: &Node| {
        let pattern = glob::Pattern::escape(node.text()?).replace("[*]", "*");
        node.locate(glob::Pattern::new(&pattern))
    };
    let pieces = |key: &&str| {
        let pieces = table.items_of(key).iter();
        pieces
            .map(|piece| Ok(piece.text()?.to_lowercase()))
            .collect()
    };
    let entry = Entry {
        cases: table.require("cases")?.each(pattern)?,
        route: table.optional("route", Node::choice)?,
        adapter: adapter_keys.iter().map(pieces).collect::<Read<_>>()?,
        reason: table.require("reason")?.text()?.trim().replace('\n', " "),
    };
    if entry.adapter.iter().all(Vec::is_empty) {
        let keys = adapter_keys.join(", ");
        return Err(table.mistake(format!(
            "a known failure is an adapter's: give one of {keys}"
        )));
    }
    Ok(entry)
}

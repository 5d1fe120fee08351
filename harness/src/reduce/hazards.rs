//! A tree in; what in its text suggests undefined behaviour out. A reduction may add nothing to that.
//!
//! This needs no run, so it also guards a shader that crashes its compiler. It sees whole variables
//! and takes every loop to run; `probe` finds what that misses.

use std::collections::BTreeSet;

use super::edit::changes_first_child;
use crate::syntax::{Kind, Node, part};

/// These write to the arguments from that position on.
const BUILT_IN_OUTPUTS: [(&str, usize); 7] = [
    ("sincos", 1),
    ("modf", 1),
    ("frexp", 1),
    ("asuint", 1),
    ("Interlocked", 2),
    ("GetDimensions", 1),
    ("Load", 2),
];

pub(super) struct Hazards {
    /// Variables that may be read before they are written, and functions that may end with no result.
    unset: BTreeSet<String>,
    /// `None` where no memory is `groupshared`.
    barriers: Option<usize>,
}

struct Walk<'a> {
    file: &'a Node,
    /// `None` after a jump, where no path leads.
    unwritten: Option<BTreeSet<&'a str>>,
    outputs: Vec<&'a str>,
    found: BTreeSet<String>,
}

impl Hazards {
    pub fn of(file: &Node) -> Self {
        let mut unset = BTreeSet::new();
        for function in file
            .descendants()
            .filter(|node| node.kind == Kind::Function)
        {
            let parameters = function.children[part::PARAMETERS].children.iter();
            let outputs = parameters.filter(|each| each.has_qualifier("out"));
            let outputs: Vec<_> = outputs.map(|each| each.text.as_str()).collect();
            let mut walk = Walk {
                file,
                unwritten: Some(outputs.iter().copied().collect()),
                outputs,
                found: BTreeSet::new(),
            };
            walk.visit(&function.children[part::BODY]);
            if walk.unwritten.is_some() && function.type_name() != "void" {
                walk.found.insert(function.text.clone());
            }
            walk.leave();
            unset.append(&mut walk.found);
        }
        let is_barrier = |node: &&Node| node.kind == Kind::Call && node.text.contains("Barrier");
        let is_shared = file.descendants().any(|node| node.text == "groupshared");
        let barriers = is_shared.then(|| file.descendants().filter(is_barrier).count());
        Self { unset, barriers }
    }

    pub fn lacks_result(&self, function: &str) -> bool {
        self.unset.contains(function)
    }

    pub fn allows(&self, file: &Node) -> bool {
        let new = Self::of(file);
        new.unset.is_subset(&self.unset)
            && (new.barriers.is_none() || new.barriers >= self.barriers)
    }
}

impl<'a> Walk<'a> {
    fn visit(&mut self, node: &'a Node) {
        match (node.kind, node.children.as_slice()) {
            (Kind::Name, _) => self.read(&node.text),
            (Kind::Variable, [.., value]) => {
                self.visit(value);
                let is_set = !value.is_absent() || node.has_qualifier("static");
                self.mark(&node.text, is_set);
            }
            (Kind::Assign, [place, value]) if node.text == "=" => {
                self.visit(value);
                self.write(place);
            }
            (Kind::Call | Kind::Method, arguments) => {
                for (index, argument) in arguments.iter().enumerate() {
                    match self.is_output(node, index) {
                        true => self.write(argument),
                        false => self.visit(argument),
                    }
                }
            }
            (Kind::If, [condition, yes, no]) => {
                self.visit(condition);
                let before = self.unwritten.clone();
                self.visit(yes);
                let after_yes = std::mem::replace(&mut self.unwritten, before);
                self.visit(no);
                self.join(after_yes);
            }
            (Kind::For | Kind::While | Kind::Do | Kind::Switch, [header @ .., body]) => {
                header.iter().for_each(|each| self.visit(each));
                let before = self.unwritten.clone();
                for statement in &body.children {
                    if statement.kind == Kind::Label {
                        self.join(before.clone());
                    }
                    self.visit(statement);
                }
                if self.unwritten.is_none() {
                    self.unwritten = before;
                }
            }
            (Kind::Return, [value]) => {
                self.visit(value);
                self.leave();
            }
            (Kind::Jump, _) if node.text == "discard" => {}
            (Kind::Jump, _) => self.unwritten = None,
            (_, [place, ..]) if changes_first_child(node) => {
                node.children.iter().for_each(|each| self.visit(each));
                self.write(place);
            }
            (_, children) => children.iter().for_each(|each| self.visit(each)),
        }
    }

    fn is_output(&self, call: &Node, index: usize) -> bool {
        let name = call.text.split('<').next().unwrap_or_default();
        let position = index.wrapping_sub((call.kind == Kind::Method).into());
        let takes_it_out = |function: &Node| {
            let is_named = function.kind == Kind::Function && name.ends_with(&function.text);
            let parameter = || function.children[part::PARAMETERS].children.get(position);
            is_named && parameter().is_some_and(|each| each.has_qualifier("out"))
        };
        let items = self.file.children.iter();
        let mut functions = items.flat_map(|item| item.children.iter().chain([item]));
        let is_built_in =
            |&(start, first): &(&str, usize)| name.starts_with(start) && index >= first;
        BUILT_IN_OUTPUTS.iter().any(is_built_in) || functions.any(takes_it_out)
    }

    fn mark(&mut self, name: &'a str, is_written: bool) {
        match &mut self.unwritten {
            Some(unwritten) if is_written => unwritten.remove(name),
            Some(unwritten) => unwritten.insert(name),
            None => false,
        };
    }

    fn read(&mut self, name: &str) {
        if self
            .unwritten
            .as_ref()
            .is_some_and(|all| all.contains(name))
        {
            self.found.insert(name.into());
        }
    }

    fn write(&mut self, place: &'a Node) {
        self.mark(&place.root().text, true);
        self.visit(place);
    }

    fn leave(&mut self) {
        (self.outputs.clone().iter()).for_each(|name| self.read(name));
        self.unwritten = None;
    }

    fn join(&mut self, other: Option<BTreeSet<&'a str>>) {
        if let Some(other) = other {
            self.unwritten.get_or_insert_default().extend(other);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::parse;

    #[test]
    fn a_deletion_that_leaves_something_unset_is_refused() {
        let text = "groupshared int cell;
            void give(out int a) { a = 1; }
            int f(bool c) {
                int x, y, z;
                if (c) x = 2; else { x = 3; }
                give(y);
                sincos(x, z, z);
                GroupMemoryBarrierWithGroupSync();
                if (c) return 4;
                return x + y + z;
            }";
        let hazards = Hazards::of(&parse(text));
        let allows = |gone: &str| hazards.allows(&parse(&text.replace(gone, "")));
        assert!(allows("if (c) return 4;") && allows(" + y + z"));
        for gone in [
            "a = 1;",
            "x = 3;",
            "give(y);",
            "sincos(x, z, z);",
            "return x + y + z;",
            "GroupMemoryBarrierWithGroupSync();",
        ] {
            assert!(!allows(gone), "{gone}");
        }
    }
}

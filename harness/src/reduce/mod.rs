//! A shader that fails in; a smaller one that fails in the same way out.
//!
//! `search` proposes trees, and an [`Oracle`] says whether one still fails. An edit need not keep the
//! shader's meaning, or even be valid: the oracle decides, and it alone keeps undefined behaviour out.
//!
//! | Oracle | Right values come from | Undefined behaviour is refused by |
//! |---|---|---|
//! | `exact` | The evaluator | The evaluator |
//! | `case` | A target that passes, or the case itself | `hazards` and `probe` |
//! | `difference` | The other side of a `diff` | `hazards` and `probe` |

pub(crate) mod case;
mod claim;
pub(crate) mod difference;
mod edit;
pub(crate) mod exact;
mod hazards;
mod inline;
mod names;
mod pipeline;
pub(crate) mod probe;
mod search;
mod target;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

use self::probe::Danger;
pub(crate) use self::search::shrink;
pub(crate) use self::target::{Symptom, Target, Targets, gist};
use crate::case::Shader;
use crate::compile::Compiler;
use crate::evaluate::Observed;
use crate::syntax::{self, Node};

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub(crate) trait Oracle {
    /// Whether `file`, which prints as `text`, fails in the same way and is as well defined.
    fn fails(&mut self, file: &Node, text: &str) -> bool;

    /// The values that expressions had, to put in their place.
    fn observe(&self, _file: &Node) -> Observed {
        Observed::new()
    }
}

/// What a reduction tells its user as it goes.
pub(crate) struct Progress<'a> {
    /// Is given a line about how it goes about it.
    pub note: &'a dyn Fn(&str),
    /// Is given the text of each smaller shader.
    pub report: &'a dyn Fn(&str),
}

/// From here on, Ctrl-C ends each search with the smallest shader so far.
pub(crate) fn catch_interrupts() -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(|| {
        IS_INTERRUPTED.store(true, Ordering::SeqCst);
    })?)
}

pub(crate) fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Ordering::SeqCst)
}

/// The shader's tree, with its includes and macros expanded as `compiler` expands them.
pub(crate) fn flatten(shader: &Shader, compiler: Compiler) -> anyhow::Result<Node> {
    let text = (compiler.preprocess(shader)).or_else(|_| Compiler::Hlslc.preprocess(shader));
    match text {
        Ok(text) => Ok(syntax::parse(&text)),
        Err(stop) => anyhow::bail!("cannot preprocess the shader:\n{}", stop.message()),
    }
}

/// Says which guards cannot hold, because the original already trips them.
fn note_dangers(dangers: Option<&BTreeSet<Danger>>, note: &dyn Fn(&str)) {
    match dangers {
        Some(all) => (all.iter())
            .for_each(|each| note(&format!("the shader already {}", each.description()))),
        None => note(
            "the shader cannot be run with checks, so only its text guards against undefined behaviour",
        ),
    }
}

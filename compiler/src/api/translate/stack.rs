//! Room for naga, which recurses for each nested branch and loop, with large frames in a debug build.

use std::thread;

use rspirv::spirv::Op;

use crate::back::listing::instructions;

/// Any thread has room for this many levels.
const SHALLOW: usize = 8;
const LEVEL_BYTES: usize = 256 << 10;

/// Does `work`, on a thread of its own if the module is deep. It must not panic.
pub(super) fn with_room_for<T: Send>(words: &[u32], work: impl Fn() -> T + Sync) -> T {
    let depth = nesting(words);
    if depth <= SHALLOW || cfg!(target_family = "wasm") {
        return work();
    }
    let builder = thread::Builder::new().stack_size((depth + SHALLOW) * LEVEL_BYTES);
    let done = thread::scope(|scope| builder.spawn_scoped(scope, &work).ok()?.join().ok());
    done.unwrap_or_else(&work)
}

fn nesting(words: &[u32]) -> usize {
    let (mut merges, mut deepest) = (Vec::new(), 0);
    for range in instructions(words).flatten() {
        match (Op::from_u32(words[range.start] & 0xffff), &words[range]) {
            (Some(Op::SelectionMerge | Op::LoopMerge), &[_, merge, ..]) => merges.push(merge),
            (Some(Op::Label), &[_, label]) => _ = merges.pop_if(|merge| *merge == label),
            _ => {}
        }
        deepest = deepest.max(merges.len());
    }
    deepest
}

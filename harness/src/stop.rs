//! Why an attempt at a case ended before its checks could be compared.

use serde::{Deserialize, Serialize};

/// Each holds a message whose first line can stand alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Stop {
    /// The adapter, the route or the compiler lacks something that the case needs.
    Skip(String),
    /// The case and the compiler disagree. No adapter is involved, so a retry cannot differ and no
    /// known failure excuses it.
    Refused(String),
    /// wgpu, naga or the driver reported an error.
    Fail(String),
    Crash(String),
    Timeout(String),
}

impl Stop {
    pub fn message(&self) -> &str {
        let (Self::Skip(message)
        | Self::Refused(message)
        | Self::Fail(message)
        | Self::Crash(message)
        | Self::Timeout(message)) = self;
        message
    }
}

//! The harness as a WebAssembly module. `shadeproof::browser` describes each call.

use shadeproof::browser::{self, Ending};
use wasm_bindgen::prelude::*;

fn main() {
    // Nothing unwinds here, and a trap would not say why.
    std::panic::set_hook(Box::new(|panic| {
        wasm_bindgen::throw_str(&panic.to_string())
    }));
}

#[wasm_bindgen(js_name = addFile)]
pub fn add_file(path: &str, contents: Vec<u8>) {
    browser::add_file(path, contents);
}

#[wasm_bindgen]
pub struct Session(browser::Session);

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(platform: &str) -> Result<Self, JsError> {
        browser::Session::new(platform).map(Self).map_err(thrown)
    }

    pub fn names(&self) -> Vec<String> {
        self.0.names()
    }

    pub fn header(
        &self,
        machine: String,
        commit: Option<String>,
        filtered: bool,
    ) -> Result<String, JsError> {
        self.0.header(machine, commit, filtered).map_err(thrown)
    }

    pub async fn open(&self) -> Result<(), JsError> {
        self.0.open().await.map_err(thrown)
    }

    pub async fn run(&self, name: String) -> Result<String, JsError> {
        self.0.run(&name).await.map_err(thrown)
    }

    pub async fn stopped(
        &self,
        name: String,
        has_hung: bool,
        is_in_compiler: bool,
        message: String,
    ) -> Result<String, JsError> {
        let ending = Ending {
            has_hung,
            is_in_compiler,
            message,
        };
        self.0.stopped(&name, ending).await.map_err(thrown)
    }
}

fn thrown(error: impl std::fmt::Display) -> JsError {
    JsError::new(&format!("{error:#}"))
}

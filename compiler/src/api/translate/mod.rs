//! A compiled shader to WGSL or MSL, through naga.

pub(super) mod browser;
mod metal;
mod repair;
mod stack;

use std::iter;

use naga::Module;
use naga::back::{msl, wgsl};
use naga::front::spv;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use rspirv::spirv::{Capability, Op};

use super::error::catch_panic;
use super::products::Record;
use super::{Error, ErrorKind, Shader};
use crate::back::codes;
use crate::back::listing::instructions;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::limits;

type Translation = Result<String, Box<dyn std::error::Error>>;

impl Shader {
    /// The shader in WGSL. Compile it for [`Target::Webgpu`](crate::Target::Webgpu) to get what a
    /// browser accepts, or for [`Target::Wgpu`](crate::Target::Wgpu) to get naga's dialect. With any
    /// other target, naga may refuse it or change its meaning.
    ///
    /// # Errors
    ///
    /// When naga cannot read the module or WGSL cannot express it.
    pub fn to_wgsl(&self) -> Result<String, Error> {
        self.translate("WGSL", wgsl::supported_capabilities(), |module, info| {
            let text = wgsl::write_string(module, info, wgsl::WriterFlags::empty())?;
            Ok(match &self.reflection.webgpu_features {
                Some(features) => browser::finish(module, features, &text),
                None => text,
            })
        })
    }

    /// The shader in the Metal Shading Language. Compile it for
    /// [`Target::Wgpu`](crate::Target::Wgpu), or naga may refuse it or change its meaning.
    ///
    /// Buffers, textures and samplers are each numbered from zero, in order of set and binding.
    /// Two more buffer numbers follow: the push constants, then the sizes of unbounded buffers.
    /// Specialisation constants keep their default values.
    ///
    /// # Errors
    ///
    /// When naga cannot read the module or MSL cannot express it.
    pub fn to_msl(&self) -> Result<String, Error> {
        let refusals = self.held(codes::NOT_IN_MSL);
        match refusals.is_empty() {
            true => self.translate("MSL", msl::supported_capabilities(), metal::write),
            false => Err(self.refused(refusals)),
        }
    }

    fn translate(
        &self,
        language: &str,
        capabilities: Capabilities,
        write: impl Fn(&Module, &ModuleInfo) -> Translation + Sync,
    ) -> Result<String, Error> {
        let translate = || {
            // wgpu's clip space is Direct3D's.
            let options = spv::Options {
                adjust_coordinate_space: false,
                ..spv::Options::default()
            };
            check_size(&self.words)?;
            let words = without_quad_capability(with_plain_names(&self.words));
            let mut module = spv::Frontend::new(words.into_iter(), &options).parse()?;
            repair::repair(&mut module, &self.words);
            if self.reflection.webgpu_features.is_some() {
                browser::conform(&mut module);
            }
            let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module)?;
            write(&module, &info)
        };
        let attempt = || {
            catch_panic(translate)?.map_err(|error| {
                let causes = iter::successors(Some(&*error), |error| error.source());
                Vec::from_iter(causes.map(ToString::to_string)).join(": ")
            })
        };
        let reason = match stack::with_room_for(&self.words, attempt) {
            Ok(text) => return Ok(text),
            Err(reason) => reason,
        };
        let message = format!(
            "naga cannot translate {} to {language}: {reason}",
            self.name.display()
        );
        match self.held(codes::NOT_TRANSLATED).pop() {
            Some(at_entry) => Err(self.refused(vec![Diagnostic {
                message,
                ..at_entry
            }])),
            None => Err(Error::new(ErrorKind::Translation, message)),
        }
    }

    fn held(&self, code: Code) -> Vec<Diagnostic> {
        let (held, code) = (self.record.held.iter(), code.to_string());
        held.filter(|each| each.code == code).cloned().collect()
    }

    fn refused(&self, diagnostics: Vec<Diagnostic>) -> Error {
        Error::untranslated(Record {
            diagnostics,
            ..self.record.clone()
        })
    }
}

/// naga copies every constant and global variable into each function that it reads.
fn check_size(words: &[u32]) -> Result<(), String> {
    let (mut functions, mut copied) = (0usize, 0);
    for instruction in instructions(words).flatten() {
        match Op::from_u32(words[instruction.start] & 0xffff) {
            Some(Op::Function) => functions += 1,
            Some(Op::Constant | Op::ConstantComposite | Op::Variable) if functions == 0 => {
                copied += 1
            }
            _ => {}
        }
    }
    match functions.saturating_mul(copied) > limits::NAGA_COPIES {
        true => Err(format!(
            "{functions} functions times {copied} constants and globals is more than the limit of {}",
            limits::NAGA_COPIES
        )),
        false => Ok(()),
    }
}

/// naga reads the instructions on quads, and refuses only to be told of them.
fn without_quad_capability(mut words: Vec<u32>) -> Vec<u32> {
    let declaration = [
        2 << 16 | Op::Capability as u32,
        Capability::GroupNonUniformQuad as u32,
    ];
    let found = instructions(&words)
        .flatten()
        .find(|range| words[range.clone()] == declaration);
    words.drain(found.unwrap_or_default());
    words
}

/// Names such as `in.var.TEXCOORD` get underscores, since naga would spell each dot `_u002e_`.
fn with_plain_names(words: &[u32]) -> Vec<u32> {
    let plain = |byte: u8| match byte.is_ascii_punctuation() {
        true => b'_',
        false => byte,
    };
    let mut renamed = words.to_vec();
    let all = instructions(words).flatten();
    for name in all.filter(|range| words[range.start] & 0xffff == Op::Name as u32) {
        for word in &mut renamed[name][2..] {
            *word = u32::from_le_bytes(word.to_le_bytes().map(plain));
        }
    }
    renamed
}

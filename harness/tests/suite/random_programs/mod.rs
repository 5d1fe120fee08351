//! Random well-typed programs give the same values on the adapter as in Rust.
//!
//! The generator makes each construct twice at once: as HLSL text, and as a closure that does the
//! same to an array of cells. Set `RANDOM_PROGRAMS` to try more than the usual few.

mod expression;
mod statement;

use std::fs;
use std::process::Command;
use std::rc::Rc;

use self::statement::Function;

const USUAL_PROGRAMS: u64 = 10;

#[test]
fn random_programs_compute_what_rust_computes() {
    let count =
        std::env::var("RANDOM_PROGRAMS").map_or(USUAL_PROGRAMS, |text| text.parse().unwrap());
    let suite = tempfile::tempdir().unwrap();
    let [shaders, expected] =
        ["shaders", "expected"].map(|name| suite.path().join(name).join("random"));
    fs::create_dir_all(&shaders).unwrap();
    fs::create_dir_all(&expected).unwrap();
    for seed in 0..count {
        let (shader, case) = Generator::new(seed).program();
        fs::write(shaders.join(format!("seed_{seed}.hlsl")), shader).unwrap();
        fs::write(expected.join(format!("seed_{seed}.toml")), case).unwrap();
    }
    let run = Command::new(env!("CARGO_BIN_EXE_shadeproof"))
        .arg("run")
        .current_dir(suite.path())
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&run.stdout);
    let ran = report.matches("test random/seed_").count() as u64;
    assert!(
        run.status.success() && ran >= 4 * count,
        "the programs are in {}\n{report}{}",
        suite.keep().display(),
        String::from_utf8_lossy(&run.stderr)
    );
}

/// Every scalar of every variable. Nothing is recursive, so each has one cell for good.
type Cells = [u32];

/// HLSL text, and what it does.
struct Code<T> {
    text: String,
    run: Rc<dyn Fn(&mut Cells) -> T>,
}

impl<T> Code<T> {
    fn new(text: String, run: impl Fn(&mut Cells) -> T + 'static) -> Self {
        let run = Rc::new(run);
        Self { text, run }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Bool,
    Int,
    Uint,
}

#[derive(Clone, Copy, PartialEq)]
struct Type {
    kind: Kind,
    size: usize,
}

const UINT: Type = Type {
    kind: Kind::Uint,
    size: 1,
};

impl std::fmt::Display for Type {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(["bool", "int", "uint"][self.kind as usize])?;
        if self.size > 1 {
            write!(out, "{}", self.size)
        } else {
            Ok(())
        }
    }
}

/// A scalar or a vector with a name, or an array of `length` of them.
#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    length: Option<usize>,
    first_cell: usize,
    is_writable: bool,
}

impl Variable {
    fn cells(&self) -> std::ops::Range<usize> {
        self.first_cell..self.first_cell + self.ty.size * self.length.unwrap_or(1)
    }
}

struct Generator {
    state: u64,
    cells: usize,
    variables: Vec<Variable>,
    /// The variables of type `Record` that are in scope, each with its first cell.
    records: Vec<(String, usize)>,
    functions: Vec<Rc<Function>>,
}

impl Generator {
    fn new(seed: u64) -> Self {
        Self {
            state: seed,
            cells: 0,
            variables: Vec::new(),
            records: Vec::new(),
            functions: Vec::new(),
        }
    }

    fn word(&mut self) -> u32 {
        self.state += 1 << 32;
        xxhash_rust::xxh3::xxh3_64(&self.state.to_le_bytes()) as u32
    }

    fn below(&mut self, count: usize) -> usize {
        self.word() as usize % count
    }

    /// Small numbers and the edges of the range, as well as any.
    fn interesting_word(&mut self) -> u32 {
        match self.below(4) {
            0 => self.word(),
            1 => [0, 1, 31, 32, 0x7fff_ffff, 0x8000_0001, u32::MAX][self.below(7)],
            _ => self.below(9) as u32,
        }
    }

    fn any_type(&mut self) -> Type {
        Type {
            kind: [Kind::Bool, Kind::Int, Kind::Int, Kind::Uint, Kind::Uint][self.below(5)],
            size: [1, 1, 2, 3, 4][self.below(5)],
        }
    }

    /// The shader and its case file.
    fn program(&mut self) -> (String, String) {
        let mut shader = self.prelude();
        for number in 0..4 {
            shader += &self.function(format!("f{number}"));
        }
        shader += "uint test(uint x, uint y) { return f3(x, y); }\n";
        let mut case = String::from("calls = [\n");
        for _ in 0..4 {
            let (x, y) = (self.interesting_word(), self.interesting_word());
            let result = self.functions[3].call(&mut vec![0; self.cells], &[vec![x], vec![y]]);
            case += &format!("  [{x}, {y}, {result}],\n");
        }
        case += "]\n[variant.optimised]\n[variant.unoptimised]\nflags = [\"unoptimized\"]\n";
        (shader, case)
    }
}

//! Paths and filters in, the tests that they ask for out.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail};
use tempfile::TempDir;

use crate::compile::Compiler;
use crate::judge::KnownFailures;
use crate::read::{self, Found, Suite};
use crate::results::{AdapterIdentity, Route, test_name};
use crate::worker::{self, Pool, Validation};

const DEFAULT_TIMEOUT: u32 = 60;

#[derive(clap::Args)]
pub(crate) struct Selection {
    /// Files or folders of cases, and pieces of the names of the tests to run. With no path, the
    /// suite that holds the working folder, or else the built-in one
    #[arg(value_name = "PATH|FILTER")]
    targets: Vec<String>,
    /// Only adapters with this in their id, device or driver. May be repeated
    #[arg(long, value_name = "NAME")]
    adapter: Vec<String>,
    /// Only this route [default: spirv and naga, and native for what spirv skips]
    #[arg(long)]
    route: Option<Route>,
    /// hlslc, glslang, dxc or slangc, or the path of one
    #[arg(long, value_name = "NAME|PATH", default_value_t)]
    pub compiler: Compiler,
    /// Runs under Vulkan's validation layer, with synchronisation checks. So does WGPU_VALIDATION=1
    #[arg(long)]
    validate: bool,
    /// Filters are whole names
    #[arg(long)]
    exact: bool,
    /// Leaves out tests with this in their names. May be repeated
    #[arg(long, value_name = "FILTER")]
    skip: Vec<String>,
    /// The seconds that one attempt at a test may take
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT, value_parser = clap::value_parser!(u32).range(1..))]
    pub timeout: u32,
    /// The suite of a test program.
    #[arg(skip)]
    pub home: Option<PathBuf>,
}

#[derive(Clone)]
pub(crate) struct Planned {
    pub name: String,
    pub found: Arc<Found>,
    pub route: Route,
    pub adapter: Arc<AdapterIdentity>,
    /// Whether the filters keep it.
    pub is_selected: bool,
    /// The test on the native route, which runs if this one is skipped.
    pub fallback: Option<Box<Planned>>,
}

pub(crate) struct Plan {
    /// Adapter by adapter, so that workers seldom change theirs.
    pub tests: Vec<Planned>,
    pub adapters: Vec<AdapterIdentity>,
    pub known: KnownFailures,
    /// The folder whose commit is recorded.
    pub folder: PathBuf,
    /// Whether cases of the suite are left out.
    pub is_partial: bool,
    /// Holds the built-in suite while it runs.
    pub built_in: Option<TempDir>,
}

impl Plan {
    /// Of its tests and of those that they may fall back on.
    pub fn routes(&self) -> Vec<Route> {
        let tests = self.tests.iter().filter(|test| test.is_selected);
        let tests = tests.flat_map(|test| [Some(test), test.fallback.as_deref()]);
        let routes: BTreeSet<_> = tests.flatten().map(|test| test.route).collect();
        routes.into_iter().collect()
    }
}

impl Selection {
    pub fn plan(&self) -> anyhow::Result<Plan> {
        // `cargo test tests` gives every test program that filter, and does not mean the folder.
        let is_path = |target: &&String| {
            Path::new(target).exists() && (self.home.is_none() || target.contains(['/', '\\']))
        };
        let (paths, filters): (Vec<_>, Vec<_>) = self.targets.iter().partition(is_path);
        let mut paths: Vec<_> = paths.into_iter().map(PathBuf::from).collect();
        let built_in = if paths.is_empty() {
            self.default_path(&mut paths)?
        } else {
            None
        };
        let mut known = KnownFailures::default();
        let mut is_partial = !filters.is_empty() || !self.skip.is_empty();
        let mut cases: Vec<Arc<Found>> = Vec::new();
        for path in &paths {
            let suite = Suite::around(path);
            let found = self.find(path, &filters)?;
            is_partial |= path.is_file();
            if let Some(suite) = &suite {
                let listed = KnownFailures::of_suite(suite)?;
                is_partial |= !suite.is_all_in(path);
                if suite.is_all_in(path) && !self.is_narrow(&filters) {
                    listed.warn_of_unmatched(&found);
                }
                known.extend(listed);
            }
            cases.extend(found.into_iter().map(Arc::new));
        }
        let mut names = std::collections::HashSet::new();
        cases.retain(|case| names.insert((case.name.clone(), case.path.canonicalize().ok())));
        let adapters = self.adapters()?;
        let tests = self.tests(&cases, &adapters, &filters);
        // A mistyped path must not pass by running nothing. Other filters may well match nothing,
        // since `cargo test` gives the same one to every test program.
        let is_unknown = |filter: &&&String| {
            filter.contains(['/', '\\']) && !tests.iter().any(|test| test.name.contains(**filter))
        };
        if let Some(filter) = filters.iter().find(is_unknown) {
            bail!("`{filter}` is not a path, and no test's name has it");
        }
        Ok(Plan {
            tests,
            adapters,
            known,
            folder: paths.swap_remove(0),
            is_partial,
            built_in,
        })
    }

    pub fn validation(&self) -> Validation {
        Validation::new(self.validate)
    }

    pub fn pool(&self) -> Pool {
        Pool::validating(Duration::from_secs(self.timeout.into()), self.validation())
    }

    /// The flags that bear on a test's outcome, for the command that reproduces it.
    pub fn repeated_flags(&self) -> Vec<String> {
        let mut flags = Vec::new();
        if self.compiler != Compiler::Hlslc {
            flags.extend(["--compiler".into(), self.compiler.to_string()]);
        }
        if self.validation() == Validation::On {
            flags.push("--validate".into());
        }
        if self.timeout != DEFAULT_TIMEOUT {
            flags.extend(["--timeout".into(), self.timeout.to_string()]);
        }
        flags
    }

    /// Adds the suite that no argument names. Where that is the built-in one, gives its folder.
    fn default_path(&self, paths: &mut Vec<PathBuf>) -> anyhow::Result<Option<TempDir>> {
        let Some(home) = &self.home else {
            return default_path(paths);
        };
        let folder = home.canonicalize();
        paths.push(folder.with_context(|| format!("cannot read {}", home.display()))?);
        Ok(None)
    }

    /// cargo-nextest starts a process for each test, which should not read every file.
    fn is_narrow(&self, filters: &[&String]) -> bool {
        self.exact && !filters.is_empty()
    }

    fn find(&self, path: &Path, filters: &[&String]) -> anyhow::Result<Vec<Found>> {
        let is_narrow = self.is_narrow(filters);
        let wanted =
            |file: &str| !is_narrow || filters.iter().any(|filter| filter.starts_with(file));
        let found = read::find(path, &wanted)?;
        if found.is_empty() && !is_narrow {
            bail!(
                "{} holds no cases. A case is shaders/NAME.hlsl with expected/NAME.toml, or a \
                 .test or .shader_test file",
                path.display()
            );
        }
        Ok(found)
    }

    fn adapters(&self) -> anyhow::Result<Vec<AdapterIdentity>> {
        let all = worker::adapters()?;
        let mut named = Vec::new();
        for name in &self.adapter {
            named.extend(named_adapters(&all, name)?);
        }
        let chosen: Vec<_> = (all.iter())
            .filter(|adapter| self.adapter.is_empty() || named.contains(adapter))
            .filter(|adapter| self.routes(adapter).next().is_some())
            .cloned()
            .collect();
        if chosen.is_empty() {
            bail!(
                "the {} route needs a Vulkan adapter; there are {}",
                self.route.unwrap_or(Route::Spirv),
                ids(&all)
            );
        }
        Ok(chosen)
    }

    fn routes(&self, adapter: &AdapterIdentity) -> impl Iterator<Item = Route> {
        (adapter.routes().iter().copied())
            .filter(|&route| self.route.is_none_or(|only| only == route))
    }

    fn tests(
        &self,
        cases: &[Arc<Found>],
        adapters: &[AdapterIdentity],
        filters: &[&String],
    ) -> Vec<Planned> {
        let names_native = filters.iter().any(|filter| filter.contains("::native"));
        let is_native_asked = self.route.is_some() || names_native;
        let mut tests = Vec::new();
        for adapter in adapters.iter().cloned().map(Arc::new) {
            for found in cases {
                let planned = |route| {
                    let name = test_name(&found.name, route, &adapter.id);
                    let matches = |filter: &String| match self.exact {
                        true => name == *filter,
                        false => name.contains(filter),
                    };
                    Planned {
                        is_selected: (filters.is_empty()
                            || filters.iter().any(|filter| matches(filter)))
                            && !self.skip.iter().any(matches),
                        name,
                        found: found.clone(),
                        route,
                        adapter: adapter.clone(),
                        fallback: None,
                    }
                };
                for route in self
                    .routes(&adapter)
                    .filter(|&route| route != Route::Native || is_native_asked)
                {
                    let mut test = planned(route);
                    if route == Route::Spirv && !is_native_asked {
                        // cargo-nextest names only the tests that were listed, and these are not.
                        let native = Some(planned(Route::Native))
                            .filter(|native| native.is_selected || self.exact);
                        test.fallback = native.map(|native| {
                            Box::new(Planned {
                                is_selected: true,
                                ..native
                            })
                        });
                    }
                    tests.push(test);
                }
            }
        }
        tests
    }
}

/// The adapter whose id is `name`, or else all that have it in their id, device or driver.
pub(crate) fn named_adapters<'a>(
    all: &'a [AdapterIdentity],
    name: &str,
) -> anyhow::Result<Vec<&'a AdapterIdentity>> {
    let is_id = all.iter().any(|adapter| adapter.id == name);
    let is_named = |adapter: &&AdapterIdentity| match is_id {
        true => adapter.id == name,
        false => [&adapter.id, &adapter.device, &adapter.driver]
            .iter()
            .any(|field| field.to_lowercase().contains(&name.to_lowercase())),
    };
    let named: Vec<_> = all.iter().filter(is_named).collect();
    if named.is_empty() {
        bail!("no adapter is called `{name}`; there are {}", ids(all));
    }
    Ok(named)
}

fn ids(adapters: &[AdapterIdentity]) -> String {
    let ids: Vec<_> = adapters.iter().map(|adapter| adapter.id.as_str()).collect();
    ids.join(", ")
}

/// Adds the suite around the working folder, or else unpacks the built-in one and gives its folder.
fn default_path(paths: &mut Vec<PathBuf>) -> anyhow::Result<Option<TempDir>> {
    if let Some(suite) = Suite::around(Path::new(".")) {
        paths.push(suite.folder().to_owned());
        return Ok(None);
    }
    let folder = (tempfile::Builder::new().prefix("shadeproof-").tempdir())
        .and_then(|folder| Suite::unpack_built_in(folder.path()).map(|()| folder))
        .context("cannot unpack the built-in suite")?;
    paths.push(folder.path().to_owned());
    Ok(Some(folder))
}

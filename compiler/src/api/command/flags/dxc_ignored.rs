//! The flags of DXC that cannot change what a SPIR-V module computes or declares: those for DXIL,
//! those that tune or trace its optimisers, and those that permit what hlslc does anyway.

/// Each flag, with how many values follow it.
pub(super) fn value_count(flag: &str) -> Option<usize> {
    let lists = [WITHOUT_VALUE, WITH_ONE_VALUE, WITH_TWO_VALUES];
    // Searching is much quicker than splitting, and most flags are in none.
    let has = |list: &&str| list.contains(flag) && list.split_whitespace().any(|it| it == flag);
    lists.iter().position(has)
}

const WITHOUT_VALUE: &str = "
    all-resources-bound all_resources_bound Cc disable-exception-handling disable-lifetime-markers
    disable-payload-qualifiers enable-lifetime-markers enable-payload-qualifiers
    enable_unbounded_descriptor_tables export-shaders-only fdiagnostics-show-option
    fdisable-loc-tracking ffinite-math-only flegacy-resource-reservation fnew-inlining-behavior
    fno-diagnostics-show-option fno-finite-math-only force-zero-store-lifetimes
    fspv-fix-func-call-arguments fspv-print-all fspv-reduce-load-size ftime-report ftime-trace
    fvk-allow-rwstructuredbuffer-arrays Ges Gfa Gfp ignore-opt-semdefs Lx Ni No
    no-legacy-cbuf-layout nologo not_use_legacy_cbuf_load pack-optimized pack-prefix-stable
    pack_optimized pack_prefix_stable preserve-intermediate-values print-after-all
    print-before-all Qembed_debug Qkeep_reflect_in_dxil Qpdb_in_private Qsource_in_debug_module
    Qstrip_debug Qstrip_priv Qstrip_reflect Qstrip_reflect_from_dxil Qstrip_rootsignature
    Qunused-arguments recompile res-may-alias res_may_alias skip-serialization v Vd verbose Zs Zsb
    Zss";

const WITH_ONE_VALUE: &str = "
    binding-table-define default-linkage exports force-rootsig-ver force_rootsig_ver fspv-max-id
    ftime-trace-granularity ignore-semdef memdep-block-scan-limit Oconfig opt-disable opt-enable
    override-semdef precise-output print-after print-before rootsig-define select-validator
    setprivate setrootsignature validator-version";

const WITH_TWO_VALUES: &str = "opt-select";

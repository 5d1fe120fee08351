//! hlslc's own command line.

use serde_json::Value;

use super::*;

#[test]
fn the_stage_comes_from_the_name_or_the_entry_point() {
    let neutral = "float4 main(float4 c : COLOR) : COLOR { return c; }";
    let project = Project::new(&[
        ("a.vs.hlsl", neutral),
        ("b.vert", neutral),
        ("c.hlsl", COMPUTE),
        ("d.hlsl", PIXEL),
    ]);
    project.succeed("a.vs.hlsl b.vert c.hlsl d.hlsl");
    assert_has(&project.listing("a.vs.spv"), "EntryPoint Vertex");
    assert_has(&project.listing("b.vert.spv"), "EntryPoint Vertex");
    assert_has(&project.listing("c.spv"), "EntryPoint GLCompute");
    assert_has(&project.listing("d.spv"), "EntryPoint Fragment");
}

#[test]
fn threads_change_neither_modules_nor_the_order_of_messages() {
    let project = Project::new(&[]);
    let names: Vec<_> = (0..12).map(|i| format!("s{i}.hlsl")).collect();
    for (name, text) in names.iter().zip([PIXEL, BROKEN, COMPUTE].iter().cycle()) {
        project.write(name, text);
    }
    let names = names.join(" ");
    let alone = project.fail(&format!("{names} -j 1 -o one"), 1);
    assert_eq!(alone, project.fail(&format!("{names} -j 4 -o four"), 1));
    assert_eq!(alone.matches("error[").count(), 4);
    for i in (0..12).filter(|i| i % 3 != 1) {
        assert_eq!(
            project.bytes(&format!("one/s{i}.spv")),
            project.bytes(&format!("four/s{i}.spv"))
        );
    }
}

#[test]
fn a_failed_compile_leaves_every_file_as_it_was() {
    let project = Project::new(&[("a.hlsl", BROKEN), ("a.spv", "earlier")]);
    assert_has(&project.fail("a.hlsl --depfiles", 1), "a.hlsl:2:");
    assert_eq!(project.names(), ["a.hlsl", "a.spv"]);
    assert_eq!(project.text("a.spv"), "earlier");
}

#[test]
fn an_output_may_not_replace_an_input_or_another_output() {
    let project = Project::new(&[("a.hlsl", PIXEL), ("old/a.hlsl", VERTEX)]);
    assert_has(
        &project.fail("a.hlsl -o ./a.hlsl", 2),
        "would overwrite a.hlsl",
    );
    assert_has(&project.fail("a.hlsl old/a.hlsl -o out", 2), "two outputs");
    assert_eq!(project.text("a.hlsl"), PIXEL);
}

#[test]
fn files_that_cannot_be_read_or_written_are_named() {
    let project = Project::new(&[("a.hlsl", PIXEL), ("a.glsl", "")]);
    assert_has(&project.fail("missing.hlsl", 1), "cannot read missing.hlsl");
    assert_has(
        &project.fail("a.hlsl --emit preprocessed -o no/a.i", 1),
        "cannot write no/a.i",
    );
    assert_has(&project.fail("a.glsl", 2), "compiles only HLSL");
    project.write("cut.spv", [3, 2, 0x23, 7]);
    assert_has(
        &project.fail("cut.spv --emit listing", 1),
        "cut.spv: not a SPIR-V module",
    );
}

#[test]
fn a_depfile_lists_each_include_once_and_escapes_it() {
    let source = "#include \"déjà vu.h\"\n#include <$#.h>\n#include \"déjà vu.h\"\n";
    let project = Project::new(&[("a.hlsl", source), ("déjà vu.h", ""), ("lib/$#.h", "")]);
    project.succeed("a.hlsl -I lib -D A --emit preprocessed -o a.i --depfile deps");
    assert_eq!(
        project.text("deps"),
        "a.i: a.hlsl déjà\\ vu.h lib/$$\\#.h\n"
    );
}

#[test]
fn an_array_is_named_by_code_points_where_its_file_has_no_ascii() {
    let project = Project::new(&[("色.hlsl", COMPUTE), ("-_.hlsl", COMPUTE)]);
    assert_has(&project.succeed("色.hlsl --emit c"), " u8272_spv[");
    assert_has(&project.succeed("色.hlsl --emit rust"), " U8272: ");
    assert_has(&project.succeed("./-_.hlsl --emit rust"), " U002D_U005F: ");
}

#[test]
fn arrays_and_listings_hold_the_module() {
    let project = Project::new(&[("2d-blur.hlsl", COMPUTE)]);
    project.succeed("2d-blur.hlsl");
    let words = hlslc::words_from_bytes(&project.bytes("2d-blur.spv")).unwrap();
    let count = words.len();
    let c = project.succeed("2d-blur.hlsl --emit c");
    assert_has(&c, &format!("static const uint32_t _2d_blur_spv[{count}]"));
    assert_eq!(numbers(&c), words);
    let rust = project.succeed("2d-blur.spv --emit rust --array-name BLUR");
    assert_has(&rust, &format!("pub static BLUR: [u32; {count}]"));
    assert_eq!(numbers(&rust), words);
    assert_eq!(
        project.succeed("2d-blur.hlsl --emit listing"),
        project.succeed("2d-blur.spv --emit listing")
    );
    assert_has(
        &project.fail("2d-blur.hlsl --emit c --array-name a;b", 2),
        "cannot be the name",
    );
}

#[test]
fn reflection_is_json() {
    let project = Project::new(&[("a.hlsl", COMPUTE)]);
    let json: Value = project.succeed("a.hlsl --emit reflection").parse().unwrap();
    assert_eq!(json["version"], 1);
    assert_eq!(json["workgroup_size"], serde_json::json!([8, 1, 1]));
    assert_eq!(json["resources"][0]["name"], "io");
}

#[test]
fn shifts_apply_by_class_and_space() {
    let project = Project::new(&[("a.hlsl", RESOURCES)]);
    project.succeed("a.hlsl --shift t=10 --shift t=100,space1 --shift u=20");
    assert_eq!(
        project.bindings("a.spv"),
        "0.2 0.4 0.11 0.15 0.23 0.26 1.107"
    );
}

#[test]
fn messages_can_be_json_or_coloured() {
    let project = Project::new(&[("a.hlsl", BROKEN)]);
    let json: Value = project
        .fail("a.hlsl --message-format json", 1)
        .parse()
        .unwrap();
    assert_eq!(json["location"]["line"], 2);
    assert!(project.fail("a.hlsl --color always", 1).contains('\x1b'));
    assert!(!project.fail("a.hlsl", 1).contains('\x1b'));
}

#[test]
fn warnings_can_be_silenced_or_denied() {
    let project = Project::new(&[("a.hlsl", TRUNCATING)]);
    assert_has(&project.fail("a.hlsl --deny warnings", 1), "a.hlsl:1:");
    assert_eq!(project.names(), ["a.hlsl"]);
    assert_has(&project.run("a.hlsl").messages, "warning[");
    assert_eq!(project.run("a.hlsl --allow warnings").messages, "");
}

#[test]
fn standard_input_is_compiled() {
    let project = Project::new(&[]);
    let run = project.run_program(Path::new(HLSLC), "- --emit listing", PIXEL);
    assert_has(&run.output, "EntryPoint Fragment");
}

#[test]
fn help_and_completions_are_printed() {
    let project = Project::new(&[]);
    assert_has(&project.succeed("--completions bash"), "--hlsl-version");
    assert_has(&project.succeed("--help"), "--emit");
    for tool in ["dxc", "glslang", "glslc"] {
        assert_has(
            &project.succeed(&format!("{tool} --help")),
            &format!("Usage: hlslc {tool}"),
        );
        assert_has(
            &project.succeed(&format!("{tool} --version")),
            env!("CARGO_PKG_VERSION"),
        );
    }
}

#[test]
fn standard_input_can_be_named() {
    let project = Project::new(&[("lit/k.h", TRUNCATING)]);
    let line = "- --stdin-name lit/a.frag";
    let run = project.run_program(Path::new(HLSLC), line, "#include \"k.h\"");
    assert_has(&run.messages, "included from lit/a.frag:1");
    assert_has(entry_point(&project.listing("lit/a.frag.spv")), "Fragment");
}

//! CMake projects that were written for other compilers, with only the program's path changed.

use super::*;

const LISTS: &str = r#"
cmake_minimum_required(VERSION 3.20)
project(Shaders NONE)
foreach(name lit plain)
    set(source ${CMAKE_SOURCE_DIR}/${name}.hlsl)
    set(module ${CMAKE_BINARY_DIR}/${name}.spv)
    add_custom_command(OUTPUT ${module} DEPENDS ${source} DEPFILE ${module}.d
        COMMAND ${COMPILER} ARGUMENTS "-I${CMAKE_SOURCE_DIR}/my headers" ${source} VERBATIM)
    list(APPEND modules ${module})
endforeach()
add_custom_target(shaders ALL DEPENDS ${modules})
"#;

#[test]
fn a_project_for_glslang_builds_and_rebuilds() {
    builds_and_rebuilds(
        "glslangValidator",
        "-D -V -S frag -e main -o ${module} --depfile ${module}.d",
    );
}

#[test]
fn a_project_for_dxc_builds_and_rebuilds() {
    builds_and_rebuilds(
        "dxc",
        "-spirv -T ps_6_0 -E main -Fo ${module} -MD -MF ${module}.d",
    );
}

#[test]
fn ninja_reads_back_every_path_of_a_depfile() {
    let rules = format!(
        "rule hlslc\n  command = {HLSLC} a.hlsl -I lib -o $out --depfile a.d\n  depfile = a.d\n\
         build 12$:30.spv: hlslc\n"
    );
    let headers = ["a:b.h", "c: d.h", "$#.h"];
    let includes = headers.map(|name| format!("#include <{name}>\n")).concat();
    let project = Project::new(&[("build.ninja", &rules), ("a.hlsl", &(includes + PIXEL))]);
    for name in headers {
        project.write(&format!("lib/{name}"), "");
    }
    let compiles = || {
        let run = project.run_program(Path::new("ninja"), "-j1", "");
        assert_eq!(run.status, 0, "{run:?}");
        !run.output.contains("no work to do")
    };
    assert!(compiles());
    // Make takes the first colon without a backslash for the end of the targets.
    let rule = r"12\:30.spv: a.hlsl lib/a\:b.h lib/c\:\ d.h lib/$$\#.h";
    assert_eq!(project.text("a.d").trim_end(), rule);
    assert!(!compiles());
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(60);
    let changed = fs::File::open(project.path("lib/a:b.h")).unwrap();
    changed.set_modified(later).unwrap();
    assert!(compiles());
}

fn builds_and_rebuilds(tool: &str, arguments: &str) {
    let lit = "#include \"light.h\"\nfloat4 main() : SV_Target { return LIGHT; }\n";
    let project = Project::new(&[
        ("CMakeLists.txt", &LISTS.replace("ARGUMENTS", arguments)),
        ("lit.hlsl", lit),
        ("plain.hlsl", PIXEL),
        ("my headers/light.h", "#define LIGHT 1\n"),
    ]);
    let cmake = |line: &str| project.run_program(Path::new("cmake"), line, "");
    let configured = cmake(&format!(
        "-G Ninja -B out -DCOMPILER={}",
        project.link(tool).display()
    ));
    assert_eq!(configured.status, 0, "{configured:?}");
    // Whether it succeeds, and how many shaders it compiles.
    let build = || {
        let run = cmake("--build out");
        (run.status == 0, run.output.matches("Generating").count())
    };
    assert_eq!(build(), (true, 2));
    assert_eq!(build(), (true, 0));
    let first = project.listing("out/lit.spv");

    project.write("my headers/light.h", BROKEN);
    assert_eq!(build(), (false, 1));
    assert_eq!(project.listing("out/lit.spv"), first);

    project.write("my headers/light.h", "#define LIGHT 2\n");
    assert_eq!(build(), (true, 1));
    assert_ne!(project.listing("out/lit.spv"), first);
    assert_eq!(build(), (true, 0));
}

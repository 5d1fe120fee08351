//! The macros that exist before the shader's first line.

use crate::base::options::{Dialect, HlslVersion, Options, VulkanVersion};
use crate::base::source::SourceFile;
use crate::front::lex::{TokenKind, scan};

/// The macros of DXC that no option changes. Few shaders use any, so a replacement is split into
/// tokens only when it is needed.
pub(super) const FIXED: &[(&str, &str)] = &[
    ("__hlsl_dx_compiler", "1"),
    ("__DXC_VERSION_MAJOR", "1"),
    ("__DXC_VERSION_MINOR", "8"),
    ("__DXC_VERSION_RELEASE", "2505"),
    ("__DXC_VERSION_COMMITS", "0"),
    ("__spirv__", "1"),
    ("__SPIRV_MAJOR_VERSION__", "1"),
    ("__SHADER_STAGE_PIXEL", "0"),
    ("__SHADER_STAGE_VERTEX", "1"),
    ("__SHADER_STAGE_GEOMETRY", "2"),
    ("__SHADER_STAGE_HULL", "3"),
    ("__SHADER_STAGE_DOMAIN", "4"),
    ("__SHADER_STAGE_COMPUTE", "5"),
    ("__SHADER_STAGE_LIBRARY", "6"),
    ("__SHADER_STAGE_MESH", "13"),
    ("__SHADER_STAGE_AMPLIFICATION", "14"),
    // What DXC has from clang, and libraries such as Boost.Preprocessor test for. The date and the
    // time are unknown, so that a module depends on its source alone.
    ("__clang__", "1"),
    ("__clang_major__", "3"),
    ("__clang_minor__", "7"),
    ("__clang_patchlevel__", "0"),
    ("__clang_version__", "\"3.7\""),
    ("__llvm__", "1"),
    ("__GNUC__", "4"),
    ("__GNUC_MINOR__", "2"),
    ("__GNUC_PATCHLEVEL__", "1"),
    ("__GXX_ABI_VERSION", "1002"),
    ("__VERSION__", "\"4.2.1 Compatible hlslc\""),
    ("__DATE__", "\"??? ?? ????\""),
    ("__TIME__", "\"??:??:??\""),
    ("__TIMESTAMP__", "\"??? ??? ?? ??:??:?? ????\""),
    ("__ORDER_LITTLE_ENDIAN__", "1234"),
    ("__ORDER_BIG_ENDIAN__", "4321"),
    ("__ORDER_PDP_ENDIAN__", "3412"),
    ("__BYTE_ORDER__", "1234"),
    ("__LITTLE_ENDIAN__", "1"),
    ("__FLT_RADIX__", "2"),
    ("__FLT_DENORM_MIN__", "1.40129846e-45F"),
    ("__FLT_HAS_DENORM__", "1"),
    ("__FLT_DIG__", "6"),
    ("__FLT_DECIMAL_DIG__", "9"),
    ("__FLT_EPSILON__", "1.19209290e-7F"),
    ("__FLT_HAS_INFINITY__", "1"),
    ("__FLT_HAS_QUIET_NAN__", "1"),
    ("__FLT_MANT_DIG__", "24"),
    ("__FLT_MAX_10_EXP__", "38"),
    ("__FLT_MAX_EXP__", "128"),
    ("__FLT_MAX__", "3.40282347e+38F"),
    ("__FLT_MIN_10_EXP__", "(-37)"),
    ("__FLT_MIN_EXP__", "(-125)"),
    ("__FLT_MIN__", "1.17549435e-38F"),
    ("__DBL_DENORM_MIN__", "4.9406564584124654e-324"),
    ("__DBL_HAS_DENORM__", "1"),
    ("__DBL_DIG__", "15"),
    ("__DBL_DECIMAL_DIG__", "17"),
    ("__DBL_EPSILON__", "2.2204460492503131e-16"),
    ("__DBL_HAS_INFINITY__", "1"),
    ("__DBL_HAS_QUIET_NAN__", "1"),
    ("__DBL_MANT_DIG__", "53"),
    ("__DBL_MAX_10_EXP__", "308"),
    ("__DBL_MAX_EXP__", "1024"),
    ("__DBL_MAX__", "1.7976931348623157e+308"),
    ("__DBL_MIN_10_EXP__", "(-307)"),
    ("__DBL_MIN_EXP__", "(-1021)"),
    ("__DBL_MIN__", "2.2250738585072014e-308"),
];

const GLSLANG: &str = "\
#define VULKAN 100
#define __VERSION__ 500
#define GL_GOOGLE_include_directive 1
#define GL_GOOGLE_cpp_style_line_directive 1
";

/// The compiler's macros, the user's, and the preamble, as a file to read before the shader.
pub(super) fn definitions(options: &Options) -> SourceFile {
    let mut text = match options.conventions.language {
        Dialect::Dxc => dxc(options),
        Dialect::Glslang => GLSLANG.to_owned(),
    };
    for name in &options.undefines {
        add_directive(&mut text, ["#undef", name, ""]);
    }
    for (name, replacement) in &options.defines {
        add_directive(&mut text, ["#define", name, replacement]);
    }
    SourceFile::new("<command line>", text + &options.preamble)
}

/// The kind and the text of each token that replaces the macro at `index` of [`FIXED`].
pub(super) fn fixed_tokens(index: usize) -> impl Iterator<Item = (TokenKind, &'static str)> {
    let mut rest = FIXED[index].1;
    std::iter::from_fn(move || {
        let (kind, length) = (!rest.is_empty()).then(|| scan(rest))?;
        let text;
        (text, rest) = rest.split_at(length);
        Some((kind, text))
    })
}

fn add_directive(text: &mut String, words: [&str; 3]) {
    *text += &words.join(" ").replace(['\n', '\r'], " ");
    // The empty line keeps a final backslash from taking in the next directive.
    *text += "\n\n";
}

fn dxc(options: &Options) -> String {
    let version = match options.version {
        HlslVersion::V2016 => 2016,
        HlslVersion::V2017 => 2017,
        HlslVersion::V2018 => 2018,
        HlslVersion::V2021 => 2021,
        HlslVersion::V202x => 2029,
    };
    let spirv = match options.vulkan {
        VulkanVersion::V1_0 => 0,
        VulkanVersion::V1_1 => 3,
        VulkanVersion::V1_2 => 5,
        VulkanVersion::V1_3 => 6,
    };
    let stage = options.stage.map_or("LIBRARY", |it| it.names().predefined);
    let (major, minor) = options.stated_model();
    let narrow_types = match options.enable_16bit_types {
        true => "#define __HLSL_ENABLE_16_BIT 1\n",
        false => "",
    };
    format!(
        "{narrow_types}\
         #define __HLSL_VERSION {version}\n\
         #define __SPIRV_MINOR_VERSION__ {spirv}\n\
         #define __SHADER_TARGET_STAGE __SHADER_STAGE_{stage}\n\
         #define __SHADER_TARGET_MAJOR {major}\n\
         #define __SHADER_TARGET_MINOR {minor}\n"
    )
}

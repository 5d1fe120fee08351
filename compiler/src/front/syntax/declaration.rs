//! Declarations as written. One type serves file scope, namespaces, buffers, structs and blocks.

use super::{Dimension, Expression, Name, Path, Statement, Type};
use crate::base::arena::{Handle, List};
use crate::base::source::Span;
use crate::base::symbol::Symbol;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Declaration {
    pub(crate) kind: DeclarationKind,
    /// Those of a `Template` are on the declaration inside it.
    pub(crate) attributes: List<Attribute>,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum DeclarationKind {
    /// Variables or fields: `static const float a = 1, b[2];`. A struct or enum definition is this
    /// too, with the definition as `ty` and usually no declarators.
    Variables {
        ty: Handle<Type>,
        declarators: List<Declarator>,
    },
    /// `typedef T a, b[2];`. Also `using a = T;`, as a single declarator.
    Typedef {
        ty: Handle<Type>,
        declarators: List<Declarator>,
    },
    Function(Handle<Function>),
    /// `cbuffer Name : register(b0) { ... }`. It is not a scope.
    Buffer {
        keyword: BufferKeyword,
        /// [`Symbol::EMPTY`], at the keyword, if the buffer has no name.
        name: Name,
        bindings: List<Binding>,
        members: List<Handle<Declaration>>,
    },
    /// `namespace a::b {}` is one namespace inside another.
    Namespace {
        /// `None` for `namespace {}`, whose members are visible around it.
        name: Option<Name>,
        members: List<Handle<Declaration>>,
    },
    /// `namespace name = a::b;`
    NamespaceAlias {
        name: Name,
        target: Handle<Path>,
    },
    /// `using namespace a::b;`
    UsingNamespace(Handle<Path>),
    /// `using a::b;`
    Using(Handle<Path>),
    /// `template<parameters>` before a function, struct, alias or variable. It is a specialisation
    /// if the declared [`Path`] has arguments or `parameters` is empty. A member template defined
    /// outside a struct template is one `Template` inside another.
    Template {
        parameters: List<TemplateParameter>,
        declaration: Handle<Declaration>,
    },
    StaticAssert {
        condition: Handle<Expression>,
        message: Option<Symbol>,
    },
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BufferKeyword {
    Cbuffer,
    Tbuffer,
}

/// One declared name and what follows it: `name[2] : SEMANTIC = value`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Declarator {
    /// It has a scope only where a static member is defined, and arguments only where a variable
    /// template is specialised. An unnamed parameter or bit-field is named [`Symbol::EMPTY`].
    pub(crate) path: Path,
    /// Outermost first.
    pub(crate) dimensions: List<Dimension>,
    pub(crate) bindings: List<Binding>,
    /// The `3` of `uint bits : 3`.
    pub(crate) bit_width: Option<Handle<Expression>>,
    /// For a parameter, its default argument.
    pub(crate) initialiser: Option<Handle<Expression>>,
}

/// What follows a colon after a declared name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Binding {
    pub(crate) kind: BindingKind,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BindingKind {
    /// `TEXCOORD3`, in the letter case written and with its index still attached.
    Semantic(Symbol),
    /// `register(ps_5_0, t3, space1)`. Every part is optional.
    Register {
        profile: Option<Symbol>,
        slot: Option<RegisterSlot>,
        space: Option<u32>,
    },
    /// `packoffset(c2.y)`, as a number of bytes: 36.
    PackOffset(u32),
}

/// `t3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RegisterSlot {
    /// The letter, in lower case.
    pub(crate) class: char,
    pub(crate) number: u32,
}

/// `[name(arguments)]` or `[[namespace::name(arguments)]]`, in the letter case written.
///
/// glslang's `layout(set = 3, push_constant)` is the attributes `layout::set(3)` and
/// `layout::push_constant`, wherever in the declaration it stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attribute {
    pub(crate) namespace: Option<Symbol>,
    pub(crate) name: Symbol,
    pub(crate) arguments: List<Handle<Expression>>,
    pub(crate) span: Span,
}

/// A function, method or operator.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Function {
    /// The result type, which also carries `static`, `inline` and `export`.
    pub(crate) result: Handle<Type>,
    /// It has a scope where a method is defined outside its struct. A conversion such as
    /// `operator float()` is named [`Symbol::OPERATOR`] and has its target as `result`.
    pub(crate) path: Path,
    /// Empty for `(void)`.
    pub(crate) parameters: List<Parameter>,
    /// Whether `const` follows the parameters.
    pub(crate) is_const: bool,
    /// The semantic of the result.
    pub(crate) bindings: List<Binding>,
    /// A `Block` or `Unread` statement, or `None` for a prototype.
    pub(crate) body: Option<Handle<Statement>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameter {
    pub(crate) attributes: List<Attribute>,
    pub(crate) ty: Handle<Type>,
    pub(crate) declarator: Declarator,
    /// For `T... name`, which is the last parameter, the packs that its type names.
    pub(crate) packs: Option<List<Name>>,
}

/// A `struct`, `class` or `interface`, which compile alike.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Struct {
    /// An anonymous struct is named [`Symbol::EMPTY`], at its keyword. The path has arguments in
    /// a specialisation, and a scope where a nested struct is defined outside its parent.
    pub(crate) path: Path,
    pub(crate) attributes: List<Attribute>,
    pub(crate) is_interface: bool,
    pub(crate) bases: List<Handle<Type>>,
    /// `None` for `struct S;`.
    pub(crate) members: Option<List<Handle<Declaration>>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Enum {
    /// [`Symbol::EMPTY`], at the keyword, if the enum has no name.
    pub(crate) name: Name,
    /// Whether it is an `enum class` or `enum struct`.
    pub(crate) is_scoped: bool,
    pub(crate) underlying: Option<Handle<Type>>,
    pub(crate) enumerators: List<Enumerator>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Enumerator {
    pub(crate) name: Name,
    pub(crate) value: Option<Handle<Expression>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TemplateParameter {
    /// [`Symbol::EMPTY`] if the parameter has no name.
    pub(crate) name: Name,
    pub(crate) kind: TemplateParameterKind,
    pub(crate) is_pack: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum TemplateParameterKind {
    /// `typename T = float`
    Type { default: Option<Handle<Type>> },
    /// `template<typename> class C = Holder`
    Template { default: Option<Handle<Type>> },
    /// `uint N = 4`
    Value {
        ty: Handle<Type>,
        default: Option<Handle<Expression>>,
    },
}

//! The syntax tree: what was written, with no name resolved and no type known.
//!
//! An [`Ast`] owns every node. Nodes are small and `Copy`, and `ast[handle]` or `ast[list]` reads
//! any of them. The checker never changes the tree, so a template is instantiated by reading its
//! nodes again.
//!
//! - The depth of the tree is bounded by [`crate::base::limits::NESTING_DEPTH`]. What people write at
//!   great length, `a + b + ...` and `else if`, is stored as a list.
//! - An `Error` statement or declaration stands for text that has already been reported.
//! - Built-in types have no keywords. They are names, which [`BuiltinType::from_name`] knows and
//!   which user code may shadow.
//! - Annotations, state blocks, techniques, ray-tracing subobjects, payload access qualifiers and
//!   access specifiers have no effect on a module, and are not in the tree.

mod builtin_type;
mod declaration;
mod expression;
mod keyword;
mod statement;
mod types;

use std::ops::Index;

pub(crate) use builtin_type::*;
pub(crate) use declaration::*;
pub(crate) use expression::*;
pub(crate) use keyword::is_keyword_in_dxc;
pub(crate) use statement::*;
pub(crate) use types::*;

use crate::base::arena::{Arena, Handle, List, Pool};

/// A node that an [`Ast`] stores singly.
pub(crate) trait Node: Sized {
    fn arena(ast: &mut Ast) -> &mut Arena<Self>;
}

/// A value that an [`Ast`] stores in lists.
pub(crate) trait Element: Sized {
    fn pool(ast: &mut Ast) -> &mut Pool<Self>;
}

macro_rules! ast {
    (nodes { $($arena:ident: $node:ty,)* } elements { $($pool:ident: $element:ty,)* }) => {
        /// One source file after preprocessing, with everything that it includes.
        #[derive(Debug, Default)]
        pub(crate) struct Ast {
            /// The declarations at file scope, in order.
            pub(crate) root: List<Handle<Declaration>>,
            $($arena: Arena<$node>,)*
            $($pool: Pool<$element>,)*
        }

        /// How large an [`Ast`] was.
        #[derive(Clone, Copy)]
        pub(crate) struct Mark {
            $($arena: u32,)*
            $($pool: u32,)*
        }

        impl Ast {
            pub(crate) fn mark(&self) -> Mark {
                Mark {
                    $($arena: self.$arena.len() as u32,)*
                    $($pool: self.$pool.len() as u32,)*
                }
            }

            /// Forgets what was added after `mark`.
            pub(crate) fn truncate(&mut self, mark: Mark) {
                $(self.$arena.truncate(mark.$arena as usize);)*
                $(self.$pool.truncate(mark.$pool as usize);)*
            }
        }

        $(
            impl Index<Handle<$node>> for Ast {
                type Output = $node;

                fn index(&self, handle: Handle<$node>) -> &$node {
                    &self.$arena[handle]
                }
            }

            impl Node for $node {
                fn arena(ast: &mut Ast) -> &mut Arena<Self> {
                    &mut ast.$arena
                }
            }
        )*

        $(
            impl Index<List<$element>> for Ast {
                type Output = [$element];

                fn index(&self, list: List<$element>) -> &[$element] {
                    &self.$pool[list]
                }
            }

            impl Element for $element {
                fn pool(ast: &mut Ast) -> &mut Pool<Self> {
                    &mut ast.$pool
                }
            }
        )*
    };
}

ast! {
    nodes {
        declarations: Declaration,
        functions: Function,
        structs: Struct,
        enums: Enum,
        types: Type,
        paths: Path,
        statements: Statement,
        expressions: Expression,
    }
    elements {
        declaration_lists: Handle<Declaration>,
        type_lists: Handle<Type>,
        statement_lists: Handle<Statement>,
        expression_lists: Handle<Expression>,
        declarators: Declarator,
        parameters: Parameter,
        enumerators: Enumerator,
        attributes: Attribute,
        bindings: Binding,
        dimensions: Dimension,
        segments: Segment,
        names: Name,
        template_parameters: TemplateParameter,
        template_arguments: TemplateArgument,
        arms: Arm,
        cases: Case,
        operations: Operation,
    }
}

impl Ast {
    /// An empty tree with room for what this many tokens usually make. Growing would copy it, and
    /// room that is never used costs only addresses.
    pub(crate) fn for_tokens(tokens: usize) -> Self {
        let mut ast = Self::default();
        ast.expressions.reserve(tokens * 2 / 3);
        ast.expression_lists.reserve(tokens / 4);
        ast.operations.reserve(tokens / 8);
        ast.paths.reserve(tokens / 8);
        ast.types.reserve(tokens / 8);
        ast.statements.reserve(tokens / 8);
        ast.declarations.reserve(tokens / 16);
        ast.declarators.reserve(tokens / 16);
        ast.parameters.reserve(tokens / 24);
        ast.functions.reserve(tokens / 48);
        ast
    }

    pub(crate) fn is_unread(&self, body: Handle<Statement>) -> bool {
        matches!(self[body].kind, StatementKind::Unread(_))
    }

    pub(crate) fn replace(&mut self, body: Handle<Statement>, statement: Statement) {
        self.statements[body] = statement;
    }

    /// Whether a function, a struct or a template was declared after `mark`.
    pub(crate) fn has_definitions_since(&self, mark: Mark) -> bool {
        let definitions = |it: Mark| (it.functions, it.structs, it.template_parameters);
        definitions(self.mark()) != definitions(mark)
    }

    /// How many expressions, statements and functions there are.
    pub(crate) fn counts(&self) -> [usize; 3] {
        [
            self.expressions.len(),
            self.statements.len(),
            self.functions.len(),
        ]
    }
}

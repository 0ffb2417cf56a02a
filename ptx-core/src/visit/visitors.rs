//! The two visitors, from one list of nodes.

use super::fields::Accept;
use crate::InstructionSet;
use crate::declaration::operand_type::Stored;
use crate::diagnostic::Diagnostic;
use crate::text::Span;
use crate::tree::*;

/// A node of a tree whose instructions are of the set `I`.
pub trait Node<I: InstructionSet> {
    /// Shows the visitor each node and span directly within this one.
    fn visit_children<V: Visit<Set = I> + ?Sized>(&self, visitor: &mut V);

    /// The same, to change them.
    fn visit_children_mut<V: VisitMut<Set = I> + ?Sized>(&mut self, visitor: &mut V);
}

macro_rules! visitors {
    ($($method:ident: $node:ident $(<$set:ident>)?,)*) => {
        /// Reads a tree. Start it with the method for the node that you have.
        pub trait Visit {
            /// The instruction set of the tree.
            type Set: InstructionSet;

            $(
                #[doc = concat!("Visits a [`", stringify!($node), "`].")]
                fn $method(&mut self, node: &$node $(<Self::$set>)?) {
                    node.visit_children(self);
                }
            )*

            /// Visits the span of a node.
            fn visit_span(&mut self, _span: &Span) {}

            /// Whether to visit the plain numbers of initialisers and debug sections. There can be millions.
            fn visits_numbers(&self) -> bool {
                true
            }

            #[doc(hidden)]
            fn __visit_field(&mut self, field: &dyn Stored) {
                self.visit_operand(&field.get());
            }
        }

        /// Changes a tree in place. Start it with the method for the node that you have.
        pub trait VisitMut {
            /// The instruction set of the tree.
            type Set: InstructionSet;

            $(
                #[doc = concat!("Visits a [`", stringify!($node), "`].")]
                fn $method(&mut self, node: &mut $node $(<Self::$set>)?) {
                    node.visit_children_mut(self);
                }
            )*

            /// Visits the span of a node.
            fn visit_span(&mut self, _span: &mut Span) {}

            /// Whether to visit the plain numbers of initialisers and debug sections. There can be millions.
            fn visits_numbers(&self) -> bool {
                true
            }

            /// Called if the visitor has changed an operand into one that the type of its field cannot hold, such
            /// as a constant for an `Address`. The field stays as it was.
            ///
            /// # Panics
            /// By default, so that no change is lost unseen.
            fn refused(&mut self, error: Diagnostic) {
                panic!("{error}");
            }
        }

        $(impl<Set: InstructionSet> Accept<Set> for $node $(<$set>)? {
            fn accept<V: Visit<Set = Set> + ?Sized>(&self, visitor: &mut V) {
                visitor.$method(self);
            }

            fn accept_mut<V: VisitMut<Set = Set> + ?Sized>(&mut self, visitor: &mut V) {
                visitor.$method(self);
            }
        })*
    };
}

visitors! {
    visit_module: Module<Set>,
    visit_item: Item<Set>,
    visit_function: Function<Set>,
    visit_block: Block<Set>,
    visit_statement: Statement<Set>,
    visit_instruction: Guarded<Set>,
    visit_version_directive: VersionDirective,
    visit_target_directive: TargetDirective,
    visit_address_size: AddressSize,
    visit_alias: Alias,
    visit_pragma: Pragma,
    visit_vendor_directive: VendorDirective,
    visit_directive_value: DirectiveValue,
    visit_function_directive: FunctionDirective,
    visit_parameter: Parameter,
    visit_pointer: Pointer,
    visit_label: Label,
    visit_target_list: TargetList,
    visit_listed_target: ListedTarget,
    visit_call_prototype: CallPrototype,
    visit_variable_declaration: VariableDeclaration,
    visit_storage: Storage,
    visit_align: Align,
    visit_attribute: Attribute,
    visit_variable: Variable,
    visit_initializer: Initializer,
    visit_symbol_address: SymbolAddress,
    visit_masked: Masked,
    visit_initializer_list: InitializerList,
    visit_field_list: FieldList,
    visit_field: Field,
    visit_guard: Guard,
    visit_operand: Operand,
    visit_component: Component,
    visit_offset: Offset,
    visit_negated: Negated,
    visit_address: Address,
    visit_vector: Vector,
    visit_list: List,
    visit_tokens: Tokens,
    visit_expr: Expr,
    visit_integer: Integer,
    visit_float: Float,
    visit_unary: Unary,
    visit_binary: Binary,
    visit_conditional: Conditional,
    visit_file: File,
    visit_loc: Loc,
    visit_inlined: Inlined,
    visit_line_marker: LineMarker,
    visit_debug_address: DebugAddress,
    visit_section: Section,
    visit_data: Data,
    visit_dwarf: Dwarf,
    visit_intermediate_source: IntermediateSource,
    visit_code_block: CodeBlock,
    visit_metadata_section: MetadataSection,
    visit_metadata: Metadata,
    visit_name: Name,
    visit_string_literal: StringLiteral,
    visit_section_name: SectionName,
    visit_source_text: SourceText,
    visit_word: Word,
}

//! Building a function from its first statement to its last.

use crate::isa::{Add, Bra, Mov, Setp};
use crate::{
    Block, Code, Comparison, Diagnostic, DirectiveKind, FreshNames, FreshRegisters, Function,
    Guard, Guarded, Instruction, InstructionSet, Label, Module, Name, Operand, Parameter, Space,
    Spanned, Statement, Type, Variable, VariableDeclaration,
};

type Result<T = ()> = std::result::Result<T, Diagnostic>;

/// Keeps the parameters, registers and labels of a function while a code generator writes its instructions.
///
/// ```
/// use ptx_instructions::{FunctionBuilder, Instruction, Type, isa};
///
/// let mut kernel = FunctionBuilder::<Instruction>::kernel("count")?;
/// let sum = kernel.register(Type::U32);
/// kernel.push(isa::Mov::new(Type::U32, &sum, 0));
/// kernel.for_range(Type::U32, 0, 10, 1, |kernel, i| Ok(kernel.push(isa::Add::new(Type::U32, &sum, &sum, i))))?;
/// assert!(kernel.finish().to_string().contains(".reg .u32 %r<2>;"));
/// # Ok::<(), ptx_instructions::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct FunctionBuilder<I = Instruction> {
    function: Function<I>,
    names: FreshNames,
    registers: FreshRegisters,
    /// The prefix of its labels, and how many there are.
    labels: Option<(Name, usize)>,
    /// The names that were chosen by hand.
    declared: Vec<Name>,
    variables: Vec<Statement<I>>,
    body: Block<I>,
}

impl<I: InstructionSet + From<Instruction>> FunctionBuilder<I> {
    /// Starts a `.visible .entry`.
    ///
    /// # Errors
    /// The name is no identifier.
    pub fn kernel(name: &str) -> Result<Self> {
        Ok(Self::new(Function::kernel(Name::new(name)?)))
    }

    /// Starts a `.func`.
    ///
    /// # Errors
    /// The name is no identifier.
    pub fn func(name: &str) -> Result<Self> {
        Ok(Self::new(Function::func(Name::new(name)?)))
    }

    fn new(function: Function<I>) -> Self {
        let names = FreshNames::new(&Module::<I>::from_iter([function.clone().into()]));
        let (registers, body) = (FreshRegisters::default(), Block::default());
        Self {
            function,
            names,
            registers,
            labels: None,
            declared: Vec::new(),
            variables: Vec::new(),
            body,
        }
    }

    /// Adds a `.param`, and gives its name.
    ///
    /// # Errors
    /// The name is no identifier, or is taken.
    pub fn param(&mut self, ty: Type, name: &str) -> Result<Name> {
        let name = self.declare(name)?;
        self.function.params.get_or_insert_default().push(Parameter::new(ty, name.clone()));
        Ok(name)
    }

    /// Adds a `.param` for what a `.func` returns.
    ///
    /// # Errors
    /// As for [`param`](Self::param).
    pub fn result(&mut self, ty: Type, name: &str) -> Result<Name> {
        let name = self.declare(name)?;
        self.function.returns.get_or_insert_default().push(Parameter::new(ty, name.clone()));
        Ok(name)
    }

    /// Declares an array in `.shared` or `.local` memory.
    ///
    /// # Errors
    /// As for [`param`](Self::param).
    pub fn array(&mut self, space: Space, ty: Type, name: &str, length: u64) -> Result<Name> {
        let name = self.declare(name)?;
        self.variables.push(
            VariableDeclaration::new(space, ty, Variable::array(name.clone(), length)).into(),
        );
        Ok(name)
    }

    /// Registers start with `%`, and labels with `$`, so no other name can clash with those that are still to come.
    fn declare(&mut self, name: &str) -> Result<Name> {
        let name = Name::new(name)?;
        if name.starts_with(['%', '$']) || self.declared.contains(&name) {
            let message = format!(
                "{name} is taken; the builder also keeps all names that start with `%` or `$`"
            );
            return Err(Diagnostic::error(Code::Redeclared, name.span(), message));
        }
        self.declared.push(name.clone());
        Ok(name)
    }

    /// Adds a directive such as `.reqntid`.
    pub fn directive(&mut self, directive: DirectiveKind) {
        self.function.directives.push(directive.into());
    }

    /// A new register. Those of one type are declared as one range, such as `%r<8>`.
    pub fn register(&mut self, ty: Type) -> Name {
        self.registers.next(ty, &mut self.names)
    }

    /// Several new registers: `let [x, y] = builder.registers(Type::F32);`.
    pub fn registers<const N: usize>(&mut self, ty: Type) -> [Name; N] {
        std::array::from_fn(|_| self.register(ty))
    }

    /// A new label, to branch to. [`place`](Self::place) says where it stands.
    pub fn label(&mut self) -> Name {
        let (prefix, count) =
            self.labels.get_or_insert_with(|| (self.names.name("$L").expect("it is a name"), 0));
        *count += 1;
        Name::new(&format!("{prefix}{}", *count - 1)).expect("a name with digits is a name")
    }

    /// Puts a label before the next statement.
    pub fn place(&mut self, label: &Name) {
        self.push(Label::new(label.clone()));
    }

    /// Appends a statement.
    pub fn push(&mut self, statement: impl Into<Statement<I>>) {
        self.body.push(statement);
    }

    /// Appends statements, such as those of a template.
    pub fn extend(&mut self, statements: impl IntoIterator<Item = Statement<I>>) {
        self.body.extend(statements);
    }

    /// Appends code that runs only if the predicate is true.
    ///
    /// # Errors
    /// Those of `then`.
    pub fn when(&mut self, predicate: &Name, then: impl FnOnce(&mut Self) -> Result) -> Result {
        let end = self.label();
        self.branch(Some(predicate), &end);
        then(self)?;
        self.place(&end);
        Ok(())
    }

    /// Appends code for each value of the predicate.
    ///
    /// # Errors
    /// Those of `then` and `otherwise`.
    pub fn if_else(
        &mut self,
        predicate: &Name,
        then: impl FnOnce(&mut Self) -> Result,
        otherwise: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        let end = self.label();
        self.when(predicate, |this| then(this).map(|()| this.branch(None, &end)))?;
        otherwise(self)?;
        self.place(&end);
        Ok(())
    }

    /// Appends a loop. `condition` writes the test, and gives the predicate under which `body` runs once more.
    ///
    /// # Errors
    /// Those of `condition` and `body`.
    pub fn repeat_while(
        &mut self,
        condition: impl FnOnce(&mut Self) -> Result<Name>,
        body: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        let top = self.label();
        self.place(&top);
        let predicate = condition(self)?;
        self.when(&predicate, |this| body(this).map(|()| this.branch(None, &top)))
    }

    /// Appends `for (i = start; i < end; i += step)`, with `i` in a new register of an integer type.
    ///
    /// # Errors
    /// Those of `body`.
    pub fn for_range(
        &mut self,
        ty: Type,
        start: impl Into<Operand>,
        end: impl Into<Operand>,
        step: impl Into<Operand>,
        body: impl FnOnce(&mut Self, &Name) -> Result,
    ) -> Result {
        let (index, more) = (self.register(ty), self.register(Type::Pred));
        self.standard(Mov::new(ty, &index, start));
        let condition = |this: &mut Self| {
            this.standard(Setp::new(Comparison::Lt, ty, &more, &index, end));
            Ok(more.clone())
        };
        self.repeat_while(condition, |this| {
            body(this, &index).map(|()| this.standard(Add::new(ty, &index, &index, step)))
        })
    }

    fn standard(&mut self, instruction: impl Into<Instruction>) {
        self.push(Guarded::new(I::from(instruction.into())));
    }

    /// A branch, which is not taken if the predicate is true.
    fn branch(&mut self, unless: Option<&Name>, to: &Name) {
        let mut branch = Guarded::new(I::from(Bra::new(to).into()));
        branch.guard = unless.map(|predicate| Box::new(Guard::unless(predicate.clone())));
        self.push(branch);
    }

    /// The function, with its declarations first. [Check](Module::check) the module that it goes into.
    pub fn finish(self) -> Function<I> {
        let registers = self.registers.declarations().map(Statement::from);
        self.function
            .with_body(registers.chain(self.variables).chain(self.body.statements).collect())
    }
}

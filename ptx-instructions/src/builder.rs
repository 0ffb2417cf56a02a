//! Building a function from its first statement to its last.

use std::collections::HashSet;

use crate::isa::{Add, Bra, Mov, Setp};
use crate::tree::Value;
use crate::{
    Block, Code, Comparison, Diagnostic, DirectiveKind, FreshNames, FreshRegisters, Function,
    Guard, Guarded, Instruction, InstructionSet, Label, Module, Name, Operand, Parameter, Space,
    Span, Spanned, Statement, Type, Variable, VariableDeclaration,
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
/// assert!(kernel.finish()?.to_string().contains(".reg .u32 %r<2>;"));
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

    /// Appends `for (i = start; i < end; i += step)`, with `i` in a new register. With a negative constant as the
    /// step, it counts down while `i > end`. A step in a register must be positive.
    ///
    /// # Errors
    /// The type is no integer of 16, 32 or 64 bits, or cannot hold one of the constants. The step is 0. All three are
    /// constants, and `i` would wrap around in place of passing `end`. Also those of `body`.
    pub fn for_range(
        &mut self,
        ty: Type,
        start: impl Into<Operand>,
        end: impl Into<Operand>,
        step: impl Into<Operand>,
        body: impl FnOnce(&mut Self, &Name) -> Result,
    ) -> Result {
        let (start, end, step) = (start.into(), end.into(), step.into());
        let comparison = loop_comparison(ty, &start, &end, &step)?;
        let (index, more) = (self.register(ty), self.register(Type::Pred));
        self.standard(Mov::new(ty, &index, start));
        let condition = |this: &mut Self| {
            this.standard(Setp::new(comparison, ty, &more, &index, end));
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
    ///
    /// # Errors
    /// A statement declares a name that the builder gave, as `{ .reg .u32 %r<2>; }` may. That would hide the builder's.
    pub fn finish(self) -> Result<Function<I>> {
        self.body.statements.iter().try_for_each(|each| self.registers.refuse_capture(each))?;
        if let Some(name) = self.hiding_name() {
            let message = format!("this declaration of {name} would hide a name of the builder");
            let error = Diagnostic::error(Code::Redeclared, name.span(), message);
            return Err(error.with_help("choose another name"));
        }
        let registers = self.registers.declarations().map(Statement::from);
        let body = registers.chain(self.variables).chain(self.body.statements);
        Ok(self.function.with_body(body.collect()))
    }

    /// The first declaration in the body that takes the name of a parameter, an array or a label of the builder.
    fn hiding_name(&self) -> Option<&Name> {
        let is_label = |name: &str| {
            self.labels.as_ref().is_some_and(|(prefix, count)| is_member(name, prefix, *count))
        };
        let hides = |variable: &&Variable| match variable.count {
            None => self.declared.contains(&variable.name) || is_label(&variable.name),
            Some(count) => {
                self.declared.iter().any(|own| is_member(own, &variable.name, count as usize))
                    || is_label(&format!("{}0", variable.name))
            }
        };
        let mut placed = HashSet::new();
        self.body.walk().find_map(|statement| match statement {
            Statement::Variables(all) => all.variables.iter().find(hides).map(|each| &each.name),
            Statement::Label(Label { name, .. }) => {
                let is_second = is_label(name) && !placed.insert(name);
                (is_second || self.declared.contains(name)).then_some(name)
            }
            _ => None,
        })
    }
}

/// Whether the range `prefix<count>` has this name.
fn is_member(name: &str, prefix: &str, count: usize) -> bool {
    let number = name.strip_prefix(prefix).and_then(|digits| digits.parse::<usize>().ok());
    number.is_some_and(|number| number < count)
}

/// How the index of a counting loop compares with the end while the loop goes on.
fn loop_comparison(ty: Type, start: &Operand, end: &Operand, step: &Operand) -> Result<Comparison> {
    let refuse = |code, message: String| Err(Diagnostic::error(code, Span::default(), message));
    if !ty.is_integer() || ty.lanes() != 1 || ![16, 32, 64].contains(&ty.bits()) {
        let message = format!("a loop counts in an integer of 16, 32 or 64 bits, not in {ty}");
        return refuse(Code::OperandType, message);
    }
    let count = 1_i128 << ty.bits();
    let values = if ty.is_signed() { -count / 2..count / 2 } else { 0..count };
    let (start, end, step) = (integer(start)?, integer(end)?, integer(step)?);
    // An unsigned index can count down too.
    let stride = step.map(|step| if ty.is_signed() { step } else { step.abs() });
    if let Some(value) = [start, end, stride].into_iter().flatten().find(|it| !values.contains(it))
    {
        return refuse(Code::OperandRange, format!("{ty} cannot hold {value}"));
    }
    if step == Some(0) {
        return refuse(Code::OperandRange, "a loop with a step of 0 never ends".to_owned());
    }
    if let (Some(start), Some(end), Some(step)) = (start, end, step) {
        let distance = ((end - start) * step.signum()).max(0);
        let last = start + (distance + step.abs() - 1) / step.abs() * step;
        if !values.contains(&last) {
            let message = format!("the loop would end at {last}, which {ty} cannot hold");
            return refuse(Code::OperandRange, message);
        }
    }
    Ok(if step.is_some_and(i128::is_negative) { Comparison::Gt } else { Comparison::Lt })
}

/// The value of an operand, if it is a constant.
fn integer(operand: &Operand) -> Result<Option<i128>> {
    let Operand::Constant(constant) = operand else { return Ok(None) };
    match constant.evaluate()? {
        Value::Signed(value) => Ok(Some(value.into())),
        Value::Unsigned(value) => Ok(Some(value.into())),
        _ => {
            Err(Diagnostic::error(Code::OperandType, constant.span(), "a loop counts in integers"))
        }
    }
}

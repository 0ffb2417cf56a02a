//! A module as the lines that are compared.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};

use ptx_instructions::text::Lexer;
use ptx_instructions::{
    Block, Function, InstructionSet, Item, Module, Name, Names, Parameter, Resolution, Space, Span,
    Spanned, Statement, Symbol, SymbolKind, TargetList,
};

use super::unit_names::UnitNames;

/// How many labels the ranges such as `L<9>` of a function may stand for: for each statement, and besides.
const LISTED_A_STATEMENT: u64 = 16;
const LISTED_BESIDES: u64 = 4096;

#[derive(Default)]
pub struct Row {
    /// As it is shown.
    pub text: String,
    /// The same without the names of the function's registers and labels.
    pub shape: String,
    /// The numbers of those, in the order in which they stand.
    pub names: Vec<usize>,
    pub span: Span,
    /// Whether it is a label that nothing in the function names, and that no pragma depends on.
    pub is_idle: bool,
}

impl Row {
    /// One without registers or labels.
    fn plain(text: String, span: Span) -> Self {
        Self { shape: text.clone(), text, span, ..Self::default() }
    }
}

/// One function, or all of a module that is no function.
#[derive(Default)]
pub struct Listing {
    pub function: Option<String>,
    pub rows: Vec<Row>,
    /// For each number: the declaration of a register without its name, that name, and its span.
    pub registers: Vec<Option<(String, String, Span)>>,
}

/// By the key of the function's name. The rest of the module has none.
pub fn listings<'a, I: InstructionSet>(
    module: &'a Module<I>,
    names: &'a UnitNames,
) -> BTreeMap<Option<&'a str>, Listing> {
    let resolution = module.resolve();
    let mut functions: Vec<_> = module.functions().collect();
    functions.sort_by_key(|function| names.key(&function.name));
    // Whether a definition is announced first depends on the order of the functions.
    let with_body = module.functions().filter(|function| function.body.is_some());
    let defined: HashSet<_> = with_body.map(|function| &function.name).collect();
    functions.retain(|function| function.body.is_some() || !defined.contains(&function.name));

    let (mut all, mut shared) = (BTreeMap::from([(None, rest(module, names))]), HashMap::new());
    for same_name in functions.chunk_by(|a, b| a.name == b.name) {
        let mut lister = Lister {
            listing: Listing {
                function: Some(same_name[0].name.to_string()),
                ..Listing::default()
            },
            numbers: HashMap::new(),
            shared: &mut shared,
            labels: Vec::new(),
            renames_labels: same_name.iter().all(|function| has_short_ranges(function)),
        };
        same_name.iter().for_each(|function| lister.function(function, &resolution));
        all.insert(Some(names.key(&same_name[0].name)), lister.finish());
    }
    for row in all.values_mut().flat_map(|listing| &mut listing.rows) {
        if let Cow::Owned(shape) = names.keys_in(&row.shape) {
            row.shape = shape;
        }
    }
    all
}

fn rest<I: InstructionSet>(module: &Module<I>, names: &UnitNames) -> Listing {
    let mut rows = Vec::new();
    for (text, span) in outside(module, names) {
        rows.extend(text.lines().map(|line| Row::plain(line.to_owned(), span)));
    }
    Listing { rows, ..Listing::default() }
}

/// Whether writing out its ranges of labels takes linear time.
fn has_short_ranges<I: InstructionSet>(function: &Function<I>) -> bool {
    let (mut listed, mut most) = (0, LISTED_BESIDES);
    for statement in function.walk() {
        most += LISTED_A_STATEMENT;
        if let Statement::BranchTargets(list) = statement {
            listed += list.targets.iter().filter_map(|each| each.count).map(u64::from).sum::<u64>();
        }
    }
    listed <= most
}

struct Lister<'r, 's> {
    listing: Listing,
    numbers: HashMap<Symbol<'r>, usize>,
    /// The registers of module scope, numbered as all functions first name them.
    shared: &'s mut HashMap<Symbol<'r>, usize>,
    /// The rows that are labels, each with whether a pragma follows before the next label. A label starts a new
    /// block for ptxas, and so decides which block that pragma is for.
    labels: Vec<(usize, bool)>,
    /// Otherwise labels are compared by their names, and their ranges as they are written.
    renames_labels: bool,
}

impl<'r> Lister<'r, '_> {
    fn function<I: InstructionSet>(
        &mut self,
        function: &'r Function<I>,
        resolution: &'r Resolution<'_, I>,
    ) {
        let symbol = resolution.module_scope().lookup(&function.name);
        let linkage = function.linkage.or(symbol.and_then(Symbol::linkage));
        let kind = if function.is_kernel() { ".entry" } else { ".func" };
        let attributes = function.attributes.iter().map(|each| format!(" .attribute({each})"));
        let linkage = linkage.map_or(String::new(), |linkage| format!("{} ", linkage.word()));
        let title = format!("{linkage}{kind} {}{}", function.name, attributes.collect::<String>());
        self.plain(title, function.name.span());
        function.returns().iter().for_each(|each| self.parameter("returns ", each, resolution));
        function.params().iter().for_each(|each| self.parameter("", each, resolution));
        function.directives.iter().for_each(|each| self.plain(each.to_string(), each.span));
        if let Some(body) = &function.body {
            self.block(body, &mut resolution.statements(function).map(|(_, names)| names));
        }
    }

    fn parameter<I: InstructionSet>(
        &mut self,
        lead: &str,
        parameter: &Parameter,
        resolution: &'r Resolution<'_, I>,
    ) {
        self.plain(format!("{lead}{parameter}"), parameter.span);
        let is_register = parameter.storage.space == Space::Reg;
        if let Some(name) = parameter.name.as_ref().filter(|_| is_register) {
            let number = resolution.symbol(name).map(|symbol| self.number(symbol));
            let row = self.listing.rows.last_mut().expect("it has just been added");
            row.shape = format!("{lead}{}", parameter.storage);
            row.names.extend(number);
        }
    }

    /// `scopes` has the names that each statement sees, in the order of the text.
    fn block<I: InstructionSet>(
        &mut self,
        block: &Block<I>,
        scopes: &mut dyn Iterator<Item = Names<'r>>,
    ) {
        self.plain("{".to_owned(), block.span);
        for statement in &block.statements {
            let names = scopes.next().expect("both walks meet the same statements");
            let span = statement.span();
            if let Statement::Pragma(_) = statement
                && let Some((_, leads_pragma)) = self.labels.last_mut()
            {
                *leads_pragma = true;
            }
            match statement {
                Statement::Block(inner) => self.block(inner, scopes),
                Statement::Loc(_) | Statement::LocIntermediate(_) | Statement::LineMarker(_) => {}
                Statement::Variables(declaration) if declaration.storage.space == Space::Reg => {}
                Statement::Instruction(guarded) => {
                    let guard =
                        guarded.guard.as_ref().map_or(String::new(), |guard| format!("{guard} "));
                    let text = guarded.instruction.to_text();
                    let (head, operands) = text.split_once(' ').unwrap_or((&text, ""));
                    let mut row = Row { span, ..Row::default() };
                    self.mask(&guard, names, &mut row);
                    row.shape += head;
                    row.shape += " ";
                    self.mask(operands, names, &mut row);
                    self.listing.rows.push(Row { text: guard + &text, ..row });
                }
                Statement::BranchTargets(list) => self.targets(list, statement.to_string(), names),
                Statement::Label(_)
                | Statement::CallTargets(_)
                | Statement::CallPrototype(_)
                | Statement::Vendor(_) => {
                    if self.renames_labels && matches!(statement, Statement::Label(_)) {
                        self.labels.push((self.listing.rows.len(), false));
                    }
                    let (text, mut row) = (statement.to_string(), Row { span, ..Row::default() });
                    self.mask(&text, names, &mut row);
                    self.listing.rows.push(Row { text, ..row });
                }
                _ => {
                    let text = statement.to_string();
                    text.lines().for_each(|line| self.plain(line.trim().to_owned(), span));
                }
            }
        }
        let end = block.span.range().end;
        self.plain("}".to_owned(), Span::new(end.saturating_sub(1)..end));
    }

    /// A range such as `L<3>` equals the list of its members.
    fn targets(&mut self, list: &TargetList, text: String, names: Names<'r>) {
        let mut row =
            Row { shape: ".branchtargets ".to_owned(), span: list.span, ..Row::default() };
        self.mask(&list.label, names, &mut row);
        for target in &list.targets {
            let is_written_out = |name: &Name| self.renames_labels && names.lookup(name).is_some();
            let declared: Vec<Name> = target.names().take_while(is_written_out).collect();
            declared.iter().for_each(|name| self.mask(name, names, &mut row));
            if declared.len() < target.count.map_or(1, |count| count as usize) {
                row.shape += &format!(" {} {:?}", target.name, target.count);
            }
        }
        self.listing.rows.push(Row { text, ..row });
    }

    fn plain(&mut self, text: String, span: Span) {
        self.listing.rows.push(Row::plain(text, span));
    }

    /// Adds printed text to the shape of a row, and the registers and labels in it to its names.
    fn mask(&mut self, text: &str, names: Names<'r>, row: &mut Row) {
        for lexeme in Lexer::new(text) {
            // The name of `%v.x` ends at its dot.
            let token = lexeme.as_str();
            let (word, rest) = token.split_at(token.find('.').unwrap_or(token.len()));
            let symbol = names.lookup(word).filter(|symbol| self.is_renamable(*symbol));
            match symbol {
                Some(register) if register.is_register() && register.is_module_scope() => {
                    let next = self.shared.len();
                    let number = self.shared.entry(register).or_insert(next);
                    row.shape += &format!("\0{number}{}", storage(register).unwrap_or_default());
                }
                Some(symbol) => {
                    row.shape.push('\0');
                    row.names.push(self.number(symbol));
                }
                None => row.shape += word,
            }
            row.shape += rest;
        }
    }

    fn number(&mut self, symbol: Symbol<'r>) -> usize {
        *self.numbers.entry(symbol).or_insert_with(|| {
            let register = storage(symbol).map(|text| (text, symbol.to_string(), symbol.span()));
            self.listing.registers.push(register);
            self.listing.registers.len() - 1
        })
    }

    fn finish(mut self) -> Listing {
        let mut mentions = vec![0; self.listing.registers.len()];
        self.listing.rows.iter().flat_map(|row| &row.names).for_each(|name| mentions[*name] += 1);
        for (at, leads_pragma) in self.labels {
            let row = &mut self.listing.rows[at];
            row.is_idle = !leads_pragma && row.names.iter().all(|name| mentions[*name] == 1);
        }
        self.listing
    }

    fn is_renamable(&self, symbol: Symbol<'_>) -> bool {
        use SymbolKind::*;
        match symbol.kind() {
            Label => self.renames_labels,
            kind => matches!(kind, Register | CallPrototype | CallTargets | BranchTargets),
        }
    }
}

fn storage(symbol: Symbol<'_>) -> Option<String> {
    symbol.storage().map(ToString::to_string)
}

/// A text, and where it stands.
type Entry = (String, Span);

/// The lines that belong to no function. The header comes first, and then the `.global` variables in the order of their
/// names. The other variables keep their order, since ptxas packs them in that order into a space of limited size.
fn outside<I: InstructionSet>(module: &Module<I>, names: &UnitNames) -> Vec<Entry> {
    let (mut header, mut variables, mut registers) = (Vec::new(), Vec::new(), None);
    for item in &module.items {
        match item {
            Item::Function(_)
            | Item::File(_)
            | Item::Section(_)
            | Item::Dwarf(_)
            | Item::IntermediateSource(_)
            | Item::LineMarker(_) => {}
            // One such register, even if it is unused, rules out the calling convention.
            Item::Variables(declaration) if declaration.storage.space == Space::Reg => {
                registers.get_or_insert(("// registers of module scope".to_owned(), item.span()));
            }
            Item::Variables(declaration) => {
                let space = &declaration.storage.space;
                let first = declaration.variables.first().filter(|_| *space == Space::Global);
                let name = first.map(|first| names.key(&first.name));
                variables.push(((name.is_none(), space.word(), name), item));
            }
            _ => header.push((item.to_string(), item.span())),
        }
    }
    variables.sort_by_key(|(key, _)| *key);
    header.extend(registers);
    header.extend(variables.into_iter().map(|(_, item)| (item.to_string(), item.span())));
    header.extend(shared_in_bodies(module, names));
    header.extend(constants_in_bodies(module));
    header
}

/// ptxas places the shared variables of bodies in the order in which the functions are first declared. No launch has
/// those of two kernels, so the order of kernels among themselves does not count.
fn shared_in_bodies<I: InstructionSet>(module: &Module<I>, names: &UnitNames) -> Vec<Entry> {
    let owners = module.functions().filter(|function| declares(function, Space::Shared));
    let mut owners: HashMap<_, _> = owners.map(|function| (&function.name, function)).collect();
    let mut owners: Vec<_> =
        module.functions().filter_map(|each| owners.remove(&each.name)).collect();
    if owners.len() < 2 || owners.iter().all(|owner| owner.is_kernel()) {
        return Vec::new();
    }
    for kernels in owners.chunk_by_mut(|a, b| a.is_kernel() && b.is_kernel()) {
        kernels.sort_by_key(|kernel| names.key(&kernel.name));
    }
    let entry = |owner: &Function<I>| {
        (format!("// the .shared variables of {}", owner.name), owner.name.span())
    };
    owners.into_iter().map(entry).collect()
}

/// All functions share one bank of constants with the module, so each place among the module's own counts.
fn constants_in_bodies<I: InstructionSet>(module: &Module<I>) -> Vec<Entry> {
    let (mut entries, mut earlier) = (Vec::new(), 0);
    for item in &module.items {
        match item {
            Item::Variables(declaration) if declaration.storage.space == Space::Const => {
                earlier += 1
            }
            Item::Function(function) if declares(function, Space::Const) => {
                let name = &function.name;
                let text =
                    format!("// the .const variables of {name}, after {earlier} of the module's");
                entries.push((text, name.span()));
            }
            _ => {}
        }
    }
    entries
}

fn declares<I: InstructionSet>(function: &Function<I>, space: Space) -> bool {
    function.walk().any(|statement| {
        matches!(statement, Statement::Variables(declaration) if declaration.storage.space == space)
    })
}

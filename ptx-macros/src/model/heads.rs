//! Binding the words of each head to sets and flags.

use super::bound::{Kind, Model, Modifier, Slot, Written};
use super::names::{field_name, listed, misspelling_of};
use super::sets::{SHARED, Set, Source};
use super::usual_words::{is_space, looks_like_type};
use crate::notation::{Line, Mistake, Notation, Part, Result, Word};

/// Without a blank in the line, the name ends before the first type, state space or one of these. The list is part of the
/// notation: adding to it would change what users' lines mean.
const ENDS_NAME: [&str; 19] = [
    ".aligned",
    ".approx",
    ".cc",
    ".ftz",
    ".sat",
    ".sync",
    ".uni",
    ".v2",
    ".v4",
    ".v8",
    ".rn",
    ".rz",
    ".rm",
    ".rp",
    ".weak",
    ".volatile",
    ".relaxed",
    ".acquire",
    ".release",
];

impl Model {
    pub(super) fn bind_heads(
        &mut self,
        Notation { lines, words, .. }: &Notation,
        written: Option<&[Written]>,
    ) -> Result<()> {
        self.add_implied_sets(lines, written)?;
        let heads = lines
            .iter()
            .enumerate()
            .map(|(number, line)| self.head(number, line))
            .collect::<Result<Vec<_>>>()?;
        let on_every_line = |kind: &Kind| {
            heads
                .iter()
                .all(|head| head.iter().any(|(other, slot)| other == kind && slot.group == 0))
        };
        for (line, head) in lines.iter().zip(&heads) {
            let mut slots = Vec::new();
            for (kind, slot) in head {
                let required = on_every_line(kind);
                let is_literal = required && matches!(kind, Kind::Flag(..));
                let field = (!is_literal).then(|| self.modifier_for(kind, required));
                slots.push(Slot { field, ..slot.clone() });
            }
            let plain = |(kind, slot): &&(Kind, Slot)| matches!(kind, Kind::Flag(word, _) if slot.group == 0 && !ends_name(word) && !words.iter().any(|own| own.word == *word));
            let name_length =
                line.name_length.unwrap_or_else(|| 1 + head[1..].iter().take_while(plain).count());
            self.heads.push((slots, name_length));
        }
        Ok(())
    }

    /// The sets that no statement defines: a written field's, a shared one, or that of the opcodes.
    fn add_implied_sets(&mut self, lines: &[Line], written: Option<&[Written]>) -> Result<()> {
        for part in lines.iter().flat_map(|line| &line.parts[1..]) {
            let [word] = part.choices.as_slice() else { continue };
            let name = self.modifier_name(word);
            let is_field =
                written.into_iter().flatten().any(|field| field.is(&name) && !field.is_bool);
            if self.set(word).is_some() {
                continue;
            } else if is_field {
                self.sets.push(Set::open(word, Source::Written));
            } else if part.angled {
                let Some((_, shared)) = SHARED.iter().find(|(name, _)| word == name) else {
                    return Err(self.unknown_set(word));
                };
                self.sets.push(Set::open(word, Source::Shared(shared)));
            }
        }
        let mut opcodes: Vec<Word> = Vec::new();
        for opcode in lines.iter().map(|line| &line.parts[0].choices[0]) {
            if !opcodes.contains(opcode) {
                opcodes.push(opcode.clone());
            }
        }
        let defined =
            |opcode: &Word| self.sets.iter().any(|set| set.name == *opcode || set.holds(opcode));
        match opcodes.iter().find(|opcode| !defined(opcode)) {
            Some(_) if opcodes.len() > 1 && !opcodes.iter().any(defined) => {
                self.sets.push(Set::generated(&Word::implied("opcode"), opcodes))
            }
            Some(opcode) if opcodes.len() > 1 => {
                return Err(opcode.mistake(format!(
                    "add `{opcode}` to the set of opcodes that the other lines use"
                )));
            }
            _ => {}
        }
        Ok(())
    }

    fn unknown_set(&self, word: &Word) -> Mistake {
        let known =
            self.sets.iter().map(|set| set.name.as_str()).chain(SHARED.map(|(name, _)| name));
        word.mistake(match misspelling_of(word, known) {
            Some(set) => format!("`<{word}>` names no set; did you mean `<{set}>`?"),
            None => format!(
                "`<{word}>` names no set; write `{{{word}}}` for a flag, or define `{word} = {{ .a, .b }};`"
            ),
        })
    }

    /// What each part of a line stands for. The slots have no field yet.
    fn head(&mut self, number: usize, line: &Line) -> Result<Vec<(Kind, Slot)>> {
        let named = |part: &Part| match part.choices.as_slice() {
            [word] => self.set(word).filter(|set| !self.sets[*set].subset),
            _ => None,
        };
        let named: Vec<Option<usize>> = line.parts.iter().map(named).collect();
        let mut head: Vec<(Kind, Slot)> = Vec::new();
        for (index, part) in line.parts.iter().enumerate() {
            let taken = |set: usize| head.iter().any(|(kind, _)| *kind == Kind::Set(set));
            let mut optional = part
                .choices
                .iter()
                .filter_map(|word| self.set(word))
                .any(|set| self.sets[set].optional);
            let (kind, words) = if let Some(set) = named[index] {
                let set = if taken(set) { self.twin(set, &taken) } else { set };
                (Kind::Set(set), self.sets[set].values_on(number))
            } else {
                let words = self.expand(&part.choices);
                let fits = |(number, set): &(usize, &Set)| {
                    !set.subset
                        && !taken(*number)
                        && !named.contains(&Some(*number))
                        && words.iter().all(|word| set.holds(word))
                };
                match (
                    self.sets.iter().enumerate().find(fits).map(|(number, _)| number),
                    words.as_slice(),
                ) {
                    (Some(set), _) => (Kind::Set(set), words),
                    (None, [word]) => {
                        let earlier = head.iter().filter(
                            |(kind, _)| matches!(kind, Kind::Flag(other, _) if other == word),
                        );
                        (Kind::Flag(word.clone(), earlier.count()), words)
                    }
                    (None, _) => (Kind::Set(self.anonymous_set(line, part)?), words),
                }
            };
            optional &= part.group == 0 && index > 0;
            head.push((
                kind,
                Slot { field: None, words, group: if optional { index } else { part.group } },
            ));
        }
        Ok(head)
    }

    /// For a set that stands on a line again: `.x2`, then `.x3`, with the same values and enum.
    fn twin(&mut self, set: usize, taken: &dyn Fn(usize) -> bool) -> usize {
        let mut names = (2..).map(|number| format!("{}{number}", self.sets[set].name));
        let name = names.find(|name| !self.set(name).is_some_and(taken)).unwrap_or_default();
        self.set(&name).unwrap_or_else(|| {
            let name = self.sets[set].name.respelt(name);
            self.sets.push(Set { name, ..self.sets[set].clone() });
            self.sets.len() - 1
        })
    }

    /// A set for a choice such as `{.hi, .lo}` whose values no set has.
    fn anonymous_set(&mut self, line: &Line, part: &Part) -> Result<usize> {
        let choices = &part.choices;
        if choices
            .iter()
            .any(|word| self.sets.iter().any(|set| set.name == *word || set.holds(word)))
        {
            return Err(choices[0].mistake(format!(
                "no set is left to hold {} in `{}`; add the values to a set that the line does not use",
                listed(choices),
                line.text
            )));
        }
        let name = if choices.iter().all(|word| word.starts_with(choices[0].as_str())) {
            choices[0].to_string()
        } else {
            choices.iter().map(|word| &word[1..]).collect::<Vec<_>>().join("_or_")
        };
        // No word on a line can be spelled like this, so the set never captures one by name.
        let name = choices[0].respelt(format!("{{{name}}}"));
        self.sets.push(Set::generated(&name, choices.clone()));
        Ok(self.sets.len() - 1)
    }

    fn modifier_for(&mut self, kind: &Kind, required: bool) -> usize {
        self.modifiers.iter().position(|modifier| modifier.kind == *kind).unwrap_or_else(|| {
            let name = match kind {
                Kind::Set(set) => self.modifier_name(&self.sets[*set].name),
                Kind::Flag(word, 0) => self.modifier_name(word),
                Kind::Flag(word, earlier) => self.modifier_name(&format!("{word}_{}", earlier + 1)),
            };
            self.modifiers.push(Modifier { name, kind: kind.clone(), required });
            self.modifiers.len() - 1
        })
    }

    fn modifier_name(&self, word: &str) -> String {
        let name = field_name(word);
        let is_taken = name == "span" || self.operands.iter().any(|operand| operand.name == name);
        if is_taken { format!("{name}_modifier") } else { name }
    }
}

fn ends_name(word: &str) -> bool {
    let base = word.split("::").next().unwrap_or(word);
    looks_like_type(base) || is_space(base) || ENDS_NAME.contains(&base)
}

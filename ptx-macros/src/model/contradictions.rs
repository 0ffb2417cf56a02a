//! Facts, flow and gates that are each well formed, but together would parse or analyse wrongly.

use super::bound::Model;
use super::sets::Source;
use super::usual_words::is_space;
use crate::notation::{Fact, Item, Mistake, Notation, Piece, Shape, Word};

/// Keywords that no operand can have together, and what to write instead.
const CLASHES: [(&str, &str, &str); 8] = [
    ("reg", "const", "leave out both to allow either"),
    ("const", "write", "a constant is only read"),
    ("const", "modify", "a constant is only read"),
    ("const", "label", "keep one"),
    ("reg", "label", "keep one"),
    ("label", "write", "a label is only read"),
    ("read", "write", "write `modify` for both"),
    ("load", "store", "write `atomic` for both"),
];

impl Notation {
    pub(crate) fn facts_of(&self, operand: &Word) -> impl Iterator<Item = &Fact> + Clone {
        self.facts.iter().filter(move |fact| fact.operands.contains(operand))
    }

    fn keyword_of(&self, operand: &Word, wanted: &[&str]) -> Option<&Word> {
        self.facts_of(operand).find_map(|fact| fact.keyword(wanted))
    }
}

impl Fact {
    /// The first of its keywords that is one of these.
    pub(crate) fn keyword(&self, wanted: &[&str]) -> Option<&Word> {
        self.items.iter().find_map(|item| match item {
            Item::Word(word) if wanted.contains(&word.as_str()) => Some(word),
            _ => None,
        })
    }
}

impl Model {
    pub(crate) fn contradictions(&self, notation: &Notation) -> Vec<Mistake> {
        let mut mistakes = Vec::new();
        for operand in &self.operands {
            mistakes.extend(clash(notation, &operand.label));
            mistakes.extend(self.access_without_space(notation, &operand.label));
            let role = notation
                .keyword_of(&operand.label, &["write", "modify"])
                .filter(|_| operand.shape == Shape::Address);
            mistakes.extend(role.map(|role| role.mistake("the base of an address is only read; write `store` for the memory, or use `Own` for a base that changes")));
        }
        mistakes.extend(self.other_space(notation));
        mistakes.extend(stored_value_first(notation));
        mistakes.extend(self.label_without_branch(notation));
        mistakes.extend(self.unstated_flow(notation));
        mistakes.extend(self.unstated_condition(notation));
        mistakes.extend(no_version(notation));
        mistakes
    }

    fn access_without_space(&self, notation: &Notation, operand: &Word) -> Option<Mistake> {
        let access = notation.keyword_of(operand, &Fact::ACCESSES)?;
        let mut items = notation.facts_of(operand).flat_map(|fact| &fact.items);
        if items.any(|item| matches!(item, Item::Space(_) | Item::Memory(_) | Item::From(_))) {
            return None;
        }
        let is_a_space = |word: &&Word| {
            is_space(word) || notation.words.iter().any(|own| !own.is_type && own.word == **word)
        };
        let set = self.sets.iter().find(|set| {
            let is_typed_so = matches!(&set.source, Source::Shared("Space"))
                || matches!(&set.source, Source::Path(path) if path.ends_with("Space"));
            let is_named_so = set.name == ".space" || set.name == ".ss";
            self.field_of_set(&set.name).is_some()
                && (is_typed_so
                    || is_named_so
                    || set.values.iter().flatten().any(|word| is_a_space(&word)))
        });
        let mut words = self.heads.iter().flat_map(|(slots, _)| slots).flat_map(|slot| &slot.words);
        let space = set.map(|set| &set.name).or_else(|| words.find(is_a_space))?;
        Some(access.mistake(format!(
            "the line has a state space, but nothing says that `{operand}` lies there; add `in {space}`, or `in generic`"
        )))
    }

    /// The only address lies in one space, and the head names another.
    fn other_space(&self, notation: &Notation) -> Option<Mistake> {
        let placed =
            notation.facts.iter().flat_map(|fact| fact.items.iter().map(move |item| (fact, item)));
        let mut placed =
            placed.filter(|(_, item)| matches!(item, Item::Space(_) | Item::Memory(_)));
        let (Some((fact, Item::Space(stated))), None) = (placed.next(), placed.next()) else {
            return None;
        };
        let is_only = fact.when.is_none()
            && self.set(stated).is_none()
            && is_space(stated)
            && fact.operands.len() == 1;
        let differs =
            |word: &&Word| is_space(word) && word.split("::").next() != stated.split("::").next();
        let written = self.heads.iter().find_map(|(slots, _)| {
            let mut spaces =
                slots.iter().filter(|slot| slot.words.iter().any(|word| is_space(word)));
            spaces.next().filter(|_| is_only && spaces.next().is_none())?.words.iter().find(differs)
        })?;
        Some(stated.mistake(format!("the line may have `{written}`, but its address is always in `{stated}`; name the line's set or word after `in`")))
    }

    fn label_without_branch(&self, notation: &Notation) -> Option<Mistake> {
        let flow =
            notation.flow.as_ref().filter(|flow| flow.kind != "branch" && flow.kind != "next")?;
        let label = self
            .operands
            .iter()
            .find_map(|operand| notation.keyword_of(&operand.label, &["label", "targets"]))?;
        Some(label.mistake(format!(
            "only a branch goes to a label, and this has `flow {}`; write `flow branch or next;`",
            flow.kind
        )))
    }

    fn unstated_flow(&self, notation: &Notation) -> Option<Mistake> {
        let names_code = |operand: &super::bound::Operand| {
            notation.keyword_of(&operand.label, &["label", "targets", "callee"])
        };
        let keyword =
            self.operands.iter().find_map(names_code).filter(|_| notation.flow.is_none())?;
        let advice = if keyword == "callee" {
            "`flow call;`"
        } else {
            "`flow branch;` or `flow branch or next;`"
        };
        Some(keyword.mistake(format!(
            "nothing says that control goes to this operand; add {advice}, or `flow next;` if it is only named"
        )))
    }

    /// A branch with an operand beside its label most likely tests it. With a list of labels, it picks one.
    fn unstated_condition(&self, notation: &Notation) -> Option<Mistake> {
        let flow =
            notation.flow.as_ref().filter(|flow| flow.leaves() && flow.is_conditional.is_none())?;
        let is = |operand: &Word, keyword| notation.keyword_of(operand, &[keyword]).is_some();
        let is_predicate = |operand: &&Word| {
            let mut items = notation.facts_of(operand).flat_map(|fact| &fact.items);
            items.any(|item| matches!(item, Item::Types(types) if types.iter().any(|(ty, _)| ty == ".pred")))
        };
        let reads_state = notation
            .effects
            .iter()
            .flat_map(|each| &each.items)
            .any(|effect| effect.name == "reads");
        let line = notation.lines.iter().find(|line| {
            let operands: Vec<_> = line.pieces.iter().filter_map(|piece| piece.name()).collect();
            if flow.kind != "branch" {
                return operands.iter().any(is_predicate);
            }
            let reads_memory = line.pieces.iter().any(|piece| piece.shape == Shape::Address);
            let has_value =
                operands.len() > 1 && operands.iter().any(|operand| !is(operand, "label"));
            (has_value || reads_memory || reads_state)
                && !operands.iter().any(|operand| is(operand, "targets"))
        })?;
        let (text, kind) = (&line.text, &flow.kind);
        Some(kind.mistake(format!("`{text}` reads a value, so it may or may not {kind}; write `flow {kind} or next;` or `flow {kind} always;`")))
    }
}

/// The first operand is written by default, which the value of a plain store is not.
fn stored_value_first(notation: &Notation) -> Option<Mistake> {
    let has =
        |keywords: &[&str]| notation.facts.iter().any(|fact| fact.keyword(keywords).is_some());
    let only_stores = has(&["store"]) && !has(&["load", "atomic"]);
    let is_unstated = |piece: &&Piece| piece.shape == Shape::Value && piece.bracket == 0;
    let mut firsts =
        notation.lines.iter().filter_map(|line| line.pieces.first().filter(is_unstated)?.name());
    let first = firsts.find(|first| {
        only_stores
            && notation.keyword_of(first, &["read", "write", "modify", "const", "store"]).is_none()
    })?;
    Some(first.mistake(format!("a first operand is written, which is unusual for a store; add `{first}: read;` or `{first}: write;`")))
}

fn clash(notation: &Notation, operand: &Word) -> Option<Mistake> {
    let facts = notation.facts_of(operand);
    CLASHES.iter().find_map(|(first, second, advice)| {
        // A later fact replaces a role or an access, but keywords add up.
        let adds_up = !["read", "load"].contains(first);
        let always = adds_up
            && facts.clone().any(|fact| fact.when.is_none() && fact.keyword(&[first]).is_some());
        let with_first = facts
            .clone()
            .filter(|fact| (always && fact.when.is_none()) || fact.keyword(&[first]).is_some());
        let word = with_first.filter_map(|fact| fact.keyword(&[second])).next()?;
        Some(word.mistake(format!("`{operand}` cannot be both `{first}` and `{second}`; {advice}")))
    })
}

fn no_version(notation: &Notation) -> Option<Mistake> {
    let gates = || notation.gates.iter().filter(|gate| gate.value.when.is_none());
    for until in gates().filter(|gate| gate.value.removed) {
        let everywhere = until.value.options.iter().filter(|option| option.targets.is_empty());
        let Some(end) = everywhere.filter_map(|option| option.version).min() else { continue };
        for since in gates().filter(|gate| {
            !gate.value.removed && gate.line.zip(until.line).is_none_or(|(a, b)| a == b)
        }) {
            if let Some(Some(start)) = since.value.options.iter().map(|option| option.version).min()
                && start >= end
            {
                return Some(Mistake::new(format!(
                    "`since {}.{}` and `until {}.{}` leave no version that has it; `until` names the first version without it",
                    start.0, start.1, end.0, end.1
                )));
            }
        }
    }
    None
}

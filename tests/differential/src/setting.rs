//! The versions, targets and texturing modes that statements are judged under, and the module around them.

use std::fmt::{self, Write};

use ptx_instructions::{Modifier, Type};

use crate::operands::REGISTERS;

/// Each target, with the first version that has it.
const TARGETS: [(&str, u32); 36] = [
    ("sm_20", 23),
    ("sm_30", 30),
    ("sm_32", 40),
    ("sm_35", 31),
    ("sm_50", 40),
    ("sm_52", 41),
    ("sm_53", 42),
    ("sm_60", 50),
    ("sm_61", 50),
    ("sm_70", 60),
    ("sm_72", 61),
    ("sm_75", 63),
    ("sm_80", 70),
    ("sm_86", 71),
    ("sm_87", 74),
    ("sm_89", 78),
    ("sm_90", 78),
    ("sm_90a", 80),
    ("sm_100", 86),
    ("sm_100f", 88),
    ("sm_100a", 86),
    ("sm_103", 88),
    ("sm_103f", 88),
    ("sm_103a", 88),
    ("sm_107", 94),
    ("sm_107f", 94),
    ("sm_107a", 94),
    ("sm_110", 90),
    ("sm_110f", 90),
    ("sm_110a", 90),
    ("sm_120", 87),
    ("sm_120f", 88),
    ("sm_120a", 87),
    ("sm_121", 88),
    ("sm_121f", 88),
    ("sm_121a", 88),
];

/// Versions are written without the dot.
const VERSIONS: [u32; 39] = [
    23, 30, 31, 32, 40, 41, 42, 43, 50, 60, 61, 62, 63, 64, 65, 70, 71, 72, 73, 74, 75, 76, 77, 78,
    80, 81, 82, 83, 84, 85, 86, 87, 88, 90, 91, 92, 93, 94, 95,
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Setting {
    version: u32,
    target: &'static str,
    /// Whether it has the option `texmode_independent`.
    independent: bool,
}

impl Setting {
    /// Every target at the newest version, and every version with the most capable targets that it has.
    pub fn grid() -> Vec<Self> {
        let mut grid: Vec<Self> = TARGETS.iter().map(|(target, _)| Self::new(95, target)).collect();
        for version in VERSIONS.into_iter().filter(|version| *version < 95) {
            let known =
                TARGETS.iter().filter(|(_, since)| *since <= version).map(|(target, _)| *target);
            let mut targets: Vec<&str> = known
                .clone()
                .filter(|target| {
                    ["sm_89", "sm_90a", "sm_100a", "sm_107a", "sm_120a"].contains(target)
                })
                .collect();
            targets.extend(known.clone().next_back().filter(|_| version < 80));
            grid.extend(targets.into_iter().map(|target| Self::new(version, target)));
        }
        grid
    }

    fn sm(self) -> u32 {
        self.target[3..].trim_end_matches(['a', 'f']).parse().unwrap()
    }

    /// A module with a statement on each line, and the line of the first.
    pub fn module(self, statements: &[&str]) -> (String, usize) {
        let Self { version, target, independent } = self;
        let option = if independent { ", texmode_independent" } else { "" };
        let mut text = format!(
            ".version {}.{}\n.target {target}{option}\n.address_size 64\n",
            version / 10,
            version % 10
        );
        text += ".global .align 128 .b8 gvar[1024]; .const .align 128 .b8 cvar[1024]; .shared .align 128 .b8 svar[1024];
            .global .texref tex0; .global .surfref surf0;
            .func fn0() { ret; } .func fn1(.reg .b32 a) { ret; }
            .func (.reg .b32 r) fn2(.reg .b32 a, .reg .b32 b) { add.u32 r, a, b; ret; }\n";
        if independent {
            text += ".global .samplerref samp0;\n";
        }
        if version >= 95
            && ["sm_107f", "sm_107a"].contains(&target)
            && statements.iter().any(|text| text.contains("event_label"))
        {
            text += ".metadata_section { .metadata_domain 1 .metadata 1 { \"event\", .b32 0, .metadata_label \"event_label\" } }\n";
        }
        text += ".visible .entry test(.param .align 16 .b8 kparam[128]) .maxnreg 128 {
            .reg .v2 .b32 %v2; .reg .v4 .b32 %v4; .local .align 32 .b8 lvar[256]; .param .align 32 .b8 arg0[64];
            flist: .calltargets fn0; proto0: .callprototype _ ();
            proto2: .callprototype (.reg .b32 _) _ (.reg .b32 _, .reg .b32 _);\n";
        if version >= 60 && self.sm() >= 30 {
            text += "tlist: .branchtargets L0; ";
        }
        for (prefix, ty) in REGISTERS {
            if (ty != Type::B128 || (version >= 83 && self.sm() >= 70))
                && (ty != Type::F16x2 || (version >= 42 && self.sm() >= 53))
            {
                write!(text, ".reg {} {prefix}<260>; ", ty.word()).unwrap();
            }
        }
        text += "\n";
        let first = text.lines().count() + 1;
        (text + &statements.join("\n") + "\nL0: ret; }\n", first)
    }

    pub fn new(version: u32, target: &'static str) -> Self {
        Self { version, target, independent: false }
    }

    pub fn in_mode(self, independent: bool) -> Self {
        Self { independent, ..self }
    }

    pub fn is_unified(self) -> bool {
        !self.independent
    }

    /// The oldest architecture that ptxas still has, or else the target.
    pub fn arch(self) -> &'static str {
        if self.sm() < 75 { "sm_75" } else { self.target }
    }

    /// The reverse of `Display`.
    pub fn parse(text: &str) -> Self {
        let all = VERSIONS
            .into_iter()
            .flat_map(|version| TARGETS.map(|(target, _)| Self::new(version, target)));
        let mut all = all.flat_map(|setting| [setting, setting.in_mode(true)]);
        all.find(|setting| setting.to_string() == text)
            .unwrap_or_else(|| panic!("no setting is {text}"))
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mode = if self.independent { " independent" } else { "" };
        write!(f, "{}.{} {}{mode}", self.version / 10, self.version % 10, self.target)
    }
}

//! Enums whose variants each stand for one word of PTX.

/// Declares such an enum from `Variant = "word"` lines, with `ALL`, `word` and `from_word`.
macro_rules! words {
    (
        $(#[$attribute:meta])*
        $vis:vis enum $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)* }
        $(#[$word_doc:meta])*
        $word_vis:vis fn word;
    ) => {
        $(#[$attribute])*
        $vis enum $name {
            $(#[doc = concat!("`", $word, "`.")] $(#[$doc])* $variant,)*
        }

        #[allow(dead_code, reason = "not every enum needs all three")]
        impl $name {
            /// In the order of the variants.
            pub(crate) const ALL: [Self; [$($word),*].len()] = [$(Self::$variant),*];

            $(#[$word_doc])*
            $word_vis fn word(self) -> &'static str {
                [$($word),*][self as usize]
            }

            pub(crate) fn from_word(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

pub(crate) use words;

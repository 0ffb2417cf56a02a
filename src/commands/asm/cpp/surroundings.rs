//! What the brackets around a place tell about it, without parsing C++.

use crate::commands::asm::text::token::{Kind, Token};

#[derive(Clone, Copy, Default)]
pub struct Place {
    pub is_in_function: bool,
    /// Whether that function runs only on the GPU.
    pub is_on_device: bool,
    /// Whether it is an argument of `NV_IF_TARGET` or its like, which choose by the architecture.
    pub is_dispatched: bool,
    /// The position of the innermost open bracket.
    pub bracket: Option<usize>,
}

/// What the declaration so far has had.
#[derive(Default)]
struct Declaration {
    has_parameters: bool,
    has_device: bool,
    has_host: bool,
    is_no_function: bool,
}

#[derive(Default)]
pub struct Surroundings {
    places: Vec<Place>,
    declaration: Declaration,
}

impl Surroundings {
    pub fn place(&self) -> Place {
        self.places.last().copied().unwrap_or_default()
    }

    /// Moves past the token at this position.
    pub fn pass(&mut self, code: &[Token<'_>], at: usize) {
        let (token, declaration) = (&code[at], &mut self.declaration);
        let mut inner =
            Place { bracket: Some(at), ..self.places.last().copied().unwrap_or_default() };
        match &*token.text {
            "__device__" | "__global__" => declaration.has_device = true,
            "__host__" => declaration.has_host = true,
            "namespace" => declaration.is_no_function = true,
            "(" => {
                let callee = code[..at].last().map_or("", |callee| &callee.text);
                declaration.has_parameters = true;
                inner.is_dispatched |= callee.starts_with("NV_") && callee.contains("_TARGET");
            }
            "{" if declaration.has_parameters && !declaration.is_no_function => {
                inner.is_in_function = true;
                inner.is_on_device |= declaration.has_device && !declaration.has_host;
            }
            _ => {}
        }
        if matches!(&*token.text, "{" | "}" | ";") {
            *declaration = Declaration::default();
        }
        match token.kind {
            Kind::Open => self.places.push(inner),
            Kind::Close => _ = self.places.pop(),
            _ => {}
        }
    }
}

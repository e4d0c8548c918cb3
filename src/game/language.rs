//! What a game is written in, so that advice fits its author.

/// It is no part of the API.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    /// The game comes with grundy, or grundy derives its hints: the user has nothing to declare.
    #[default]
    BuiltIn,
    /// A type of the user's.
    Rust,
    /// A script of four functions.
    Lua,
    /// Python functions.
    Python,
}

impl Language {
    pub(crate) fn of<G: ?Sized>() -> Self {
        let is_own = std::any::type_name::<G>().starts_with("grundy::");
        if is_own { Language::BuiltIn } else { Language::Rust }
    }

    /// How the author says that the game is `acyclic` or `impartial`, if the author can.
    pub(crate) fn declaration(self, quality: &str) -> Option<String> {
        match self {
            Language::BuiltIn => None,
            Language::Rust => Some(format!("let `fn {quality}` return true")),
            Language::Lua => Some(format!("say `game.{quality} = true`")),
            Language::Python => Some(format!("pass `{quality}=True`")),
        }
    }
}

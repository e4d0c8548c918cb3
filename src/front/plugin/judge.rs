//! A contest problem's input and output.

use std::fmt;
use std::io::{self, Write};

use crate::rules::input::Source;
use crate::{Options, Result};

/// The options of `grundy judge` for one game, and its contest's input and output.
///
/// ```
/// use grundy::input::{Numbers, Source};
/// use grundy::plugin::{Answer, Judge, Registry};
/// use grundy::{Options, Result, Solver, Step, clap};
///
/// #[derive(clap::Args)]
/// struct Contest;
///
/// impl Judge for Contest {
///     const NAME: &str = "heap";
///     const ABOUT: &str = "Who wins one heap";
///
///     fn judge(&self, input: Source, options: &Options) -> Result<Answer> {
///         let stones = Numbers::new(input).count("the stones")?;
///         let game = grundy::from_fn(stones, |&n| 1..=n.min(3), |n, take| Step::to(n - take), |_| -1);
///         let outcomes = Solver::new(&game, options.clone()).outcomes([stones])?;
///         Ok(format!("{}\n", outcomes[0]).into())
///     }
/// }
///
/// let registry = Registry::new().with_judge::<Contest>();
/// ```
pub trait Judge: clap::Args + 'static {
    /// The game's name on the command line.
    const NAME: &str;
    /// The problem in one line.
    const ABOUT: &str;

    /// Reads a contest's input and gives its exact output. Nothing is printed after an error,
    /// since [`Answer`] is written only when all is solved.
    ///
    /// # Errors
    /// When the input is wrong, or a limit is reached.
    fn judge(&self, input: Source, options: &Options) -> Result<Answer>;
}

/// A contest's output. Make it from a `String`, or with [`Answer::new`] if it is long.
pub struct Answer(pub(crate) Writer);

type Writer = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + Send>;

impl Answer {
    /// What `write` writes.
    pub fn new(write: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'static) -> Self {
        Answer(Box::new(write))
    }
}

impl From<String> for Answer {
    fn from(text: String) -> Self {
        Answer::new(move |out| out.write_all(text.as_bytes()))
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Answer").finish_non_exhaustive()
    }
}

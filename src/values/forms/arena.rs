//! Where forms live: each once, under a number.

use std::fmt;
use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

use super::{Dyadic, Form, Side, Simple};
use crate::base::error::{OrRaise, catch};
use crate::base::halt::Halt;
use crate::base::limits::{Budget, Lease, Store};
use crate::base::system::zeroed;
use crate::{Error, Nimber, Options, Result};

/// How deep a form may be nested. The algebra recurses, so this bounds its stack.
pub(super) const DEEPEST: u16 = 400;

/// Canonical forms, and the algebra on them.
///
/// ```
/// use grundy::partizan::Forms;
///
/// let mut forms = Forms::new();
/// let (up, switch) = (forms.parse("{0|*}")?, forms.parse("{1|-1}")?);
/// let sum = forms.sum(up, switch)?;
/// assert_eq!(forms.show(sum)?, "{1^|-1^}");
/// assert_eq!(forms.compare(sum, switch)?, Some(std::cmp::Ordering::Greater));
/// # Ok::<(), grundy::Error>(())
/// ```
///
/// A method fails when a [`Dyadic`] overflows, when a form would be nested more than 400 deep, or
/// at a limit of its [`Options`]; the forms made so far stay good. Numbers, ups and nimbers count
/// as depth only where they are mixed with other games.
pub struct Forms {
    pub(crate) options: Options,
    pub(crate) budget: Budget,
    nodes: Store<Node>,
    /// The options of all the nodes.
    lists: Store<Form>,
    index: HashTable<Form>,
    hasher: DefaultHashBuilder,
    pub(super) sums: HashMap<[Form; 2], Form>,
    /// Comparisons, each in the one place that its pair has: the pair, and the answer as the top bit.
    pub(super) compared: Vec<u64>,
    /// Pays for the three tables above.
    lease: Lease,
    paid_for: usize,
    /// How deep the recursion is, and how many public methods have been entered.
    pub(super) depth: u16,
    entered: u32,
    /// Counts the games that have been made canonical.
    pub(super) making: u32,
}

pub(super) struct Node {
    /// Left's stop and Right's. Both are the number of a simple form.
    pub stops: [Dyadic; 2],
    /// The ups and the star of a simple form.
    simple: Option<(i64, Nimber)>,
    /// Where Left's options begin, where Right's do, and where they end. A simple form lists its
    /// own only when it meets another kind.
    bounds: Option<[u32; 3]>,
    pub negative: Option<Form>,
    pub depth: u16,
    /// How it compares with the game being made, for each side, and which game that was.
    pub against: [(u32, bool); 2],
}

impl Default for Forms {
    fn default() -> Self {
        Self::with_options(Options::new())
    }
}

impl Forms {
    /// No forms yet, and the default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same under the limits of `options`, whose time counts for each call.
    pub fn with_options(options: Options) -> Self {
        let budget = Budget::new(&options.limits);
        Self::within(options, budget)
    }

    pub(crate) fn within(options: Options, budget: Budget) -> Self {
        let ledger = &budget.ledger;

        Forms {
            nodes: Store::new(ledger),
            lists: Store::new(ledger),
            index: HashTable::new(),
            hasher: Default::default(),
            sums: HashMap::new(),
            compared: vec![0; 64],
            lease: Lease::new(ledger),
            options,
            budget,
            paid_for: 0,
            depth: 0,
            entered: 0,
            making: 0,
        }
    }

    /// Runs the algebra for a public method. A hint may call one from inside another.
    pub(crate) fn run<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T> {
        if self.entered == 0 {
            self.budget.restart();
        }
        self.resume(work)
    }

    /// The same on the clock that is running.
    pub(crate) fn resume<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T> {
        Self::guard(self, |forms| forms, work)
    }

    /// The same for work on whatever owns the forms.
    pub(crate) fn guard<O, T>(
        owner: &mut O,
        forms: fn(&mut O) -> &mut Forms,
        work: impl FnOnce(&mut O) -> T,
    ) -> Result<T> {
        let depth = forms(owner).depth;
        forms(owner).entered += 1;
        let result = catch(|| {
            if forms(owner).nodes.is_empty() {
                forms(owner).simple(Simple::default());
            }
            work(owner)
        });
        let forms = forms(owner);
        forms.depth = depth;
        forms.entered -= 1;
        result
    }

    #[inline(always)]
    pub(super) fn node(&self, form: Form) -> &Node {
        static ZERO: Node = Node::new([Dyadic::ZERO; 2], Some((0, 0)), None, 0);
        self.nodes
            .get(form.0 as usize)
            .or((form == Form::ZERO).then_some(&ZERO))
            .expect("a form is used with the Forms that made it")
    }

    #[inline(always)]
    pub(super) fn node_mut(&mut self, form: Form) -> &mut Node {
        &mut self.nodes[form.0 as usize]
    }

    #[inline(always)]
    pub(super) fn as_simple(&self, form: Form) -> Option<Simple> {
        self.node(form).as_simple()
    }

    pub(crate) fn is_simple(&self, form: Form) -> bool {
        self.node(form).simple.is_some()
    }

    #[inline(always)]
    pub(crate) fn is_number(&self, form: Form) -> bool {
        self.node(form).simple == Some((0, 0))
    }

    /// How deep a form is nested, where a simple one has no depth.
    pub(crate) fn nesting(&self, form: Form) -> u16 {
        self.node(form).depth
    }

    #[inline(always)]
    pub(crate) fn option(&self, place: usize) -> Form {
        self.lists[place]
    }

    /// The places of a side's options.
    #[inline(always)]
    pub(crate) fn span(&mut self, form: Form, side: Side) -> Range<usize> {
        let bounds = self.node(form).bounds.unwrap_or_else(|| self.list_options(form));
        bounds[side as usize] as usize..bounds[side as usize + 1] as usize
    }

    #[cold]
    fn list_options(&mut self, form: Form) -> [u32; 3] {
        const WIDEST: Nimber = 1 << 20;
        let simple = self.as_simple(form).expect("other forms have their options");
        if simple.ups == 0 && simple.star > WIDEST {
            Error::unsupported(format!(
                "a nimber above {WIDEST} has too many options to list; it can be added only to numbers, ups and nimbers"
            ))
            .raise();
        }
        let options = [Side::Left, Side::Right]
            .map(|side| simple.options(side).map(|it| self.simple(it)).collect());
        let bounds = self.store(&options);
        *self.node_mut(form).bounds.insert(bounds)
    }

    fn store(&mut self, [left, right]: &[Vec<Form>; 2]) -> [u32; 3] {
        let first = self.lists.len();
        left.iter().chain(right).for_each(|&option| self.lists.push(option).or_raise());
        [first, first + left.len(), self.lists.len()]
            .map(|place| u32::try_from(place).map_err(|_| Halt::MEMORY).or_raise())
    }

    pub(crate) fn plain(&mut self, number: Dyadic) -> Form {
        self.simple(Simple::number(number))
    }

    pub(super) fn simple(&mut self, simple: Simple) -> Form {
        let hash = self.hasher.hash_one(simple);
        match self.index.find(hash, |&form| self.as_simple(form) == Some(simple)) {
            Some(&form) => form,
            None => self
                .add(hash, Node::new([simple.number; 2], Some((simple.ups, simple.star)), None, 0)),
        }
    }

    /// The form with these options, which are canonical, and no simple form's.
    pub(super) fn intern(&mut self, mut options: [Vec<Form>; 2]) -> Form {
        options.iter_mut().for_each(|list| list.sort_unstable_by_key(|form| form.0));
        let sides = options.each_ref().map(Vec::as_slice);
        let hash = self.hasher.hash_one(sides);
        if let Some(&form) =
            self.index.find(hash, |&form| self.node(form).sides(&self.lists) == Some(sides))
        {
            return form;
        }
        let depth = 1 + sides.concat().into_iter().map(|it| self.nesting(it)).max().unwrap_or(0);
        if depth > DEEPEST {
            too_deep();
        }
        let stop = |side: Side| {
            self.best_stop(sides[side as usize], side).expect("only a number lacks options")
        };
        let stops = [stop(Side::Left), stop(Side::Right)];
        let bounds = self.store(&options);
        self.add(hash, Node::new(stops, None, Some(bounds), depth))
    }

    /// The number that play comes to when `first` begins, and stops at the first number.
    pub fn stop(&self, form: Form, first: Side) -> Dyadic {
        self.node(form).stops[first as usize]
    }

    /// The stop that `side` gets by moving to the best of `options`.
    pub(super) fn best_stop(&self, options: &[Form], side: Side) -> Option<Dyadic> {
        options
            .iter()
            .map(|&it| self.stop(it, side.other()).toward(side))
            .max()
            .map(|it| it.toward(side))
    }

    fn add(&mut self, hash: u64, node: Node) -> Form {
        self.pay();
        let form = Form(self.nodes.len() as u32);
        self.nodes.push(node).or_raise();
        let rehash = |form: &Form| {
            let node = &self.nodes[form.0 as usize];
            node.sides(&self.lists).map_or_else(
                || self.hasher.hash_one(node.as_simple().unwrap_or_default()),
                |it| self.hasher.hash_one(it),
            )
        };
        self.index.insert_unique(hash, form, rehash);
        form
    }

    /// Takes memory for the hash tables before they grow, and lets the comparisons keep pace.
    pub(super) fn pay(&mut self) {
        const BYTES_AN_ENTRY: usize = 72;
        let entries = self.nodes.len() + self.sums.len();
        if entries >= self.paid_for {
            let more = (self.paid_for / 4).max(16);
            // A form's number leaves its top bit free.
            self.lease
                .take(if entries >> 30 == 0 { more * BYTES_AN_ENTRY } else { usize::MAX })
                .or_raise();
            self.paid_for += more;
            if self.compared.len() < 2 * entries {
                self.compared = zeroed((2 * entries).next_power_of_two());
            }
        }
    }
}

pub(super) fn too_deep() -> ! {
    Error::unsupported(format!("a canonical form would be nested more than {DEEPEST} deep")).raise()
}

impl Node {
    const fn new(
        stops: [Dyadic; 2],
        simple: Option<(i64, Nimber)>,
        bounds: Option<[u32; 3]>,
        depth: u16,
    ) -> Self {
        Node { stops, simple, bounds, negative: None, depth, against: [(0, false); 2] }
    }

    #[inline(always)]
    pub fn as_simple(&self) -> Option<Simple> {
        self.simple.map(|(ups, star)| Simple { number: self.stops[0], ups, star })
    }

    /// The options of a form that is not simple.
    fn sides<'l>(&self, lists: &'l [Form]) -> Option<[&'l [Form]; 2]> {
        let [first, middle, end] =
            self.bounds.filter(|_| self.simple.is_none())?.map(|it| it as usize);
        Some([&lists[first..middle], &lists[middle..end]])
    }
}

impl fmt::Debug for Forms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Forms").field("count", &self.nodes.len()).finish_non_exhaustive()
    }
}

//! Writes a rule set as a script.

use super::tree::*;

pub fn script(rules: &Rules) -> String {
    let mut lines = vec!["function game.board()".into(), format!("local b = {}", rules.shape.call)];
    for (name, [mark, _]) in &KINDS[1..rules.kinds] {
        lines.push(format!("b:kind('{name}', '{mark}')"));
    }
    if rules.has_walls {
        lines.push(format!("b:neutral('wall', '{WALL}')"));
    }
    lines.extend((0..rules.markers).map(|marker| format!("b:marker 'm{marker}'")));
    for (index, Counter { shared, start, most }) in rules.counters.iter().enumerate() {
        let call = if *shared { "shared" } else { "counter" };
        lines.push(format!("b:{call}('n{index}', {start}, {most})"));
    }
    lines.push(format!("b:start '{}'", rules.shape.typed(&rules.start)));
    let sides: Vec<_> = rules.sides.iter().map(|side| Printer(rules).side(side)).collect();
    lines.push(match &sides[..] {
        [first, second] => format!("if b.first then\n{first}\nelse\n{second}\nend"),
        both => both.concat(),
    });
    lines.join("\n") + "\nreturn b\nend\n"
}

struct Printer<'a>(&'a Rules);

impl Printer<'_> {
    fn side(&self, side: &Side) -> String {
        let tiers =
            list(&side.tiers, "\nb:otherwise()\n", |tier| list(tier, "\n", |way| self.way(way)));
        let mut lines = vec![tiers];
        lines.extend(side.passes.then(|| "b:pass()".into()));
        for (ending, condition) in &side.endings {
            let call = ["win", "lose", "draw", "stop"][*ending as usize];
            lines.push(format!("b:{call}({})", self.condition(condition)));
        }
        lines.extend(side.score.iter().map(|score| format!("b:score({})", self.count(score))));
        lines.join("\n")
    }

    fn way(&self, Way { prefix, outside, steps }: &Way) -> String {
        if let ("", [], [step @ (Step::Place(..) | Step::Travel { .. } | Step::Capture(_))]) =
            (*prefix, &outside[..], &steps[..])
        {
            return self.step(step, 0).0;
        }
        let variable = |(index, set)| format!("local v{index} = {}\n", self.set(set));
        let variables: String = outside.iter().enumerate().map(variable).collect();
        let prefix = if prefix.is_empty() { String::new() } else { format!("'{prefix}', ") };
        format!("{variables}b:move({prefix}{})", self.function(steps, outside.len()))
    }

    fn function(&self, steps: &[Step], mut variables: usize) -> String {
        let mut text = String::from("function()\n");
        for step in steps {
            let (call, gives) = self.step(step, variables);
            let names: Vec<_> = (variables..variables + gives).map(|at| format!("v{at}")).collect();
            if gives > 0 {
                text += &format!("local {} = ", names.join(", "));
            }
            text += &format!("{call}\n");
            variables += gives;
        }
        text + "end"
    }

    /// The step, and how many variables it gives.
    fn step(&self, step: &Step, variables: usize) -> (String, usize) {
        let (s, c) = (|set| self.set(set), |condition| self.condition(condition));
        let function = |steps: &Vec<Step>| self.function(steps, variables);
        match step {
            Step::Let(set) => (s(set), 1),
            Step::Choose(set, how) => (format!("b:choose({}{})", s(set), joint(*how)), 1),
            Step::Maybe(set, how) => (format!("b:maybe({}{})", s(set), joint(*how)), 1),
            Step::Either(items) => (format!("b:either {{ {} }}()", list(items, ", ", function)), 0),
            Step::EitherDirection(way) => {
                (format!("local way = b:either(b:directions({}))", along(way)), 0)
            }
            Step::Put(set, piece) => (format!("b:put({}, '{}')", s(set), kind(*piece)), 0),
            Step::Remove(set) => (format!("b:remove({})", s(set)), 0),
            Step::Mark(marker, set) => (format!("b.m{marker} = {}", s(set)), 0),
            Step::Assign(whose, index, count) => {
                (format!("{} = {}", self.counter(*whose, *index), self.count(count)), 0)
            }
            Step::Require(condition) => (format!("b:require({})", c(condition)), 0),
            Step::When(condition, steps) => {
                (format!("b:when({}, {})", c(condition), function(steps)), 0)
            }
            Step::Again(condition) => (format!("b:again({})", c(condition)), 0),
            Step::Place(set, piece) => (format!("b:place({}, '{}')", s(set), kind(*piece)), 1),
            Step::Drop(piece) => (format!("b:drop('{}')", kind(*piece)), 1),
            Step::Capture(set) => (format!("b:capture({})", s(set)), 1),
            Step::Travel { gait, from, along: way, to } => {
                let (call, more) = match gait {
                    Gait::Step => ("step", String::new()),
                    Gait::Slide { through } => ("slide", format!(", through = {}", s(through))),
                    Gait::Hop { over, capture } => {
                        ("hop", format!(", over = {}, capture = {capture}", s(over)))
                    }
                };
                let (from, way, to) = (s(from), along(way), s(to));
                (format!("b:{call} {{ from = {from}, along = {way}, to = {to}{more} }}"), 2)
            }
        }
    }

    fn set(&self, set: &Set) -> String {
        let s = |set| self.set(set);
        match set {
            Set::Side(Whose::Mine) => "b.mine".into(),
            Set::Side(Whose::Theirs) => "b.theirs".into(),
            Set::Pieces(piece) => format!("b.{}", kind(*piece)),
            Set::Empty => "b.empty".into(),
            Set::All => "b.all".into(),
            Set::None => "b.none".into(),
            Set::Marker(marker) => format!("b.m{marker}"),
            Set::Variable(index) => format!("v{index}"),
            Set::Cells(cells) => format!("b:cells({})", self.cells(cells)),
            Set::Row(row) => format!("b:row({row})"),
            Set::Column(column) => format!("b:column({column})"),
            Set::Edge(edge) => format!("b:edge('{edge}')"),
            Set::Binary(a, operator, b) => format!("({} {operator} {})", s(a), s(b)),
            Set::Not(set) => format!("(~{})", s(set)),
            Set::If(set, condition) => format!("({} & {})", s(set), self.condition(condition)),
            Set::Pick(test, a, b) => format!("{}:pick({}, {})", self.condition(test), s(a), s(b)),
            Set::Shift(set, way) => format!("{}:shift({})", s(set), along(way)),
            Set::Ray(set, way, through) => {
                format!("{}:ray({}, {})", s(set), along(way), s(through))
            }
            Set::Flood(set, through, way) => {
                format!("{}:flood({}, {})", s(set), s(through), along(way))
            }
            Set::Lines(set, length, way) => format!("{}:lines({length}, {})", s(set), along(way)),
            Set::Patterns(set, patterns) => {
                let patterns = list(patterns, ", ", |pattern| match pattern {
                    Pattern::Drawing(drawing) => format!("'{drawing}'"),
                    Pattern::Cells(cells) => self.cells(cells),
                });
                format!("{}:patterns({patterns})", s(set))
            }
            Set::Flanked(set, way) => format!("b:flanked({}, {})", s(set), along(way)),
            Set::Flanking(way) => format!("b:flanking({})", along(way)),
            Set::Surrounded(set, way) => format!("b:surrounded({}, {})", s(set), along(way)),
        }
    }

    fn count(&self, count: &Count) -> String {
        let n = |count| self.count(count);
        match count {
            Count::Number(number) => number.to_string(),
            Count::Size(set) => format!("{}:count()", self.set(set)),
            Count::Counter(whose, index) => self.counter(*whose, *index),
            Count::Binary(a, operator, b) => format!("({} {operator} {})", n(a), n(b)),
            Count::Pick(test, a, b) => format!("{}:pick({}, {})", self.condition(test), n(a), n(b)),
        }
    }

    fn condition(&self, condition: &Condition) -> String {
        let (s, c) = (|set| self.set(set), |condition| self.condition(condition));
        match condition {
            Condition::Constant(holds) => if *holds { "b.always" } else { "b.never" }.into(),
            Condition::Any(set) => format!("{}:any()", s(set)),
            Condition::None(set) => format!("{}:none()", s(set)),
            Condition::Sets(a, test, b) => format!("{}:{test}({})", s(a), s(b)),
            Condition::Counts(a, test, b) => format!("{}:{test}({})", self.count(a), self.count(b)),
            Condition::And(a, b) => format!("({} & {})", c(a), c(b)),
            Condition::Or(a, b) => format!("({} | {})", c(a), c(b)),
            Condition::Not(condition) => format!("(~{})", c(condition)),
            Condition::Pick(test, a, b) => format!("{}:pick({}, {})", c(test), c(a), c(b)),
            Condition::Connects(set, goals, way) => format!(
                "b:connects({}, {{ {} }}, {})",
                s(set),
                list(goals, ", ", |goal| self.set(goal)),
                along(way)
            ),
        }
    }

    fn counter(&self, whose: Whose, index: usize) -> String {
        let owner = if self.0.counters[index].shared { "" } else { owner(whose) };
        format!("b.{owner}n{index}")
    }

    fn cells(&self, cells: &[usize]) -> String {
        format!("'{}'", list(cells, " ", |&cell| self.0.shape.name(cell)))
    }
}

fn list<T>(items: &[T], between: &str, print: impl Fn(&T) -> String) -> String {
    items.iter().map(print).collect::<Vec<_>>().join(between)
}

fn owner(whose: Whose) -> &'static str {
    match whose {
        Whose::Mine => "",
        Whose::Theirs => "their_",
    }
}

fn kind(piece: Piece) -> String {
    match piece {
        Piece::Of(whose, kind) => format!("{}{}", owner(whose), KINDS[kind].0),
        Piece::Wall => "wall".into(),
    }
}

fn joint(joint: Joint) -> String {
    match joint {
        Joint::Default => String::new(),
        Joint::Text(text) => format!(", '{text}'"),
        Joint::Unnamed => ", false".into(),
    }
}

fn along(along: &Along) -> String {
    match along {
        Along::Default => "nil".into(),
        Along::Names(names) if names.len() == 1 => format!("'{}'", names[0]),
        Along::Names(names) => format!("{{ '{}' }}", names.join("', '")),
        Along::Step((right, ahead)) => format!("{{ {right}, {ahead} }}"),
        Along::Chosen => "way".into(),
        Along::Reversed => "b:reverse(way)".into(),
    }
}

//! From the two boards that `game.board` has returned to a [`Description`].

use mlua::{FromLua, Table};

use crate::rules::board::equipment::{Counter, Equipment, Plane, Point, Style};
use crate::rules::board::expr::{Cells, Exprs, Id, Node, Relation, each};
use crate::rules::board::{
    Choice, Description, MOST_CHOICES, Placement, Rule, SideRules, Status, Written,
};
use crate::{Error, Result};

/// The most expressions and operands, once equal ones have been merged.
const LARGEST: usize = 2_000_000;
/// The most bits of all counters together.
const COUNTER_BITS: u32 = 48;

/// A script can reach the tables, so nothing in them is trusted.
fn damaged() -> Error {
    Error::rules("the script has changed the board's inner tables")
}

fn get<T: FromLua>(table: &Table, key: impl mlua::IntoLua) -> Result<T> {
    table.raw_get(key).map_err(|_| damaged())
}

fn list<T>(table: &Table, key: &str, read: impl FnMut(&Table) -> Result<T>) -> Result<Vec<T>> {
    get::<Vec<Table>>(table, key)?.iter().map(read).collect()
}

/// From Lua's count, which begins at 1.
fn below(number: usize, count: usize) -> Result<usize> {
    number.checked_sub(1).filter(|&it| it < count).ok_or_else(damaged)
}

/// `run` gives the board of a side, 1 or 2, that has the rows and directions of a side. `name` is the
/// script's, and `line` that of its `game.board`. Where a board has been typed, the script's own start
/// need not make sense.
pub(super) fn description(
    run: &dyn Fn(usize, usize) -> Result<Table>,
    name: &str,
    line: usize,
    is_typed: bool,
) -> Result<Description> {
    let at = |line: usize| move |error: Error| error.at(format_args!("{name}:{line}"));
    let boards = [run(1, 1)?, run(2, 2)?];
    let (equipment, counters) = shared_equipment(&boards).map_err(at(line))?;
    let mut exprs = Exprs::new(equipment.points.len());
    let mut read = |board| Reader::new(board, &equipment, &mut exprs)?.side(&mut exprs);
    let (first, x_ids) = read(&boards[0]).map_err(at(line))?;
    let (second, o_ids) = read(&boards[1]).map_err(at(line))?;
    let start_of = |board: &Table, exprs: &Exprs, ids: &[Id]| {
        let mut planes = vec![0; equipment.planes.len()];
        for item in get::<Vec<Table>>(board, "starts")? {
            match place(&item, &mut planes, &equipment, exprs, ids) {
                Err(_) if is_typed => {}
                result => result.map_err(at(get(&item, "line")?))?,
            }
        }
        Ok::<_, Error>(planes)
    };
    let planes = start_of(&boards[0], &exprs, &x_ids)?;
    // A start is as X sees it, so O's may differ just by its view of rows and directions.
    if !is_typed && !start_of(&boards[1], &exprs, &o_ids).is_ok_and(|it| it == planes) {
        let (board, mut exprs) = (run(2, 1)?, Exprs::new(equipment.points.len()));
        let ids = Reader::new(&board, &equipment, &mut exprs).map_err(at(line))?.ids;
        if start_of(&board, &exprs, &ids)? != planes {
            let lines = |board| list(board, "starts", |it| get::<usize>(it, "line"));
            let line = lines(&board)?.into_iter().chain(lines(&boards[0])?).next().unwrap_or(line);
            return Err(at(line)(Error::rules(
                "b:start sets up both sides at once, as in { X = ..., O = ... }, so give it the same whichever side b.first says",
            )));
        }
    }
    let counter_places =
        list(&boards[0], "tallies", |it| Ok(format!("{name}:{}", get::<usize>(it, "line")?)))?;
    let start = Placement { planes, counters };
    Ok(Description { equipment, exprs, sides: [first, second], start, counter_places })
}

/// Adds one call of `b:start`.
fn place(
    item: &Table,
    start: &mut [Cells],
    equipment: &Equipment,
    exprs: &Exprs,
    ids: &[Id],
) -> Result<()> {
    let mut added = vec![0; start.len()];
    if let Some(text) = get::<Option<String>>(item, "text")? {
        added = equipment.read_board(&text)?;
    } else {
        let cells = exprs.cells(ids[below(get(item, "cells")?, ids.len())?]);
        added[below(get(item, "plane")?, start.len())?] =
            cells.ok_or_else(|| Error::rules("the start cannot depend on the position"))?;
    }
    let pieces = |planes: &[Cells]| equipment.pieces().fold(0, |all, plane| all | planes[plane]);
    if let Some(cell) = each(pieces(start) & pieces(&added)).next() {
        return Err(Error::rules(format!(
            "the start has two pieces on {}",
            equipment.points[cell].name
        )));
    }
    start.iter_mut().zip(added).for_each(|(plane, cells)| *plane |= cells);
    Ok(())
}

/// The equipment, and where the counters start. Each side sets its own.
fn shared_equipment(boards: &[Table; 2]) -> Result<(Equipment, Vec<i64>)> {
    let (mut first, mut second) = (equipment(&boards[0])?, equipment(&boards[1])?);
    let (mut starts, tallies) =
        (Vec::new(), [0, 1].map(|side| get::<Vec<Table>>(&boards[side], "tallies")));
    let [own, theirs] = tallies;
    for (place, pair) in own?.iter().zip(&theirs?).enumerate() {
        let owner = get::<Option<usize>>(pair.0, "owner")?;
        let [x, o] = [get::<u16>(pair.0, "start")?, get(pair.1, "start")?];
        if owner.is_none() && x != o {
            return Err(Error::rules(
                "a shared counter must start the same whichever side b.first says",
            ));
        } else if owner.is_some() {
            let most = [&first, &second][usize::from(owner == Some(2))].counters[place].most;
            (first.counters[place].most, second.counters[place].most) = (most, most);
        }
        starts
            .push(i64::from(if owner == Some(2) { o } else { x }).min(first.counters[place].most));
    }
    if first != second {
        return Err(Error::rules(
            "both sides must get the same board, with the same kinds, markers and counters",
        ));
    } else if first.counters.iter().map(|it| i64::BITS - it.most.leading_zeros()).sum::<u32>()
        > COUNTER_BITS
    {
        return Err(Error::rules(format!(
            "the counters need more than {COUNTER_BITS} bits together"
        )));
    }
    Ok((first, starts))
}

fn equipment(board: &Table) -> Result<Equipment> {
    let shape: Table = get(board, "shape")?;
    let style = match &get::<String>(&shape, "style")?[..] {
        "squares" => Style::Squares,
        "hexagons" => Style::Hexagons,
        "points" => Style::Points,
        _ => Style::Graph,
    };
    let [rows, columns] = [get::<u8>(&shape, "rows")?, get(&shape, "columns")?].map(usize::from);
    let points = list(&shape, "points", |it| {
        let (column, row) = (below(get(it, "column")?, columns)?, below(get(it, "row")?, rows)?);
        Ok(Point { name: get(it, "name")?, column, row })
    })?;
    below(points.len(), Cells::BITS as usize)?;
    let neighbours = relation(&get::<Vec<_>>(board, "neighbours")?, points.len())?;
    let links = (0..points.len())
        .flat_map(|a| each(neighbours[a]).filter(move |&b| a < b).map(move |b| [a, b]));
    let planes = list(board, "kinds", |it| {
        let owner = get::<Option<usize>>(it, "owner")?.map(|side| below(side, 2)).transpose()?;
        let mark = get::<Option<String>>(it, "mark")?.and_then(|mark| mark.chars().next());
        Ok(Plane { name: get(it, "name")?, mark, owner })
    })?;
    let counters = list(board, "tallies", |it| {
        Ok(Counter { name: get(it, "name")?, most: get::<u16>(it, "most")?.into() })
    })?;
    Ok(Equipment { style, rows, columns, links: links.collect(), points, planes, counters })
}

fn relation(directions: &[Table], cells: usize) -> Result<Relation> {
    let mut targets = vec![0; cells];
    for direction in directions {
        let steps = direction.pairs::<usize, usize>();
        for (from, to) in steps.collect::<mlua::Result<Vec<_>>>().map_err(|_| damaged())? {
            targets[below(from, cells)?] |= 1 << below(to, cells)?;
        }
    }
    Ok(targets.into())
}

/// One side's board.
struct Reader<'b> {
    board: &'b Table,
    equipment: &'b Equipment,
    /// The expression of each node so far.
    ids: Vec<Id>,
}

impl<'b> Reader<'b> {
    fn new(board: &'b Table, equipment: &'b Equipment, exprs: &mut Exprs) -> Result<Self> {
        let mut reader = Reader { board, equipment, ids: Vec::new() };
        for node in get::<Table>(board, "nodes")?.sequence_values::<Table>() {
            reader.ids.push(exprs.add(reader.node(&node.map_err(|_| damaged())?)?));
            if exprs.size > LARGEST {
                return Err(Error::rules(format!("the rules have more than {LARGEST} operands")));
            }
        }
        Ok(reader)
    }

    fn id(&self, number: usize) -> Result<Id> {
        Ok(self.ids[below(number, self.ids.len())?])
    }

    fn node(&self, node: &Table) -> Result<Node> {
        let count = self.equipment.points.len();
        let operand = |place: usize| self.id(get(node, place + 1)?);
        let number = |count| below(get(node, 2)?, count);
        let cells = |all: Vec<usize>| {
            all.into_iter().try_fold(0, |set: Cells, it| Ok(set | 1 << below(it, count)?))
        };
        let steps = |place: usize| relation(&get::<Vec<_>>(node, place + 1)?, count);
        Ok(match &get::<String>(node, 1)?[..] {
            "cells" => Node::Cells(cells(get(node, 2)?)?),
            "number" => Node::Number(get(node, 2)?),
            "plane" => Node::Plane(number(self.equipment.planes.len())?),
            "counter" => Node::Counter(number(self.equipment.counters.len())?),
            "chosen" => Node::Chosen(number(MOST_CHOICES)?),
            "not" => Node::Not(operand(1)?),
            "and" => Node::And(vec![operand(1)?, operand(2)?]),
            "or" => Node::Or(vec![operand(1)?, operand(2)?]),
            "shift" => Node::Shift(operand(1)?, steps(2)?),
            "spread" => Node::Spread(operand(1)?, operand(2)?, steps(3)?),
            "patterns" => {
                let patterns = get::<Vec<Vec<usize>>>(node, 3)?.into_iter().map(cells);
                Node::Patterns(operand(1)?, patterns.collect::<Result<_>>()?)
            }
            "first" => Node::First(operand(1)?),
            "any" => Node::Any(operand(1)?),
            "count" => Node::Count(operand(1)?),
            "sum" => Node::Sum(vec![operand(1)?, operand(2)?]),
            "product" => Node::Product(operand(1)?, operand(2)?),
            "less" => Node::Less(operand(1)?, operand(2)?),
            "select" => Node::Select(operand(1)?, operand(2)?, operand(3)?),
            _ => return Err(damaged()),
        })
    }

    fn rule(&self, rule: &Table) -> Result<Rule> {
        let id = |table: &Table, key| self.id(get(table, key)?);
        let ids = |key, count: usize| {
            let numbers = Some(get::<Vec<usize>>(rule, key)?).filter(|it| it.len() == count);
            numbers.ok_or_else(damaged)?.into_iter().map(|it| self.id(it)).collect::<Result<_>>()
        };
        let choices = list(rule, "choices", |it| {
            Ok(Choice { among: id(it, "among")?, skip: id(it, "skip")?, joint: get(it, "joint")? })
        })?;
        below(choices.len() + 1, MOST_CHOICES + 1)?;
        Ok(Rule {
            name: get(rule, "name")?,
            tier: get(rule, "tier")?,
            legal: id(rule, "legal")?,
            planes: ids("planes", self.equipment.planes.len())?,
            counters: ids("counters", self.equipment.counters.len())?,
            again: id(rule, "again")?,
            overflows: Vec::new(),
            choices,
        })
    }

    /// The first ending that holds decides. The player to move is then the mover's opponent.
    fn ending(&self, exprs: &mut Exprs) -> Result<Id> {
        let endings = list(self.board, "endings", |it| {
            let status = match &get::<String>(it, "result")?[..] {
                "win" => Status::Lost,
                "lose" => Status::Won,
                "draw" => Status::Drawn,
                _ => Status::Scored,
            };
            Ok((status, self.id(get(it, "condition")?)?))
        })?;
        let open = exprs.add(Node::Number(Status::Open as i64));
        Ok(endings.chunk_by(|a, b| a.0 == b.0).rev().fold(open, |later, same| {
            let holds = exprs.add(Node::Or(same.iter().map(|it| it.1).collect()));
            let status = exprs.add(Node::Number(same[0].0 as i64));
            exprs.add(Node::Select(holds, status, later))
        }))
    }

    fn side(self, exprs: &mut Exprs) -> Result<(SideRules, Vec<Id>)> {
        let board = self.board;
        let move_lines: Vec<usize> = get(board, "move_lines")?;
        let side = SideRules {
            rules: list(board, "rules", |rule| self.rule(rule))?,
            ending: self.ending(exprs)?,
            written: Written {
                calls: list(board, "rules", |it| below(get(it, "call")?, move_lines.len()))?,
                endings: list(board, "endings", |it| {
                    Ok((self.id(get(it, "condition")?)?, get(it, "line")?))
                })?,
                move_lines,
            },
            score: get::<Option<usize>>(board, "score")?.map(|it| self.id(it)).transpose()?,
            passes: get(board, "passes")?,
            refusals: list(board, "refusals", |it| {
                Ok((self.id(get(it, "condition")?)?, get(it, "cause")?))
            })?,
        };
        Ok((side, self.ids))
    }
}

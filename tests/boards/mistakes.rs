//! Each mistake in a script gives an error with its line and its cause.

use crate::scripts::{assert_refused, first_moves, load, script, small};

#[track_caller]
fn assert_line_refused(line: &str, cause: &str) {
    assert_refused(&small(&format!("b:place()\n{line} -- here")), cause);
}

#[test]
fn an_unknown_direction() {
    for (board, along, unknown) in [
        ("game.square(3)", "'up'", "up"),
        ("game.square(3)", "{ 'east', 'nort' }", "nort"),
        ("game.rhombus(3)", "'north'", "north"),
        ("game.triangle(3)", "'ahead'", "ahead"),
        ("game.hexagon(3)", "'knight'", "knight"),
        ("game.graph { 'p q' }", "'east'", "east"),
    ] {
        for call in
            ["b:step { along = ? }", "b.mine:shift(?)", "b.mine:lines(2, ?)", "b:flanking(?)"]
        {
            let line = format!("{} -- here", call.replace('?', along));
            assert_refused(&script(board, &line), &format!("no direction `{unknown}`"));
        }
    }
}

#[test]
fn other_unknown_names() {
    assert_line_refused("b:place(b.emtpy)", "no `emtpy`");
    assert_line_refused("b:place(b:cells 'c1')", "no cell `c1`");
    assert_line_refused("b:place(b:edge 'top')", "no edge");
    assert_line_refused("b:place(b:row(3))", "from -2 to 2");
    assert_line_refused("b:place(b.empty, 'king')", "a kind of piece");
    assert_line_refused("b:step { alng = 'east' }", "no option `alng`");
}

#[test]
fn a_set_where_a_count_belongs() {
    for line in [
        "b:score(b.mine)",
        "b:score(b.mine:count() + b.theirs)",
        "b:win(b.mine:count():is(b.theirs))",
        "b:score(b.mine:any():pick(1, b.mine))",
    ] {
        assert_line_refused(line, "expected a count, but found a set");
    }
    let assigned = "b:counter('hand', 1)\nb:move(function()\nb.hand = b.mine -- here\nend)";
    assert_refused(&small(assigned), "expected a count, but found a set");
}

#[test]
fn other_wrong_types() {
    assert_line_refused("b:win(b.mine)", "expected a condition, but found a set");
    assert_line_refused("b:win(true)", "expected a condition, but found true");
    assert_line_refused("b:place(b.mine:count())", "expected a set, but found a count");
    assert_line_refused("b:score(1.5)", "expected a count, but found 1.5");
}

#[test]
fn sets_of_two_boards() {
    for line in
        ["b:place(b.empty & other.empty)", "b:place(other.empty)", "b:win(b.mine:meets(other.all))"]
    {
        let rules = format!("local other = game.square(2)\n{line} -- here");
        assert_refused(&small(&rules), "two boards");
    }
    assert_line_refused("if b.first then Kept = b.empty end b:place(Kept)", "two boards");
}

#[test]
fn a_step_or_its_cell_outside_the_move() {
    assert_line_refused("b:choose(b.empty)", "inside b:move");
    let leaked = "local cell\nb:move(function() cell = b:place() end)\nb:win(cell:any()) -- here";
    assert_refused(&small(leaked), "outside that move");
}

#[test]
fn two_pieces_on_a_cell() {
    assert_line_refused("b:start { X = 'a1', O = 'b1 a1' }", "two pieces on a1");
    let kinds = "b:kind('king', 'K')\nb:start { X = b:row(1), K = 'b1' } -- here\nb:place()";
    assert_refused(&small(kinds), "two pieces on b1");
}

#[test]
fn a_bad_typed_board() {
    assert_refused(&script("game.square '..|.' -- here", "b:place()"), "ragged: row 2");
    for (typed, cause) in [
        ("XX|O", "row 2 has a length of 1"),
        ("XX.|O.", "row 1 has a length of 3"),
        ("XZ|O.", "`Z` in row 1"),
    ] {
        assert_line_refused(&format!("b:start '{typed}'"), cause);
        let message = load(&small("b:place()"), &[typed]).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn lua_cannot_test_an_expression() {
    for (line, found) in [
        ("if b.mine:any() then b:pass() end", "a condition"),
        ("if not b.mine:any() then b:pass() end", "a condition"),
        ("if b.mine then b:pass() end", "a set"),
        ("if b.mine:count() ~= 3 then b:pass() end", "a count"),
        ("b:win(b.mine:any() and b.theirs:any())", "a condition"),
        ("b:win(b.mine:any() or b.theirs:any())", "a condition"),
        ("b:win(not b.mine:any())", "a condition"),
        ("b:win(b.mine:count() == 3)", "a count"),
        ("b:win(b.mine == b.theirs)", "a set"),
        ("b:place(b.mine or b.empty)", "a set"),
        ("b:place(b.mine and b.empty)", "a set"),
        ("b:score(b.mine:any() and 1 or 0)", "a condition"),
        ("b:move(function() if b:place():meets(b:row(1)) then b:again() end end)", "a condition"),
    ] {
        assert_line_refused(line, &format!("cannot see into {found}"));
    }
}

#[test]
fn lua_cannot_test_an_expression_of_an_earlier_line() {
    for (value, test) in [
        ("b.mine:any()", "x"),
        ("b.mine:any()", "not x"),
        ("b.mine:count()", "x"),
        ("b.mine:count()", "x == 3"),
        ("b.mine", "x == b.theirs"),
    ] {
        let rules = format!("local x = {value}\nif {test} then b:place() end -- here");
        assert_refused(&small(&rules), "cannot see into");
    }
}

#[test]
fn lua_cannot_repeat_until_an_expression() {
    assert_line_refused("repeat b:pass() until b.mine:any()", "cannot see into a condition");
}

#[test]
fn lua_cannot_loop_while_an_expression() {
    assert_line_refused("while b.mine:any() do b:pass() end", "cannot see into a condition");
}

#[test]
fn lua_cannot_order_expressions() {
    for test in ["n < 3", "n <= 3", "n > 3", "3 >= n", "n < b.theirs:count()", "b.mine < b.all"] {
        assert_line_refused(&format!("local n = b.mine:count() b:win({test})"), "cannot compare");
    }
}

#[test]
fn lua_may_choose_between_expressions() {
    let by_side = "b:place(b.first and b:cells 'a1' or b:cells 'b2')
        b:win(b.first and b.mine:any() or b.never)
        b:score(b.first and b.mine:count() or 0)";
    assert_eq!(first_moves(&small(by_side)), ["a1"]);

    let default = "local function place(cells)
          cells = cells or b.empty
          b:place(cells)
        end";
    assert_eq!(first_moves(&small(&format!("{default}\nplace(b:row(1))"))), ["a1", "b1"]);
    assert_eq!(first_moves(&small(&format!("{default}\nplace()"))).len(), 4);

    for test in ["c ~= nil", "not (c == nil)"] {
        let given = format!("local c = b.mine:any()\nif {test} then b:place() end");
        assert_eq!(first_moves(&small(&given)).len(), 4);
    }
}

#[test]
fn nil_may_stand_first_in_a_comparison() {
    let given = "local c = b.mine:any()\nif nil ~= c then b:place() end";
    assert_eq!(first_moves(&small(given)).len(), 4);
}

#[test]
fn changed_inner_tables() {
    for change in [
        "local s = b.empty s.stored = 1 << 40 b:place(s)",
        "local s = b.mine:any() s.stored = 1 << 40 b:win(s)",
        "b.empty.board.builder:add('plane', { 3 })",
        "b.empty.board.builder:add('counter', { 1 })",
        "b.empty.board.builder = game.square(3).empty.board.builder",
        "b.empty.board.builder = nil",
        "b:place(b.empty:shift(game.square(5):directions 'east'))",
    ] {
        let rules = small(&format!("b:place()\n{change}")).replacen('\n', " -- here\n", 1);
        assert_refused(&rules, "inner tables");
    }
}

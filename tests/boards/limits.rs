//! The limits of docs/limits.md: a script at each one loads, and one past it is refused.

use crate::scripts::{assert_refused, first_moves, script, small};

/// A limit on the rules as a whole is reported at `function game.board`.
#[track_caller]
fn assert_whole_refused(rules: &str, cause: &str) {
    assert_refused(&small(rules).replacen('\n', " -- here\n", 1), cause);
}

#[test]
fn cells() {
    let graph = |points| {
        let names: Vec<_> = (0..points).map(|point| format!("p{point}")).collect();
        format!("graph {{ '{}' }}", names.join(" "))
    };
    let drawn = |cells: usize| {
        format!("square '{}{}'", "........|".repeat(16).replacen('.', "#", 129 - cells), ".#######")
    };
    for (largest, cells, too_large) in [
        ("square(8, 16)", 128, "square(3, 43)"),
        ("square(128, 1)", 128, "square(129, 1)"),
        ("square(1, 128)", 128, "square(1, 1 << 40)"),
        (&drawn(128), 128, &drawn(129)),
        ("rhombus(11)", 121, "rhombus(12)"),
        ("triangle(15)", 120, "triangle(16)"),
        ("hexagon(7)", 127, "hexagon(8)"),
        (&graph(128), 128, &graph(129)),
    ] {
        assert_eq!(first_moves(&script(&format!("game.{largest}"), "b:place()")).len(), cells);
        assert_refused(&script(&format!("game.{too_large} -- here"), "b:place()"), "128");
    }
}

#[test]
fn kinds_and_markers() {
    let rules = |declared, used| {
        format!(
            "b:kind('king', 'K')
            for i = 1, {declared} do b:marker('m' .. i) end
            b:move(function()
              local cell = b:place(b.empty, b:either {{ 'piece', 'king' }})
              for i = 1, {used} do b['m' .. i] = cell end
            end)"
        )
    };
    assert_eq!(first_moves(&small(&rules(8, 8))).len(), 8);
    assert_eq!(first_moves(&small(&rules(20, 8))).len(), 8);
    assert_whole_refused(&rules(9, 9), "the most is 12");
}

#[test]
fn counters() {
    let full = "b:counter('hand', 65535) b:shared('pot', 0, 65535)";
    let spend = "b:move(function() b.hand = b.hand - 1 b.pot = 65535 end)";
    assert_eq!(first_moves(&small(&format!("{full} {spend}"))), ["pass"]);
    assert_whole_refused(&format!("{full} b:shared('more', 1) {spend}"), "48 bits");
    for counter in
        ["b:counter('hand', 65536)", "b:shared('pot', 0, 65536)", "b:counter('hand', -1)"]
    {
        assert_refused(&small(&format!("{counter} -- here")), "65535");
    }
}

#[test]
fn counts() {
    let rules = |count| format!("b:place() b:score({count})");
    for count in ["b.mine:count() * (1 << 51)", "b.mine:count() * -(1 << 51)"] {
        assert_eq!(first_moves(&small(&rules(count))).len(), 4);
    }
    for count in [
        "b.mine:count() * (1 << 51) + 1",
        "-1 - b.mine:count() * (1 << 51)",
        "b.mine:count() * math.maxinteger * math.maxinteger * math.maxinteger",
        "math.mininteger",
    ] {
        assert_whole_refused(&rules(count), "2^53");
    }
}

#[test]
fn choices_in_a_move() {
    let rules = |choices| {
        small(&format!(
            "b:move(function()\nfor _ = 1, {choices} do b:choose(b:cells 'b2') end -- here\nend)"
        ))
    };
    assert_eq!(first_moves(&rules(8)), [["b2"; 8].join("-")]);
    assert_refused(&rules(9), "at most 8 choices");
}

#[test]
fn ways_to_move() {
    let separate =
        |ways| small(&format!("for i = 1, {ways} do b:move('P' .. i, function() end) end -- here"));
    let items = |ways| {
        small(&format!(
            "b:shared('item', 0, {ways})
            local items = {{}}
            for i = 1, {ways} do items[i] = i end
            b:move(function() b.item = b:either(items) end) -- here"
        ))
    };
    for (most, too_many) in [(separate(2000), separate(2001)), (items(2000), items(2001))] {
        assert_eq!(first_moves(&most).len(), 2000);
        assert_refused(&too_many, "more than 2000 ways");
    }
}

#[test]
fn expressions() {
    let chain = |links| {
        small(&format!(
            "local s = b.mine
            for _ = 1, {links} do s = s:shift 'east' ~ b.theirs end -- here
            b:place(b.empty - s)"
        ))
    };
    assert_eq!(first_moves(&chain(10_000)).len(), 4);
    assert_refused(&chain(50_001), "more than 100000 expressions");
}

#[test]
fn operands() {
    let union = "local s = b.none
        for i = 1, 3000 do s = s | b.empty & b.mine:count():below(i) end
        b:place(s)";
    assert_whole_refused(union, "more than 2000000 operands");
}

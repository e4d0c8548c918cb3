//! Catches the mistake that Lua hides: it takes every expression for true.
//!
//! `if`, `and`, `or`, `not`, `==` and `[ ]` cannot be overloaded. So each value that they look at is
//! first passed through a function, which gives it back or objects. Lines keep their numbers.

use std::collections::BTreeMap;

use tree_sitter::{Node, Parser};

/// The global that holds that function: `tested` in algebra.lua.
pub(super) const TESTED: &str = "__tested";

/// Their further results are seldom wanted, so they count as no surplus arguments.
const SEVERAL_RESULTS: [&str; 5] = ["assert", "gsub", "step", "slide", "hop"];

/// What goes round an expression. Where two would, the later one wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Wrap {
    FirstResult,
    Key,
    /// It comes before `or`, and may be an argument that has a default.
    Argument,
    Tested,
}

/// `text` with its tests guarded, or else the line that could not be parsed. `is_checked` tells
/// whether a function of some name counts its arguments.
pub(super) fn guarded(text: &str, is_checked: &dyn Fn(&str) -> bool) -> Result<String, usize> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_lua::LANGUAGE.into()).map_err(|_| 1_usize)?;
    let tree = parser.parse(text, None).ok_or(1_usize)?;
    let mut guard = Guard { text, is_checked, parameters: Vec::new(), wraps: BTreeMap::new() };
    let mut waiting = vec![tree.root_node()];
    while let Some(node) = waiting.pop() {
        if node.is_error() || node.is_missing() {
            return Err(node.start_position().row + 1);
        }
        guard.visit(node);
        let first = waiting.len();
        waiting.extend(node.children(&mut node.walk()));
        waiting[first..].reverse();
    }
    Ok(guard.finish())
}

/// The parts of a node that are neither punctuation nor comments.
fn parts(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|it| !it.is_extra()).collect()
}

fn operator(node: Node<'_>) -> &str {
    node.child_by_field_name("operator").map_or(node.kind(), |it| it.kind())
}

struct Guard<'t> {
    text: &'t str,
    is_checked: &'t dyn Fn(&str) -> bool,
    /// The parameters that are in scope, each with the byte where its function ends.
    parameters: Vec<(&'t str, usize)>,
    /// By the bytes that they enclose.
    wraps: BTreeMap<(usize, usize), Wrap>,
}

impl<'t> Guard<'t> {
    fn visit(&mut self, node: Node) {
        self.parameters.retain(|&(_, end)| end > node.start_byte());
        let field = |name| node.child_by_field_name(name);
        if let Some(list) = field("parameters") {
            let names = parts(list).into_iter().map(|it| &self.text[it.byte_range()]);
            self.parameters.extend(names.map(|name| (name, node.end_byte())));
        }
        if let Some(condition) = field("condition") {
            self.test(condition);
        }
        match (operator(node), &parts(node)[..]) {
            ("not", &[operand]) | ("and", &[operand, _]) => self.test(operand),
            ("or", &[left, right]) => self.before_or(left, right),
            ("==" | "~=", &[left, right]) if left.kind() != "nil" && right.kind() != "nil" => {
                self.test(left);
                self.test(right);
            }
            ("bracket_index_expression", &[_, key]) => self.wrap(key, Wrap::Key),
            ("function_call", &[callee, arguments]) if arguments.kind() == "arguments" => {
                let last = parts(arguments).pop().filter(|it| it.kind() == "function_call");
                if let Some(last) = last
                    && SEVERAL_RESULTS.contains(&self.last_name(parts(last)[0]))
                    && callee.kind() != "identifier"
                    && (self.is_checked)(self.last_name(callee))
                {
                    self.wrap(last, Wrap::FirstResult);
                }
            }
            _ => {}
        }
    }

    /// The `c` of `a.b:c`.
    fn last_name(&self, callee: Node) -> &'t str {
        &self.text[parts(callee).pop().unwrap_or(callee).byte_range()]
    }

    /// Guards each value that an expression may come to.
    fn test(&mut self, node: Node) {
        let mut waiting = vec![node];
        while let Some(node) = waiting.pop() {
            match operator(node) {
                "and" | "or" | "parenthesized_expression" => waiting.extend(parts(node)),
                _ => self.wrap(node, Wrap::Tested),
            }
        }
    }

    /// Lua's two idioms pass: `plain and this or that`, and `argument or default`.
    fn before_or(&mut self, left: Node, right: Node) {
        match (operator(left), &parts(left)[..]) {
            ("and", _) => {}
            ("or", &[_, inner]) | ("parenthesized_expression", &[inner]) => {
                self.before_or(inner, right);
            }
            ("dot_index_expression", &[table, _]) if self.is_parameter(table) => {
                let is_sibling = right.child_by_field_name("table").is_some_and(|other| {
                    self.text[other.byte_range()] == self.text[table.byte_range()]
                });
                self.wrap(left, if is_sibling { Wrap::Tested } else { Wrap::Argument });
            }
            _ if self.is_parameter(left) && !self.is_parameter(right) => {
                self.wrap(left, Wrap::Argument);
            }
            _ => self.wrap(left, Wrap::Tested),
        }
    }

    fn is_parameter(&self, node: Node) -> bool {
        self.parameters.iter().any(|&(name, _)| name == &self.text[node.byte_range()])
    }

    fn wrap(&mut self, node: Node, wrap: Wrap) {
        let known = self.wraps.entry((node.start_byte(), node.end_byte())).or_insert(wrap);
        *known = wrap.max(*known);
    }

    fn finish(self) -> String {
        // At one byte, calls close before others open, and the outer ones enclose the inner.
        let mut insertions = Vec::new();
        for ((start, end), wrap) in self.wraps {
            let (function, closing) = match wrap {
                Wrap::FirstResult => ("", ")"),
                Wrap::Key => (TESTED, "), 'key')"),
                Wrap::Argument => (TESTED, "), 'argument')"),
                Wrap::Tested => (TESTED, "))"),
            };
            let opening = if function.is_empty() { "(" } else { "((" };
            insertions.push(((start, 1, usize::MAX - end), format!(" {function}{opening}")));
            insertions.push(((end, 0, usize::MAX - start), closing.to_owned()));
        }
        insertions.sort();
        let mut guarded = String::new();
        let mut copied = 0;
        for ((at, ..), insertion) in insertions {
            guarded.extend([&self.text[copied..at], &insertion]);
            copied = at;
        }
        guarded + &self.text[copied..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_tests_in_code_are_guarded() {
        let guard = |text| guarded(text, &|name| name == "put").unwrap().replace(TESTED, "T");
        let plain = "x = 'a \\' or b' .. [=[ ]] and ]=] -- not this\n--[[ or\nthis ]] y = z ~= nil";
        assert_eq!(guard(plain), plain);
        assert_eq!(guard("x = not a"), "x = not  T((a))");
        assert_eq!(guard("x = a and b or c"), "x =  T((a)) and b or c");
        assert_eq!(guard("b:put(b:hop {}) f(b:hop {})"), "b:put( (b:hop {})) f(b:hop {})");
    }
}

//! Builds of scripts, which keep what the rules have answered.

use super::Folder;
use super::steps::build_all_steps;

/// Three heaps, from which one or two stones are taken. The first two may also be swapped, which
/// makes cycles. With `noisy` in its setup, it prints each position whose moves are asked for.
pub fn heaps(layers: bool) -> String {
    let rules = "local noisy
        function start(n, word) noisy = word; return { n, n, n } end
        function moves(s)
          if noisy then
            for _ = 1, 100000 do end
            print('asked', table.unpack(s))
          end
          local all = {}
          for heap = 1, 3 do
            for take = 1, math.min(2, s[heap]) do
              local t = { table.unpack(s) }
              t[heap] = t[heap] - take
              all[#all + 1] = t
            end
          end
          if s[1] > 2 and s[2] > 2 then all[#all + 1] = { s[2], s[1], s[3] } end
          return all
        end
        function score() return -1 end\n";
    let layer = "function game.layer(s) return 1000 - s[1] - s[2] - s[3] end";
    [rules, if layers { layer } else { "" }].concat()
}

fn has_layers(here: &Folder, folder: &str) -> bool {
    let manifest = here.read(&format!("{folder}/manifest.json"));
    serde_json::from_slice::<serde_json::Value>(&manifest).unwrap()["layers"] == true
}

#[test]
fn layers_change_no_value() {
    let here = Folder::new();
    for (name, layers) in [("plain", false), ("layered", true)] {
        here.write(&format!("{name}.lua"), heaps(layers));
        for _ in ["unfinished", "finished"] {
            assert_eq!(here.build(&format!("{name}.lua 7"), name)["positions"], 512);
        }
        assert_eq!(has_layers(&here, name), layers);
        assert_eq!(here.solve(&format!("{name}.lua 7 --moves --db {name}"))["nodes"], 0);
    }
    assert_eq!(here.export("layered"), here.export("plain"));
}

#[test]
fn a_great_many_small_layers_are_taken_as_one() {
    let here = Folder::new();
    let rules = "function start() return 0 end
        function moves(n) return n < 3000 and { n + 1 } or {} end
        function score() return -1 end
        function game.layer(n) return n end";
    here.write("game.lua", rules);
    assert_eq!(here.build("game.lua", "db")["longest_win"], 2999);
    assert!(!has_layers(&here, "db"));
    assert_eq!(here.solve("game.lua --db db")["nodes"], 0);
}

#[test]
fn short_runs_finish_and_ask_the_rules_once() {
    for layers in [false, true] {
        let here = Folder::new();
        here.write("game.lua", heaps(layers));
        here.build("game.lua 8 noisy", "model");
        let (mut runs, mut asked) = (0, 0);
        loop {
            runs += 1;
            // The limit rises, so that the slowest machine gets there.
            let time = 0.05 * runs as f64;
            let run = here.run(&format!("db build game.lua 8 noisy --out db --time {time}"));
            asked += run.err.matches("asked").count();
            if run.code == Some(0) {
                break;
            }
            run.exits(3);
        }
        // Each run asks about 64 for the fingerprint, and may be stopped within one more.
        assert!(asked <= 9 * 9 * 9 + 65 * runs, "{asked} positions in {runs} runs");
        here.assert_same("db", "model");
    }
}

#[test]
fn a_log_is_trusted_only_as_far_as_it_is_sound() {
    let here = Folder::new();
    here.write("game.lua", heaps(true));
    here.build("game.lua 5", "model");
    build_all_steps(&here, "game.lua 5", "same");
    build_all_steps(&here, "game.lua 4", "other");
    let log = here.read("same/work-0/log");
    let mut logs = vec![here.read("other/work-0/log"), [&log[..], &log].concat()];
    for at in (0..log.len()).step_by(log.len() / 8) {
        logs.extend([log[..at].to_vec(), [&log[..at], &[!log[at]], &log[at + 1..]].concat()]);
    }
    for (number, log) in logs.iter().enumerate() {
        let out = format!("db-{number}");
        here.write(&format!("{out}/work-0/plan"), here.read("same/work-0/plan"));
        here.write(&format!("{out}/work-0/log"), log);
        here.build("game.lua 5", &out);
        here.assert_same(&out, "model");
    }
}

#[test]
fn a_broken_script_leaves_the_folder_to_the_mended_one() {
    let here = Folder::new();
    for (layer, part) in [("s[1]", "leads back from layer 5"), ("-1", "as the layer -1")] {
        here.write(
            "game.lua",
            format!("{}function game.layer(s) return {layer} end", heaps(false)),
        );
        here.run("db build game.lua 5 --out db").refuses(&[part]);
    }
    here.write("game.lua", heaps(true));
    here.build("game.lua 5", "db");
}

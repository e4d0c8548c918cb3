std = "lua54"
globals = { "start", "moves", "play", "score", "game" }
exclude_files = { "target", "node_modules" }

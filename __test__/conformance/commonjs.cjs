"use strict";
require("./checks.cjs")(require("chain-handoff")).then(console.log);

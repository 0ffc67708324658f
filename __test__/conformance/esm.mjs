import * as api from "chain-handoff";
import conform from "./checks.cjs";

console.log(await conform(api));

import { check } from "./sandboxed.mjs";

check().then(console.log);

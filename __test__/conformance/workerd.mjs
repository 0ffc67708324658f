import { check } from "./sandboxed.mjs";

export default { test: async () => console.log(await check()) };

// Installs pi and a Node for it. vitest runs this first, so that no two files of tests install them at once.
import { join } from "node:path";
import { NODE_24, nodeTool, npmTool } from "../../scripts/tools.mjs";

export default function install({ provide }) {
  // The date fixes the versions of its dependencies too, so that no new release of one can fail the tests.
  const modules = npmTool("pi", "@earendil-works/pi-coding-agent@1.11.0", "--before=2026-12-27");
  provide("piFolder", join(modules, "@earendil-works/pi-coding-agent"));
  // pi needs Node 22.19 or later.
  provide("node", Number.parseInt(process.versions.node) >= 24 ? process.execPath : nodeTool(NODE_24));
}

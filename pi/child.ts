// The extension that runs inside each child of a chain. It reports to its parent, and ends when that does.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

// A key from `--api-key` comes in this variable, since anyone can list a command line and pi has no variable for it.
// A key that is stored for the same provider in auth.json outranks it. pi offers no way round that.
export const KEY_VARIABLE = "PI_CHAIN_KEY";

/** Takes over the parent's key, and hides it from the programs that the child's tools start. */
function adoptKey(pi: ExtensionAPI): void {
  if (!process.env[KEY_VARIABLE]) return;
  const { provider, key } = JSON.parse(process.env[KEY_VARIABLE]);
  delete process.env[KEY_VARIABLE];
  // pi would read `$` as a variable and a first `!` as a command.
  pi.registerProvider(provider, { apiKey: key.replace(/\$|^!/g, "$$$&") });
}

/** On this signal, pi also stops the commands that it is running. On SIGINT it would leave them. */
const stop = () => process.kill(process.pid, "SIGTERM");

/** The channel to the parent closes however that ends, even by SIGKILL. */
function endWithParent(): void {
  if (!process.connected) stop();
  process.once("disconnect", stop);
  process.once("SIGINT", stop);
  process.channel?.unref();
}

function send(usage: object | undefined): void {
  if (usage && process.connected) process.send?.(usage);
}

/** Each cost is sent as it arises, so that those of a step that is stopped count too. */
function reportUsage(pi: ExtensionAPI): void {
  pi.on("message_end", ({ message }) => send("usage" in message ? message.usage : undefined));
  pi.on("session_compact", ({ compactionEntry }) => send(compactionEntry.usage));
}

export default function childExtension(pi: ExtensionAPI): void {
  adoptKey(pi);
  endWithParent();
  reportUsage(pi);
}

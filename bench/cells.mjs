// The twenty inputs: five sizes of four kinds of text.

export const LINE = "The build step changed three files and every one of the 214 tests passed.\n";

export const KINDS = {
  ASCII: LINE,
  "ASCII, ✓ —": `${LINE}✓ lint — clean\n${LINE}${LINE}`,
  CJK: "构建步骤修改了三个文件，所有测试均已通过。\n",
  emoji: "🎉🚀✅😀🧪📦🔧🐛🌍🙂🔥💡\n",
};

const SIZES = { "400 B": 400, "4 KiB": 4096, "30,000 B": 30_000, "64 KiB": 65_536, "1 MiB": 1_048_576 };

/**
 * `unit` repeated to at most `bytes`, as a flat string like one decoded from a pipe.
 * @type {(unit: string, bytes: number) => string}
 */
const fill = (unit, bytes) =>
  Buffer.alloc(bytes, unit)
    .toString()
    .replace(/\uFFFD$/, "");

export const CELLS = Object.entries(SIZES).flatMap(([size, bytes]) =>
  Object.entries(KINDS).map(([kind, unit]) => ({ name: `${size} ${kind}`, bytes, text: fill(unit, bytes) })),
);

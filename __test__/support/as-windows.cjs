"use strict";
// Loads the package while the process claims to be on Windows, so that it takes the Windows default.
const real = Object.getOwnPropertyDescriptor(process, "platform");
Object.defineProperty(process, "platform", { value: "win32" });
require("../..");
Object.defineProperty(process, "platform", real);

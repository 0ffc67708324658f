"use strict";
// As much of Node-API as the addon uses, for its WebAssembly build. With this the fallback runs the very same binding.
// A general implementation is forty times the size, and turns a lone surrogate into U+FFFD.

const { Memory } = require("./wasm-memory.js");
const { systemImports } = require("./wasm-system.js");

const [OK, INVALID_ARGUMENT, GENERIC_FAILURE, PENDING_EXCEPTION] = [0, 1, 9, 10];
const [NULL_TYPE, EXTERNAL_TYPE, AUTO_LENGTH, ENV] = [1, 8, -1, 1];
const TYPES = { undefined: 0, boolean: 2, number: 3, string: 4, symbol: 5, object: 6, function: 7, bigint: 9 };

/** napi-rs links these for classes, errors and threads, which the addon never makes. Any other import must be real. */
const NEVER_CALLED = new Set(
  `is_error create_error get_and_clear_last_exception throw throw_error define_properties define_class get_prototype
  strict_equals has_own_property call_threadsafe_function release_threadsafe_function`.split(/\s+/),
);

/**
 * @typedef {object} Instance
 * @property {Record<string, any>} exports
 * @property {() => boolean} isSound false once a panic or a timeout has cut a call short, in the middle of anything
 * @property {() => boolean} isIdle
 * @property {() => number} bytes the size of its memory
 * @property {(error: unknown) => string | undefined} takePanic the reason, if `error` is a trap in this instance
 */

/** What Node-API calls an external: a pointer that JavaScript holds. */
class Handle {
  /** @type {Instance} */
  instance;
  /** @type {number} */
  pointer;

  /**
   * @param {Instance} instance
   * @param {number} pointer
   */
  constructor(instance, pointer) {
    this.instance = instance;
    this.pointer = pointer;
  }
}

/** @type {(compiled: WebAssembly.Module) => Instance} */
function instantiate(compiled) {
  const memory = new Memory();
  /** @type {any[]} A handle is an index here, and lasts until its call ends. Zero is the null pointer. */
  const values = [undefined];
  /** @type {any[]} */
  const references = [undefined];
  /** @type {{ args: unknown[], exception?: { value: unknown } }} */
  let call = { args: [] };
  /** @type {{ trap: unknown, message?: string }} */
  const panic = { trap: undefined };
  // A timeout runs no `finally`, so `isRunning` stays set. It is cleared while JavaScript runs, which may call in again.
  let [isRunning, depth, instanceData] = [false, 0, 0];

  /** @type {(at: number, value: unknown) => number} */
  function give(at, value) {
    memory.setWord(at >>> 0, values.push(value) - 1);
    return OK;
  }

  /** @type {(at: number, value: number) => number} */
  function giveWord(at, value) {
    memory.setWord(at >>> 0, value);
    return OK;
  }

  /** @type {(at: number, flag: boolean) => number} */
  function giveFlag(at, flag) {
    memory.bytes[at >>> 0] = Number(flag);
    return OK;
  }

  /** @type {(at: number, work: () => unknown) => number} runs what may be the caller's code */
  function giveResult(at, work) {
    if (call.exception) return PENDING_EXCEPTION;
    const own = call;
    isRunning = false;
    try {
      return give(at, work());
    } catch (value) {
      own.exception = { value };
      return PENDING_EXCEPTION;
    } finally {
      [call, isRunning] = [own, true];
    }
  }

  /** @type {(args: unknown[], enter: () => number) => any} */
  function run(args, enter) {
    const [own, scope] = [(call = /** @type {typeof call} */ ({ args })), values.length];
    [isRunning, depth] = [true, depth + 1];
    try {
      const result = values[enter()];
      isRunning = false;
      if (!own.exception) return result;
    } catch (trap) {
      panic.trap = trap;
      throw trap;
    } finally {
      [values.length, depth, own.args] = [scope, depth - 1, []];
    }
    throw own.exception.value;
  }

  /** @type {(pointer: number) => (...args: number[]) => number} */
  const functionAt = (pointer) => wasm["__indirect_function_table"].get(pointer);

  /** @type {FinalizationRegistry<number[]> | undefined} */
  const finalizers = globalThis.FinalizationRegistry
    ? new FinalizationRegistry(([finalize, ...args]) => isRunning || run([], () => functionAt(finalize)(ENV, ...args)))
    : undefined;

  /** @type {Record<string, (env: number, ...args: number[]) => number>} */
  const api = {
    get_undefined: (_, at) => give(at, undefined),
    get_null: (_, at) => give(at, null),
    get_global: (_, at) => give(at, globalThis),
    get_boolean: (_, flag, at) => give(at, flag !== 0),
    create_double: (_, number, at) => give(at, number),
    create_uint32: (_, number, at) => give(at, number >>> 0),
    create_object: (_, at) => give(at, {}),
    create_array_with_length: (_, _length, at) => give(at, []),
    create_string_utf8: (_, from, length, at) =>
      give(at, memory.utf8(from >>> 0, length === AUTO_LENGTH ? undefined : length)),
    // The addon makes only ASCII this way.
    create_string_latin1: (_, from, length, at) => give(at, memory.utf8(from >>> 0, length)),
    create_string_utf16: (_, from, length, at) => giveResult(at, () => memory.utf16(from >>> 0, length)),
    create_buffer_copy: (_, length, from, _data, at) => giveResult(at, () => memory.slice(from >>> 0, length).slice()),
    create_function(_, _name, _length, callback, _data, at) {
      const enter = functionAt(callback);
      return give(at, (/** @type {unknown[]} */ ...args) => run(args, () => enter(ENV, 1)));
    },
    create_external(_, pointer, finalize, hint, at) {
      const handle = new Handle(instance, pointer);
      finalizers?.register(handle, [finalize, pointer, hint]);
      return give(at, handle);
    },

    typeof(_, handle, at) {
      const value = values[handle];
      return giveWord(at, value === null ? NULL_TYPE : value instanceof Handle ? EXTERNAL_TYPE : TYPES[typeof value]);
    },
    is_array: (_, handle, at) => giveFlag(at, Array.isArray(values[handle])),
    is_promise: (_, handle, at) => giveFlag(at, values[handle] instanceof Promise),
    get_value_bool: (_, handle, at) => giveFlag(at, values[handle]),
    get_value_uint32: (_, handle, at) => giveWord(at, values[handle]),
    get_value_double: (_, handle, at) => memory.view.setFloat64(at >>> 0, values[handle], true) ?? OK,
    get_value_external: (_, handle, at) =>
      values[handle] instanceof Handle ? giveWord(at, values[handle].pointer) : INVALID_ARGUMENT,
    get_value_string_utf16(_, handle, into, room, at) {
      const length = into === 0 ? values[handle].length : Math.min(values[handle].length, room - 1);
      if (into !== 0) memory.setUtf16(values[handle], into >>> 0, length);
      return giveWord(at, length);
    },

    get_array_length: (_, handle, at) => giveWord(at, values[handle].length),
    get_element: (_, handle, index, at) => giveResult(at, () => values[handle][index]),
    set_element: (_, handle, index, value) => giveResult(0, () => (values[handle][index] = values[value])),
    get_property: (_, handle, key, at) => giveResult(at, () => values[handle][values[key]]),
    get_named_property: (_, handle, name, at) => giveResult(at, () => values[handle][memory.utf8(name)]),
    set_named_property: (_, handle, name, value) =>
      giveResult(0, () => (values[handle][memory.utf8(name)] = values[value])),

    call_function(_, self, handle, count, from, at) {
      const args = Array.from({ length: count }, (_each, index) => values[memory.word((from >>> 0) + 4 * index)]);
      return giveResult(at, () => Reflect.apply(values[handle], values[self], args));
    },
    get_cb_info(_, _info, countAt, into, selfAt, dataAt) {
      const room = countAt === 0 ? 0 : memory.word(countAt);
      for (let index = 0; index < room; index++) give(into + 4 * index, call.args[index]);
      return giveWord(countAt, call.args.length) || give(selfAt, undefined) || giveWord(dataAt, 0);
    },
    is_exception_pending: (_, at) => giveFlag(at, call.exception !== undefined),

    create_reference(_, handle, _count, at) {
      const free = references.indexOf(null);
      references[free < 0 ? references.length : free] = { value: values[handle] };
      return giveWord(at, free < 0 ? references.length - 1 : free);
    },
    get_reference_value: (_, reference, at) => give(at, references[reference].value),
    reference_unref: (_, _reference, at) => giveWord(at, 0),
    delete_reference(_, reference) {
      references[reference] = null;
      return OK;
    },
    set_instance_data: (_, data) => giveWord(0, (instanceData = data)),
    get_instance_data: (_, at) => giveWord(at, instanceData),

    // There is one thread, and nothing outlives the instance.
    create_threadsafe_function: (...args) => giveWord(args[10], 1),
    unref_threadsafe_function: () => OK,
    add_env_cleanup_hook: () => OK,
  };

  const system = systemImports(
    memory,
    (handle) => values[handle],
    (message) => (panic.message = message),
  );
  /** @type {Record<string, Record<string, Function>>} */
  const imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(compiled)) {
    const short = name.replace(/^napi_/, "");
    const found = system[name] ?? api[short] ?? (NEVER_CALLED.has(short) ? () => GENERIC_FAILURE : undefined);
    if (!found) throw new Error(`The WebAssembly build imports ${name}, which lib/wasm-napi.js does not provide.`);
    (imports[from] ??= {})[name] = found;
  }
  /** @type {any} */
  const wasm = new WebAssembly.Instance(compiled, imports).exports;
  memory.memory = wasm.memory;

  /** @type {Instance} */
  const instance = {
    exports: {},
    isSound: () => !isRunning && panic.trap === undefined,
    isIdle: () => depth === 0,
    bytes: () => memory.bytes.length,
    takePanic(error) {
      const { trap, message } = panic;
      panic.message = undefined;
      return trap !== undefined && error === trap ? (message ?? String(trap)) : undefined;
    },
  };
  for (const name of Object.keys(wasm)) if (name.startsWith("__napi_register__")) wasm[name]();
  run([], () => wasm.napi_register_wasm_v1(ENV, values.push(instance.exports) - 1));
  return instance;
}

module.exports = { Handle, instantiate };

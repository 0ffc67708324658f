// Each name is listed, so that `export * from "chain-handoff"` passes on these and nothing else.
import api from "./index.js";

export const {
  backend,
  compose,
  cut,
  checkTemplate,
  escapeTemplate,
  Capture,
  fenceHandoff,
  composeStepTask,
  chainStepSpec,
  HANDOFF_MAX_BYTES,
  MAX_ARG_STRLEN,
  PLACEHOLDER,
} = api;

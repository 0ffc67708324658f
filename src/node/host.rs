//! The helpers that `index.js` registers, once for each environment, and the calls to them.

use super::backend::DISK;
use super::disk::Forbidden;
use super::value::{Value, api_error};
use crate::choose::Format;
use crate::ending::Ending;
use crate::error::{Code, Error, Problem, Result};
use crate::spill::Disk;
use crate::task::{Report, Target};
use napi::bindgen_prelude::{FnArgs, Function, FunctionRef, JsObjectValue, JsValuesTupleIntoVec, Object};
use napi::{Env, Unknown};
use napi_derive::napi;
use std::cell::OnceCell;
use std::rc::Rc;

/// A function that is kept between calls. Its argument types are given where it is called.
type Helper = FunctionRef<(), ()>;

/// What `index.js` lends to the addon. It documents each of them.
struct Helpers {
    slice: Helper,
    insert: Helper,
    quick_size: Helper,
    array_length: Helper,
    is_detached: Helper,
    may_write: Helper,
    max_string_length: Helper,
    fail: Helper,
    add_report: Helper,
    add_problem: Helper,
    is_windows: bool,
    known_max_string_length: OnceCell<usize>,
}

/// Registers the helpers. `index.js` calls it before anything else.
#[napi]
pub fn setup(env: &Env, helpers: Object) -> napi::Result<()> {
    #[cfg(target_family = "wasm")]
    super::backend::report_panics();
    let helper = |name| helpers.get_named_property::<Helper>(name);
    let helpers = Helpers {
        slice: helper("slice")?,
        insert: helper("insert")?,
        quick_size: helper("quickSize")?,
        array_length: helper("arrayLength")?,
        is_detached: helper("isDetached")?,
        may_write: helper("mayWrite")?,
        max_string_length: helper("maxStringLength")?,
        fail: helper("fail")?,
        add_report: helper("addReport")?,
        add_problem: helper("addProblem")?,
        is_windows: helpers.get_named_property("isWindows")?,
        known_max_string_length: OnceCell::new(),
    };
    env.set_instance_data(Rc::new(helpers), (), |_| {})
}

/// The engine, for the length of one call.
pub struct Host<'env> {
    pub env: &'env Env,
    helpers: Rc<Helpers>,
}

impl<'env> Host<'env> {
    pub fn new(env: &'env Env) -> napi::Result<Self> {
        let helpers = env.get_instance_data::<Rc<Helpers>>()?;
        let helpers = helpers.ok_or_else(|| napi::Error::from_reason("Load chain-handoff through its index.js."))?;
        Ok(Self { env, helpers: Rc::clone(helpers) })
    }

    fn call(&self, helper: &Helper, arguments: impl JsValuesTupleIntoVec) -> Result<Value<'env>> {
        let function: Function<'env, (), ()> = helper.borrow_back(self.env).map_err(api_error)?;
        Value::of(function).call(arguments)
    }

    pub fn slice(&self, text: Unknown, start: usize, end: usize) -> Result<Value<'env>> {
        self.call(&self.helpers.slice, FnArgs::from((text, start as f64, end as f64)))
    }

    /// `frame`, with all of `text` from `start` put in at `at`.
    pub fn insert(&self, frame: Unknown, at: usize, text: Unknown, start: usize) -> Result<Value<'env>> {
        self.call(&self.helpers.insert, FnArgs::from((frame, at as f64, text, start as f64)))
    }

    /// The UTF-8 size of `text`, if the engine can count it faster than we can.
    pub fn quick_size(&self, text: Unknown) -> Result<Option<usize>> {
        Ok(self.call(&self.helpers.quick_size, text)?.number().map(|size| size as usize))
    }

    /// The elements of an array of the caller's, or `None` for any other type. Node-API does not know a Proxy of one.
    pub fn elements<'a>(&self, array: Value<'a>) -> Result<Option<impl ExactSizeIterator<Item = Result<Value<'a>>>>> {
        let len = self.call(&self.helpers.array_length, array.0)?.number();
        len.map(|len| array.first_elements(len as u32)).transpose()
    }

    pub fn is_detached(&self, view: Unknown) -> Result<bool> {
        Ok(self.call(&self.helpers.is_detached, view)?.flag() == Some(true))
    }

    /// The disk on which `path` is written. An addon is outside Node's permission model, so it has to ask.
    pub fn disk(&self, path: &str) -> Result<&'static dyn Disk> {
        Ok(if self.call(&self.helpers.may_write, path)?.flag() == Some(true) { DISK } else { &Forbidden })
    }

    pub fn max_string_length(&self) -> Result<usize> {
        if let Some(&length) = self.helpers.known_max_string_length.get() {
            return Ok(length);
        }
        let length = self.call(&self.helpers.max_string_length, ())?.number().unwrap_or_default() as usize;
        Ok(*self.helpers.known_max_string_length.get_or_init(|| length))
    }

    pub fn default_target(&self) -> Target {
        if self.helpers.is_windows { Target::Windows } else { Target::Posix }
    }

    /// Leaves `error` pending as an exception.
    #[cold]
    pub fn throw(&self, error: Error) {
        let class = match error.code {
            Code::InvalidType | Code::InvalidValue | Code::InvalidReturn => "TypeError",
            Code::UnknownOption | Code::InvalidName | Code::Detached => "TypeError",
            Code::OutOfRange | Code::TooLarge => "RangeError",
            Code::UnknownInput | Code::State | Code::Checkpoint | Code::Spill | Code::Internal => "Error",
            // An exception is pending, or the script is being stopped. Making an error now would cancel the stop.
            Code::Interrupted => return,
        };
        let (cause_code, cause) = error.cause.map(|cause| (cause.code, cause.message)).unzip();
        // The helper throws, so the call always fails.
        let _ =
            self.call(&self.helpers.fail, FnArgs::from((class, error.code.as_str(), error.message, cause_code, cause)));
    }

    /// Appends `report` to `list`. The engine makes an object several times faster than Node-API does.
    pub fn add_report(&self, list: Unknown, report: Report) -> Result<()> {
        let Report { name, total_bytes, kept_bytes, truncated, incomplete, ending, defused, redacted, path, format } =
            report;
        let (exit_code, signal_code) = match ending {
            Some(Ending::ExitCode(code)) => (Some(code as f64), None),
            Some(Ending::SignalCode(name)) => (None, Some(name)),
            Some(Ending::StartError(_)) | None => (None, None),
        };
        let (total_bytes, kept_bytes) = (total_bytes as f64, kept_bytes as f64);
        let [defused, redacted] = [defused, redacted].map(|count| count.map(|count| count as f64));
        let fields = (
            list,
            name,
            total_bytes,
            kept_bytes,
            truncated,
            path,
            incomplete,
            exit_code,
            signal_code,
            defused,
            redacted,
            format.map(Format::name),
        );
        self.call(&self.helpers.add_report, FnArgs::from(fields)).map(drop)
    }

    /// Appends `problem` to `list`.
    pub fn add_problem(&self, list: Unknown, problem: Problem) -> Result<()> {
        let Problem { code, message, suggestion, input, cause } = problem;
        let (cause_code, cause) = cause.map(|cause| (cause.code, cause.message)).unzip();
        let fields = (list, code, message, suggestion, input, cause_code, cause);
        self.call(&self.helpers.add_problem, FnArgs::from(fields)).map(drop)
    }
}

//! The native part of the Python package. `grundy/_native.pyi` has its types, and the rest of
//! `grundy/` is what users see.

mod calls;
mod position;
mod process;
mod rules;
mod state;
mod values;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    #[cfg(unix)]
    process::watch_forks();
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<position::Position>()?;
    module.add_class::<position::Tables>()?;
    module.add_class::<calls::Settings>()?;
    module.add_function(wrap_pyfunction!(process::begin_exit, module)?)?;
    module.add_function(wrap_pyfunction!(process::end_thread, module)?)?;
    module.add_function(wrap_pyfunction!(rules::integer, module)?)?;
    module.add_function(wrap_pyfunction!(state::have_same_classes, module)?)?;
    module.add_function(wrap_pyfunction!(values::calculate, module)?)?;
    module.add_function(wrap_pyfunction!(values::apparent_period, module)?)
}

//! The native part of the Python package. `grundy/_native.pyi` has its types, and the rest of
//! `grundy/` is what users see.

mod calls;
mod position;
mod rules;
mod state;
mod values;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<position::Position>()?;
    module.add_class::<position::Tables>()?;
    module.add_class::<calls::Settings>()?;
    module.add_function(wrap_pyfunction!(values::calculate, module)?)?;
    module.add_function(wrap_pyfunction!(values::apparent_period, module)?)
}

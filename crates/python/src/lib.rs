//! `anholon._native`: the public API with text in and text out. python/anholon builds the package on it.

mod work;

use pyo3::prelude::*;

/// Most of the arithmetic is on short lists, which this allocator makes and frees cheaply.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use anholon::Format;
    use pyo3::exceptions::{PyIndexError, PyValueError};
    use pyo3::prelude::*;

    use crate::work::{Work, exception};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyclass(frozen)]
    struct Report(anholon::Report);

    #[pymethods]
    impl Report {
        fn render(&self, py: Python, format: &str) -> PyResult<String> {
            let format = match format {
                "text" => Format::Text,
                "json" => Format::Json,
                "markdown" => Format::Markdown,
                "latex" => Format::Latex,
                "html" => Format::Html,
                _ => return Err(PyValueError::new_err("the formats are text, json, markdown, latex and html")),
            };
            Ok(py.detach(|| self.0.render(format)))
        }

        fn is_as_expected(&self) -> bool {
            self.0.is_as_expected()
        }

        fn certificates(&self, py: Python) -> Vec<String> {
            py.detach(|| self.0.certificates())
        }

        fn html(&self, py: Python) -> String {
            py.detach(|| self.0.html_fragment())
        }

        fn claim_html(&self, py: Python, place: usize) -> PyResult<String> {
            let claim = self.0.claims().nth(place).ok_or_else(|| PyIndexError::new_err("there is no such claim"))?;
            Ok(py.detach(|| claim.html_fragment()))
        }

        /// The line and the column at fault in each claim that has a fault.
        fn positions(&self) -> Vec<Option<(usize, usize)>> {
            self.0.claims().map(|claim| claim.diagnostic()?.position).collect()
        }
    }

    #[pyclass(frozen)]
    struct Value(anholon::Value);

    #[pymethods]
    impl Value {
        fn text(&self, py: Python) -> String {
            py.detach(|| self.0.to_string())
        }

        fn latex(&self, py: Python) -> String {
            py.detach(|| self.0.latex())
        }

        fn html(&self, py: Python) -> String {
            py.detach(|| self.0.html_fragment())
        }

        fn json(&self, py: Python) -> String {
            py.detach(|| self.0.json())
        }

        fn certificate(&self, py: Python) -> String {
            py.detach(|| self.0.certificate())
        }
    }

    #[pyfunction]
    fn audit(py: Python, name: &str, file: String, seconds: f64, progress: Option<Bound<PyAny>>) -> PyResult<Report> {
        let work = Work::new(py, progress);
        let options = work.options(name, seconds)?;
        work.run(move || anholon::audit(&file, &options)).map(Report)
    }

    #[pyfunction]
    fn compute(py: Python, name: &str, file: String, expression: String, seconds: f64) -> PyResult<Value> {
        let work = Work::new(py, None);
        let options = work.options(name, seconds)?;
        work.run(move || anholon::compute(&file, &expression, &options)).map(Value)
    }

    /// The id and the verdict of each claim, and the statement.
    #[pyfunction]
    fn check(py: Python, certificate: String, against: Option<String>) -> PyResult<(Vec<(String, String)>, String)> {
        Work::new(py, None).run(move || {
            let accepted = match against {
                Some(file) => anholon::check_against(&certificate, &file)?,
                None => anholon::check(&certificate)?,
            };
            let verdicts = accepted.verdicts().map(|(id, verdict)| (id.to_owned(), verdict.to_string()));
            Ok((verdicts.collect(), accepted.statement()))
        })
    }

    /// The audit file, the summary and the warnings.
    #[pyfunction]
    fn draft(py: Python, paper: PathBuf) -> PyResult<(String, Option<String>, Vec<String>)> {
        let draft = Work::new(py, None).run(move || anholon::draft_file(&paper))?;
        Ok((draft.text().into(), draft.summary(), draft.warnings().into()))
    }

    #[pyfunction]
    fn formula_tree(py: Python, formula: &str) -> PyResult<String> {
        py.detach(|| anholon::formula_tree(formula)).map_err(|error| exception(py, &error))
    }

    #[pyfunction]
    fn command_line(py: Python, words: Vec<OsString>) -> u8 {
        py.detach(|| anholon::command_line_with(words))
    }
}

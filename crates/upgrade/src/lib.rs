//! Reads a certificate of any released format, as one of today's. It is not trusted: the kernel judges what it gives,
//! and the statement is shown as the kernel has it.

mod format_1;
mod points;

use anholon_statement::prelude::*;

/// A certificate in today's format.
pub struct Upgraded {
    pub certificate: Certificate,
    /// The statement as today's reader would write it, if the upgrade had to add to that.
    pub written: Option<Statement>,
}

fn unreadable(error: serde_json::Error) -> Fault {
    Fault::invalid(format!("this is not a certificate: {error}"))
}

pub fn read(json: &str) -> Result<Upgraded> {
    #[derive(serde::Deserialize)]
    struct Version {
        format: u32,
    }
    within(json.len(), CERTIFICATE_BYTES, "bytes in a certificate")?;
    match serde_json::from_str::<Version>(json).map_err(unreadable)?.format {
        FORMAT => Ok(Upgraded { certificate: serde_json::from_str(json).map_err(unreadable)?, written: None }),
        1 => serde_json::from_str(json).map(format_1::upgrade).map_err(unreadable),
        other => {
            Err(Fault::invalid(format!("this certificate has format {other}, and this checker reads 1 to {FORMAT}")))
        }
    }
}

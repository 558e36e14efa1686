//! The `edit` command. The editor is a program of its own, as it is slow to build.

use std::env::{self, consts::EXE_SUFFIX};
use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;

use crate::console::failure::Failure;

pub(super) fn edit(target: &Path) -> Result<(), Failure> {
    let name = format!("stagecue-editor{EXE_SUFFIX}");
    let beside = env::current_exe().map(|own| own.with_file_name(&name));
    let program = beside.ok().filter(|it| it.is_file()).unwrap_or(name.into());
    match Command::new(&program).arg("--").arg(target).status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(Failure::Story(format!("the editor has ended with {status}"))),
        Err(error) if error.kind() == ErrorKind::NotFound => Err(Failure::Story(
            "the editor is not installed; in stagecue's repository, run \
             `cargo install --locked --path crates/stagecue-editor`"
                .to_owned(),
        )),
        Err(error) => Err(Failure::Story(format!("cannot start {}: {error}", program.display()))),
    }
}

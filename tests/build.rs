//! Joins the tutorial's blocks of Rust into one program, as a reader would paste them.

use std::path::Path;
use std::{env, fs, io};

const PAGE: &str = "../docs/tutorial.md";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={PAGE}");
    let page = fs::read_to_string(PAGE)?;
    let program = String::from_iter(page.split("```").filter_map(|it| it.strip_prefix("rust")));
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&folder).join("tutorial.rs"), program)
}

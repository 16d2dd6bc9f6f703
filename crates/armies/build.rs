//! Finds the examples. A package holds a copy of them, but a checkout made without symbolic links, as on Windows,
//! has them only at the top of the workspace.

use std::path::Path;

fn main() {
    let folder = if Path::new("examples").is_dir() { "../examples" } else { "../../../examples" };
    println!("cargo::rustc-env=RANKFILE_EXAMPLES={folder}");
    println!("cargo::rerun-if-changed=build.rs");
}

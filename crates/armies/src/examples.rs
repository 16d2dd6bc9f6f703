//! The examples, built in so that they work outside the checkout.

use std::path::Path;

use rankfile_rules::Problem;

macro_rules! examples {
    ($($path:literal,)*) => {
        /// Each one's path under `examples/`, and its text.
        pub const EXAMPLE_FILES: &[(&str, &str)] = &[$(($path, include_str!(concat!(env!("RANKFILE_EXAMPLES"), "/", $path))),)*];
    };
}

examples! {
    "armies/border-guard.toml",
    "armies/ash-horde.toml",
    "armies/deep-wood.toml",
    "armies/iron-covenant.toml",
    "positions/flank-charge.toml",
    "rules/no-steadfast.toml",
    "scenarios/river-crossing.toml",
}

pub const EXAMPLE_ARMIES: [&str; 4] = ["border-guard", "ash-horde", "deep-wood", "iron-covenant"];

/// An example answers to its path in the checkout, and to its bare name.
pub(crate) fn find(path: &Path) -> Option<&'static str> {
    let path = path.strip_prefix(".").unwrap_or(path);
    let answers = |own: &Path| {
        Path::new("examples").join(own) == path || [own.file_name(), own.file_stem()].contains(&Some(path.as_os_str()))
    };
    EXAMPLE_FILES.iter().find(|(own, _)| answers(Path::new(own))).map(|&(_, text)| text)
}

pub fn example(name: &Path) -> Result<&'static str, Problem> {
    find(name).ok_or_else(|| {
        Problem::new(format!("there is no example `{}`", name.display())).with_help("`rankfile examples` lists them")
    })
}

pub(crate) fn hint() -> String {
    format!("The built-in armies are {}", EXAMPLE_ARMIES.join(", "))
}
